//! One tool or bare schema, however its API spells it.

use std::ops::Range;
use std::ptr;

use serde_json::json;
use syn::{Attribute, Ident, Visibility};
use toolgate_core::format::Formats;
use toolgate_core::refusal::BuildError;

use super::json::Node;
use crate::diagnostic::{Finding, Part, Rule};
use crate::emit::{Item, Kind, Schema};

pub(crate) struct Entry<'a> {
    pub name: String,
    /// The Responses namespace that a tool stands in.
    pub namespace: Option<&'a str>,
    pub is_tool: bool,
    /// What to underline for the name.
    pub name_label: Range<usize>,
    /// The definition, or the bare schema.
    pub(super) whole: &'a Node,
    pub(super) input: Input<'a>,
    pub(super) output: Option<&'a Node>,
}

/// A tool's input schema, or the bare schema itself.
#[derive(Clone, Copy)]
pub(super) enum Input<'a> {
    Written(&'a Node),
    /// The function takes no arguments: `key` is null or absent in `fields`.
    Implied {
        fields: &'a Node,
        key: &'static str,
    },
}

const NO_ARGUMENTS: &str = r#"{"type":"object","properties":{},"additionalProperties":false}"#;

impl<'a> Entry<'a> {
    pub(super) fn bare(name: &str, name_label: Range<usize>, schema: &'a Node) -> Self {
        Self {
            name: name.to_owned(),
            namespace: None,
            is_tool: false,
            name_label,
            whole: schema,
            input: Input::Written(schema),
            output: None,
        }
    }

    /// Places a finding about the name.
    pub(crate) fn at_name(&self, finding: Finding) -> Finding {
        let part = if self.is_tool { Part::Definition } else { Part::Bare };
        finding.at(self.name_label.clone()).about(&self.name, part, "")
    }

    /// Places a finding about one of the schemas.
    pub(crate) fn at_pointer(&self, is_output: bool, pointer: &str, finding: Finding) -> Finding {
        let (schema, part) = match (self.input, self.output) {
            (_, Some(output)) if is_output => (output, Part::Output),
            (Input::Implied { .. }, _) => return self.at_name(finding),
            (Input::Written(schema), _) if self.is_tool => (schema, Part::Input),
            (Input::Written(schema), _) => (schema, Part::Bare),
        };
        finding.at(schema.nearest(pointer).label.clone()).about(&self.name, part, pointer)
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
        self.whole.write(&mut text, &mut |node, text, start| {
            if self.output.is_some_and(|output| ptr::eq(node, output)) {
                output_span = start..text.len();
            } else if let Some(found) = self.input.locate(node, text, start) {
                span = found;
            }
        });
        let value = match self.input {
            Input::Written(schema) => schema.to_value(),
            Input::Implied { .. } => {
                json!({ "additionalProperties": false, "properties": {}, "type": "object" })
            }
        };
        let schema = Schema { value, span };
        let output = self.output.map(|node| Schema { value: node.to_value(), span: output_span });
        let kind =
            if self.is_tool { Kind::Tool { input: schema, output } } else { Kind::Schema(schema) };
        Item { ident, visibility, attributes, name: self.name.clone(), text, formats, kind }
    }
}

impl Input<'_> {
    /// Where the schema is in `text`, if `node` is its place and has just been written from `start`.
    /// Generated code finds a schema in its definition, so an implied one is spelled out there.
    fn locate(self, node: &Node, text: &mut String, start: usize) -> Option<Range<usize>> {
        match self {
            Self::Written(schema) => ptr::eq(node, schema).then_some(start..text.len()),
            Self::Implied { fields, key } if ptr::eq(node, fields.get(key).unwrap_or(fields)) => {
                if node.is_null() {
                    text.replace_range(start.., NO_ARGUMENTS);
                    return Some(start..text.len());
                }
                text.insert_str(text.len() - 1, &format!(",\"{key}\":{NO_ARGUMENTS}"));
                Some(text.len() - 1 - NO_ARGUMENTS.len()..text.len() - 1)
            }
            Self::Implied { .. } => None,
        }
    }
}
