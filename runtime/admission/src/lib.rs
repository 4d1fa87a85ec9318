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

mod bounds;
mod dialect;
mod document;
mod ir;
mod keyword;
mod lower;
mod pack;
pub mod pattern;
mod resolved;
mod simplify;
mod subschemas;

use bumpalo::Bump;
use serde_json::Value;
use toolgate_core::format::{self, Format, Formats};
use toolgate_core::program::{Program, Roots, Writer};
use toolgate_core::refusal::BuildError;

pub use bounds::{MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH, Size, check_bounds};
pub use dialect::Dialect;
use document::Document;
pub use keyword::Keyword;
use lower::Shared;
pub use resolved::Resolved;
use simplify::Simplifier;
pub use subschemas::Subschemas;

/// Finds the checker of an asserted format.
type FormatLookup = fn(&str) -> Option<&'static Format>;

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

    /// Admits and compiles `schema`.
    ///
    /// # Errors
    /// If the policy refuses it.
    // Inlined so that a program which never asserts formats does not link their checkers.
    #[inline]
    pub fn add(&mut self, schema: &Value, formats: Formats) -> Result<Roots, BuildError> {
        self.add_with(schema, (formats == Formats::Assertion).then_some(format::named))
    }

    fn add_with(
        &mut self,
        schema: &Value,
        formats: Option<FormatLookup>,
    ) -> Result<Roots, BuildError> {
        let document = Document::admit(schema)?;
        self.scratch.reset();
        let (drafts, root) = lower::lower(&document, formats, &self.scratch, &mut self.shared)?;
        Ok(pack::pack(&mut self.shared.writer, Simplifier::new(drafts), root))
    }

    /// The program of every schema that was added.
    #[must_use]
    pub fn finish(self) -> Program {
        self.shared.writer.finish()
    }
}
