//! Splitting a stream into JSON documents.
//!
//! Input whose first line is a complete value is JSON Lines, and is held one line at a time.
//! Anything else is one document. A document on a single line is the same either way.

use std::io::{self, BufRead, BufReader, Read};

use serde::de::IgnoredAny;

const MOST_MEBIBYTES: usize = 1024;

pub struct Document<'a> {
    /// The line of the input on which `text` begins.
    pub line: usize,
    pub text: &'a [u8],
}

pub struct Documents<R> {
    reader: BufReader<R>,
    is_lines: bool,
    lines_read: usize,
    buffer: Vec<u8>,
}

impl<R: Read> Documents<R> {
    /// With `is_lines`, the input is JSON Lines even if its first line is malformed.
    pub fn new(reader: R, is_lines: bool) -> Self {
        let reader = BufReader::with_capacity(64 << 10, reader);
        Self { reader, is_lines, lines_read: 0, buffer: Vec::new() }
    }

    /// Whether the next call of [`next`](Self::next) may have to wait for input.
    pub fn may_wait(&self) -> bool {
        !self.reader.buffer().trim_ascii_start().contains(&b'\n')
    }

    pub fn next(&mut self) -> io::Result<Option<Document<'_>>> {
        loop {
            self.buffer.clear();
            if self.read(|reader, buffer| reader.read_until(b'\n', buffer))? == 0 {
                return Ok(None);
            }
            self.lines_read += 1;
            if !self.buffer.trim_ascii().is_empty() {
                break;
            }
        }
        self.is_lines = self.is_lines || serde_json::from_slice::<IgnoredAny>(&self.buffer).is_ok();
        if !self.is_lines {
            self.read(|reader, buffer| reader.read_to_end(buffer))?;
        }
        Ok(Some(Document { line: self.lines_read, text: self.buffer.trim_ascii_end() }))
    }

    fn read(
        &mut self,
        append: impl FnOnce(&mut dyn BufRead, &mut Vec<u8>) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let room = (MOST_MEBIBYTES << 20) - self.buffer.len();
        let count = append(&mut (&mut self.reader).take(room as u64 + 1), &mut self.buffer)?;
        if count > room {
            return Err(io::Error::other(format!(
                "a document is larger than {MOST_MEBIBYTES} MiB"
            )));
        }
        Ok(count)
    }
}
