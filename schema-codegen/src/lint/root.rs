//! What is asked of a whole schema, in its role.

use serde_json::{Map, Value};
use toolgate_admission::{Keyword, Subschemas};

use super::{Found, warning};
use crate::diagnostic::{Finding, Lint};

pub(super) fn check(role: &str, schema: &Value, all: &Subschemas<'_>, found: &mut Found<'_>) {
    if role == "input" {
        if let Some(finding) = non_object_input(schema) {
            found.add(|| if schema.get("type").is_some() { "/type" } else { "" }.into(), finding);
        }
        for (id, rule) in all.headers().filter_map(|(id, header)| Some((id, header.err()?))) {
            let help =
                "MCP clients that speak HTTP drop this tool: correct the header, or remove it";
            let message = format!("\"x-mcp-header\" {rule}");
            found.add(|| all.header_pointer(id), warning(Lint::InvalidHeader, message, help));
        }
    } else if role == "schema"
        && let Some(finding) = accepts_everything(schema)
    {
        found.add(String::new, finding);
    }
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
    let keys = || schema.as_object().into_iter().flat_map(Map::keys);
    let is_data = |key: &String| !Keyword::exists(key) && !key.starts_with("x-");
    (keys().any(is_data) && !keys().any(|key| Keyword::constrains(key))).then(|| {
        let message = "the file has no keyword that constrains, so it accepts every instance";
        warning(Lint::AcceptsEverything, message, "if it is not a schema, move it elsewhere")
    })
}
