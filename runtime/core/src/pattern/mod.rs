//! Reads and matches ECMA-262 patterns.
//!
//! `toolgate-admission` compiles a pattern to *code*: one string of bytes that holds no address,
//! needs no alignment and is the same on every host. Its first byte names a [`Matcher`], whose
//! module lays out the rest.
//!
//! A schema only asks *whether* a pattern matches, so the order in which ECMA-262 tries
//! alternatives matters to backreferences alone. Nearly every other pattern becomes a loop or a
//! table, with a fixed cost for each character. What is left runs as a list of instructions, whose
//! steps are counted against the instance's [`Budget`].

mod alphabet;
mod backtrack;
mod budget;
pub mod dfa;
mod instruction;
pub mod listing;
mod matcher;
mod nfa;
pub mod run;
mod steps;
#[cfg(feature = "unicode-formats")]
pub mod syntax;
mod text;
mod turns;

use std::fmt;
use std::hash::{Hash, Hasher};

pub use budget::Budget;
pub use instruction::{FIRST_CLASS, Instruction, Peek, UNBOUNDED};
pub use matcher::{Matcher, is_match};
pub use text::Direction;
pub use turns::COUNTERS;

/// A compiled pattern. Two patterns are equal if their sources are.
#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    /// The pattern as the schema spells it.
    pub source: &'a str,
    /// All that matching needs.
    pub code: &'a [u8],
}

impl Pattern<'_> {
    /// Whether a match can run out of steps, and so needs a [`Budget`].
    #[must_use]
    pub fn is_budgeted(&self) -> bool {
        Matcher::of(self.code).is_budgeted()
    }

    /// Whether every text is known to match.
    #[must_use]
    pub fn matches_everything(&self) -> bool {
        self.code == [Matcher::Prefix as u8]
    }
}

impl fmt::Debug for Pattern<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pattern").field(&self.source).finish()
    }
}

impl PartialEq for Pattern<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Pattern<'_> {}

impl Hash for Pattern<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.hash(state);
    }
}
