//! Runs the relay's async code on a thread that simply blocks.
//!
//! Standard input may be a file, a terminal or a pipe whose mode others share, so it cannot be made
//! non-blocking. A blocked `read` also wakes with one system call fewer than a poll does.

use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::thread;

use tokio::io::{AsyncRead, ReadBuf};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

/// Only for a future that has [a thread of its own](on_thread).
pub(crate) struct Blocking<R>(pub R);

impl<R: Read + Unpin> AsyncRead for Blocking<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        loop {
            match self.0.read(buffer.initialize_unfilled()) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => return Poll::Ready(read.map(|count| buffer.advance(count))),
            }
        }
    }
}

/// Runs `future` on a new thread, with this runtime's timers. The receiver gets its output.
pub(crate) fn on_thread<T: Send + 'static>(
    future: impl Future<Output = T> + Send + 'static,
) -> oneshot::Receiver<T> {
    let (runtime, (sender, receiver)) = (Handle::current(), oneshot::channel());
    thread::spawn(move || sender.send(runtime.block_on(future)).ok());
    receiver
}
