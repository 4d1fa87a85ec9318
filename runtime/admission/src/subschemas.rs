//! What lints may ask about the parts of a schema.

use std::fmt;

use serde_json::Value;
use toolgate_core::refusal::BuildError;

use crate::dialect::Dialect;
use crate::document::Document;
use crate::{Asserted, Judge};

/// The schema positions of a document.
pub struct Subschemas<'s>(pub(crate) Document<'s>);

impl<'s> Subschemas<'s> {
    /// Finds every place in `schema` that its dialect treats as a schema. This is one walk, which
    /// costs far less than admission.
    ///
    /// # Errors
    /// If the walk meets something that the policy refuses.
    pub fn of(schema: &'s Value) -> Result<Self, BuildError> {
        Document::outline(schema).map(|(document, _)| Self(document))
    }

    /// The document's dialect.
    #[must_use]
    pub fn dialect(&self) -> Dialect {
        self.0.dialect
    }

    /// Each subschema with its JSON Pointer, parents first. A pointer costs nothing until it is shown.
    pub fn iter(&self) -> impl Iterator<Item = (impl fmt::Display, &'s Value)> {
        let pointer = move |id| fmt::from_fn(move |f| f.write_str(&self.0.pointer(id, &[])));
        self.0.own_positions().map(move |id| (pointer(id), self.0[id].value))
    }

    /// A subschema by its number, which is its place in [`iter`](Self::iter).
    #[must_use]
    pub fn get(&self, id: usize) -> &'s Value {
        self.0[id].value
    }

    /// The JSON Pointer of a subschema.
    #[must_use]
    pub fn pointer(&self, id: usize) -> String {
        self.0.pointer(id, &[])
    }

    /// The subschema around one, and its keyword that holds it.
    #[must_use]
    pub fn parent(&self, id: usize) -> Option<(usize, &'s str)> {
        self.0[id].parent.map(|(parent, keyword, _)| (parent, keyword))
    }

    /// Compiles the subschemas `asked`. Call it once, and only on a schema that was admitted: the
    /// meta-schema, which is most of the cost of admission, is not checked again.
    ///
    /// # Errors
    /// If they are past a limit.
    pub fn judge(&mut self, asked: &[usize], formats: Asserted<'_>) -> Result<Judge, BuildError> {
        self.0.link()?;
        Judge::new(&self.0, asked, formats)
    }
}
