//! What only a real run of Cargo can show: where errors point, and what causes a rebuild.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::folder::{TOOL, write};

/// A package outside the workspace. All of them share one target directory, which is kept.
struct Package(PathBuf);

struct Run {
    succeeded: bool,
    /// Whether the package's own library was compiled again.
    rebuilt: bool,
    messages: Vec<Value>,
    stderr: String,
}

impl Package {
    fn new(name: &str, library: &str) -> Self {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let package = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("frontend").join(name));
        if package.0.exists() {
            fs::remove_dir_all(&package.0).unwrap();
        }
        let path = |member| Value::from(workspace.join(member).to_str().unwrap());
        let (runtime, codegen) = (path("runtime"), path("schema-codegen"));
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n\
             [dependencies]\n\
             toolgate = {{ path = {runtime}, default-features = false, features = ['macros'] }}\n\
             [build-dependencies]\ntoolgate-codegen.path = {codegen}\n\
             [profile.dev]\ndebug = false\nincremental = false\n"
        );
        package.write("Cargo.toml", manifest);
        package.write("Cargo.lock", fs::read(workspace.join("Cargo.lock")).unwrap());
        package.write("src/lib.rs", library);
        package
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        write(&self.0.join(name), content);
    }

    fn check(&self) -> Run {
        let output = Command::new(env!("CARGO"))
            .args(["check", "--offline", "--color=never", "--message-format=json"])
            .env("CARGO_TARGET_DIR", self.0.with_file_name("target"))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let records = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let name = self.0.file_name().unwrap().to_str().unwrap();
        let own: Vec<_> =
            records.map(Result::unwrap).filter(|record| record["target"]["name"] == name).collect();
        Run {
            succeeded: output.status.success(),
            rebuilt: own.iter().any(|record| record["fresh"] == false),
            messages: own.iter().filter_map(|record| record.get("message").cloned()).collect(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    fn rebuilds(&self) -> bool {
        let run = self.check();
        assert!(run.succeeded, "{}{:#?}", run.stderr, run.messages);
        run.rebuilt
    }
}

#[test]
fn each_mistake_in_the_macro_gives_one_error_at_its_token() {
    let source = include_str!("../../cases/ui/mistakes.rs");
    let package = Package::new("mistakes", source);
    for file in fs::read_dir("cases/ui/schemas").unwrap().map(Result::unwrap) {
        let name = format!("schemas/{}", file.file_name().display());
        package.write(&name, fs::read(file.path()).unwrap());
    }
    let Run { mut messages, stderr, .. } = package.check();
    messages.retain(|message| message["level"] != "failure-note");
    messages.sort_by_key(|message| message["spans"][0]["byte_start"].as_u64());

    let number = |value: &Value| usize::try_from(value.as_u64().unwrap()).unwrap();
    let marked = messages.iter().map(|message| &message["spans"][0]).map(|span| {
        (
            number(&span["line_start"]),
            &source[number(&span["byte_start"])..number(&span["byte_end"])],
        )
    });
    let expected = (1..).zip(source.lines());
    let expected = expected.filter_map(|(line, text)| Some((line, text.split_once("//~ ")?.1)));
    let text: Vec<_> = messages.iter().map(|it| it["message"].as_str().unwrap()).collect();
    let text = text.join("\n\n");
    assert_eq!(marked.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{text}\n{stderr}");
    #[cfg(unix)]
    insta::assert_snapshot!("macro", text);
}

#[test]
fn the_macro_follows_its_files() {
    let library = r#"toolgate::validated_tool! { pub static SEARCH = include("search.json"); }"#;
    let package = Package::new("included", library);
    package.write("search.json", TOOL);
    assert!(package.rebuilds());
    package.write("other.json", TOOL);
    assert!(!package.rebuilds());
    package.write("search.json", TOOL.replace("\"q\"", "\"query\""));
    assert!(package.rebuilds());
}

#[test]
fn a_build_script_follows_its_directory_and_reports_through_cargo() {
    let package = Package::new("built", "toolgate::include_catalog!();");
    let script = r#"fn main() -> Result<(), Box<dyn std::error::Error>> {
        toolgate_codegen::Builder::new().dir("schemas").build()?;
        Ok(())
    }"#;
    package.write("build.rs", script);
    package.write("schemas/search.json", TOOL);
    assert!(package.rebuilds());
    assert!(!package.rebuilds());
    package.write("README.md", "Not a schema.");
    assert!(!package.rebuilds());
    package.write("schemas/search.json", TOOL.replace("\"q\"", "\"query\""));
    assert!(package.rebuilds());

    package.write("schemas/more/hits.json", r#"{"type":"array","maxitems":1}"#);
    let Run { rebuilt, stderr, .. } = package.check();
    assert!(rebuilt && stderr.contains("hits.json:1:17: misspelled-keyword: "), "{stderr}");
    fs::remove_file(package.0.join("schemas/more/hits.json")).unwrap();
    assert!(package.rebuilds());

    package.write("schemas/a.json", r#"{"type":"str"}"#);
    package.write("schemas/b.json", r#"{"$ref":"a.json"}"#);
    let Run { succeeded, stderr, .. } = package.check();
    assert!(!succeeded && !stderr.contains("panicked"), "{stderr}");
    for heading in ["\n  error[invalid-schema]: ", "\n  error[unresolved-reference]: "] {
        assert!(stderr.contains(heading), "{stderr}");
    }
}

#[test]
fn editing_a_file_that_was_bundled_rebuilds() {
    let package = Package::new("bundled", "toolgate::include_catalog!();");
    let script = r#"fn main() -> Result<(), toolgate_codegen::Error> {
        toolgate_codegen::Builder::new().file("list.json").file("item.json").bundle(true).build()
    }"#;
    package.write("build.rs", script);
    package.write("list.json", r#"{"items":{"$ref":"item.json"}}"#);
    for kind in ["string", "number"] {
        package.write("item.json", format!(r#"{{"type":"{kind}"}}"#));
        assert!(package.rebuilds());
        assert!(!package.rebuilds());
    }
}
