//! The sieve for standard input and output.

use std::io::{self, Cursor};
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use tokio::io::{AsyncBufRead, AsyncRead, BufReader, ReadBuf};

use super::sift;

/// An upstream's output, [without the tools that rmcp cannot read](super). With the upstream's input
/// it makes a transport: `(SievedReader::new(stdout), stdin)`.
#[derive(Debug)]
pub struct SievedReader<R> {
    source: BufReader<R>,
    partial_line: Vec<u8>,
    sifted: Cursor<Vec<u8>>,
}

impl<R: AsyncRead> SievedReader<R> {
    /// Reads from `source`.
    pub fn new(source: R) -> Self {
        Self { source: BufReader::new(source), partial_line: Vec::new(), sifted: Cursor::default() }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for SievedReader<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { source, partial_line, sifted } = self.get_mut();
        while sifted.position() == sifted.get_ref().len() as u64 {
            let available = ready!(Pin::new(&mut *source).poll_fill_buf(context))?;
            let piece = available.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
            let length = piece.len();
            partial_line.extend_from_slice(piece);
            Pin::new(&mut *source).consume(length);
            if length == 0 {
                *sifted = Cursor::new(mem::take(partial_line));
                break;
            }
            // A line that is too long for rmcp goes on in pieces, for it to refuse.
            if partial_line.ends_with(b"\n") || partial_line.len() > DEFAULT_MAX_LINE_LENGTH {
                let line = mem::take(partial_line);
                *sifted = Cursor::new(sift(&line).map_or(line, |page| (page + "\n").into_bytes()));
            }
        }
        Pin::new(sifted).poll_read(context, buffer)
    }
}
