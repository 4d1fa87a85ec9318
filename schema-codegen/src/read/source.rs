//! The text of a file, and the line and column of any byte in it.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use toolgate_admission::MAX_SCHEMA_BYTES;
use toolgate_core::refusal::Code;

use crate::diagnostic::{Diagnostic, Finding, Position, Rule};

/// A file may hold a whole catalog.
const MOST_BYTES: usize = 4 * MAX_SCHEMA_BYTES;

/// The distance between remembered positions, which bounds the cost of finding one.
const CHECKPOINT_BYTES: usize = 256;

pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
    checkpoints: OnceCell<Vec<Position>>,
}

/// Drops a byte-order mark, and transcodes to UTF-8 if the mark says UTF-16.
pub fn decode(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let help = match error.kind() {
        io::ErrorKind::NotFound => {
            "check the path; in a build script or the macro it starts at the crate's Cargo.toml"
        }
        _ => "check what is at this path, and its permissions",
    };
    Finding::new(Rule::Unreadable, format!("cannot read this path: {error}"), help).in_path(path)
}

impl Source {
    pub(super) fn read(base: &Path, path: &Path) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::new();
        File::open(base.join(path))
            .and_then(|file| decode(file).take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(path, &error))?;
        if bytes.len() > MOST_BYTES {
            let message = format!("the file is larger than {} MiB", MOST_BYTES >> 20);
            let help = "split it into several files";
            return Err(Finding::new(Rule::Policy(Code::Limit), message, help).in_path(path));
        }
        Self::from_utf8(path, bytes)
    }

    pub(super) fn from_utf8(path: &Path, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let new = |text| Self { path: path.to_owned(), text, checkpoints: OnceCell::new() };
        String::from_utf8(bytes).map(new).map_err(|error| {
            let at = error.utf8_error().valid_up_to();
            Finding::new(Rule::InvalidEncoding, "the text is not UTF-8", "save it as UTF-8")
                .at(at..at + 1)
                .in_source(&new(String::from_utf8_lossy(error.as_bytes()).into_owned()))
        })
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
