//! The admission policy and schema compiler behind toolgate. Depend on `toolgate` or
//! `toolgate-codegen`, not on this: its items change from one release to the next.
//!
//! The macro, the build script and the fallback all come through here. A schema goes down these
//! steps, and the first three can refuse it:
//!
//! 1. `bounds` measures it, so that nothing later can be overwhelmed.
//! 2. `document` finds its subschemas, checks the policy and resolves its references.
//! 3. `lower` turns each subschema into a node of the `ir`, keyword for keyword.
//! 4. `simplify` derives nodes that give the same verdicts with less work.
//! 5. `pack` writes the nodes that are used to a flat program, and places the guards.
//!
//! On request, `translate` comes before them all.

mod asserted;
mod bounds;
mod dialect;
mod document;
mod headers;
mod ir;
mod judge;
mod keyword;
mod lower;
mod pack;
pub mod pattern;
mod resolved;
mod simplify;
mod subschemas;
mod translate;
pub mod uri;

use bumpalo::Bump;
use serde_json::Value;
use toolgate_core::program::{NodeId, Program, Roots, Writer};
use toolgate_core::refusal::{BuildError, Code};

pub use asserted::Asserted;
pub use bounds::{MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH, Size, check_bounds};
pub use dialect::Dialect;
use document::Document;
pub use headers::Header;
pub use judge::Judge;
pub use keyword::{Holds, Keyword};
use lower::Shared;
pub use resolved::Resolved;
use simplify::Simplifier;
pub use subschemas::Subschemas;
pub use translate::{Change, Draft, Moves, Translation, translate};

/// Compiles schemas into one program, in which they share their identical parts.
pub struct Compiler<'p> {
    shared: Shared<'p>,
    /// Holds the drafts of one schema at a time.
    scratch: Bump,
}

impl<'p> Compiler<'p> {
    /// A compiler that keeps the patterns which it has seen in `arena`.
    #[must_use]
    pub fn new(arena: &'p Bump) -> Self {
        const AN_ORDINARY_TOOL: usize = 2000;
        let shared = Shared { writer: Writer::default(), patterns: pattern::Patterns::new(arena) };
        Self { shared, scratch: Bump::with_capacity(AN_ORDINARY_TOOL) }
    }

    /// Admits and compiles `schema` as it is written.
    ///
    /// # Errors
    /// If the policy refuses it. The help says so if translation would lift the refusal.
    pub fn add(&mut self, schema: &Value, formats: Asserted<'_>) -> Result<Roots, BuildError> {
        self.admit(schema, formats).map_err(|error| with_way_out(error, schema, formats))
    }

    /// Admits and compiles the `copy` that [`translate`] made, or a schema that needed none.
    ///
    /// # Errors
    /// If the policy refuses it. Like reports, the error points into the schema as written.
    pub fn add_translated(
        &mut self,
        copy: &Value,
        moves: &Moves,
        formats: Asserted<'_>,
    ) -> Result<Roots, BuildError> {
        let roots = self.admit(copy, formats).map_err(|error| moves.refusal(&error))?;
        Ok(Roots { moves: moves.write(&mut self.shared.writer), ..roots })
    }

    fn admit(&mut self, schema: &Value, formats: Asserted<'_>) -> Result<Roots, BuildError> {
        let document = Document::admit(schema)?;
        self.scratch.reset();
        let (drafts, root) = lower::lower(&document, formats, &self.scratch, &mut self.shared)?;
        Ok(pack::pack(&mut self.shared.writer, Simplifier::new(drafts), root))
    }

    /// Compiles a document whose references are resolved, with formats as annotations. Beside its
    /// roots comes the written node of each subschema, by number, where there is exactly one.
    ///
    /// # Errors
    /// If the policy refuses it.
    pub fn add_resolved(
        &mut self,
        document: &Resolved<'_>,
    ) -> Result<(Roots, Vec<Option<NodeId>>), BuildError> {
        self.scratch.reset();
        let (drafts, root, positions) =
            lower::with_positions(&document.0, &self.scratch, &mut self.shared)?;
        Ok(pack::pack_and_find(&mut self.shared.writer, Simplifier::new(drafts), root, &positions))
    }

    /// The program so far.
    #[must_use]
    pub fn program(&self) -> &Program {
        self.shared.writer.program()
    }

    /// How many bytes the records of the program take so far.
    #[must_use]
    pub fn size(&self) -> usize {
        let program = self.shared.writer.program();
        program.nodes.len() + program.parts.len()
    }

    /// The bytes of the records that the schemas added since the last call use. Those that they
    /// share with earlier schemas count too.
    pub fn take_size(&mut self) -> usize {
        self.shared.writer.take_size()
    }

    /// The program of every schema that was added.
    #[must_use]
    pub fn finish(self) -> Program {
        self.shared.writer.finish()
    }
}

/// Adds to the help of `error`, if the translation of `schema` is admitted.
#[cold]
fn with_way_out(error: BuildError, schema: &Value, formats: Asserted<'_>) -> BuildError {
    let translation = (error.code() != Code::Limit).then(|| translate(schema).ok()?).flatten();
    let Some(Translation { schema, moves, .. }) = translation else { return error };
    if Compiler::new(&Bump::new()).add_translated(&schema, &moves, formats).is_err() {
        return error;
    }
    let or = if error.help().ends_with('?') { " Or" } else { "; or" };
    let help = format!("{}{or} turn on the `translate` option", error.help());
    BuildError::new(error.code(), error.pointer(), error.message(), help)
}
