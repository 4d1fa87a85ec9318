//! Generates the catalogs of the library, from files that it first writes to `OUT_DIR`.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};
use toolgate_codegen::{Builder, Formats};

const FIXTURES: [&str; 2] = [
    include_str!("../fixtures/admission-cases.json"),
    include_str!("../fixtures/field-cases.json"),
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=TOOLGATE_DATA");
    println!("cargo::rustc-check-cfg=cfg(outside_data)");
    if toolgate_corpus::data_directory().is_some() {
        println!("cargo::rustc-cfg=outside_data");
    }

    let mut groups = Vec::new();
    for fixture in FIXTURES {
        groups.extend(serde_json::from_str::<Vec<Value>>(fixture)?);
    }
    let (mut asserting, mut annotating) = (Vec::new(), Vec::new());
    for (index, group) in groups.iter().enumerate() {
        if group["schema"].is_object() && group.get("refused").is_none() {
            let tools = if group["formats"] == "assert" { &mut asserting } else { &mut annotating };
            tools.push(json!({ "name": format!("case-{index}"), "inputSchema": group["schema"] }));
        }
    }
    let texts: Vec<String> = serde_json::from_str(include_str!("cases/hostile.json"))?;
    let hostile: Vec<_> = texts.iter().map(|text| hostile_tool(text)).collect();

    for (name, tools, formats) in [
        ("catalog", annotating, Formats::Annotation),
        ("asserting", asserting, Formats::Assertion),
        ("hostile", hostile, Formats::Annotation),
    ] {
        let path = PathBuf::from(env::var("OUT_DIR")?).join(format!("{name}.json"));
        fs::write(&path, Value::from(tools).to_string())?;
        // Cargo reruns a script whose inputs are newer than its start.
        fs::File::options().write(true).open(&path)?.set_modified(std::time::UNIX_EPOCH)?;
        Builder::new()
            .file(path)
            .name(name)
            .formats(formats)
            .warnings(false)
            .types(true)
            .build()?;
    }
    // `edition-2021` runs this script too, from the directory below.
    let cases = if Path::new("cases").is_dir() { "cases/bundled" } else { "../cases/bundled" };
    Builder::new()
        .dir(cases)
        .name("bundled")
        .bundle(true)
        .format("sku", "crate::is_sku")
        .build()?;
    Ok(())
}

/// A tool with `text` in every place where text can stand.
fn hostile_tool(text: &str) -> Value {
    let mut pattern = String::new();
    for character in text.chars() {
        let escape = if "\\^$.*+?()[]{}|/".contains(character) { "\\" } else { "" };
        write!(pattern, "{escape}{character}").expect("a string takes any text");
    }
    json!({
        "name": text,
        "description": text,
        "inputSchema": {
            "type": "object",
            "title": text,
            "properties": {
                text: { "const": text },
                "listed": { "enum": [text, [text]] },
                "matched": { "pattern": format!("^(?:{pattern})+$") },
            },
            "required": [text],
            "additionalProperties": false,
        },
    })
}
