//! Telling a bare schema from a tool, a list of tools, a request and a JSON-RPC response.
//!
//! Almost any JSON object is a schema that accepts everything, so a tool with a mistake in it would
//! compile and check nothing. Whatever resembles a tool is therefore held to a tool's rules.

use toolgate_admission::Keyword;
use toolgate_core::printable::Printable;

use super::arguments::{Role, refuse_map};
use super::entry::Entry;
use super::json::Node;
use super::list::{self, Entries};
use super::request::{Held, held, is_format};
use super::resemblance::{has_key_like, has_tool_schema, holds_tool};
use super::tool::{self, Api, WRAPPERS};
use crate::diagnostic::{Finding, Lint, Part, Rule};

enum Shape<'a> {
    Schema,
    Tool,
    Format,
    /// What stands in a list: a Gemini tool, a namespace or a built-in tool.
    Item,
    Array,
    /// A request, or the result of `tools/list`.
    Holder(&'a Node),
}

/// The entries of a file whose stem is `stem`.
pub(crate) fn entries<'a>(root: &'a Node, stem: &str) -> Entries<'a> {
    let mut entries = Vec::new();
    match Shape::of(root) {
        Ok(Shape::Schema) => entries.push(bare(root, stem)),
        Ok(Shape::Tool) => entries.push(tool::read(root, Api::Other)),
        Ok(Shape::Format) => entries.push(tool::read_format(root, stem)),
        Ok(Shape::Item) => list::read_item(root, Api::Other, &mut entries),
        Ok(Shape::Array) => list::read(root, Api::Other, &mut entries),
        Ok(Shape::Holder(holder)) => read_holder(holder, stem, &mut entries),
        Err(finding) => entries.push(Err(finding)),
    }
    list::qualify_names(&mut entries);
    if entries.iter().all(|it| it.as_ref().is_err_and(|it| matches!(it.rule, Rule::PassedOver))) {
        entries.push(Err(incomplete(
            root.nearest("/result").nearest("/tools"),
            "the list holds no tools",
        )));
    }
    entries
}

/// Whether a file's `entries` are none, not even a faulty or built-in tool.
pub(crate) fn is_empty_list(entries: &Entries<'_>) -> bool {
    entries
        .iter()
        .all(|it| it.as_ref().is_err_and(|it| matches!(it.rule, Rule::Lint(Lint::IncompleteList))))
}

/// The tool that a `static` of the macro holds. A response format counts as one, and is called
/// `name` if it has none.
pub(crate) fn one_tool<'a>(root: &'a Node, name: &str) -> Result<Entry<'a>, Finding> {
    let refuse = |node: &Node, message, help| {
        Err(Finding::new(Rule::InvalidTool, message, help).at(node.label.clone()))
    };
    let found_a_list = || {
        let help = "a static holds one tool; compile a list with `toolgate_codegen::Builder`";
        refuse(root.nearest("/result").nearest("/tools"), "expected one tool, found a list", help)
    };
    match Shape::of(root) {
        Ok(Shape::Array | Shape::Holder(_)) => found_a_list(),
        Ok(Shape::Format) => {
            tool::read_format(root, name).map(|entry| Entry { is_tool: true, whole: root, ..entry })
        }
        Ok(Shape::Item) => {
            let mut entries = Vec::new();
            list::read_item(root, Api::Other, &mut entries);
            entries.retain(|it| !it.as_ref().is_err_and(|it| matches!(it.rule, Rule::PassedOver)));
            match (entries.pop(), entries.is_empty()) {
                (Some(only), true) => only,
                (Some(_), false) => found_a_list(),
                (None, _) => refuse(root, "the tool has no schema", "leave built-in tools out"),
            }
        }
        Err(finding) if is_server_configuration(root) => Err(finding),
        Ok(Shape::Schema | Shape::Tool) | Err(_) => tool::read(root, Api::Other),
    }
}

