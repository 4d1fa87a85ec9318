//! A client on standard input and output, and a server that is a child process.

use std::borrow::Cow;
use std::io::{self, PipeReader};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::maybe_done;
use tokio::time::sleep;
use toolgate_mcp::answer;

use super::LAST_ANSWERS;
use super::client::{self, Server};
use crate::error::Error;
use crate::guard::{Guard, Passage, Upstream};
use crate::message::{Message, Parcel};
use crate::pipe::{Blocking, Child, GRACE, Lines, Link, Outlet, on_thread, server_ended};
use crate::run::Ending;
use crate::settings::Command;
use crate::signals::{Signal, Signals};

impl Server for Link {
    fn guard(&self) -> &Guard {
        &self.guard
    }

    fn upstream(&self) -> &Upstream {
        &self.upstream
    }

    async fn forward(
        self: &Arc<Self>,
        parcel: &Parcel<'_>,
        passage: Passage,
    ) -> Result<(), answer::Error> {
        self.expect(parcel.request_ids(), passage.expected)?;
        for id in parcel.messages.iter().filter_map(Message::cancelled) {
            self.cancel(&id);
        }
        // If the child has gone, its requests are answered when that is noticed.
        self.input.send(passage.repaired.map_or(Cow::from(parcel.text), Cow::from)).await;
        Ok(())
    }
}

/// Counts up before and after each line that goes to the client, so it is odd during a write.
#[derive(Default)]
struct Progress(AtomicU64);

pub(crate) async fn to_child(
    guard: Arc<Guard>,
    command: &Command,
    mut signals: Signals,
) -> Result<Ending, Error> {
    let pipes = || Ok((io::pipe()?, io::pipe()?, super::output()?));
    let ((child_input, input), (child_output, output), stdout) = pipes().map_err(Error::Io)?;
    let mut child = Child::spawn(command, child_input.into(), output.into())?;
    let link = Arc::new(Link::new(guard, Outlet::blocking(input)));
    let (stdout, progress) = (Arc::new(Outlet::blocking(stdout)), Arc::new(Progress::default()));

    let relay = relay(child_output, Arc::clone(&link), Arc::clone(&stdout), Arc::clone(&progress));
    let relayed = on_thread(relay).map(|is_client_there| is_client_there.unwrap_or(true)).shared();
    let (input_end, backlog) =
        client::serve(Arc::clone(&link), Arc::clone(&stdout), |link| link.input.close());
    let mut input_end = std::pin::pin!(maybe_done(input_end));

    let first = loop {
        let last_answers = async {
            input_end.as_mut().await;
            progress.until_still(|| link.is_awaited()).await;
        };
        tokio::select! {
            is_client_there = relayed.clone() => {
                break if is_client_there { Ending::Server(None) } else { Ending::Client };
            }
            _ = child.exited() => break Ending::Server(None),
            () = last_answers => break Ending::Client,
            signal = signals.next() => {
                if signal.ends {
                    break signal.into();
                }
                child.signal(signal);
            }
        }
    };

    let (patience, signal) = match first {
        Ending::Signal(number) => (Duration::ZERO, Signal::ending(number)),
        _ => (GRACE, Signal::TERMINATE),
    };
    let status = child.stop(patience, signal, relayed.clone().map(drop)).await;
    let ending = match first {
        Ending::Signal(_) => first,
        // Its failure counts even after the client's end, as it would without the proxy.
        _ if status.is_some_and(|status| !status.success()) => Ending::Server(status),
        Ending::Server(_) if input_end.now_or_never().is_none() => Ending::Server(status),
        _ => Ending::Client,
    };
    let finish = async {
        // What the child wrote before it ended must still reach a client that is slow to read.
        tokio::select! { _ = relayed => {}, () = progress.until_still(|| false) => {} }
        let waiting = backlog.abandon();
        let errors: Vec<_> = link.end().iter().chain(&waiting).map(server_ended).collect();
        let _ = on_thread(async move { stdout.send(errors.concat()).await }).await;
    };
    tokio::select! {
        () = finish => {}
        () = sleep(GRACE), if matches!(ending, Ending::Signal(_)) => {}
        signal = signals.ending() => return Ok(signal.into()),
    }
    if let Ending::Server(status) = ending {
        let status = status.map(|status| format!(" ({status})")).unwrap_or_default();
        link.guard.log.event("server-ended", format_args!("the server ended{status}"));
    }
    Ok(ending)
}

/// Takes the child's lines to the client, and says at their end whether the client is still there.
async fn relay(
    output: PipeReader,
    link: Arc<Link>,
    stdout: Arc<Outlet>,
    progress: Arc<Progress>,
) -> bool {
    let mut lines = Lines::new(Blocking(output), link.guard.most_bytes);
    while let Ok(Some(read)) = lines.next().await {
        let Some(mut text) = link.receive(read).await else { continue };
        // A child may end within a line, and errors follow it.
        if !text.ends_with(b"\n") && link.is_awaited() {
            text.to_mut().push(b'\n');
        }
        progress.0.fetch_add(1, Relaxed);
        let is_client_there = stdout.send(text).await;
        progress.0.fetch_add(1, Relaxed);
        if !is_client_there {
            return false;
        }
    }
    true
}

impl Progress {
    /// Waits until no line is on its way to the client, nor likely to come while `is_awaited`.
    async fn until_still(&self, is_awaited: impl Fn() -> bool) {
        const STEP: Duration = Duration::from_millis(100);
        let (mut seen, mut still_for) = (self.0.load(Relaxed), Duration::ZERO);
        loop {
            sleep(STEP).await;
            let now = self.0.load(Relaxed);
            let is_writing = now % 2 == 1;
            still_for = if now == seen && !is_writing { still_for + STEP } else { Duration::ZERO };
            seen = now;
            if !is_writing && (!is_awaited() || still_for >= LAST_ANSWERS) {
                return;
            }
        }
    }
}
