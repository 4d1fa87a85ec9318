//! The text of a file, and the line and column of any byte in it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

/// A place in a file. Both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column, counted in characters.
    pub column: usize,
}

/// The distance between remembered positions, which bounds the cost of finding one.
const CHECKPOINT_BYTES: usize = 256;

/// A clone shares the text.
#[derive(Clone)]
pub(crate) struct Source {
    pub path: Arc<Path>,
    pub text: Arc<String>,
    checkpoints: Arc<OnceLock<Vec<Position>>>,
}

impl Source {
    pub(crate) fn new(path: &Path, text: String) -> Self {
        Self { path: path.into(), text: text.into(), checkpoints: Arc::default() }
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let checkpoints = self.checkpoints.get_or_init(|| {
            let mut position = Position { line: 1, column: 1 };
            let mut checkpoints = vec![position];
            for chunk in self.text.as_bytes().chunks(CHECKPOINT_BYTES) {
                position = advance(position, chunk);
                checkpoints.push(position);
            }
            checkpoints
        });
        let nearest = offset / CHECKPOINT_BYTES;
        advance(checkpoints[nearest], &self.text.as_bytes()[nearest * CHECKPOINT_BYTES..offset])
    }
}

fn advance(mut position: Position, bytes: &[u8]) -> Position {
    for byte in bytes {
        match byte {
            b'\n' => position = Position { line: position.line + 1, column: 1 },
            // The continuation of a character.
            0x80..0xC0 => {}
            _ => position.column += 1,
        }
    }
    position
}
