//! What lints may ask about the parts of a schema.

use std::fmt;

use serde_json::Value;
use toolgate_core::refusal::BuildError;

use crate::dialect::Dialect;
use crate::document::Document;
use crate::{Asserted, Resolved};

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

    /// Whether null is valid under each of the subschemas `asked`, which come from
    /// [`iter`](Self::iter). The document is compiled once for all of them.
    ///
    /// # Errors
    /// If the policy refuses the document.
    pub fn accept_null(&self, asked: &[&Value]) -> Result<Vec<bool>, BuildError> {
        if asked.is_empty() {
            return Ok(Vec::new());
        }
        let document = Resolved::of(self.0[0].value)?;
        let with_null = |subschema: &&Value| Some((document.number_of(subschema)?, &Value::Null));
        document.accept(&asked.iter().filter_map(with_null).collect::<Vec<_>>(), Asserted::NONE)
    }
}
