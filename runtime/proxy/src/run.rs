//! Runs the proxy until either side ends.

use std::process::ExitStatus;
use std::sync::Arc;

use tokio::runtime;

use crate::error::Error;
use crate::guard::Guard;
use crate::settings::{Listen, Server, Settings};
use crate::signals::{Signal, Signals};
use crate::{listen, stdio};

/// Why the proxy ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The client closed its side.
    Client,
    /// The server ended first, with this status if it is a child that has one.
    Server(Option<ExitStatus>),
    /// The proxy got the signal with this number.
    Signal(i32),
}

impl Ending {
    /// The proxy's exit code: 0 only if the client ended it, and otherwise as a shell would have it.
    #[must_use]
    pub fn code(self) -> u8 {
        let code = match self {
            Self::Client => return 0,
            Self::Server(status) => status.and_then(|status| {
                #[cfg(unix)]
                if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
                    return Some(128 + signal);
                }
                status.code()
            }),
            Self::Signal(signal) => Some(128 + signal),
        };
        code.and_then(|code| u8::try_from(code).ok()).unwrap_or(1).max(1)
    }
}

impl From<Signal> for Ending {
    fn from(signal: Signal) -> Self {
        Self::Signal(signal.number())
    }
}

/// Stands between `server` and a client on standard input and output, or the clients that `listen`
/// admits.
///
/// This takes over the signals that would end the process. It leaves threads behind that may be
/// blocked on standard input, so the process should exit afterwards.
///
/// # Errors
/// If the proxy cannot start.
pub fn run(settings: Settings, listen: Option<Listen>, server: Server) -> Result<Ending, Error> {
    // One thread is quicker than several until it is full, and replicas need no shared state.
    let runtime = runtime::Builder::new_current_thread().enable_all().build().map_err(Error::Io)?;
    if listen.is_some() || matches!(server, Server::Url(_)) {
        // Each stream takes a descriptor or two, and the usual soft limit is 1,024.
        let _ = rlimit::increase_nofile_limit(1 << 16);
    }
    let guard = Arc::new(Guard::new(settings).map_err(Error::Io)?);
    let ending = runtime.block_on(async {
        let (guard, signals) =
            (Arc::clone(&guard), Signals::listen(listen.is_some()).map_err(Error::Io)?);
        match (listen, server) {
            (Some(listen), server) => listen::serve(guard, listen, server, signals).await,
            (None, Server::Child(command)) => stdio::to_child(guard, &command, signals).await,
            (None, Server::Url(endpoint)) => stdio::to_url(guard, *endpoint, signals).await,
        }
    });
    runtime.shutdown_background();
    ending.inspect(|_| guard.summarize())
}
