//! Splitting a stream into JSON documents.
//!
//! JSON Lines is held one line at a time. A document on a single line is the same either way.

use std::io::{self, BufRead, BufReader, Read};

use serde::de::IgnoredAny;

const MOST_MEBIBYTES: usize = 1024;

pub struct Document<'a> {
    /// The line of the input on which `text` begins.
    pub line: usize,
    pub text: &'a [u8],
}

/// What is known about the input before its first line is seen.
#[derive(Clone, Copy)]
pub enum Layout {
    /// It is JSON Lines if its first line is a complete value, and otherwise one document.
    Unknown,
    /// It is JSON Lines, among which there may be other text, unless a value plainly spans lines.
    Log,
    /// Its name says JSON Lines, so a value that plainly spans lines is an error.
    NamedLines,
    Lines,
}

pub struct Documents<R> {
    reader: BufReader<R>,
    layout: Layout,
    lines_read: usize,
    buffer: Vec<u8>,
}

impl<R: Read> Documents<R> {
    pub fn new(reader: R, layout: Layout) -> Self {
        let reader = BufReader::with_capacity(64 << 10, reader);
        Self { reader, layout, lines_read: 0, buffer: Vec::new() }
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
        if self.is_lines()? {
            self.layout = Layout::Lines;
        } else {
            self.read(|reader, buffer| reader.read_to_end(buffer))?;
        }
        Ok(Some(Document { line: self.lines_read, text: self.buffer.trim_ascii_end() }))
    }

    /// Decides by the line in the buffer, if that is the first.
    fn is_lines(&mut self) -> io::Result<bool> {
        if matches!(self.layout, Layout::Lines) {
            return Ok(true);
        }
        let Err(error) = serde_json::from_slice::<IgnoredAny>(&self.buffer) else {
            return Ok(true);
        };
        if matches!(self.layout, Layout::Unknown) {
            return Ok(false);
        }
        // After a line that was cut short, the next starts a value of its own.
        let is_array = self.buffer.trim_ascii_start().starts_with(b"[");
        let spans_lines = error.is_eof()
            && match self.reader.fill_buf()?.first() {
                Some(b' ' | b'\t' | b'"') => true,
                Some(_) => {
                    is_array && matches!(self.buffer.trim_ascii_end(), [.., b'[' | b',' | b'{'])
                }
                None => false,
            };
        if spans_lines && matches!(self.layout, Layout::NamedLines) {
            let (value, filter) = if is_array { ("an array", "'.[]'") } else { ("an object", ".") };
            return Err(io::Error::other(format!(
                "it is named as JSON Lines, but holds {value} that is pretty-printed over several \
                 lines; convert it with `jq -c {filter}`, or name it .json if it is one document"
            )));
        }
        Ok(!spans_lines)
    }

    fn read(
        &mut self,
        append: impl FnOnce(&mut dyn BufRead, &mut Vec<u8>) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let room = (MOST_MEBIBYTES << 20) - self.buffer.len();
        let count = append(&mut (&mut self.reader).take(room as u64 + 1), &mut self.buffer);
        let count = count.map_err(|error| {
            if error.kind() != io::ErrorKind::InvalidData {
                return error;
            }
            let breaks = memchr::memchr_iter(b'\n', &self.buffer).count();
            // The first line of a longer document has been counted already.
            let line = self.lines_read + breaks.max(1);
            io::Error::other(format!("line {line}: {error}"))
        })?;
        if count > room {
            return Err(io::Error::other(format!(
                "a document is larger than {MOST_MEBIBYTES} MiB"
            )));
        }
        Ok(count)
    }
}
