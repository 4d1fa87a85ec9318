//! Reads text one code point at a time, in either direction.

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

    /// The character on this side of byte offset `at`, and the offset beyond it.
    pub(super) fn read(self, text: &str, at: usize) -> Option<(u32, usize)> {
        Some(match self {
            Self::Forward => {
                let character = text.get(at..)?.chars().next()?;
                (character.into(), at + character.len_utf8())
            }
            Self::Backward => {
                let character = text.get(..at)?.chars().next_back()?;
                (character.into(), at - character.len_utf8())
            }
        })
    }
}
