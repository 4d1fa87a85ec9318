//! Cuts a JSON body into its values. It should hold one, but some servers stream messages this way.

use bytes::{Bytes, BytesMut};
use toolgate_core::scan::value_end;

use super::Failure;

#[derive(Default)]
pub(crate) struct Values {
    buffer: BytesMut,
    most_bytes: usize,
    scanned: usize,
    depth: usize,
    is_in_string: bool,
}

impl Values {
    pub fn new(most_bytes: usize) -> Self {
        Self { most_bytes, ..Self::default() }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// The next object or array that is whole, with the white space around it that has come.
    pub fn next(&mut self) -> Result<Option<Bytes>, Failure> {
        let is_whole = self.scan();
        if self.scanned > self.most_bytes {
            return Err(Failure::TooLarge(self.most_bytes));
        }
        if !is_whole {
            return Ok(None);
        }
        let end = self.buffer.len() - self.buffer[self.scanned..].trim_ascii_start().len();
        self.scanned = 0;
        Ok(Some(self.buffer.split_to(end).freeze()))
    }

    pub fn rest(&mut self) -> Option<Bytes> {
        self.scanned = 0;
        (!self.buffer.is_empty()).then(|| self.buffer.split().freeze())
    }

    /// Reads on, and says whether a value has ended.
    fn scan(&mut self) -> bool {
        // Nearly always the whole value has come, and is well-formed.
        if self.scanned == 0
            && self.buffer.starts_with(b"{")
            && let Some(end) = value_end(&self.buffer, 0)
        {
            self.scanned = end;
            return true;
        }
        while let Some(unread) = self.buffer.get(self.scanned..).filter(|it| !it.is_empty()) {
            let skipped =
                if self.is_in_string { memchr::memchr2(b'"', b'\\', unread) } else { Some(0) };
            let Some(skipped) = skipped else {
                self.scanned = self.buffer.len();
                break;
            };
            self.scanned += skipped + 1;
            match unread[skipped] {
                b'\\' if self.is_in_string => self.scanned += 1,
                b'"' => self.is_in_string = !self.is_in_string,
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => {
                    self.depth = self.depth.saturating_sub(1);
                    if self.depth == 0 {
                        return true;
                    }
                }
                _ => {}
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_chunks_give_the_same_values_and_lose_no_byte() {
        let expected = [r#"{"a": "}\\", "b": ["\"]"]}"#, "[{\n}]", "{"];
        let body = expected.join("\n");
        for size in 1..body.len() {
            let (mut values, mut all) = (Values::new(100), Vec::new());
            for chunk in body.as_bytes().chunks(size) {
                values.push(chunk);
                all.extend(std::iter::from_fn(|| values.next().unwrap()));
            }
            all.extend(values.rest());
            assert!(all.iter().map(|it| it.trim_ascii()).eq(expected.map(str::as_bytes)));
            assert_eq!(all.concat(), body.as_bytes());
        }
    }
}
