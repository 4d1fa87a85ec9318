//! Where several tasks write whole lines. A slow reader holds them all back.

use std::borrow::Cow;
use std::io::{self, Write};

use parking_lot::Mutex;
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc::{self, OwnedPermit};

/// How many lines may wait for a reader.
const MOST_QUEUED: usize = 4;

pub(crate) enum Outlet {
    /// Only for futures that have [a thread of their own](super::on_thread).
    Blocking(Mutex<Option<Box<dyn Write + Send>>>),
    /// A writer takes the lines in turn, so a task that is cancelled never leaves half of one.
    Queued(Mutex<Option<mpsc::Sender<Vec<u8>>>>),
}

/// Room for one line.
pub(crate) enum Slot<'a> {
    Blocking(&'a Mutex<Option<Box<dyn Write + Send>>>),
    Queued(Option<OwnedPermit<Vec<u8>>>),
}

impl Outlet {
    pub fn blocking(writer: impl Write + Send + 'static) -> Self {
        Self::Blocking(Mutex::new(Some(Box::new(writer))))
    }

    /// The outlet, and the lines for its writer.
    pub fn queued() -> (Self, mpsc::Receiver<Vec<u8>>) {
        let (sender, lines) = mpsc::channel(MOST_QUEUED);
        (Self::Queued(Mutex::new(Some(sender))), lines)
    }

    /// An outlet with a task that writes to `writer`.
    pub fn spawned(mut writer: impl AsyncWrite + Send + Unpin + 'static) -> Self {
        let (outlet, mut lines) = Self::queued();
        tokio::spawn(async move {
            while let Some(line) = lines.recv().await
                && writer.write_all(&line).await.is_ok()
            {}
        });
        outlet
    }

    pub async fn slot(&self) -> Slot<'_> {
        match self {
            Self::Blocking(writer) => Slot::Blocking(writer),
            Self::Queued(sender) => {
                let Some(sender) = sender.lock().clone() else { return Slot::Queued(None) };
                Slot::Queued(sender.reserve_owned().await.ok())
            }
        }
    }

    /// Says whether the reader is still there.
    pub async fn send(&self, line: impl Into<Cow<'_, [u8]>>) -> bool {
        self.slot().await.fill(line).is_ok()
    }

    /// Ends the reader's input, after the lines that are queued.
    pub fn close(&self) {
        match self {
            Self::Blocking(writer) => *writer.lock() = None,
            Self::Queued(sender) => *sender.lock() = None,
        }
    }
}

impl Slot<'_> {
    pub fn fill<'l>(self, line: impl Into<Cow<'l, [u8]>>) -> io::Result<()> {
        let closed = || io::Error::from(io::ErrorKind::BrokenPipe);
        match self {
            Self::Blocking(writer) => {
                writer.lock().as_mut().ok_or_else(closed)?.write_all(&line.into())
            }
            Self::Queued(permit) => {
                permit.ok_or_else(closed)?.send(line.into().into_owned());
                Ok(())
            }
        }
    }
}
