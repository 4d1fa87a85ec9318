//! What MCP asks of an input schema, beyond being a schema. Clients drop a tool that breaks it, and
//! some drop the whole list.

use std::collections::HashSet;
use std::fmt;

use serde_json::{Map, Value};
use toolgate_admission::Subschemas;
use toolgate_core::printable::Printable;

/// The keyword that has a property's value copied into an `Mcp-Param-*` header.
const HEADER_KEYWORD: &str = "x-mcp-header";

/// A place where an input schema breaks MCP's rules. Displays as one line that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Defect {
    pointer: String,
    message: &'static str,
}

impl Defect {
    /// The JSON Pointer of the offending keyword within the schema.
    #[must_use]
    pub fn pointer(&self) -> &str {
        &self.pointer
    }
}

impl fmt::Display for Defect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Printable::new(&self.pointer, 300), self.message)
    }
}

impl std::error::Error for Defect {}

/// Checks an input schema that admission has accepted.
///
/// # Errors
/// With the first rule that it breaks.
pub fn check_input_schema(schema: &Map<String, Value>) -> Result<(), Defect> {
    if schema.get("type").is_none_or(|root| root != "object") {
        let message = r#"the root must have "type": "object""#;
        return Err(Defect { pointer: "/type".to_owned(), message });
    }
    let schema = Value::Object(schema.clone());
    let subschemas = Subschemas::of(&schema);
    let mut headers = HashSet::new();
    for (pointer, subschema) in subschemas.iter().flat_map(Subschemas::iter) {
        let Some(header) = subschema.get(HEADER_KEYWORD) else { continue };
        let pointer = pointer.to_string();
        let message = match header.as_str().filter(|header| is_token(header)) {
            _ if !is_property(&pointer) => {
                r#"must be on a property that is reached through "properties" alone"#
            }
            _ if !matches!(subschema["type"].as_str(), Some("string" | "integer" | "boolean")) => {
                r#"must be on a property whose "type" is "string", "integer" or "boolean""#
            }
            None => "must be an HTTP header name",
            Some(header) if headers.insert(header.to_ascii_lowercase()) => continue,
            Some(_) => "must differ from every other by more than letter case",
        };
        return Err(Defect { pointer: format!("{pointer}/{HEADER_KEYWORD}"), message });
    }
    Ok(())
}

/// Whether `pointer` is one or more of `/properties/NAME`.
fn is_property(pointer: &str) -> bool {
    !pointer.is_empty() && pointer.split('/').skip(1).step_by(2).all(|key| key == "properties")
}

/// A token of RFC 9110, section 5.6.2.
fn is_token(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    !text.is_empty() && text.bytes().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn defect(schema: &Value) -> Option<String> {
        check_input_schema(schema.as_object().unwrap()).err().map(|defect| defect.to_string())
    }

    fn with(properties: &Value) -> Value {
        json!({ "type": "object", "properties": properties })
    }

    #[test]
    fn the_root_must_say_that_it_is_an_object() {
        for schema in [json!({}), json!({ "type": "array" }), json!({ "type": ["object"] })] {
            assert_eq!(defect(&schema).unwrap(), r#"/type: the root must have "type": "object""#);
        }
    }

    #[test]
    fn headers_on_primitive_properties_pass_and_names_and_data_are_no_headers() {
        let schema = with(&json!({
            "a": { "type": "string", "x-mcp-header": "Region" },
            "b": with(&json!({ "c/d": { "type": "integer", "x-mcp-header": "Shard-2" } })),
            "x-mcp-header": { "default": { "x-mcp-header": "" } },
        }));
        assert_eq!(defect(&schema), None);
    }

    #[test]
    fn each_broken_header_rule_is_named_at_its_place() {
        let text = |header: Value| json!({ "type": "string", "x-mcp-header": header });
        let good = text(json!("A"));
        let cases = [
            (text(json!("")), "", "HTTP header name"),
            (text(json!("a b")), "", "HTTP header name"),
            (text(json!("é")), "", "HTTP header name"),
            (text(json!(7)), "", "HTTP header name"),
            (text(json!("FIRST")), "", "letter case"),
            (json!({ "type": "number", "x-mcp-header": "A" }), "", "whose \"type\""),
            (json!({ "x-mcp-header": "A" }), "", "whose \"type\""),
            (json!({ "items": good }), "/items", "alone"),
            (json!({ "allOf": [with(&json!({ "c": good }))] }), "/allOf/0/properties/c", "alone"),
            (json!({ "$defs": { "properties": good } }), "/$defs/properties", "alone"),
        ];
        for (property, below, rule) in cases {
            let found =
                defect(&with(&json!({ "a": text(json!("first")), "b": property }))).unwrap();
            let place = format!("/properties/b{below}/x-mcp-header: ");
            assert!(found.starts_with(&place) && found.contains(rule), "{found}");
        }
        assert!(defect(&json!({ "type": "object", "x-mcp-header": "A" })).is_some());
    }
}
