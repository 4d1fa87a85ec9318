//! The requests to end that this process can get.
//!
//! A server has a process group of its own, which neither a terminal nor `kill` reaches. So these are
//! caught, and the server is stopped first.

use std::future::poll_fn;
use std::io;
use std::task::{Context, Poll};

type Listener = Box<dyn FnMut(&mut Context<'_>) -> Poll<Option<()>> + Send>;

pub(crate) struct Signals(Vec<Listener>);

macro_rules! listeners {
    ($($stream:expr),*) => {
        vec![$({
            let mut stream = $stream?;
            Box::new(move |context: &mut Context<'_>| stream.poll_recv(context)) as Listener
        }),*]
    };
}

impl Signals {
    /// From now on, for the life of the process, none of them ends it by itself.
    #[cfg(unix)]
    pub(crate) fn listen() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self(listeners![
            signal(SignalKind::interrupt()),
            signal(SignalKind::terminate()),
            signal(SignalKind::hangup()),
            signal(SignalKind::quit())
        ]))
    }

    #[cfg(windows)]
    pub(crate) fn listen() -> io::Result<Self> {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
        Ok(Self(listeners![ctrl_c(), ctrl_break(), ctrl_close(), ctrl_shutdown()]))
    }

    pub(crate) async fn next(&mut self) {
        poll_fn(|context| {
            let has_come = self.0.iter_mut().any(|listener| listener(context).is_ready());
            if has_come { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}
