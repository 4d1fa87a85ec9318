//! Lays out the states of a deterministic automaton as the bytes that [`Dfa`] reads.

use bumpalo::Bump;
use toolgate_core::pattern::Dfa;

use super::alphabet::Partition;

/// A table with columns for pairs must still sit lightly in the cache.
const MOST_CELLS_WITH_PAIRS: usize = 2048;

pub(super) struct Row {
    /// The next row for each class.
    pub(super) next: Vec<u32>,
    pub(super) may_end: bool,
}

/// Gives up if there are more cells than 16 bits can count.
pub(super) fn lay_out<'a>(
    rows: &[Row],
    start: u32,
    partition: &Partition,
    arena: &'a Bump,
) -> Option<Dfa<'a>> {
    let classes = partition.examples.len();
    let has_pairs = rows.len() * Dfa::row_length(classes, true) <= MOST_CELLS_WITH_PAIRS;
    let row_length = Dfa::row_length(classes, has_pairs);
    u16::try_from(rows.len() * row_length).ok()?;
    let offset = |row: u32| u16::try_from(row as usize * row_length).unwrap_or_default();
    let mut table = Vec::with_capacity(rows.len() * row_length);
    for row in rows {
        let pairs = row.next.iter().filter(|_| has_pairs).flat_map(|&to| &rows[to as usize].next);
        table.extend(row.next.iter().chain(pairs).map(|&to| offset(to).to_le_bytes()));
        table.push(u16::from(row.may_end).to_le_bytes());
    }
    Some(Dfa {
        alphabet: partition.to_alphabet(arena),
        classes: u8::try_from(classes).ok()?,
        has_pairs,
        start: offset(start),
        table: arena.alloc_slice_copy(table.as_flattened()),
    })
}
