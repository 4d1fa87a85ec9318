//! An admitted document with its references resolved, for deriving types from it.

use serde_json::Value;
use toolgate_core::refusal::BuildError;

use crate::dialect::Dialect;
use crate::document::{Document, Step};
use crate::keyword::Keyword;
use crate::{Asserted, Judge};

/// The subschemas of an admitted document, by number. The root is 0.
pub struct Resolved<'s>(pub(crate) Document<'s>);

impl<'s> Resolved<'s> {
    /// Admits `schema` as far as resolving its references.
    ///
    /// # Errors
    /// If the policy refuses it on the way.
    pub fn of(schema: &'s Value) -> Result<Self, BuildError> {
        Document::admit(schema).map(Self)
    }

    /// The number of `value`, if it is a subschema of this document.
    #[must_use]
    pub fn number_of(&self, value: &Value) -> Option<usize> {
        self.0.position_of(value)
    }

    /// A subschema as it is written.
    #[must_use]
    pub fn written(&self, id: usize) -> &'s Value {
        self.0[id].value
    }

    /// The value of a keyword, if it is in force: its dialect has it, and does not ignore it there.
    #[must_use]
    pub fn keyword(&self, id: usize, name: &str) -> Option<&'s Value> {
        let (value, dialect) = (self.0[id].value.get(name)?, self.0.dialect_of(id));
        let is_ignored = dialect == Dialect::Draft7 && self.0[id].reference.is_some();
        (!is_ignored && Keyword::named(name)?.is_in(dialect)).then_some(value)
    }

    /// Where its references lead. It is `None` for one that depends on the dynamic scope.
    pub fn targets(&self, id: usize) -> impl Iterator<Item = Option<usize>> {
        let is_contested = |name| {
            let anchors = self.0.resources.iter().flat_map(|resource| &resource.dynamic_anchors);
            anchors.filter(|(other, _)| *other == name).nth(1).is_some()
        };
        (self.0[id].reference.into_iter().chain(self.0[id].dynamic_reference)).map(move |target| {
            (!target.dynamic_anchor.is_some_and(is_contested)).then_some(target.position)
        })
    }

    /// Its name, if it is an entry of `$defs` or `definitions`.
    #[must_use]
    pub fn definition_name(&self, id: usize) -> Option<&'s str> {
        match self.0[id].parent? {
            (_, "$defs" | "definitions", Some(Step::Name(name))) => Some(name),
            _ => None,
        }
    }

    /// Its JSON Pointer.
    #[must_use]
    pub fn pointer(&self, id: usize) -> String {
        self.0.pointer(id, &[])
    }

    /// Whether each instance is valid under its subschema. The document is compiled once for all.
    ///
    /// # Errors
    /// If the policy refuses the document.
    pub fn accept(
        &self,
        asked: &[(usize, &Value)],
        formats: Asserted<'_>,
    ) -> Result<Vec<bool>, BuildError> {
        if asked.is_empty() {
            return Ok(Vec::new());
        }
        let positions: Vec<_> = asked.iter().map(|&(id, _)| id).collect();
        let judge = Judge::new(&self.0, &positions, formats)?;
        Ok(asked.iter().map(|&(id, instance)| judge.accepts(id, instance)).collect())
    }
}
