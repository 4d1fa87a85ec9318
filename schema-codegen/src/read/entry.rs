//! One tool or bare schema, however its API spells it.

use std::ops::Range;
use std::ptr;

use serde_json::json;
use syn::{Attribute, Ident, Visibility};
use toolgate_core::refusal::BuildError;

use super::arguments::{Role, refuse_untranslated};
use super::bundled::Bundle;
use super::json::Node;
use crate::diagnostic::{Finding, Part, Rule, Source};
use crate::emit::{Item, Kind, Schema};
use crate::settings::Settings;

pub(crate) struct Entry<'a> {
    pub name: String,
    /// The Responses namespace that a tool stands in.
    pub namespace: Option<&'a str>,
    pub is_tool: bool,
    /// What to underline for the name.
    pub name_label: Range<usize>,
    /// The definition, or the bare schema.
    pub whole: &'a Node,
    /// The object with the name and the schemas of a tool or a response format.
    pub fields: Option<&'a Node>,
    pub(super) input: Input<'a>,
    /// What `input` describes.
    pub(super) role: Role,
    pub(super) output: Option<&'a Node>,
    /// What takes the place of the input and the output schema, if they refer to other files.
    pub bundles: [Option<Bundle>; 2],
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
            fields: None,
            input: Input::Written(schema),
            role: Role::Bare,
            output: None,
            bundles: [None, None],
        }
    }

    /// The entry, unless it is a schema only to a build that `translates`, and this one does not.
    pub(crate) fn read_with(self, translates: bool) -> Result<Self, Finding> {
        let part = if self.is_tool { Part::Definition } else { Part::Bare };
        for (schema, role) in self.schemas().into_iter().zip([self.role, Role::Output]) {
            if let Some(schema) = schema.filter(|_| !translates) {
                refuse_untranslated(schema, role).map_err(|it| it.about(&self.name, part, ""))?;
            }
        }
        Ok(self)
    }

    /// The input or bare schema, and the output schema, where they are written.
    pub(crate) fn schemas(&self) -> [Option<&'a Node>; 2] {
        [if let Input::Written(schema) = self.input { Some(schema) } else { None }, self.output]
    }

    /// The file that a finding is placed in, if it is about a part that was copied from there.
    pub(crate) fn other_source(&self, finding: &Finding) -> Option<&Source> {
        let (part, pointer) = finding.place()?;
        Some(self.origin(part == Part::Output, pointer)?.0)
    }

    fn origin(&self, is_output: bool, pointer: &str) -> Option<(&Source, &Node)> {
        self.bundles[usize::from(is_output)].as_ref()?.imports.origin(pointer)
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
        let node =
            self.origin(is_output, pointer).map_or_else(|| schema.nearest(pointer), |it| it.1);
        finding.at(node.label.clone()).about(&self.name, part, pointer)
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
        settings: Settings,
    ) -> Item {
        let (mut text, mut spans, nodes) = (String::new(), [None, None], self.schemas());
        self.whole.write(&mut text, &mut |node, start, text| {
            if let Some(side) = nodes.iter().position(|it| it.is_some_and(|it| ptr::eq(it, node))) {
                if let Some(bundle) = &self.bundles[side] {
                    text.replace_range(start.., &bundle.text);
                }
                spans[side] = Some(start..text.len());
            }
        });
        let [schema, output] = [0, 1].map(|side| {
            let value = match &self.bundles[side] {
                Some(bundle) => bundle.value.clone(),
                None => nodes[side]?.to_value(),
            };
            Some(Schema::new(value, spans[side].clone(), settings.translates))
        });
        let schema = schema.unwrap_or_else(|| {
            let implied =
                json!({ "additionalProperties": false, "properties": {}, "type": "object" });
            Schema::new(implied, None, false)
        });
        let kind =
            if self.is_tool { Kind::Tool { input: schema, output } } else { Kind::Schema(schema) };
        Item { ident, visibility, attributes, name: self.name.clone(), text, settings, kind }
    }
}
