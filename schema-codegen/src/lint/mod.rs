//! Warnings about what is legal but probably wrong.
//!
//! A warning must be true, so each check stays silent where it cannot be sure.

mod subschema;

use serde_json::Value;
use toolgate_admission::Keyword;

use crate::diagnostic::{Finding, Lint, Rule};
use crate::read::entry::Entry;

/// The warnings about an entry whose schemas were admitted.
pub(crate) fn entry(entry: &Entry<'_>, schema: &Value, output: Option<&Value>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if entry.is_tool {
        findings.extend(nonstandard_name(&entry.name).map(|finding| entry.at_name(finding)));
        let pointer = if schema.get("type").is_some() { "/type" } else { "" };
        findings.extend(non_object_input(schema).map(|it| entry.at_pointer(false, pointer, it)));
    } else {
        findings.extend(accepts_everything(schema).map(|it| entry.at_pointer(false, "", it)));
    }
    for (is_output, schema) in [(false, Some(schema)), (true, output)] {
        for (pointer, finding) in schema.into_iter().flat_map(subschema::check_all) {
            findings.push(entry.at_pointer(is_output, &pointer, finding));
        }
    }
    findings
}

fn warning(lint: Lint, message: impl Into<String>, help: impl Into<String>) -> Finding {
    Finding::new(Rule::Lint(lint), message, help)
}

fn nonstandard_name(name: &str) -> Option<Finding> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-');
    let is_standard = (1..=128).contains(&name.len()) && name.bytes().all(is_allowed);
    (!is_standard).then(|| {
        let help = "use 1 to 128 ASCII letters, digits, underscores, dots and hyphens";
        warning(Lint::NonstandardName, "MCP clients may refuse this name", help)
    })
}

fn non_object_input(schema: &Value) -> Option<Finding> {
    (schema["type"] != "object").then(|| {
        let message = "the root of the input schema is not \"type\": \"object\"";
        let help = "arguments are always an object, and MCP clients require the schema to say so";
        warning(Lint::NonObjectInput, message, help)
    })
}

/// Most likely a file that is no schema at all, such as an example or a configuration.
fn accepts_everything(schema: &Value) -> Option<Finding> {
    let keys = || schema.as_object().into_iter().flat_map(serde_json::Map::keys);
    let is_data = |key: &String| !Keyword::exists(key) && !key.starts_with("x-");
    (keys().any(is_data) && !keys().any(|key| Keyword::constrains(key))).then(|| {
        let message = "the file has no keyword that constrains, so it accepts every instance";
        warning(Lint::AcceptsEverything, message, "if it is not a schema, move it elsewhere")
    })
}
