//! Generates types for the corpus, and a table of them.

#[path = "src/selection.rs"]
mod selection;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use toolgate_codegen::Builder;
use toolgate_corpus::{data_directory, emit, random};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let variables = [random::SEED.variable, random::EMITTED_SCHEMAS.variable];
    for variable in variables.into_iter().chain(["TOOLGATE_DATA", selection::ALL_VARIABLE]) {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    if let Some(data) = data_directory() {
        println!("cargo::rerun-if-changed={}", data.display());
    }
    let is_all = env::var_os(selection::ALL_VARIABLE).is_some();
    let groups: Vec<_> = selection::parts(is_all).into_iter().flat_map(|part| part.1).collect();

    let others = Builder::new().dir("schemas").name("others").bundle(true).translate(true);
    others.format("sku", "is_sku").types(true).build()?;

    let (out, mut table) = (PathBuf::from(env::var("OUT_DIR")?), String::new());
    for catalog in emit::catalogs_with(&groups, &Builder::new().types(true)) {
        let code = fs::read_to_string(out.join(format!("toolgate/{catalog}.rs")))?;
        for root in code.lines().filter_map(|line| line.strip_prefix("::toolgate::typed_root!(")) {
            let [name, role, item, ..] = root.split([',', '(', ')']).collect::<Vec<_>>()[..] else {
                return Err(format!("cannot read {root}").into());
            };
            let validator = match role.trim() {
                "Input" => format!("{catalog}::{item}.input()"),
                "Output" => format!("{catalog}::{item}.output().unwrap()"),
                _ => format!("&{catalog}::{item}"),
            };
            writeln!(table, "typed!({catalog}::{name}, {}, {validator}),", role.trim() == "Input")?;
        }
    }
    let code = format!("const IS_ALL: bool = {is_all};\nstatic TYPES: &[Typed] = &[\n{table}];\n");
    Ok(fs::write(out.join("table.rs"), code)?)
}
