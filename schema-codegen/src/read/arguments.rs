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

/// What a schema describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Bare,
    /// A tool's arguments.
    Input,
    /// A tool's result, or a model's reply.
    Output,
}

/// Refuses a schema whose properties stand among its keywords, with translation or without.
pub(super) fn refuse_map(schema: &Node, role: Role) -> Result<(), Finding> {
    if declares_as_gemini(schema) { Ok(()) } else { refuse_as_written(schema, role) }
}

/// Refuses what [`refuse_map`] has let pass only because translation could read it.
pub(super) fn refuse_untranslated(schema: &Node, role: Role) -> Result<(), Finding> {
    if !declares_as_gemini(schema) {
        return Ok(());
    }
    refuse_as_written(schema, role).map_err(|mut finding| {
        finding.help.push_str("; or turn on the `translate` option");
        finding
    })
}

/// Whether translation gives `schema` an `anyOf` or a `$ref`.
fn declares_as_gemini(schema: &Node) -> bool {
    schema.text("$schema").is_none()
        && (schema.get("any_of").is_some_and(Node::is_array)
            || schema.text("ref").is_some_and(|it| it.starts_with("#/defs/")))
}

/// Arguments are often called `items` or `pattern`, so in a tool those prove nothing.
fn refuse_as_written(schema: &Node, role: Role) -> Result<(), Finding> {
    let is_in_tool = role != Role::Bare;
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
    let is_object_input = role == Role::Input && schema.text("type") == Some("object");
    let is_argument = |&(key, value): &(&str, &Node)| match key {
        // As keywords, these take a string.
        "description" | "title" | "type" | "format" | "pattern" => looks_like_schema(value),
        // These say nothing about an object.
        "items" | "item" | "contains" if is_object_input => looks_like_schema(value),
        _ if Keyword::exists(key) || key.starts_with("x-") || key == "example" => false,
        // Such as MongoDB's `_id` and OData's `$filter`.
        _ if is_extension(key) => role == Role::Input && looks_like_schema(value),
        _ if is_in_tool && has_no_keyword => true,
        _ => {
            let is_described = is_in_tool && value.members().map(|it| it.0).eq(["description"]);
            let is_typed =
                value.as_str().is_some_and(is_type_name) && (is_in_tool || has_no_keyword);
            let is_listed = role == Role::Input
                && value.items().any(|it| it.text("name").is_some() && looks_like_schema(it));
            (looks_like_schema(value) || is_described || is_typed || is_listed)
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
