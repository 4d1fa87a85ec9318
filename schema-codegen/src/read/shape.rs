//! Telling a bare schema from a tool, a list of tools and a JSON-RPC response.
//!
//! Almost any JSON object is a schema that accepts everything, so a tool with a slip in it would
//! compile and check nothing. Whatever resembles a tool is therefore held to a tool's rules.

use toolgate_admission::Keyword;
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use super::entry::{Entry, INPUT_KEYS};
use super::json::Node;
use crate::diagnostic::{Finding, Lint, Rule};

pub(crate) enum Shape<'a> {
    Schema,
    Tool,
    List { tools: &'a Node, next_cursor: Option<&'a Node> },
}

/// The entries of a file whose stem is `stem`, with a finding in place of each faulty one.
pub(crate) fn entries<'a>(root: &'a Node, stem: &'a str) -> Vec<Result<Entry<'a>, Finding>> {
    match Shape::of(root) {
        Ok(Shape::Schema) => vec![Ok(Entry::bare(stem, root))],
        Ok(Shape::Tool) => vec![Entry::tool(root)],
        Ok(Shape::List { tools, next_cursor }) => {
            let mut entries: Vec<_> =
                tools.as_array().into_iter().flatten().map(Entry::tool).collect();
            let incomplete = match next_cursor {
                Some(cursor) => Some((cursor, "this is one page of a longer list")),
                None => entries.is_empty().then_some((tools, "the list holds no tools")),
            };
            entries.extend(incomplete.map(|(node, message)| {
                let help = "`toolgate snapshot` saves every page of a server's list";
                Err(Finding::new(Rule::Lint(Lint::IncompleteList), message, help)
                    .at(node.label.clone()))
            }));
            entries
        }
        Err(finding) => vec![Err(finding)],
    }
}

impl<'a> Shape<'a> {
    pub(crate) fn of(root: &'a Node) -> Result<Self, Finding> {
        if root.as_array().is_some() {
            return Ok(Self::List { tools: root, next_cursor: None });
        }
        if has_tool_schema(root) {
            return Ok(Self::Tool);
        }
        // The other marks are common words, which a real schema may use as vendor keywords.
        let is_named = has_key_like(root, &["name", "toolName"]);
        let has_parameters = has_key_like(root, &["parameters"]);
        if is_named && has_parameters {
            return Ok(Self::Tool);
        }
        let mut definitions = ["$defs", "definitions"]
            .into_iter()
            .filter_map(|key| root.get(key))
            .flat_map(Node::members);
        if let Some((_, tool)) = definitions.find(|(_, node)| has_tool_schema(node)) {
            return Err(unrecognized(tool, "a tool stands among the definitions of a schema"));
        }
        if constrains(root) {
            let mut listed = root.get("tools").and_then(Node::as_array).into_iter().flatten();
            return match listed.find(|node| has_tool_schema(node)) {
                Some(tool) => Err(unrecognized(tool, "this is both a schema and a list of tools")),
                None => Ok(Self::Schema),
            };
        }
        if root.get("tools").is_some() {
            return Self::list(root);
        }
        if root.get("jsonrpc").is_some() || root.get("result").is_some() {
            return match (root.get("result"), root.get("error")) {
                (Some(result), _) => Self::list(result),
                (None, Some(error)) => Err(unrecognized(error, "the response is an error")),
                (None, None) => Err(unrecognized(root, "the message has no \"result\"")),
            };
        }
        if is_named || has_parameters || is_function(root) {
            return Ok(Self::Tool);
        }
        match root.members().find(|(key, node)| !Keyword::exists(key) && holds_tool(node)) {
            Some((key, node)) => {
                let message = format!("tools are not looked for under {}", Printable::quoted(key));
                Err(unrecognized(node, &message))
            }
            None => Ok(Self::Schema),
        }
    }

    fn list(result: &'a Node) -> Result<Self, Finding> {
        match result.get("tools") {
            Some(tools) if tools.as_array().is_some() => {
                let next_cursor = result.get("nextCursor").filter(|cursor| !cursor.is_null());
                Ok(Self::List { tools, next_cursor })
            }
            Some(tools) => {
                Err(unrecognized(tools, &format!("\"tools\" is {}, not an array", tools.kind())))
            }
            None => Err(unrecognized(result, "the result has no \"tools\"")),
        }
    }
}

/// Whether `node` says more about an instance than that it is an object, as every tool's is.
fn constrains(node: &Node) -> bool {
    node.members().any(|(key, value)| match (key, value.as_str()) {
        ("type", Some(name)) => {
            matches!(name, "null" | "boolean" | "integer" | "number" | "string" | "array")
        }
        // Beside a misspelled schema, these are strays from it.
        ("required" | "additionalProperties", _) => false,
        _ => Keyword::constrains(key),
    })
}

fn has_key_like(node: &Node, keys: &[&str]) -> bool {
    node.members().any(|(key, _)| {
        !Keyword::exists(key)
            && !key.starts_with("x-")
            && closest(key, keys.iter().copied()).is_some()
    })
}

fn has_tool_schema(node: &Node) -> bool {
    has_key_like(node, &["inputSchema", "outputSchema"])
}

fn is_function(node: &Node) -> bool {
    node.get("function").is_some() || node.get("type").and_then(Node::as_str) == Some("function")
}

fn holds_tool(node: &Node) -> bool {
    let has = |key: &&str| node.get(key).is_some();
    has_tool_schema(node)
        || INPUT_KEYS.iter().any(has)
        || ["name", "description"].iter().all(has)
        || node.members().any(|(_, child)| holds_tool(child))
        || node.as_array().is_some_and(|items| items.iter().any(holds_tool))
}

fn unrecognized(node: &Node, message: &str) -> Finding {
    let help = "a file holds a schema, a tool, an array of tools, or {\"tools\": [...]} \
                with or without its JSON-RPC envelope";
    Finding::new(Rule::UnrecognizedFile, message, help).at(node.label.clone())
}
