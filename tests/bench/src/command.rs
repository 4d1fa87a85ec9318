//! What the release command takes on a very large catalog, and on small inputs that could be costly.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use corpus::Set;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::{Map, Value, json};

use crate::race::duration;

/// Makes this program run the command that follows, and print what that took.
pub const FLAG: &str = "--measure";

const TOOLS: usize = 10_000;

/// A process of its own does this, since the system only keeps the peak of all children together.
pub fn child(command: &[String]) {
    let output =
        Command::new(&command[0]).args(&command[1..]).stdin(Stdio::null()).output().unwrap();
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    let time = duration((usage.user_time() + usage.system_time()).num_nanoseconds() as f64);
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let outcome = match output.status.code() {
        Some(0) => "passes",
        Some(1 | 2) if said.contains("[limit]") || said.contains("reaches the") => "`limit`",
        Some(1) => "invalid",
        _ => panic!("{command:?}: {said}"),
    };
    println!("{outcome} | {time} | {} MB |", usage.max_rss() / 1000);
}

pub fn print(sets: &[Set]) {
    let bench = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (checkout, folder) = (bench.join("../.."), bench.join("target/command"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--release",
        "--package",
        "toolgate-cli",
        "--target-dir",
        "target",
    ]);
    assert!(cargo.current_dir(&checkout).status().unwrap().success());
    let mut python = Command::new("python3");
    assert!(
        python.arg(corpus::directory().join("costly.py")).arg(&folder).status().unwrap().success()
    );

    println!(
        "\n| Input | Command | Outcome | CPU time | Peak memory |\n| --- | --- | --- | ---: | ---: |"
    );
    let run = |title: &str, arguments: &[&str]| {
        let mut measure = Command::new(std::env::current_exe().unwrap());
        measure.arg(FLAG).arg(checkout.join("target/release/toolgate")).args(arguments);
        let output = measure.current_dir(&folder).stderr(Stdio::inherit()).output().unwrap();
        print!("| {title} | `{}` | {}", arguments[0], String::from_utf8_lossy(&output.stdout));
    };
    fs::write(folder.join("tools.json"), many_tools(sets).to_string()).unwrap();
    run("10,000 tools", &["generate", "tools.json", "-o", "tools.rs"]);
    let mut files: Vec<PathBuf> =
        fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    for schema in files.iter().filter_map(|file| file.file_name()?.to_str()) {
        let Some(name) = schema.strip_suffix(".schema.json") else { continue };
        let instance = format!("{name}.json");
        if folder.join(&instance).exists() {
            run(name, &["validate", schema, &instance]);
        } else {
            run(name, &["generate", schema, "-o", "schema.rs"]);
        }
    }
}

/// The catalogs' input schemas over and over, each time with other property names.
fn many_tools(sets: &[Set]) -> Value {
    let catalogs = sets.iter().filter(|set| set.is_catalog);
    let inputs = catalogs.flat_map(|set| &set.schemas).filter(|schema| !schema.is_output);
    let tool = |(index, schema): (usize, &corpus::Schema)| {
        let mut input = schema.value.clone();
        let renamed = |name: &str| format!("{name}_{index}");
        if let Some(Value::Object(properties)) = input.get_mut("properties") {
            *properties = properties
                .iter()
                .map(|(name, schema)| (renamed(name), schema.clone()))
                .collect::<Map<_, _>>();
        }
        for name in input.get_mut("required").and_then(Value::as_array_mut).into_iter().flatten() {
            *name = renamed(name.as_str().unwrap()).into();
        }
        json!({ "name": renamed(&schema.name), "inputSchema": input })
    };
    let is_self_contained =
        |schema: &&corpus::Schema| !schema.value.to_string().contains("#/properties");
    let inputs: Vec<_> = inputs.filter(is_self_contained).collect();
    json!({ "tools": inputs.into_iter().cycle().take(TOOLS).enumerate().map(tool).collect::<Vec<_>>() })
}
