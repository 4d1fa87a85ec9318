//! Sets and classes of characters: a table for ASCII, a binary search for the rest.

use super::text::{Direction, Text};

/// Gives each character past ASCII a byte, which is 0 before the first entry.
///
/// It holds entries of four bytes in ascending order: the first character of a range as a
/// big-endian 24-bit number, then the value of that range. Bytes cost rustc far less than numbers.
#[derive(Clone, Copy, Debug)]
pub struct RangeMap<'a>(pub &'a [u8]);

impl RangeMap<'_> {
    /// The entry that gives `value` to the characters from `first` on.
    #[must_use]
    pub fn entry(first: u32, value: u8) -> [u8; 4] {
        (first << 8 | u32::from(value)).to_be_bytes()
    }

    fn get(self, character: u32) -> u8 {
        let (entries, _) = self.0.as_chunks();
        let after = entries.partition_point(|&entry| u32::from_be_bytes(entry) >> 8 <= character);
        entries[..after].last().map_or(0, |&[.., value]| value)
    }
}

/// Sorts characters into classes whose members a pattern cannot tell apart.
#[derive(Clone, Copy, Debug)]
pub struct Alphabet<'a> {
    /// The class of each ASCII character.
    pub ascii: &'a [u8; 128],
    /// The class of every other character.
    pub wide: RangeMap<'a>,
}

impl Alphabet<'_> {
    #[inline]
    pub(super) fn class(&self, character: u32) -> u8 {
        match self.ascii.get(character as usize) {
            Some(&class) => class,
            None => self.wide.get(character),
        }
    }
}

/// A set of characters.
#[derive(Clone, Copy, Debug)]
pub struct CharSet<'a> {
    /// A bit for each ASCII character, lowest bit first.
    pub ascii: &'a [u8; 16],
    /// Not 0 for the other members.
    pub wide: RangeMap<'a>,
}

impl CharSet<'_> {
    #[inline]
    pub(super) fn contains(&self, character: u32) -> bool {
        if character < 128 {
            self.ascii[character as usize / 8] >> (character % 8) & 1 != 0
        } else {
            self.wide.get(character) != 0
        }
    }
}

/// A lookaround of one character. `^`, `$` and `\b` are made of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peek {
    /// The index of the set that the character is in.
    pub set: u32,
    /// The side on which the character stands.
    pub direction: Direction,
    /// Whether there must be no such character.
    pub negated: bool,
}

impl Peek {
    #[inline]
    pub(super) fn holds(self, sets: &[CharSet<'_>], text: Text<'_>, at: usize) -> bool {
        match text.read(at, self.direction) {
            Some((character, _)) => sets[self.set as usize].contains(character) != self.negated,
            None => self.negated,
        }
    }
}
