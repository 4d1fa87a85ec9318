//! Matches compiled ECMA-262 patterns.
//!
//! A [`Pattern`] is plain data, made by `toolgate-admission` and held in a `static` or an arena.
//! A schema only asks *whether* a pattern matches, so the order in which ECMA-262 tries
//! alternatives matters to backreferences alone. Every other pattern describes a regular language,
//! lookaround included, and is matched in linear time by the cheapest [`Engine`] that fits it.

mod backtrack;
mod characters;
mod dfa;
mod nfa;
mod run;
mod text;

use std::fmt;
use std::hash::{Hash, Hasher};

pub use backtrack::{Backtracker, Op, STEP_BUDGET};
pub use characters::{Alphabet, CharSet, Peek, RangeMap};
pub use dfa::Dfa;
pub use nfa::{Counts, Nfa, Scan, Step};
pub use run::Run;
use text::Text;
pub use text::{Direction, Units};

/// The upper bound of a repeat that has none.
pub const UNBOUNDED: u32 = u32::MAX;

/// A compiled pattern. Two patterns are equal if their sources are.
#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    /// The pattern as the schema spells it.
    pub source: &'a str,
    /// What counts as one character.
    pub units: Units,
    /// How it is matched.
    pub engine: Engine<'a>,
}

/// A way to match a pattern, cheapest first.
#[derive(Clone, Copy, Debug)]
pub enum Engine<'a> {
    /// The text starts with this.
    Prefix(&'a str),
    /// The text is a prefix and then characters of one class.
    Run(Run<'a>),
    /// One table look-up for each character or two.
    Dfa(Dfa<'a>),
    /// Leading lookaheads and the rest of a pattern, which are too large together for one table.
    All(&'a [Clause<'a>]),
    /// A table for the texts that are too short to reach the bounds of large repeats.
    ByLength(ByLength<'a>),
    /// Follows every path at once, for patterns whose table would be too large.
    Nfa(Nfa<'a>),
    /// Tries one path after another, within [`STEP_BUDGET`].
    Backtracker(Backtracker<'a>),
}

/// One condition of [`Engine::All`].
#[derive(Clone, Copy, Debug)]
pub struct Clause<'a> {
    /// Whether the text must fail to match.
    pub negated: bool,
    /// An engine that takes linear time.
    pub engine: Engine<'a>,
}

/// Two engines that take linear time, of which the length of the text chooses one.
#[derive(Clone, Copy, Debug)]
pub struct ByLength<'a> {
    /// The length of the longest text that is short.
    pub most_bytes: u32,
    /// The engine for short texts.
    pub short: &'a Engine<'a>,
    /// The engine for the others.
    pub long: &'a Engine<'a>,
}

/// A match took more than [`STEP_BUDGET`] steps, so its result is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfSteps;

impl Pattern<'_> {
    /// Whether the pattern matches anywhere in `text`.
    ///
    /// # Errors
    /// If the pattern [is budgeted](Self::is_budgeted) and the budget runs out.
    #[inline]
    pub fn is_match(&self, text: &str) -> Result<bool, OutOfSteps> {
        self.engine.is_match(Text::new(text, self.units))
    }

    /// Whether [`is_match`](Self::is_match) backtracks, and so can run out of steps.
    #[must_use]
    pub fn is_budgeted(&self) -> bool {
        matches!(self.engine, Engine::Backtracker(_))
    }

    /// Whether every text is known to match.
    #[must_use]
    pub fn matches_everything(&self) -> bool {
        matches!(self.engine, Engine::Prefix(""))
    }
}

impl Engine<'_> {
    #[inline]
    fn is_match(&self, text: Text<'_>) -> Result<bool, OutOfSteps> {
        match self {
            Self::Prefix(prefix) => Ok(text.as_str().starts_with(prefix)),
            Self::Run(run) => Ok(run.is_match(text)),
            Self::Dfa(dfa) => Ok(dfa.is_match(text)),
            Self::All(clauses) => all_hold(clauses, text),
            Self::ByLength(engines) => engines.is_match(text),
            Self::Nfa(nfa) => Ok(nfa.is_match(text)),
            Self::Backtracker(backtracker) => backtracker.is_match(text),
        }
    }
}

impl ByLength<'_> {
    fn is_match(&self, text: Text<'_>) -> Result<bool, OutOfSteps> {
        let is_short = text.as_str().len() <= self.most_bytes as usize;
        if is_short { self.short } else { self.long }.is_match(text)
    }
}

fn all_hold(clauses: &[Clause<'_>], text: Text<'_>) -> Result<bool, OutOfSteps> {
    for clause in clauses {
        if clause.engine.is_match(text)? == clause.negated {
            return Ok(false);
        }
    }
    Ok(true)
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

impl fmt::Display for OutOfSteps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the pattern needs more than {STEP_BUDGET} steps of backtracking")
    }
}

impl std::error::Error for OutOfSteps {}
