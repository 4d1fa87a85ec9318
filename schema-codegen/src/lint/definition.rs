//! Warnings about the members of a tool other than its schemas.

use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use super::warning;
use crate::diagnostic::{Finding, Lint, Part};
use crate::read::entry::Entry;
use crate::read::json::Node;
use crate::read::tool;

const HINTS: [&str; 4] = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

/// The members whose type every API agrees on, in the words of [`Node::kind`].
const MEMBERS: [(&str, &str); 4] = [
    ("description", "a string"),
    ("title", "a string"),
    ("strict", "a boolean"),
    ("annotations", "an object"),
];

pub(super) fn check(entry: &Entry<'_>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(nonstandard_name(&entry.name).map(|it| entry.at_name(it)));
    let mut add = |node: &Node, pointer: String, finding: Finding| {
        findings.push(finding.at(node.label.clone()).about(
            &entry.name,
            Part::Definition,
            &pointer,
        ));
    };
    let fields = entry.fields.unwrap_or(entry.whole);
    for (key, kind) in MEMBERS {
        if let Some(node) = fields.given(key).filter(|node| node.kind() != kind) {
            add(node, format!("/{key}"), wrong_type(key, node, kind));
        }
    }
    // Elsewhere, `annotations` is not MCP's, or is an SDK's own spelling of it.
    let Some(annotations) = fields.given("annotations").filter(|_| tool::is_mcp_tool(fields))
    else {
        return findings;
    };
    for (key, node) in annotations.members().filter(|(_, node)| !node.is_null()) {
        let finding = match key {
            "title" => node.as_str().is_none().then(|| wrong_type(key, node, "a string")),
            _ if HINTS.contains(&key) => {
                (!node.is_bool()).then(|| wrong_type(key, node, "a boolean"))
            }
            _ => misspelled_hint(key, annotations),
        };
        if let Some(finding) = finding {
            add(node, format!("/annotations/{}", toolgate_core::pointer::escape(key)), finding);
        }
    }
    findings
}

fn nonstandard_name(name: &str) -> Option<Finding> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-');
    let is_standard = (1..=128).contains(&name.len()) && name.bytes().all(is_allowed);
    (!is_standard).then(|| {
        let help = "use 1 to 128 ASCII letters, digits, underscores, dots and hyphens";
        warning(Lint::NonstandardName, "MCP clients may refuse this name", help)
    })
}

fn wrong_type(key: &str, node: &Node, kind: &str) -> Finding {
    let message = format!("\"{key}\" must be {kind}, but is {}", node.kind());
    let help = format!("make it {kind}: a client that checks it may refuse the whole list");
    warning(Lint::InvalidAnnotation, message, help)
}

fn misspelled_hint(key: &str, annotations: &Node) -> Option<Finding> {
    let meant = closest(key, HINTS).filter(|meant| annotations.given(meant).is_none())?;
    let message = format!("{} is not a hint of MCP, so clients ignore it", Printable::quoted(key));
    Some(warning(Lint::InvalidAnnotation, message, format!("did you mean \"{meant}\"?")))
}
