//! Shows what checking and diffing the largest catalog cost, as multiples of admitting it.
//!
//! Each figure is the least CPU time of a whole process. `TOOLGATE_BINARY` names a release build of
//! the command, in place of the one that this would make. The exit code is 1 if the target is missed.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::{Map, Value, json};
use toolgate_codegen::Builder;

/// Makes this program admit the file that follows, with no lints.
const ADMIT: &str = "--admit";
const TARGET: f64 = 3.0;
const ROUNDS: usize = 20;
const PROVIDERS: [&str; 6] =
    ["openai", "openai-strict", "anthropic", "anthropic-strict", "gemini", "bedrock"];

/// Rewrites the input schema of the tool at an index.
type Edit = fn(usize, &mut Value);

fn main() -> ExitCode {
    if let [_, flag, file] = &env::args().collect::<Vec<_>>()[..]
        && flag == ADMIT
    {
        let inspection = Builder::new().file(file).translate(true).warnings(false).inspect();
        assert!(inspection.diagnostics.is_empty());
        return ExitCode::SUCCESS;
    }
    let (binary, folder) = (binary(), env::temp_dir().join("toolgate-bench-catalog"));
    write_catalogs(&folder);
    let command = |program: &Path, arguments: &str| {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&folder);
        command
    };
    let summary = |arguments| {
        let printed = String::from_utf8(command(&binary, arguments).output().unwrap().stdout);
        printed.unwrap().lines().last().unwrap_or_default().to_owned()
    };

    let check = "check tools.json --translate";
    let targets = PROVIDERS.map(|name| format!(" --target {name}"));
    let mut runs = vec![check.to_owned()];
    runs.extend(targets.iter().chain([&targets.concat()]).map(|flags| format!("{check}{flags}")));
    runs.extend(["tools", "respelled", "changed"].map(|it| format!("diff tools.json {it}.json")));
    let admit = command(&env::current_exe().unwrap(), &format!("{ADMIT} tools.json"));
    let mut commands = vec![admit];
    commands.extend(runs.iter().map(|arguments| command(&binary, arguments)));
    let mut times = vec![f64::MAX; commands.len()];
    for _ in 0..ROUNDS {
        for (command, best) in commands.iter_mut().zip(&mut times) {
            *best = best.min(milliseconds(command));
        }
    }

    println!("| Run | CPU time | Multiple | Result |\n| --- | ---: | ---: | --- |");
    println!("| admission | {:.0} ms | 1.00 | |", times[0]);
    for (run, time) in runs.iter().zip(&times[1..]) {
        println!("| `{run}` | {time:.0} ms | {:.2} | {} |", time / times[0], summary(run));
    }
    ExitCode::from(u8::from(times.iter().any(|time| time / times[0] > TARGET)))
}

fn binary() -> PathBuf {
    if let Some(path) = env::var_os("TOOLGATE_BINARY") {
        return fs::canonicalize(path).unwrap();
    }
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let arguments = "build --quiet --release --package toolgate-cli --target-dir target";
    let mut cargo = Command::new(env!("CARGO"));
    assert!(cargo.args(arguments.split(' ')).current_dir(&checkout).status().unwrap().success());
    checkout.join("target/release/toolgate")
}

fn milliseconds(command: &mut Command) -> f64 {
    let so_far = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1000.0
    };
    let before = so_far();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert!(matches!(status.code(), Some(0 | 1)), "{command:?}");
    so_far() - before
}

/// The largest catalog, and two copies in which every tool differs.
fn write_catalogs(folder: &Path) {
    let files = fs::read_dir(corpus::directory().join("catalogs")).unwrap();
    let largest = files.map(Result::unwrap).max_by_key(|it| it.metadata().unwrap().len()).unwrap();
    let text = fs::read_to_string(largest.path()).unwrap();
    let catalog: Value = serde_json::from_str(&text).unwrap();
    let copies: [(_, Edit); 3] =
        [("tools", |_, _| ()), ("respelled", |_, it| respell(it)), ("changed", change)];
    fs::create_dir_all(folder).unwrap();
    for (name, edit) in copies {
        let mut copy = catalog.clone();
        for (index, tool) in copy["tools"].as_array_mut().unwrap().iter_mut().enumerate() {
            edit(index, &mut tool["inputSchema"]);
        }
        fs::write(folder.join(format!("{name}.json")), copy.to_string()).unwrap();
    }
}

/// Says the same as another generator might: in 2020-12, and with other unions and lists.
fn respell(schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    keywords.remove("$schema");
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(all)) => all.values_mut().for_each(respell),
            ("anyOf" | "oneOf" | "allOf", Value::Array(all)) => {
                all.reverse();
                all.iter_mut().for_each(respell);
            }
            ("enum" | "required", Value::Array(all)) => all.reverse(),
            ("items" | "additionalProperties", inner) => respell(inner),
            _ => {}
        }
    }
    if let Some(value) = keywords.remove("const") {
        keywords.insert("enum".to_owned(), json!([value]));
    }
    if let Some(Value::Array(types)) =
        keywords.get("type").filter(|_| !keywords.contains_key("anyOf"))
    {
        let branches = types.iter().map(|name| json!({ "type": name })).collect();
        keywords.insert("anyOf".to_owned(), branches);
        keywords.remove("type");
    }
}

/// Adds an optional property. Every third tool also gets a limit on its first string.
fn change(index: usize, schema: &mut Value) {
    let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) else {
        return;
    };
    if index.is_multiple_of(3) {
        limit_a_string(properties);
    }
    properties.insert("traceId".to_owned(), json!({ "type": "string" }));
}

fn limit_a_string(properties: &mut Map<String, Value>) -> bool {
    properties.values_mut().any(|property| {
        if property["type"] == "string" {
            property["maxLength"] = 64.into();
            return true;
        }
        property.get_mut("properties").and_then(Value::as_object_mut).is_some_and(limit_a_string)
    })
}
