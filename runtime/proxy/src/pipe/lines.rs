//! Reads lines of bounded length.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

use crate::message::Sighting;

const BUFFER_BYTES: usize = 64 << 10;

pub(crate) enum Line<'a> {
    /// With its end, unless the input ends without one.
    Whole(&'a [u8]),
    /// What could be told of one that is over the limit. The rest of it is passed over.
    TooLong(Sighting),
}

pub(crate) struct Lines<R> {
    reader: BufReader<R>,
    most_bytes: usize,
    line: Vec<u8>,
    state: State,
    /// Whether to read on in a line that is too long, until it is known who waits for it.
    pub looks_for_id: bool,
}

enum State {
    /// `line` has been handed out.
    Between,
    Within,
    /// Within a line that is too long, and has not been reported if there is a sighting.
    Skipping(Option<Sighting>),
}

impl<R: AsyncRead + Unpin> Lines<R> {
    pub fn new(reader: R, most_bytes: usize) -> Self {
        let reader = BufReader::with_capacity(BUFFER_BYTES, reader);
        Self { reader, most_bytes, line: Vec::new(), state: State::Between, looks_for_id: true }
    }

    /// The next line, or `None` at the end. Nothing is lost if this is cancelled.
    pub async fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        loop {
            if matches!(self.state, State::Between) {
                self.line.clear();
                self.line.shrink_to(BUFFER_BYTES);
                self.state = State::Within;
            }
            let buffer = self.reader.fill_buf().await?;
            let end = memchr::memchr(b'\n', buffer);
            let piece = &buffer[..end.map_or(buffer.len(), |end| end + 1)];
            let (taken, is_last) = (piece.len(), end.is_some() || piece.is_empty());
            if let State::Skipping(sighting) = &mut self.state {
                if let Some(sighting) = sighting {
                    sighting.feed(piece);
                }
            } else {
                self.line.extend_from_slice(piece);
                if self.line.len() - usize::from(end.is_some()) > self.most_bytes {
                    self.state =
                        State::Skipping(Some(Sighting::of(&std::mem::take(&mut self.line))));
                }
            }
            self.reader.consume(taken);

            let State::Skipping(sighting) = &mut self.state else {
                if !is_last {
                    continue;
                }
                self.state = State::Between;
                return Ok((!self.line.is_empty()).then_some(Line::Whole(&self.line)));
            };
            let sighting = sighting.take_if(|it| is_last || !self.looks_for_id || it.is_complete());
            if is_last {
                self.state = State::Between;
            }
            if let Some(sighting) = sighting {
                return Ok(Some(Line::TooLong(sighting)));
            }
        }
    }

    /// Reads to the end, for a writer that would otherwise block.
    pub async fn discard(&mut self) {
        let _ = tokio::io::copy_buf(&mut self.reader, &mut tokio::io::sink()).await;
    }
}
