//! From bytes to text.

use std::collections::VecDeque;
use std::env;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use toolgate_admission::MAX_SCHEMA_BYTES;
use toolgate_core::refusal::Code;

use crate::diagnostic::{Diagnostic, Finding, Rule, Source};

/// A file may hold a whole catalog.
const MOST_BYTES: usize = 4 * MAX_SCHEMA_BYTES;

/// Reads `path`, which is relative to `base` and is shown as it is given.
pub(super) fn read(base: &Path, path: &Path) -> Result<Source, Diagnostic> {
    read_from(File::open(base.join(path)).map_err(|error| unreadable(base, path, &error))?, path)
}

/// Reads what is shown as `path`.
pub(super) fn read_from(reader: impl Read, path: &Path) -> Result<Source, Diagnostic> {
    let mut bytes = Vec::new();
    let read = decode(reader).and_then(|it| it.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
    match read {
        Ok(length) if length > MOST_BYTES => {
            let message = format!("the file is larger than {} MiB", MOST_BYTES >> 20);
            let help = "split it into several files";
            Err(Finding::new(Rule::Policy(Code::Limit), message, help).in_path(path))
        }
        Ok(_) => from_utf8(path, bytes),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            Err(badly_encoded(&error.to_string(), path, &bytes, bytes.len()))
        }
        Err(error) => Err(unreadable(Path::new(""), path, &error)),
    }
}

pub(super) fn from_utf8(path: &Path, bytes: Vec<u8>) -> Result<Source, Diagnostic> {
    String::from_utf8(bytes).map(|text| Source::new(path, text)).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        badly_encoded("the text is not UTF-8", path, error.as_bytes(), at)
    })
}

fn badly_encoded(message: &str, path: &Path, bytes: &[u8], at: usize) -> Diagnostic {
    let source = Source::new(path, String::from_utf8_lossy(bytes).into_owned());
    let range = at..bytes.len().min(at + 1);
    Finding::new(Rule::InvalidEncoding, message, "save it as UTF-8").at(range).in_source(&source)
}

pub(super) fn unreadable(base: &Path, path: &Path, error: &io::Error) -> Diagnostic {
    // Only the macro has a `base`, and only a build script gets this variable.
    let is_in_build = base != "" || env::var_os("CARGO_CFG_TARGET_OS").is_some();
    let help = match error.kind() {
        io::ErrorKind::NotFound if is_in_build => {
            "check the path; in a build script or the macro it starts at the crate's Cargo.toml"
        }
        io::ErrorKind::NotFound => "check the path",
        _ => "check what is at this path, and its permissions",
    };
    Finding::new(Rule::Unreadable, format!("cannot read this path: {error}"), help).in_path(path)
}

/// Drops a byte-order mark, and transcodes to UTF-8 if the mark says UTF-16.
///
/// # Errors
/// If the first bytes cannot be read. Reading malformed UTF-16 fails with `InvalidData`.
pub fn decode<'a>(mut source: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    source.by_ref().take(2).read_to_end(&mut start)?;
    let unit = match start[..] {
        [0xFF, 0xFE] => u16::from_le_bytes,
        [0xFE, 0xFF] => u16::from_be_bytes,
        _ => {
            if start == [0xEF, 0xBB] && source.by_ref().take(1).read_to_end(&mut start)? == 1 {
                start.drain(..if start[2] == 0xBF { 3 } else { 0 });
            }
            return Ok(Box::new(Cursor::new(start).chain(source)));
        }
    };
    Ok(Box::new(Utf16 { source, unit, undecoded: Vec::new(), decoded: VecDeque::new() }))
}

/// The usual transcoding readers put U+FFFD for what is malformed, which would then pass as text.
struct Utf16<R> {
    source: R,
    unit: fn([u8; 2]) -> u16,
    undecoded: Vec<u8>,
    decoded: VecDeque<u8>,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        const LONGEST_CHARACTER: usize = 4;
        while self.decoded.is_empty() {
            let count = self.source.read(out)?;
            self.undecoded.extend(&out[..count]);
            let units = self.undecoded.as_chunks().0.iter().copied().map(self.unit);
            let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
            self.undecoded.drain(..2 * text.encode_utf16().count());
            self.decoded = text.into_bytes().into();
            if count == 0 && self.undecoded.is_empty() {
                break;
            }
            if self.decoded.is_empty() && (count == 0 || self.undecoded.len() >= LONGEST_CHARACTER)
            {
                let message = "the text is malformed UTF-16: it holds half of a character";
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
        }
        self.decoded.read(out)
    }
}
