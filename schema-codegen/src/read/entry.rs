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
    /// The function takes no arguments.
    Implied,
}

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
            (Input::Implied, _) => return self.at_name(finding),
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
        let (mut span, mut output_span) = (None, None);
        self.whole.write(&mut text, &mut |node, written| {
            if self.output.is_some_and(|output| ptr::eq(node, output)) {
                output_span = Some(written);
            } else if matches!(self.input, Input::Written(schema) if ptr::eq(node, schema)) {
                span = Some(written);
            }
        });
        let value = match self.input {
            Input::Written(schema) => schema.to_value(),
            Input::Implied => {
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
