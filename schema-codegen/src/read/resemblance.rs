//! What looks like a tool or a schema, misspelled or not.

use toolgate_admission::Keyword;
use toolgate_core::program::Types;
use toolgate_core::spelling::closest;

use super::json::Node;

/// Whether `node` has a key that is no keyword, and is one of `keys` or nearly so.
pub(super) fn has_key_like(node: &Node, keys: &[&str]) -> bool {
    node.members().any(|(key, _)| {
        !Keyword::exists(key)
            && !key.starts_with("x-")
            && closest(key, keys.iter().copied()).is_some()
    })
}

/// Whether `node` has a key that only a tool would have.
pub(super) fn has_tool_schema(node: &Node) -> bool {
    has_key_like(node, &["inputSchema", "outputSchema", "parametersJsonSchema"])
}

/// Whether there is something like a tool in `node`, at any depth.
pub(super) fn holds_tool(node: &Node) -> bool {
    let has = |key: &str| node.get(key).is_some();
    has_tool_schema(node)
        || has("parameters")
        || has("name") && has("description")
        || node.text("type") == Some("json_schema")
        || node.members().any(|(_, child)| holds_tool(child))
        || node.items().any(holds_tool)
}

/// Whether `name` is a type, as JSON Schema, Gemini or Python spells it.
pub(super) fn is_type_name(name: &str) -> bool {
    Types::named(&name.to_ascii_lowercase()).is_some()
        || matches!(name, "str" | "int" | "float" | "bool" | "list" | "dict")
}

pub(super) fn looks_like_schema(node: &Node) -> bool {
    node.members().any(|(key, value)| match (key, value.as_str()) {
        ("type", Some(name)) => is_type_name(name),
        _ => Keyword::constrains(key),
    })
}

/// Whether `key` is marked as somebody's extension.
pub(super) fn is_extension(key: &str) -> bool {
    key.starts_with("x-") || key.starts_with(['_', '@', '$'])
}