impl<'a> Shape<'a> {
    fn of(root: &'a Node) -> Result<Self, Finding> {
        if root.is_array() {
            return Ok(Self::Array);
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
            let mut listed = root.get("tools").into_iter().flat_map(Node::items);
            return match listed.find(|node| has_tool_schema(node)) {
                Some(tool) => Err(unrecognized(tool, "this is both a schema and a list of tools")),
                None => Ok(Self::Schema),
            };
        }
        if is_format(root) {
            return Ok(Self::Format);
        }
        // A built-in tool's type is dated, or is two words; a misspelled type of JSON is not.
        let is_built_in = root.text("type").is_some_and(|it| it == "custom" || it.contains('_'));
        if list::declarations(root).is_some() || list::is_namespace(root) || is_named && is_built_in
        {
            return Ok(Self::Item);
        }
        if held(root).next().is_some() {
            return Ok(Self::Holder(root));
        }
        if let Some(tools) = root.get("tools") {
            return Err(unrecognized(tools, "\"tools\" is null, not an array"));
        }
        if root.get("jsonrpc").is_some() || root.get("result").is_some() {
            return Self::of_response(root);
        }
        if is_server_configuration(root) {
            let message = "this configures MCP servers, and holds none of their tools";
            let help = "`toolgate snapshot -o FILE -- COMMAND` saves the tools of a server";
            return Err(Finding::new(Rule::UnrecognizedFile, message, help).at(root.label.clone()));
        }
        let is_wrapped = WRAPPERS.iter().any(|key| root.get(key).is_some());
        if is_named || has_parameters || is_wrapped || root.text("type") == Some("function") {
            return Ok(Self::Tool);
        }
        if ["messages", "contents"].iter().any(|key| root.get(key).is_some_and(Node::is_array))
            || root.text("model").is_some() && root.get("input").is_some()
        {
            return Err(unrecognized(root, "the request has no tools and no response schema"));
        }
        match root.members().find(|(key, node)| !Keyword::exists(key) && holds_tool(node)) {
            Some((key, node)) => {
                let message = format!("tools are not looked for under {}", Printable::quoted(key));
                Err(unrecognized(node, &message))
            }
            None => Ok(Self::Schema),
        }
    }

    fn of_response(root: &'a Node) -> Result<Self, Finding> {
        match (root.get("result"), root.get("error")) {
            (Some(result), _) if result.given("tools").is_some() => Ok(Self::Holder(result)),
            (Some(result), _) => Err(unrecognized(result, "the result has no \"tools\"")),
            (None, Some(error)) => Err(unrecognized(error, "the response is an error")),
            (None, None) => Err(unrecognized(root, "the message has no \"result\"")),
        }
    }
}

fn bare<'a>(schema: &'a Node, name: &str) -> Result<Entry<'a>, Finding> {
    refuse_map(schema, Role::Bare).map_err(|finding| finding.about(name, Part::Bare, ""))?;
    Ok(Entry::bare(name, schema.label.clone(), schema))
}

fn read_holder<'a>(holder: &'a Node, stem: &str, entries: &mut Entries<'a>) {
    for (node, held) in held(holder) {
        match held {
            // Gemini takes a single item in place of an array.
            Held::Tools(api) if list::declarations(node).is_some() => {
                list::read_item(node, api, entries);
            }
            Held::Tools(api) => list::read(node, api, entries),
            Held::Format => entries.push(tool::read_format(node, stem)),
            Held::Schema => entries.push(bare(node, stem)),
        }
    }
    let cursor = holder.given("nextCursor");
    entries.extend(cursor.map(|it| Err(incomplete(it, "this is one page of a longer list"))));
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

/// Whether `node` is a client's map of servers, under any of the names that clients give it.
fn is_server_configuration(node: &Node) -> bool {
    let is_started =
        |server: &Node| server.text("command").is_some() && server.get("args").is_some();
    let is_reached = |server: &Node| ["command", "url"].iter().any(|key| server.get(key).is_some());
    has_key_like(node, &["mcpServers", "contextServers"])
        || node.members().any(|(key, child)| match key {
            "mcp" | "servers" => {
                child.members().any(|(_, it)| is_reached(it)) || is_server_configuration(child)
            }
            _ => key.ends_with(".mcpServers") || !Keyword::exists(key) && is_started(child),
        })
}

fn incomplete(node: &Node, message: &str) -> Finding {
    let help = "`toolgate snapshot` saves every page of a server's list";
    Finding::new(Rule::Lint(Lint::IncompleteList), message, help).at(node.label.clone())
}

fn unrecognized(node: &Node, message: &str) -> Finding {
    let help = "a file holds a schema, a tool, an array of tools, a request to a model, \
                or {\"tools\": [...]} with or without its JSON-RPC envelope";
    Finding::new(Rule::UnrecognizedFile, message, help).at(node.label.clone())
}
