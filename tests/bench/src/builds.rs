//! What compiling a catalog costs a user's build: scratch packages, built with Cargo.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use corpus::Set;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::json;

use crate::race::duration;
use crate::table::Row;

/// What one engine adds to a build.
struct Cost {
    /// CPU nanoseconds to build the package alone for release, its build script included.
    release: f64,
    /// What the stripped binary has over one that only parses JSON.
    bytes: f64,
    /// CPU nanoseconds for a debug build after one schema is edited.
    rebuild: f64,
}

const READ_CALL: &str = "let name = std::env::args().nth(1).unwrap();
    let value: serde_json::Value = serde_json::from_reader(std::io::stdin()).unwrap();";

const THEIR_MACRO: &str =
    "jsonschema = { version = '=0.65.0', default-features = false, features = ['macros'] }";

/// The rows for a program with all the tools of `set`, and for one with the first of them.
pub fn rows(set: &Set) -> Vec<Row> {
    let scratch = Scratch::new(set);
    let [ours, theirs] = measure(&scratch);
    let row = |title: &str, ours, theirs, show: fn(f64) -> String| Row {
        title: title.to_owned(),
        peer: crate::engines::MACRO.to_owned(),
        ours: show(ours),
        theirs: show(theirs),
        ratio: theirs / ours,
        worst: None,
    };
    let all = |title| format!("{title}, {} `{}` tools", set.schemas.len(), set.name);
    let [our_cold, their_cold] = ["ours-one", "theirs-one"].map(|package| {
        scratch.cargo(&["clean", "--profile", "dev"]);
        scratch.build(package, "dev")
    });
    let [our_crates, lean_crates, their_crates] =
        ["ours-one", "ours-lean", "theirs-one"].map(|package| scratch.crates(package));
    vec![
        row(&all("Release build"), ours.release, theirs.release, duration),
        row(&all("Binary growth"), ours.bytes, theirs.bytes, |bytes| {
            format!("{:.0} kB", bytes / 1e3)
        }),
        row(&all("Debug rebuild"), ours.rebuild, theirs.rebuild, duration),
        row("Cold debug build, one tool", our_cold, their_cold, duration),
        row("Crates, one tool", our_crates, their_crates, |count| count.to_string()),
        row("Crates, without default features", lean_crates, their_crates, |count| {
            count.to_string()
        }),
    ]
}

/// The costs of toolgate and of the jsonschema macro. Both can give verdicts and full reports.
fn measure(scratch: &Scratch<'_>) -> [Cost; 2] {
    scratch.build("bare", "release");
    ["ours", "theirs"].map(|package| {
        let least =
            |measure: &dyn Fn(usize) -> f64| (1..=3).map(measure).fold(f64::INFINITY, f64::min);
        scratch.build(package, "release");
        let release = least(&|_| {
            scratch.cargo(&["clean", "--release", "--package", package]);
            scratch.build(package, "release")
        });
        scratch.build(package, "dev");
        let rebuild = least(&|edit| {
            scratch.write_schemas(edit);
            scratch.build(package, "dev")
        });
        scratch.write_schemas(0);
        Cost { release, bytes: scratch.size(package) - scratch.size("bare"), rebuild }
    })
}

struct Scratch<'a> {
    root: PathBuf,
    set: &'a Set,
}

