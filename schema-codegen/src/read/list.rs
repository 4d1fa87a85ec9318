//! The items of a tool list: tools, groups of tools, and built-in tools that have no schema.

use std::collections::HashMap;

use toolgate_admission::Keyword;
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use super::entry::Entry;
use super::json::Node;
use super::resemblance::{
    has_key_like, has_tool_schema, holds_tool, is_type_name, looks_like_schema,
};
use super::tool::{self, Api, WRAPPERS};
use crate::diagnostic::{Finding, Part, Rule};

/// Entries, with a finding in place of each one that is faulty or passed over.
pub(super) type Entries<'a> = Vec<Result<Entry<'a>, Finding>>;

/// Gemini's list of functions, within one item of its `tools`.
pub(super) fn declarations(item: &Node) -> Option<&Node> {
    item.given("functionDeclarations").or_else(|| item.given("function_declarations"))
}

pub(super) fn is_namespace(item: &Node) -> bool {
    item.text("type") == Some("namespace")
}

/// Adds what the array `list` holds.
pub(super) fn read<'a>(list: &'a Node, api: Api, entries: &mut Entries<'a>) {
    if !list.is_array() {
        let message = format!("expected an array of tools, found {}", list.kind());
        let finding = Finding::new(Rule::UnrecognizedFile, message, "put the tools in [...]");
        entries.push(Err(finding.at(list.label.clone())));
    }
    list.items().for_each(|item| read_item(item, api, entries));
}

pub(super) fn read_item<'a>(item: &'a Node, api: Api, entries: &mut Entries<'a>) {
    if api == Api::Other && tool::is_mcp_tool(item) {
        entries.push(tool::read(item, Api::Mcp));
    } else if let Some(functions) = declarations(item) {
        read(functions, Api::Gemini, entries);
        let others = item.members().filter(|(_, node)| node.is_object());
        entries.extend(others.map(|(key, node)| Err(passed_over(key, node))));
    } else if is_namespace(item) {
        let first = entries.len();
        read(item.nearest("/tools"), Api::OpenAi, entries);
        entries[first..].iter_mut().flatten().for_each(|it| it.namespace = item.text("name"));
    } else if let Some(notes) = built_in(item) {
        entries.extend(notes.into_iter().map(Err));
    } else {
        entries.push(tool::read(item, api));
    }
}

/// Calls a tool `namespace.name` where its name alone would not tell it from another.
pub(super) fn qualify_names(entries: &mut Entries<'_>) {
    if entries.iter().flatten().all(|entry| entry.namespace.is_none()) {
        return;
    }
    let mut counts = HashMap::new();
    for entry in entries.iter().flatten().filter(|entry| entry.is_tool) {
        *counts.entry(entry.name.clone()).or_insert(0) += 1;
    }
    for entry in entries.iter_mut().flatten() {
        if let Some(namespace) = entry.namespace.filter(|_| counts[&entry.name] > 1) {
            entry.name = format!("{namespace}.{}", entry.name);
        }
    }
}

/// The notes for `item` if it stands for tools that have no schema. Providers keep adding those,
/// so they are known by their form. Anything that could be a faulty function is not one.
fn built_in(item: &Node) -> Option<Vec<Finding>> {
    if has_tool_schema(item) || has_key_like(item, &WRAPPERS) {
        return None;
    }
    if let Some(kind) = item.text("type") {
        let name = item.given("custom").unwrap_or(item).text("name");
        let has_schema = has_key_like(item, &["parameters", "properties"])
            || item.get("properties").is_some()
            || item.members().any(|(_, node)| looks_like_schema(node));
        let is_function = closest(kind, ["function"]).is_some() || name.is_some() && has_schema;
        let is_built_in = !is_function && !is_type_name(kind) && item.get("tools").is_none();
        return is_built_in.then(|| vec![passed_over(name.unwrap_or(kind), item.nearest("/type"))]);
    }
    // Gemini and Bedrock name the kind by a key, as in `{"googleSearch": {}}`.
    let kinds = || item.members().filter(|(_, node)| !node.is_null());
    let is_settings = |(key, node): (&str, &Node)| {
        node.is_object() && !Keyword::exists(key) && !looks_like_schema(node) && !holds_tool(node)
    };
    let note = |(key, node): (&str, &Node)| passed_over(node.text("name").unwrap_or(key), node);
    (kinds().next().is_some() && kinds().all(is_settings)).then(|| kinds().map(note).collect())
}

fn passed_over(name: &str, node: &Node) -> Finding {
    let message = format!("{} has no schema, and is passed over", Printable::quoted(name));
    let help = "calls of built-in and free-text tools are not checked";
    let finding = Finding::new(Rule::PassedOver, message, help);
    finding.at(node.label.clone()).about(name, Part::Definition, "")
}
