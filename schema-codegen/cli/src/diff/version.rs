//! One release's version of a schema, admitted and compiled.

use serde_json::Value;
use toolgate_admission::{Compiler, Moves, Resolved, Translation, translate};
use toolgate_core::program::{NodeId, Roots};
use toolgate_core::refusal::BuildError;

/// A schema, or its translation if it has one.
pub struct Source<'s> {
    written: &'s Value,
    translation: Option<Translation>,
}

pub struct Version<'a> {
    pub document: Resolved<'a>,
    /// The node of each subschema, where it has just one.
    pub nodes: Vec<Option<NodeId>>,
    pub roots: Roots,
    moves: Option<&'a Moves>,
}

impl<'s> Source<'s> {
    pub fn new(written: &'s Value, translates: bool) -> Result<Self, BuildError> {
        Ok(Self { written, translation: if translates { translate(written)? } else { None } })
    }

    pub fn admit(&self, compiler: &mut Compiler<'_>) -> Result<Version<'_>, BuildError> {
        let moves = self.translation.as_ref().map(|it| &it.moves);
        let schema = self.translation.as_ref().map_or(self.written, |it| &it.schema);
        let admitted = Resolved::of(schema).and_then(|document| {
            let (roots, nodes) = compiler.add_resolved(&document)?;
            Ok(Version { document, nodes, roots, moves })
        });
        admitted.map_err(|error| moves.map(|moves| moves.refusal(&error)).unwrap_or(error))
    }
}

impl Version<'_> {
    /// The pointer of a subschema in the schema as written.
    pub fn written_at(&self, position: usize) -> String {
        let pointer = self.document.pointer(position);
        self.moves.map(|moves| moves.written(&pointer)).unwrap_or(pointer)
    }
}
