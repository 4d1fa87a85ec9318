//! A map of arguments written in place of a schema, which would accept everything.

use toolgate_admission::Keyword;
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use super::json::Node;
use super::resemblance::{is_extension, is_type_name, looks_like_schema};
use crate::diagnostic::{Finding, Rule};

/// With one of these, a schema has a place for its properties, and other keys are a vendor's.
const DECLARING: [&str; 8] =
    ["properties", "patternProperties", "$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "if"];

/// Refuses a schema whose properties stand among its keywords.
///
/// Arguments are often called `items` or `pattern`, so in a tool those prove nothing.
pub(super) fn refuse_map(schema: &Node, is_in_tool: bool) -> Result<(), Finding> {
    let shows_a_schema = |(key, value): (&str, &Node)| match key {
        "type" => value.as_str().is_some_and(|name| !name.eq_ignore_ascii_case("object")),
        "properties" => value.members().next().is_some(),
        "required" | "additionalProperties" => false,
        _ => DECLARING.contains(&key) || !is_in_tool && Keyword::constrains(key),
    };
    if schema.members().any(shows_a_schema) {
        return Ok(());
    }
    let has_no_keyword = !schema.members().any(|(key, _)| Keyword::exists(key));
    let is_argument = |&(key, value): &(&str, &Node)| match key {
        // As keywords, these take a string.
        "description" | "title" | "type" | "format" | "pattern" => looks_like_schema(value),
        _ if Keyword::exists(key) || is_extension(key) || key == "example" => false,
        _ if is_in_tool && has_no_keyword => true,
        _ => {
            let is_described = is_in_tool && value.members().map(|it| it.0).eq(["description"]);
            let is_typed =
                value.as_str().is_some_and(is_type_name) && (is_in_tool || has_no_keyword);
            (looks_like_schema(value) || is_described || is_typed)
                && closest(key, ["properties", "additionalProperties", "items"]).is_none()
        }
    };
    let Some((key, value)) = schema.members().find(is_argument) else { return Ok(()) };
    let key = Printable::quoted(key);
    let message = format!("{key} stands outside \"properties\", so it is never checked");
    let help = if value.get("properties").is_some() && schema.members().count() == 1 {
        format!("if {key} only wraps the schema, remove it; an argument goes under \"properties\"")
    } else {
        format!("write {{\"type\": \"object\", \"properties\": {{{key}: ...}}}}")
    };
    Err(Finding::new(Rule::ArgumentMap, message, help).at(value.label.clone()))
}
