//! The admission policy and schema compiler behind toolgate. Depend on `toolgate` or
//! `toolgate-codegen`, not on this: its items change from one release to the next.
//!
//! The macro, the build script and the fallback all come through here. A schema goes down these
//! steps, and the first three can refuse it:
//!
//! 1. `bounds` measures it, so that nothing later can be overwhelmed.
//! 2. `document` finds its subschemas, checks the policy and resolves its references.
//! 3. `lower` turns each subschema into a node, keyword for keyword.
//! 4. `simplify` derives nodes that give the same verdicts with less work.
//! 5. `pack` keeps one copy of each node that is used, and places the guards.

mod bounds;
mod dialect;
mod document;
mod drafts;
mod keyword;
mod lower;
mod pack;
pub mod pattern;
mod rewrite;
mod simplify;
mod subschemas;

use bumpalo::Bump;
use serde_json::Value;
use toolgate_core::format::{self, Format, Formats};
use toolgate_core::program::{Node, Roots};
use toolgate_core::refusal::BuildError;

pub use bounds::{MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH, Size, check_bounds};
pub use dialect::Dialect;
use document::Document;
pub use keyword::Keyword;
use pack::Packer;
pub use subschemas::Subschemas;

/// Finds the checker of an asserted format.
type FormatLookup = fn(&str) -> Option<&'static Format>;

/// Compiles schemas into one table of nodes, in which they share their identical parts.
pub struct Compiler<'a> {
    arena: &'a Bump,
    patterns: pattern::Patterns<'a>,
    packer: Packer<'a>,
}

impl<'a> Compiler<'a> {
    /// A compiler whose nodes will live in `arena`.
    #[must_use]
    pub fn new(arena: &'a Bump) -> Self {
        Self { arena, patterns: pattern::Patterns::new(arena), packer: Packer::new(arena) }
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
        let (drafts, root) = lower::lower(&document, formats, self.arena, &mut self.patterns)?;
        Ok(self.packer.pack(simplify::Simplifier::new(drafts), root))
    }

    /// The nodes of every schema that was added.
    #[must_use]
    pub fn finish(self) -> &'a [Node<'a>] {
        self.packer.finish()
    }
}

/// Whether the policy admits `schema`.
///
/// # Errors
/// With the first rule that it breaks.
pub fn check(schema: &Value, formats: Formats) -> Result<(), BuildError> {
    Compiler::new(&Bump::new()).add(schema, formats).map(drop)
}