impl<'a> Scratch<'a> {
    fn new(set: &'a Set) -> Self {
        let bench = Path::new(env!("CARGO_MANIFEST_DIR"));
        let scratch = Self { root: bench.join("target/builds"), set };
        let checkout = bench.join("../..").display().to_string();
        scratch.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['bare', 'ours*', 'theirs*']\n[profile.release]\nstrip = true\n");
        scratch.write_schemas(0);
        scratch.package("bare", "", "", "println!(\"{name} {}\", value.is_object());");

        let dependencies = format!(
            "toolgate.path = '{checkout}/runtime'\n[build-dependencies]\ntoolgate-codegen.path = '{checkout}/schema-codegen'"
        );
        let call = "if let Err(report) = CATALOG.tool(&name).unwrap().input().validate(&value) { println!(\"{report}\") }";
        scratch.package("ours", &dependencies, "toolgate::include_catalog!();", call);
        scratch.write("ours/build.rs", "fn main() { toolgate_codegen::Builder::new().file(\"../tools.json\").build().unwrap(); }");

        let (mut structs, mut arms) = (String::new(), String::new());
        for (index, schema) in set.schemas.iter().enumerate() {
            let file = scratch.root.join(format!("schemas/{index}.json"));
            structs.push_str(&corpus::jsonschema_macro(&format!("Tool{index}"), &file, true));
            _ = writeln!(
                arms,
                "{:?} if !Tool{index}::is_valid(&value) => Tool{index}::iter_errors(&value).collect(),",
                schema.name
            );
        }
        let call = format!(
            "let errors: Vec<_> = match name.as_str() {{ {arms} _ => Vec::new() }};\nfor error in errors {{ println!(\"{{error}}\") }}"
        );
        scratch.package("theirs", THEIR_MACRO, &structs, &call);

        let one = json!({ "name": "one", "inputSchema": set.schemas[0].value });
        scratch.write("ours-one/tool.json", &one.to_string());
        let ours = "toolgate::validated_tool! { static ONE = include(\"tool.json\"); }";
        let print = |verdict| format!("println!(\"{{name}} {{}}\", {verdict}(&value));");
        scratch.package(
            "ours-one",
            &format!("toolgate.path = '{checkout}/runtime'"),
            ours,
            &print("ONE.input().is_valid"),
        );
        let theirs = corpus::jsonschema_macro("One", &scratch.root.join("schemas/0.json"), true);
        scratch.package("theirs-one", THEIR_MACRO, &theirs, &print("One::is_valid"));
        let lean =
            format!("toolgate = {{ path = '{checkout}/runtime', default-features = false }}");
        scratch.package("ours-lean", &lean, "", &print("toolgate::serde_json::Value::is_object"));
        scratch
    }

    fn package(&self, name: &str, dependencies: &str, items: &str, call: &str) {
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\nserde_json = '1'\n{dependencies}\n"
        );
        self.write(&format!("{name}/Cargo.toml"), &manifest);
        self.write(
            &format!("{name}/src/main.rs"),
            &format!("{items}\nfn main() {{ {READ_CALL}\n{call} }}"),
        );
    }

    /// Writes the schemas for both engines. Each `edit` gives the middle one a different new property.
    fn write_schemas(&self, edit: usize) {
        let mut tools = Vec::new();
        for (index, schema) in self.set.schemas.iter().enumerate() {
            let mut value = schema.value.clone();
            if edit > 0 && index == self.set.schemas.len() / 2 {
                value["properties"][format!("added_{edit}")] =
                    json!({ "type": "string", "maxLength": 1000 + edit });
            }
            self.write(&format!("schemas/{index}.json"), &value.to_string());
            tools.push(json!({ "name": schema.name, "inputSchema": value }));
        }
        self.write("tools.json", &json!({ "tools": tools }).to_string());
    }

    /// Leaves an unchanged file alone, or Cargo would take it for an edit.
    fn write(&self, path: &str, content: &str) {
        let path = self.root.join(path);
        if fs::read_to_string(&path).ok().as_deref() != Some(content) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
    }

    /// The CPU nanoseconds that the build takes.
    fn build(&self, package: &str, profile: &str) -> f64 {
        let spent = || {
            let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
            (usage.user_time() + usage.system_time()).num_nanoseconds() as f64
        };
        let before = spent();
        self.cargo(&["build", "--profile", profile, "--package", package]);
        spent() - before
    }

    /// How many other crates a build of `package` compiles.
    fn crates(&self, package: &str) -> f64 {
        let tree = self.cargo(&[
            "tree",
            "--edges",
            "normal,build",
            "--prefix",
            "none",
            "--package",
            package,
        ]);
        let crates: BTreeSet<Vec<_>> =
            tree.lines().skip(1).map(|line| line.split(' ').take(2).collect()).collect();
        crates.len() as f64
    }

    fn cargo(&self, arguments: &[&str]) -> String {
        let mut cargo = Command::new(env!("CARGO"));
        let output = cargo
            .args(arguments)
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", "target")
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn size(&self, package: &str) -> f64 {
        fs::metadata(self.root.join("target/release").join(package)).unwrap().len() as f64
    }
}
