//! Compiles ECMA-262 patterns.
//!
//! A pattern is checked and measured (`survey`), turned into a small tree (`parse`, `tree`), and
//! written as code for the cheapest matcher of [`toolgate_core::pattern`] that fits it (`choose`).
//! All the patterns of a schema draw on one [`Budget`]. A refusal (`error`) knows how other regex
//! languages spell things (`foreign`).

mod alphabet;
mod assemble;
mod automaton;
mod budget;
mod choose;
mod dfa;
mod error;
mod foreign;
mod parse;
mod set;
mod survey;
mod tree;
mod unicode;

use bumpalo::Bump;
use foldhash::HashMap;
use toolgate_core::pattern::Pattern;

pub use automaton::Automaton;
pub use budget::Budget;
use budget::{Cost, Reserve};
pub use error::PatternError;
pub(crate) use error::respell;
pub use foreign::{Advice, Respelling};
use survey::Survey;

/// The patterns that have been compiled, so that one source has one code in all schemas.
pub struct Patterns<'a> {
    arena: &'a Bump,
    compiled: HashMap<&'a str, (&'a Pattern<'a>, Cost)>,
    reserve: Reserve,
}

impl<'a> Patterns<'a> {
    /// None yet. They will live in `arena`.
    #[must_use]
    pub fn new(arena: &'a Bump) -> Self {
        Self { arena, compiled: HashMap::default(), reserve: Reserve::FULL }
    }

    /// Compiles `source` for the schema that has `budget`.
    ///
    /// # Errors
    /// If the pattern is invalid or too large, or the budget runs out.
    pub fn compile(
        &mut self,
        source: &str,
        budget: &mut Budget,
    ) -> Result<&'a Pattern<'a>, PatternError> {
        let (pattern, cost) = if let Some(&known) = self.compiled.get(source) {
            known
        } else {
            let allowance = budget.allowance(source);
            let tree = parse::parse(source, &Survey::of(source)?, allowance.ranges)?;
            let (code, cost) = choose::choose(tree, &self.reserve.add_to(&allowance))?;
            self.reserve.pay(&allowance, &code, cost);
            let (source, code) = (self.arena.alloc_str(source), self.arena.alloc_slice_copy(&code));
            let pattern = &*self.arena.alloc(Pattern { source, code });
            *self.compiled.entry(pattern.source).or_insert((pattern, cost))
        };
        budget.pay(pattern, cost).map(|()| pattern)
    }
}

/// Checks a pattern that will never be matched, in time that is linear in its length.
///
/// # Errors
/// If the pattern is invalid or too large.
pub fn check(source: &str) -> Result<(), PatternError> {
    Survey::of(source).map(drop)
}
