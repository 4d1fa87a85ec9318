//! The signals that this process can get.
//!
//! A server has a process group of its own, which neither a terminal nor `kill` reaches. So these are
//! caught, and passed on.

use std::future::poll_fn;
use std::io;
use std::task::{Context, Poll};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Signal {
    number: i32,
    /// False for one that is the server's to interpret.
    pub ends: bool,
}

impl Signal {
    pub const TERMINATE: Self = Self::ending(15);

    pub const fn ending(number: i32) -> Self {
        Self { number, ends: true }
    }

    pub fn number(self) -> i32 {
        self.number
    }
}

type Listener = Box<dyn FnMut(&mut Context<'_>) -> Poll<Option<()>> + Send>;

pub(crate) struct Signals(Vec<(Signal, Listener)>);

impl Signals {
    /// From now on, for the life of the process, none of them ends it by itself. One that
    /// `may_outlive_terminal` goes on ignoring SIGHUP if it was started so.
    #[cfg(unix)]
    pub fn listen(may_outlive_terminal: bool) -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind as Kind, signal};
        let ending = [Kind::interrupt(), Kind::terminate(), Kind::hangup(), Kind::quit()];
        let listen = |kind: Kind| {
            let mut stream = signal(kind)?;
            let listener: Listener = Box::new(move |context| stream.poll_recv(context));
            Ok((Signal { number: kind.as_raw_value(), ends: ending.contains(&kind) }, listener))
        };
        let kinds = ending.into_iter().chain([Kind::user_defined1(), Kind::user_defined2()]);
        let kinds = kinds
            .filter(|&kind| kind != Kind::hangup() || !(may_outlive_terminal && is_under_nohup()));
        kinds.map(listen).collect::<io::Result<_>>().map(Self)
    }

    #[cfg(windows)]
    pub fn listen(_may_outlive_terminal: bool) -> io::Result<Self> {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
        macro_rules! listeners {
            ($($stream:expr),*) => {
                vec![$({
                    let mut stream = $stream?;
                    let listener: Listener = Box::new(move |context| stream.poll_recv(context));
                    (Signal::TERMINATE, listener)
                }),*]
            };
        }
        Ok(Self(listeners![ctrl_c(), ctrl_break(), ctrl_close(), ctrl_shutdown()]))
    }

    pub async fn next(&mut self) -> Signal {
        poll_fn(|context| {
            let mut listeners = self.0.iter_mut();
            let come = listeners.find_map(|(it, poll)| poll(context).is_ready().then_some(*it));
            come.map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    /// The next signal that ends the process.
    pub async fn ending(&mut self) -> Signal {
        loop {
            let signal = self.next().await;
            if signal.ends {
                return signal;
            }
        }
    }
}

/// Whether this process was started with SIGHUP ignored, as far as the system tells.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok())
        .is_some_and(|mask| mask & 1 == 1)
}
