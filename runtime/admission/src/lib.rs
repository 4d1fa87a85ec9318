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
mod lower;
mod pack;
pub mod pattern;
mod rewrite;
mod simplify;

use std::fmt;

use bumpalo::Bump;
use serde_json::Value;
use toolgate_core::format::{self, Format, Formats};
use toolgate_core::program::{Node, Roots};
use toolgate_core::refusal::BuildError;

pub use bounds::{MAX_SCHEMA_BYTES, MAX_SCHEMA_DEPTH, Size, check_bounds};
pub use dialect::Dialect;
use document::Document;
use pack::Packer;

/// Finds the checker of an asserted format.
type FormatLookup = fn(&str) -> Option<&'static Format>;

/// Compiles schemas into one table of nodes, in which they share their identical parts.
pub struct Compiler<'a> {
    arena: &'a Bump,
    patterns: lower::Patterns<'a>,
    packer: Packer<'a>,
}

impl<'a> Compiler<'a> {
    /// A compiler whose nodes will live in `arena`.
    #[must_use]
    pub fn new(arena: &'a Bump) -> Self {
        Self { arena, patterns: lower::Patterns::default(), packer: Packer::new(arena) }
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

/// The schema positions of a document.
pub struct Subschemas<'s>(Document<'s>);

/// Finds every place in `schema` that its dialect treats as a schema.
///
/// # Errors
/// If the document's structure, identifiers or references are refused.
pub fn subschemas(schema: &Value) -> Result<Subschemas<'_>, BuildError> {
    Document::admit(schema).map(Subschemas)
}

impl<'s> Subschemas<'s> {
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
}
