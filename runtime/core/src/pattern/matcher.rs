//! The first byte of a pattern's code, and the matchers that need no budget.

use super::{dfa, run};

/// A way to match a pattern, cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Matcher {
    /// The text starts with the rest of the code.
    Prefix,
    /// The text is a prefix and then characters of one class.
    Run,
    /// One table look-up for each character or two.
    Dfa,
    /// Follows every path at once, for patterns whose table would be too large.
    Nfa,
    /// Tries one path after another, for patterns with backreferences.
    Backtracker,
}

impl Matcher {
    /// The matcher that runs `code`.
    #[inline]
    #[must_use]
    pub fn of(code: &[u8]) -> Self {
        match code[0] {
            0 => Self::Prefix,
            1 => Self::Run,
            2 => Self::Dfa,
            3 => Self::Nfa,
            _ => Self::Backtracker,
        }
    }

    /// Whether it counts its steps.
    #[inline]
    #[must_use]
    pub fn is_budgeted(self) -> bool {
        self >= Self::Nfa
    }
}

/// Whether the pattern that was compiled to `code` matches somewhere in `text`.
///
/// # Panics
/// If the pattern is budgeted.
#[inline]
#[must_use]
pub fn is_match(code: &[u8], text: &str) -> bool {
    match Matcher::of(code) {
        Matcher::Prefix => text.as_bytes().starts_with(&code[1..]),
        Matcher::Run => run::is_match(&code[1..], text),
        Matcher::Dfa => dfa::is_match(&code[1..], text),
        Matcher::Nfa | Matcher::Backtracker => panic!("this pattern needs a budget"),
    }
}
