//! Which schemas apply to a member of an object.

use crate::context::Context;
use crate::program::{NodeId, ObjectRule, Pattern, Program};

/// The keyword that gives a member a schema.
#[derive(Clone, Copy)]
pub(crate) enum Giver {
    Properties,
    PatternProperties(Pattern),
    AdditionalProperties,
}

/// The schemas of one member, in order. Patterns are matched only as far as they are asked for.
pub(crate) struct Schemas<'a> {
    program: &'a Program,
    rule: &'a ObjectRule,
    name: &'a str,
    declared: Option<NodeId>,
    patterns_tried: usize,
    is_additional: bool,
}

impl<'a> Schemas<'a> {
    /// For the member called `name`, to which `properties` gives the schema `declared`.
    #[inline]
    pub fn new(
        program: &'a Program,
        rule: &'a ObjectRule,
        name: &'a str,
        declared: Option<NodeId>,
    ) -> Self {
        Self { program, rule, name, declared, patterns_tried: 0, is_additional: declared.is_none() }
    }

    /// The next schema. Those that accept everything may be left out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, cx: &mut Context) -> Option<(Giver, NodeId)> {
        if let Some(node) = self.declared.take() {
            return Some((Giver::Properties, node));
        }
        while let Some(entry) = self.program.item(self.rule.patterns, self.patterns_tried) {
            self.patterns_tried += 1;
            let can_matter = entry.node != NodeId::ANY
                || self.is_additional && self.rule.additional != NodeId::ANY;
            if can_matter && cx.matches(self.program.code(entry.pattern), self.name) {
                self.is_additional = false;
                return Some((Giver::PatternProperties(entry.pattern), entry.node));
            }
        }
        std::mem::take(&mut self.is_additional)
            .then_some((Giver::AdditionalProperties, self.rule.additional))
    }
}
