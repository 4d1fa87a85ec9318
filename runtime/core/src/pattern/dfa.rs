//! A deterministic automaton over classes of characters.
//!
//! Each look-up has to wait for the one before it, and that wait is the whole cost of a match.
//! A small automaton therefore also has a column for each *pair* of classes, which halves it.

use super::characters::Alphabet;
use super::text::{Direction, Text};

/// A table of transitions.
///
/// Its cells are little-endian 16-bit numbers, and a state is the index of its row's first cell.
/// A row holds the next state for each class; then, if `has_pairs`, for each pair of classes;
/// and last, 1 if the text may end here. The first row rejects whatever follows and the second
/// accepts it.
#[derive(Clone, Copy, Debug)]
pub struct Dfa<'a> {
    /// The class of each character.
    pub alphabet: Alphabet<'a>,
    /// How many classes there are.
    pub classes: u8,
    /// Whether rows have the columns for pairs.
    pub has_pairs: bool,
    /// The state before the first character.
    pub start: u16,
    /// The rows.
    pub table: &'a [u8],
}

impl Dfa<'_> {
    /// The number of cells in a row.
    #[must_use]
    pub fn row_length(classes: usize, has_pairs: bool) -> usize {
        classes + if has_pairs { classes * classes } else { 0 } + 1
    }

    pub(super) fn is_match(&self, text: Text<'_>) -> bool {
        let classes = usize::from(self.classes);
        let row_length = Self::row_length(classes, self.has_pairs);
        let is_open = |state: usize| state > row_length;
        let (cells, _) = self.table.as_chunks();
        let cell = |index: usize| usize::from(u16::from_le_bytes(cells[index]));
        let ascii_class = |byte: u8| usize::from(self.alphabet.ascii[usize::from(byte & 0x7f)]);

        let bytes = text.as_str().as_bytes();
        let (mut state, mut at) = (usize::from(self.start), 0);
        while is_open(state) {
            if self.has_pairs {
                for &[first, second] in bytes[at..].as_chunks().0 {
                    if !(first | second).is_ascii() || !is_open(state) {
                        break;
                    }
                    state = cell((ascii_class(first) + 1) * classes + ascii_class(second) + state);
                    at += 2;
                }
            }
            let Some((character, after)) = text.read(at, Direction::Forward) else { break };
            state = cell(state + usize::from(self.alphabet.class(character)));
            at = after;
        }
        cell(state + row_length - 1) != 0
    }
}
