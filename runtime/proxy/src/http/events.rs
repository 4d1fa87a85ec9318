//! Cuts a stream of server-sent events into events that keep their bytes.

use std::borrow::Cow;

use bytes::{Bytes, BytesMut};

use super::Failure;

/// Room for the field names around a message that is just within the limit.
const FRAMING_BYTES: usize = 1024;

pub(crate) struct Events {
    buffer: BytesMut,
    most_bytes: usize,
    /// Where the current line starts, and how far it is known to have no end.
    line_start: usize,
    scanned: usize,
    /// Whether the last line ended in a CR, whose LF may be yet to come.
    is_after_return: bool,
}

/// An event with its blank line, or a comment.
pub(crate) struct Event(pub Bytes);

impl Events {
    pub fn new(most_bytes: usize) -> Self {
        Self {
            buffer: BytesMut::new(),
            most_bytes,
            line_start: 0,
            scanned: 0,
            is_after_return: false,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// The next event that is whole.
    pub fn next(&mut self) -> Result<Option<Event>, Failure> {
        let found = loop {
            let Some(length) = memchr::memchr2(b'\n', b'\r', &self.buffer[self.scanned..]) else {
                self.scanned = self.buffer.len();
                break false;
            };
            let (start, end) = (self.line_start, self.scanned + length);
            let ends_earlier_line =
                self.is_after_return && start == end && self.buffer[end] == b'\n';
            let after = end + if self.buffer[end..].starts_with(b"\r\n") { 2 } else { 1 };
            self.is_after_return = self.buffer[after - 1] == b'\r';
            (self.line_start, self.scanned) = (after, after);
            let stands_alone = start == 0 && (ends_earlier_line || self.buffer[0] == b':');
            if stands_alone || start == end && !ends_earlier_line {
                break true;
            }
        };
        if self.scanned > self.most_bytes.saturating_add(FRAMING_BYTES) {
            return Err(Failure::TooLarge(self.most_bytes));
        }
        Ok(found.then(|| self.take(self.scanned)))
    }

    /// What is left when the stream has ended. A client may take it for an event.
    pub fn rest(&mut self) -> Option<Event> {
        (!self.buffer.is_empty()).then(|| self.take(self.buffer.len()))
    }

    fn take(&mut self, length: usize) -> Event {
        (self.line_start, self.scanned) = (0, 0);
        let event = Event(self.buffer.split_to(length).freeze());
        if self.buffer.is_empty() {
            // An idle stream holds no memory.
            self.buffer = BytesMut::new();
        }
        event
    }
}

impl Event {
    /// An event that holds `message`, which is one line.
    pub fn of(message: &[u8]) -> Self {
        Self([b"event: message\ndata: ", message.trim_ascii_end(), b"\n\n"].concat().into())
    }

    pub fn data(&self) -> Cow<'_, [u8]> {
        let mut lines = self.fields(b"data");
        let first = Cow::from(lines.next().unwrap_or_default());
        lines.fold(first, |mut data, line| {
            data.to_mut().extend([b"\n", line].into_iter().flatten());
            data
        })
    }

    /// The value of the last field with this name.
    pub fn field(&self, name: &'static [u8]) -> Option<&[u8]> {
        self.fields(name).last()
    }

    /// This event with other data, or with none.
    pub fn with_data(&self, data: &[u8]) -> Self {
        let others = self.lines().filter(|line| split(line).0 != b"data");
        let others = others.flat_map(|line| [line, b"\n"]);
        let data = data.split(|&byte| byte == b'\n').flat_map(|line| [b"data: ", line, b"\n"]);
        Self(others.chain(data).chain([&b"\n"[..]]).collect::<Vec<_>>().concat().into())
    }

    fn fields(&self, name: &'static [u8]) -> impl Iterator<Item = &[u8]> {
        self.lines().map(split).filter(move |(it, _)| *it == name).map(|(_, value)| value)
    }

    fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let text = self.0.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.0);
        let ends = memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]);
        let lines = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]));
        lines.filter(|line| !line.is_empty())
    }
}

/// A line's field and its value.
fn split(line: &[u8]) -> (&[u8], &[u8]) {
    let (name, value) = line.split_at(memchr::memchr(b':', line).unwrap_or(line.len()));
    let value = value.strip_prefix(b":").unwrap_or(value);
    (name, value.strip_prefix(b" ").unwrap_or(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_ends_and_any_chunks_give_the_same_events_and_lose_no_byte() {
        let stream = "\u{feff}data: a\nid: 1\ndata:b\n\n: alive\nid: 2\ndata\n\ndata: c";
        for ending in ["\n", "\r\n", "\r"] {
            let stream = stream.replace('\n', ending);
            for size in 1..stream.len() {
                let (mut events, mut all) = (Events::new(0), Vec::new());
                for chunk in stream.as_bytes().chunks(size) {
                    events.push(chunk);
                    all.extend(std::iter::from_fn(|| events.next().unwrap()));
                }
                all.extend(events.rest());
                let data: Vec<_> =
                    all.iter().map(Event::data).filter(|it| !it.is_empty()).collect();
                assert_eq!(data, [&b"a\nb"[..], b"c"]);
                assert_eq!(
                    all.iter().filter_map(|it| it.field(b"id")).collect::<Vec<_>>(),
                    [b"1", b"2"]
                );
                assert_eq!(
                    all.iter().flat_map(|it| it.0.to_vec()).collect::<Vec<_>>(),
                    stream.as_bytes()
                );
            }
        }
    }

    #[test]
    fn new_data_keeps_the_other_fields() {
        let event = Event("id: 7\r\ndata: old\r\nretry: 5\r\n\r\n".into()).with_data(b"a\nb");
        assert_eq!(event.0, "id: 7\nretry: 5\ndata: a\ndata: b\n\n");
    }
}
