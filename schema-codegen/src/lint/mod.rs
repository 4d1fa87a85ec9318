//! Warnings about what is legal but probably wrong.
//!
//! A warning must be true, so each check stays silent where it cannot be sure.

mod subschema;

use serde_json::Value;
use toolgate_admission::{Change, Keyword};

use crate::diagnostic::{Finding, Lint, Rule};
use crate::emit::Item;
use crate::read::entry::Entry;

/// The warnings about an entry whose schemas were admitted, and the notes on their translation.
pub(crate) fn entry(entry: &Entry<'_>, item: &Item) -> Vec<Finding> {
    let mut findings = Vec::new();
    if entry.is_tool {
        findings.extend(nonstandard_name(&entry.name).map(|finding| entry.at_name(finding)));
    }
    for (role, schema) in item.schemas() {
        let value = &schema.value;
        let of_root = match role {
            "input" => {
                let pointer = if value.get("type").is_some() { "/type" } else { "" };
                non_object_input(value).map(|finding| (pointer.to_owned(), finding))
            }
            "schema" => accepts_everything(value).map(|finding| (String::new(), finding)),
            _ => None,
        };
        let warnings = (of_root.into_iter().chain(subschema::check_all(value)))
            .map(|(pointer, finding)| (schema.moves.written(&pointer), finding));
        for (pointer, finding) in warnings.chain(schema.changes.iter().map(translated)) {
            findings.push(entry.at_pointer(role == "output", &pointer, finding));
        }
    }
    findings
}

fn translated(Change { what, pointer, count }: &Change) -> (String, Finding) {
    let message = match count {
        1 => (*what).to_owned(),
        _ => format!("{what}, here and at {} more", count - 1),
    };
    let help = "only a private copy is translated; the definition stays as it is written";
    (pointer.clone(), Finding::new(Rule::Translated, message, help))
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
