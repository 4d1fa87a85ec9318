//! The commonest shape of pattern, `^prefix[class]{min,max}$`, as one loop.

use super::UNBOUNDED;
use super::characters::Alphabet;
use super::text::{Direction, Text};

/// Matches a text that is a prefix and then a run of characters from one class.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// What the text starts with.
    pub prefix: &'a str,
    /// Class 0 holds the characters of the run.
    pub alphabet: Alphabet<'a>,
    /// The fewest characters in the run.
    pub min: u32,
    /// The most, or [`UNBOUNDED`].
    pub max: u32,
}

impl Run<'_> {
    pub(super) fn is_match(&self, text: Text<'_>) -> bool {
        let mut rest = text.as_str();
        if !self.prefix.is_empty() {
            let Some(after) = rest.strip_prefix(self.prefix) else { return false };
            rest = after;
        }
        if rest.is_ascii() {
            return self.allows_length(rest.len()) && self.allows_ascii(rest.as_bytes());
        }
        let (mut at, mut length) = (self.prefix.len(), 0);
        while let Some((character, after)) = text.read(at, Direction::Forward) {
            if self.alphabet.class(character) != 0 {
                return false;
            }
            (at, length) = (after, length + 1);
        }
        self.allows_length(length)
    }

    fn allows_length(&self, length: usize) -> bool {
        length >= self.min as usize && (length <= self.max as usize || self.max == UNBOUNDED)
    }

    /// Branches once for each block, not for each byte.
    fn allows_ascii(&self, bytes: &[u8]) -> bool {
        let allows = |block: &[u8]| {
            let classes = block.iter().map(|&byte| self.alphabet.ascii[usize::from(byte & 0x7f)]);
            classes.fold(0, |seen, class| seen | class) == 0
        };
        let (blocks, tail) = bytes.as_chunks::<8>();
        blocks.iter().all(|block| allows(block)) && allows(tail)
    }
}
