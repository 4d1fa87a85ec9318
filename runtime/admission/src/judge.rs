//! Verdicts under the parts of a schema.

use bumpalo::Bump;
use serde_json::{Value, json};
use toolgate_core::program::{Program, Roots};
use toolgate_core::refusal::BuildError;
use toolgate_core::{interpret, report};

use crate::document::{Document, PositionId};
use crate::{Asserted, Compiler, Simplifier, lower, pack};

/// Some subschemas of a document, compiled together with what they reach.
pub struct Judge {
    program: Program,
    /// An object that has each subschema as a property, named by its number.
    roots: Roots,
}

impl Judge {
    pub(crate) fn new(
        document: &Document<'_>,
        positions: &[PositionId],
        formats: Asserted<'_>,
    ) -> Result<Self, BuildError> {
        let mut positions = positions.to_vec();
        positions.sort_unstable();
        positions.dedup();
        let arena = Bump::new();
        let mut compiler = Compiler::new(&arena);
        let (drafts, root) =
            lower::as_properties(document, &positions, formats, &arena, &mut compiler.shared)?;
        let roots = pack::pack(&mut compiler.shared.writer, Simplifier::new(drafts), root);
        Ok(Self { program: compiler.finish(), roots })
    }

    pub(crate) fn accepts(&self, id: usize, instance: &Value) -> bool {
        interpret::is_valid(&self.program, self.roots.verdict, &json!({ id.to_string(): instance }))
    }

    /// The first violation of a subschema, as a report's line. Reaching a limit is none.
    #[must_use]
    pub fn refusal(&self, id: usize, instance: &Value) -> Option<String> {
        if self.accepts(id, instance) {
            return None;
        }
        let wrapped = json!({ id.to_string(): instance });
        let violations = report::explain(&self.program, &self.roots, (&wrapped).into());
        let first = violations.iter().next().filter(|first| first.keyword() != "limit")?;
        Some(match first.path().strip_prefix(&format!("/{id}")) {
            None | Some("") => first.message().to_owned(),
            Some(path) => format!("{path}: {}", first.message()),
        })
    }
}
