//! A deterministic automaton over classes of characters.
//!
//! The code holds the alphabet's table, a header, the rows and the alphabet's list. Header and rows
//! are *cells*, little-endian 16-bit numbers, and a state is the index of its row's first cell. A
//! row holds the next state for each class and, last, 1 if the text may end here. The first row
//! rejects whatever follows, and the second accepts it.
//!
//! Each look-up has to wait for the one before it, and that wait is the whole cost of a match.
//! The rows of a small automaton therefore also have a cell for each *pair* of classes.

use super::alphabet;

/// A table with cells for pairs must still sit lightly in the cache.
const MOST_CELLS_WITH_PAIRS: usize = 2048;

/// A state of an automaton that is still to be written.
pub struct Row {
    /// The index of the next row for each class.
    pub next: Vec<u32>,
    /// Whether the text may end here.
    pub may_end: bool,
}

/// Appends the code for an automaton. `classes` has the first character and the class of each
/// range. Gives up if there are more than `most_cells`, or more than 16 bits can count.
pub fn write(
    code: &mut Vec<u8>,
    classes: &[(u32, u8)],
    rows: &[Row],
    start: u32,
    most_cells: usize,
) -> Option<()> {
    let singles = rows.first()?.next.len();
    let with_pairs = singles + singles * singles + 1;
    let has_pairs = rows.len() * with_pairs <= most_cells.min(MOST_CELLS_WITH_PAIRS);
    let row_length = if has_pairs { with_pairs } else { singles + 1 };
    let cells = Some(rows.len() * row_length).filter(|&cells| cells <= most_cells)?;

    let state = |row: u32| row as usize * row_length;
    let mut numbers = vec![singles, row_length, state(start), cells];
    for row in rows {
        let pairs = row.next.iter().filter(|_| has_pairs).flat_map(|&to| &rows[to as usize].next);
        numbers.extend(row.next.iter().chain(pairs).map(|&to| state(to)));
        numbers.push(row.may_end.into());
    }
    let (ascii, wide) = alphabet::write(classes);
    code.extend(ascii);
    for number in numbers {
        code.extend(u16::try_from(number).ok()?.to_le_bytes());
    }
    code.extend(wide);
    Some(())
}

pub(super) fn is_match(code: &[u8], text: &str) -> bool {
    let number = |cell: [u8; 2]| usize::from(u16::from_le_bytes(cell));
    let Some((ascii, rest)) = code.split_first_chunk::<128>() else { return false };
    let Some((header, cells)) = rest.as_chunks().0.split_first_chunk() else { return false };
    let [classes, row_length, mut state, cell_count] = header.map(number);
    let has_pairs = row_length > classes + 1;
    let is_open = |state: usize| state > row_length;
    let ascii_class = |byte: u8| usize::from(ascii[usize::from(byte & 0x7f)]);

    let (bytes, mut at) = (text.as_bytes(), 0);
    while is_open(state) {
        if has_pairs {
            for &[first, second] in bytes[at..].as_chunks().0 {
                if !(first | second).is_ascii() || !is_open(state) {
                    break;
                }
                let pair = (ascii_class(first) + 1) * classes + ascii_class(second);
                state = number(cells[pair + state]);
                at += 2;
            }
        }
        let Some(&byte) = bytes.get(at) else { break };
        let (class, length) = if byte.is_ascii() {
            (ascii_class(byte), 1)
        } else {
            let Some(character) = text[at..].chars().next() else { break };
            let wide = cells[cell_count..].as_flattened();
            (alphabet::class(ascii, wide, character.into()).into(), character.len_utf8())
        };
        state = number(cells[state + class]);
        at += length;
    }
    number(cells[state + row_length - 1]) != 0
}
