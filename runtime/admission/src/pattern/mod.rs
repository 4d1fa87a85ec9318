//! Compiles ECMA-262 patterns.
//!
//! A pattern is measured (`source`), parsed and lowered (`syntax`) to a small tree (`tree`), and
//! given the cheapest engine of [`toolgate_core::pattern`] that fits it (`engine`). Only the first
//! two steps can refuse it, so [`check`] and [`compile`] always agree.

mod alphabet;
mod backtrack;
mod dfa;
mod engine;
mod nfa;
mod set;
mod source;
mod syntax;
mod table;
mod tree;
mod unicode;

use std::fmt;

use bumpalo::Bump;
use toolgate_core::pattern::Pattern;

use source::Source;
use tree::Tree;

/// Why a pattern was refused, in one printable line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// ECMA-262 rejects it both with and without the `u` flag.
    Invalid(String),
    /// It is past a limit.
    TooLarge(String),
}

/// Compiles `source` with the `u` flag, or without it if only that parses.
///
/// # Errors
/// If the pattern is invalid or too large.
pub fn compile<'a>(source: &str, arena: &'a Bump) -> Result<Pattern<'a>, PatternError> {
    with_tree(source, |tree| Pattern {
        source: arena.alloc_str(source),
        units: tree.units,
        engine: engine::choose(tree, source.len(), arena),
    })
}

/// Checks that `source` would compile, at a fraction of the cost.
///
/// # Errors
/// The same as [`compile`].
pub fn check(source: &str) -> Result<(), PatternError> {
    with_tree(source, drop)
}

/// Parses `source` and runs `work`, with enough stack to recurse over its groups in a debug build.
fn with_tree<T>(source: &str, work: impl FnOnce(Tree) -> T) -> Result<T, PatternError> {
    const STACK_PER_LEVEL: usize = 24 << 10;
    let source = Source::survey(source)?;
    let stack = (source.depth + 4) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, || syntax::parse(&source).map(work))
}

/// A count or an index as the engines store it. The limits on a pattern keep it far below 2^32.
fn narrow(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Invalid(why) | Self::TooLarge(why)) = self;
        f.write_str(why)
    }
}

impl std::error::Error for PatternError {}
