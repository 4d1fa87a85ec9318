//! One tool or bare schema, however its API spells it.

use std::ops::Range;
use std::ptr;

use syn::{Attribute, Ident, Visibility};
use toolgate_core::format::Formats;
use toolgate_core::printable::Printable;
use toolgate_core::refusal::{BuildError, Code};
use toolgate_core::spelling::closest;

use super::json::Node;
use crate::diagnostic::{Finding, Part, Rule};
use crate::emit::{Item, Kind, Schema};

pub(super) const INPUT_KEYS: [&str; 3] = ["inputSchema", "input_schema", "parameters"];
pub(super) const OUTPUT_KEYS: [&str; 2] = ["outputSchema", "output_schema"];

pub(crate) struct Entry<'a> {
    pub name: &'a str,
    /// The `name` member of a tool. A bare schema is named after its file.
    name_node: Option<&'a Node>,
    whole: &'a Node,
    /// A tool's input schema, or the bare schema itself.
    schema: &'a Node,
    output: Option<&'a Node>,
}

impl<'a> Entry<'a> {
    pub(super) fn bare(name: &'a str, schema: &'a Node) -> Self {
        Self { name, name_node: None, whole: schema, schema, output: None }
    }

    pub(crate) fn tool(whole: &'a Node) -> Result<Self, Finding> {
        let tool = whole.get("function").filter(|it| it.as_object().is_some()).unwrap_or(whole);
        let (name, name_node) = name_of(tool)?;
        let about = |finding: Finding| finding.about(name, Part::Definition, "");
        let Some(schema) = schema_under(tool, &INPUT_KEYS).map_err(about)? else {
            let key = if whole.get("type").and_then(Node::as_str) == Some("function") {
                "parameters"
            } else {
                "inputSchema"
            };
            let help = format!(
                "add it; for a tool without arguments, write \"{key}\": \
                 {{\"type\": \"object\", \"additionalProperties\": false}}"
            );
            let message = format!("the tool has no \"{key}\"");
            return Err(
                about(Finding::new(Rule::MissingSchema, message, help)).at(name_node.label.clone())
            );
        };
        let output = schema_under(tool, &OUTPUT_KEYS).map_err(about)?;
        Ok(Self { name, name_node: Some(name_node), whole, schema, output })
    }

    pub(crate) fn is_tool(&self) -> bool {
        self.name_node.is_some()
    }

    pub(crate) fn name_label(&self) -> Range<usize> {
        self.name_node.unwrap_or(self.whole).label.clone()
    }

    /// Places a finding about the name.
    pub(crate) fn at_name(&self, finding: Finding) -> Finding {
        let part = if self.is_tool() { Part::Definition } else { Part::Bare };
        finding.at(self.name_label()).about(self.name, part, "")
    }

    /// Places a finding about one of the schemas.
    pub(crate) fn at_pointer(&self, is_output: bool, pointer: &str, finding: Finding) -> Finding {
        let (schema, part) = match self.output {
            Some(output) if is_output => (output, Part::Output),
            _ if self.is_tool() => (self.schema, Part::Input),
            _ => (self.schema, Part::Bare),
        };
        finding.at(schema.nearest(pointer).label.clone()).about(self.name, part, pointer)
    }

    pub(crate) fn refused(&self, is_output: bool, error: &BuildError) -> Finding {
        let finding = Finding::new(Rule::Policy(error.code()), error.message(), error.help());
        self.at_pointer(is_output, error.pointer(), finding)
    }

    pub(crate) fn to_item(
        &self,
        ident: Ident,
        visibility: Visibility,
        attributes: Vec<Attribute>,
        formats: Formats,
    ) -> Item {
        let mut text = String::new();
        let (mut span, mut output_span) = (Range::default(), Range::default());
        self.whole.write(&mut text, &mut |node, written| {
            if ptr::eq(node, self.schema) {
                span = written;
            } else if self.output.is_some_and(|output| ptr::eq(node, output)) {
                output_span = written;
            }
        });
        let schema = Schema { value: self.schema.to_value(), span };
        let output = self.output.map(|node| Schema { value: node.to_value(), span: output_span });
        let kind = if self.is_tool() {
            Kind::Tool { input: schema, output }
        } else {
            Kind::Schema(schema)
        };
        Item { ident, visibility, attributes, name: self.name.to_owned(), text, formats, kind }
    }
}

fn name_of(tool: &Node) -> Result<(&str, &Node), Finding> {
    let invalid = |node: &Node, message: String, help: &str| {
        Finding::new(Rule::InvalidTool, message, help).at(node.label.clone())
    };
    let shape = "a tool is an object with a \"name\" and an \"inputSchema\"";
    if tool.as_object().is_none() {
        return Err(invalid(tool, format!("expected a tool, found {}", tool.kind()), shape));
    }
    let Some(node) = tool.get("name") else {
        return Err(misspelled(tool, &["name"], Rule::InvalidTool)
            .unwrap_or_else(|| invalid(tool, "the tool has no \"name\"".to_owned(), shape)));
    };
    let not_text = || invalid(node, format!("the name is {}", node.kind()), "make it a string");
    Ok((node.as_str().ok_or_else(not_text)?, node))
}

/// The schema under one of `keys`. Serialisers write an absent one as `null`.
fn schema_under<'a>(tool: &'a Node, keys: &[&str]) -> Result<Option<&'a Node>, Finding> {
    let mut present = tool.members().filter(|(key, node)| keys.contains(key) && !node.is_null());
    let Some((key, schema)) = present.next() else {
        return misspelled(tool, keys, Rule::MissingSchema).map_or(Ok(None), Err);
    };
    if let Some((other, node)) = present.next() {
        let message = format!("the tool has both \"{key}\" and \"{other}\"");
        return Err(Finding::new(Rule::InvalidTool, message, "keep one").at(node.label.clone()));
    }
    if schema.as_object().is_none() {
        let message = format!("\"{key}\" must be an object, but is {}", schema.kind());
        let help = match schema.as_str() {
            Some(_) => "write the schema itself, not a string that holds or names it",
            None => "write a schema such as {\"type\": \"object\"}",
        };
        let finding = Finding::new(Rule::Policy(Code::InvalidSchema), message, help);
        return Err(finding.at(schema.label.clone()));
    }
    Ok(Some(schema))
}

/// An error for the first key of `tool` that is nearly one of `keys`.
fn misspelled(tool: &Node, keys: &[&str], rule: Rule) -> Option<Finding> {
    tool.members().filter(|(key, node)| !keys.contains(key) && !node.is_null()).find_map(
        |(key, node)| {
            let meant = closest(key, keys.iter().copied())?;
            let message = format!("the tool has {}, but no \"{meant}\"", Printable::quoted(key));
            let help = format!("rename it to \"{meant}\"");
            Some(Finding::new(rule, message, help).at(node.label.clone()))
        },
    )
}
