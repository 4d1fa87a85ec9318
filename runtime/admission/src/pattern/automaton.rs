//! A pattern as a table of states, for those who reason about all the texts that it matches.

use toolgate_core::pattern::Direction::{Backward, Forward};
use toolgate_core::pattern::dfa::Row;

use super::choose::determinize;
use super::survey::Survey;
use super::tree::Tree;
use super::{Budget, dfa, parse};

/// A deterministic automaton that reads a whole text, and says whether a pattern matches in it.
pub struct Automaton {
    /// The first character and the class of each range, in ascending order from character 0.
    pub classes: Vec<(u32, u8)>,
    /// The states, of which the first two are [`REJECT`](Self::REJECT) and [`ACCEPT`](Self::ACCEPT).
    pub rows: Vec<Row>,
    /// The state before the first character.
    pub start: u32,
}

impl Automaton {
    /// The state that rejects whatever follows.
    pub const REJECT: u32 = dfa::REJECT;
    /// The state that accepts whatever follows.
    pub const ACCEPT: u32 = dfa::ACCEPT;

    /// The automaton of `source`, unless it is invalid, has none, or takes more than the `work` left.
    #[must_use]
    pub fn of(source: &str, work: &mut usize) -> Option<Self> {
        let most_ranges = Budget::default().allowance(source).ranges;
        let tree = parse::parse(source, &Survey::of(source).ok()?, most_ranges).ok()?;
        let Tree { mut root, sets, registers: None, .. } = tree else { return None };
        root.trim(Backward);
        root.trim(Forward);
        let table = determinize(&root, &sets, *work, work)?;
        Some(Self { classes: table.partition.ranges(), rows: table.rows, start: table.start })
    }
}
