//! Prints the CPU time to build a program that reads any call of `github`, its dependencies aside.

use std::fs;
use std::path::Path;
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const MAIN: &str = r#"toolgate::include_catalog!();
fn main() {
    let [name, text] = [1, 2].map(|at| std::env::args().nth(at).unwrap());
    println!("{:?}", Call::from_json(&name, text.as_bytes()));
}"#;

fn main() -> std::io::Result<()> {
    let bench = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (root, checkout) = (bench.join("target/typed-builds"), bench.join("../.."));
    let manifest = format!(
        "[workspace]\n[package]\nname = 'program'\nedition = '2024'\n\
         [dependencies]\ntoolgate.path = '{0}/runtime'\n\
         [build-dependencies]\ntoolgate-codegen.path = '{0}/schema-codegen'",
        checkout.display(),
    );
    let builder = "toolgate_codegen::Builder::new().file(\"tools.json\").types(true)";
    fs::create_dir_all(root.join("src"))?;
    fs::copy(corpus::directory().join("tools/github/tools.json"), root.join("tools.json"))?;
    fs::write(root.join("Cargo.toml"), manifest)?;
    fs::write(root.join("build.rs"), format!("fn main() {{ {builder}.build().unwrap() }}"))?;
    fs::write(root.join("src/main.rs"), MAIN)?;

    for profile in ["dev", "release"] {
        let cargo = |command| seconds(&root, &[command, "--profile", profile, "-p", "program"]);
        cargo("build");
        cargo("clean");
        println!("github's types and validators, {profile}: {:.1} CPU-s", cargo("build"));
    }
    Ok(())
}

/// The CPU time that a run of Cargo takes.
fn seconds(root: &Path, arguments: &[&str]) -> f64 {
    let spent = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    };
    let (before, mut cargo) = (spent(), Command::new(env!("CARGO")));
    let output =
        cargo.args(arguments).current_dir(root).env("CARGO_TARGET_DIR", "target").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    spent() - before
}
