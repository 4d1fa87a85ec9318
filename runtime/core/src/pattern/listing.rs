//! The code of the two matchers that follow instructions.
//!
//! It is all words: a header, the instructions, the address of each class, the classes, and an
//! appendix. A class is a bit for each ASCII character, a count, and that many *edges*: characters
//! past ASCII at which membership changes.

use super::instruction::{FIRST_CLASS, Peek, Word};
use super::text::Direction;

/// One scan of the text by the matcher that follows every path.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// The address of its first instruction.
    pub start: u32,
    /// Which way it reads.
    pub direction: Direction,
}

/// What a matcher needs beside instructions and classes.
#[derive(Clone, Copy)]
pub enum Appendix<'a> {
    /// A pass for each lookaround, in the order of their numbers, and then the pattern's own.
    Passes(&'a [Pass]),
    /// What the backtracker needs.
    Registers {
        /// How many there are.
        count: u32,
        /// In ascending order, each character that simple case folding changes, and what to.
        folds: &'a [(u32, u32)],
    },
}

/// Appends the code for `instructions`. A class is given as ranges `(first, last)` in ascending
/// order. Gives up if an address would not fit an operand.
pub fn write(
    code: &mut Vec<u8>,
    instructions: &[Word],
    classes: &[&[(u32, u32)]],
    appendix: Appendix<'_>,
) -> Option<()> {
    let address = |length: usize| u32::try_from(length).ok().filter(|&address| address < 1 << 24);
    let mut data = vec![0; classes.len()];
    for (index, &ranges) in classes.iter().enumerate() {
        data[index] = address(data.len())?;
        let (mut ascii, mut edges) = ([0; 4], Vec::new());
        for &(first, last) in ranges {
            (first..=last.min(127)).for_each(|code| ascii[code as usize / 32] |= 1 << (code % 32));
            edges.extend([first, last + 1].into_iter().filter(|_| last >= 128));
        }
        data.extend(ascii.into_iter().chain([address(edges.len())?]).chain(edges));
    }
    let header = [address(instructions.len())?, address(data.len())?];
    match appendix {
        Appendix::Passes(passes) => data.extend(
            passes
                .iter()
                .map(|pass| pass.start << 1 | u32::from(pass.direction == Direction::Backward)),
        ),
        Appendix::Registers { count, folds } => {
            data.push(count);
            data.extend(folds.iter().flat_map(|&(from, to)| [from, to]));
        }
    }
    code.extend(header.into_iter().flat_map(u32::to_le_bytes));
    code.extend(instructions.as_flattened());
    code.extend(data.into_iter().flat_map(u32::to_le_bytes));
    Some(())
}

/// What [`write()`] wrote.
pub(super) struct Listing<'c> {
    pub(super) instructions: &'c [Word],
    classes: &'c [Word],
    appendix: &'c [Word],
}

fn index(word: Word) -> usize {
    u32::from_le_bytes(word) as usize
}

impl<'c> Listing<'c> {
    pub(super) fn new(code: &'c [u8]) -> Self {
        let (words, _) = code.as_chunks();
        let (instructions, data) = words[2..].split_at(index(words[0]));
        let (classes, appendix) = data.split_at(index(words[1]));
        Self { instructions, classes, appendix }
    }

    pub(super) fn contains(&self, set: u32, character: u32) -> bool {
        let Some(class) = set.checked_sub(FIRST_CLASS) else { return set == character };
        let class = &self.classes[index(self.classes[class as usize])..];
        if character < 128 {
            return index(class[character as usize / 32]) >> (character % 32) & 1 != 0;
        }
        let edges = &class[5..][..index(class[4])];
        edges.partition_point(|&edge| u32::from_le_bytes(edge) <= character) % 2 == 1
    }

    pub(super) fn holds(&self, peek: Peek, text: &str, at: usize) -> bool {
        let beside = peek.direction.read(text, at);
        beside.is_some_and(|(character, _)| self.contains(peek.set, character)) != peek.negated
    }

    pub(super) fn passes(&self) -> impl ExactSizeIterator<Item = Pass> {
        self.appendix.iter().map(|&word| u32::from_le_bytes(word)).map(|word| Pass {
            start: word >> 1,
            direction: if word & 1 == 0 { Direction::Forward } else { Direction::Backward },
        })
    }

    pub(super) fn registers(&self) -> usize {
        index(self.appendix[0])
    }

    pub(super) fn folded(&self, character: u32) -> u32 {
        let (folds, _) = self.appendix[1..].as_chunks();
        let found = folds.binary_search_by_key(&character, |&[from, _]| u32::from_le_bytes(from));
        found.map_or(character, |found| u32::from_le_bytes(folds[found][1]))
    }
}
