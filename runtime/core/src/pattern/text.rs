//! Reads UTF-8 text as the characters that a pattern sees, in either direction.

/// What a pattern counts as one character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Units {
    /// A code point, as with the `u` flag.
    CodePoints,
    /// A UTF-16 code unit, as without it: a character past U+FFFF is two.
    Utf16,
}

/// Which way text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards the end.
    Forward,
    /// Towards the start.
    Backward,
}

impl Direction {
    /// The other way.
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

/// Text whose positions are byte offsets. The position between two surrogates is the middle of
/// their character's four bytes, so nothing is ever converted to UTF-16.
#[derive(Clone, Copy)]
pub(super) struct Text<'t> {
    text: &'t str,
    units: Units,
}

impl<'t> Text<'t> {
    #[inline]
    pub(super) fn new(text: &'t str, units: Units) -> Self {
        Self { text, units }
    }

    #[inline]
    pub(super) fn as_str(self) -> &'t str {
        self.text
    }

    /// The character beside position `at`, and the position on its other side.
    #[inline]
    pub(super) fn read(self, at: usize, direction: Direction) -> Option<(u32, usize)> {
        let (index, beyond) = match direction {
            Direction::Forward if at < self.text.len() => (at, at + 1),
            Direction::Backward if at > 0 => (at - 1, at - 1),
            _ => return None,
        };
        match self.text.as_bytes()[index] {
            byte @ ..0x80 => Some((u32::from(byte), beyond)),
            _ => self.read_wide(index, direction),
        }
    }

    /// Reads the character that byte `index` is part of.
    fn read_wide(self, index: usize, direction: Direction) -> Option<(u32, usize)> {
        let mut start = self.text.floor_char_boundary(index);
        let character = self.text[start..].chars().next()?;
        let (mut unit, mut length) = (u32::from(character), character.len_utf8());
        if length == 4 && self.units == Units::Utf16 {
            let half = (index - start) / 2;
            unit = u32::from(character.encode_utf16(&mut [0; 2])[half]);
            start += 2 * half;
            length = 2;
        }
        Some((unit, if direction == Direction::Forward { start + length } else { start }))
    }
}
