//! Reads the benchmark's data: tool catalogs with their calls, and large schemas with their documents.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

/// One catalog, or one large schema.
pub struct Set {
    pub name: String,
    pub is_catalog: bool,
    /// The tool list, or the schema.
    pub file: PathBuf,
    pub schemas: Vec<Schema>,
}

pub struct Schema {
    /// The tool's name, or the stem of the schema's file.
    pub name: String,
    pub is_output: bool,
    pub value: Value,
}

/// One instance, as text and parsed.
pub struct Call {
    /// The position of its schema in the set.
    pub schema: usize,
    pub text: String,
    pub value: Value,
    pub is_valid: bool,
}

/// Where the data is: `TOOLGATE_DATA`, or `shared/data` beside the checkout.
pub fn directory() -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/data");
    std::env::var_os("TOOLGATE_DATA").map_or_else(beside, PathBuf::from)
}

/// Makes a build script depend on the data.
pub fn track() {
    println!("cargo::rerun-if-env-changed=TOOLGATE_DATA");
    println!("cargo::rerun-if-changed={}", directory().display());
}

/// Every catalog and then every large schema, by name. None if the data is missing.
pub fn sets() -> Vec<Set> {
    let folders = |kind| {
        let entries = fs::read_dir(directory().join(kind)).into_iter().flatten();
        let mut folders: Vec<_> =
            entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
        folders.sort();
        folders
    };
    let catalogs = folders("tools").into_iter().map(|folder| Set::read(&folder, true));
    catalogs
        .chain(folders("documents").into_iter().map(|folder| Set::read(&folder, false)))
        .collect()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

impl Set {
    fn read(folder: &Path, is_catalog: bool) -> Self {
        let file = folder.join(if is_catalog { "tools.json" } else { "schema.json" });
        let content: Value = serde_json::from_str(&read(&file)).unwrap();
        let mut schemas = Vec::new();
        if is_catalog {
            for tool in content["tools"].as_array().unwrap() {
                for (key, is_output) in [("inputSchema", false), ("outputSchema", true)] {
                    let name = tool["name"].as_str().unwrap().to_owned();
                    schemas.extend(tool.get(key).map(|value| Schema {
                        name,
                        is_output,
                        value: value.clone(),
                    }));
                }
            }
        } else {
            schemas.push(Schema { name: "schema".to_owned(), is_output: false, value: content });
        }
        Self {
            name: folder.file_name().unwrap().to_string_lossy().into_owned(),
            is_catalog,
            file,
            schemas,
        }
    }

    pub fn calls(&self) -> Vec<Call> {
        let lines = read(&self.file.with_file_name(if self.is_catalog {
            "calls.jsonl"
        } else {
            "instances.jsonl"
        }));
        lines.lines().map(|line| self.call(line)).collect()
    }

    fn call(&self, line: &str) -> Call {
        let parsed: Value = serde_json::from_str(line).unwrap();
        if !self.is_catalog {
            return Call { schema: 0, text: line.to_owned(), value: parsed, is_valid: true };
        }
        let is_its_schema = |schema: &Schema| {
            parsed["tool"] == schema.name && (parsed["side"] == "output") == schema.is_output
        };
        // The instance is cut out of the line so that it keeps its key order and spelling.
        let text =
            line.split_once(r#","data":"#).and_then(|(_, rest)| rest.strip_suffix('}')).unwrap();
        Call {
            schema: self.schemas.iter().position(is_its_schema).unwrap(),
            text: text.to_owned(),
            value: serde_json::from_str(text).unwrap(),
            is_valid: parsed["valid"] == true,
        }
    }
}

/// The jsonschema crate's macro on the schema in `file`, as the struct `name`.
pub fn jsonschema_macro(name: &str, file: &Path, with_errors: bool) -> String {
    let methods =
        format!("is_valid = true, validate = false, iter_errors = {with_errors}, evaluate = false");
    let path = file.to_string_lossy();
    format!(
        "#[jsonschema::validator(path = {path:?}, validate_formats = false, methods = {{ {methods} }})]\nstruct {name};\n"
    )
}
