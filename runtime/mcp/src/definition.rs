//! What MCP asks of an input schema, beyond being a schema. Clients drop a tool that breaks it, and
//! some drop the whole list.

use std::fmt;

use serde_json::{Map, Value};
use toolgate_admission::{Header, Subschemas};
use toolgate_core::printable::Printable;

/// Many headers may stand below one long name, and each gets a copy of it.
const MOST_PATH_BYTES: usize = 1 << 20;

/// An argument that HTTP clients repeat in a header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeaderParameter {
    /// What follows `Mcp-Param-` in the header's name.
    pub name: String,
    /// The names of the properties that lead from the arguments to the value.
    pub path: Vec<String>,
}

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
    header_parameters(&Value::Object(schema.clone())).map(drop)
}

/// The arguments that an input schema has HTTP clients repeat in `Mcp-Param-*` headers.
///
/// # Errors
/// With the first `x-mcp-header` that breaks a rule.
pub fn header_parameters(schema: &Value) -> Result<Vec<HeaderParameter>, Defect> {
    let Ok(subschemas) = Subschemas::of(schema) else { return Ok(Vec::new()) };
    let mut bytes = 0;
    let parameter = |(id, header): (usize, Result<Header<'_>, &'static str>)| {
        let defect = |message| Defect { pointer: subschemas.header_pointer(id), message };
        let Header { name, path } = header.map_err(defect)?;
        bytes += path.iter().map(|name| name.len()).sum::<usize>();
        if bytes > MOST_PATH_BYTES {
            return Err(defect("must not take the paths of all headers past 1 MiB"));
        }
        let path = path.into_iter().map(str::to_owned).collect();
        Ok(HeaderParameter { name: name.to_owned(), path })
    };
    subschemas.headers().map(parameter).collect()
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
        let found = header_parameters(&schema).unwrap();
        let found: Vec<_> = found.iter().map(|it| (&*it.name, it.path.join(" "))).collect();
        assert_eq!(found, [("Region", "a".into()), ("Shard-2", "b c/d".into())]);
    }

    #[test]
    fn headers_below_a_long_name_are_refused_before_they_fill_memory() {
        let header =
            |n| (format!("p{n}"), json!({ "type": "string", "x-mcp-header": format!("H{n}") }));
        let schema = with(&json!({ "a".repeat(100_000): with(&(0..11).map(header).collect()) }));
        assert!(defect(&schema).unwrap().ends_with("past 1 MiB"));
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
