//! One child behind the listener, from its start to its end.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::maybe_done;
use hyper::header::HeaderValue;
use parking_lot::Mutex;
use tokio::process::ChildStdout;
use tokio::sync::{Notify, OwnedSemaphorePermit, broadcast};
use tokio::time::{sleep, timeout};
use toolgate_mcp::answer;
use toolgate_mcp::client::reply_to;

use super::Children;
use super::router::Router;
use super::stream::Stream;
use crate::error::Error;
use crate::guard::Passage;
use crate::listen::reply::{self, Reply};
use crate::message::{Message, Parcel, compose, method};
use crate::pipe::{Child, GRACE, Lines, Link, Outlet, server_ended};
use crate::signals::Signal;

/// How long one caller that does not read may hold up the others of a shared child.
const MOST_HOLD_UP: Duration = Duration::from_secs(10);

pub(super) struct Worker {
    /// `None` if callers without a session share it.
    pub session: Option<HeaderValue>,
    pub link: Link,
    pub router: Mutex<Router>,
    /// How many requests and streams use it, and when the last one stopped.
    users: Mutex<(usize, Instant)>,
    dismissal: Notify,
}

/// Keeps a worker from being idle.
pub(super) struct Use(pub Arc<Worker>);

impl Drop for Use {
    fn drop(&mut self) {
        let mut users = self.0.users.lock();
        *users = (users.0 - 1, Instant::now());
    }
}

impl Worker {
    pub fn start(
        children: &Arc<Children>,
        session: Option<HeaderValue>,
        place: OwnedSemaphorePermit,
    ) -> Result<Arc<Self>, Error> {
        let (child, input, output) = Child::spawn_piped(&children.command)?;
        let worker = Arc::new(Self {
            link: Link::new(Arc::clone(&children.guard), Outlet::spawned(input)),
            router: Mutex::new(Router::new(session.is_none())),
            session,
            users: Mutex::new((0, Instant::now())),
            dismissal: Notify::new(),
        });
        let (children, living) = (Arc::clone(children), Arc::clone(&worker));
        let mut signals = children.signals.subscribe();
        tokio::spawn(async move {
            living.live(&children, child, output, &mut signals).await;
            drop(place);
        });
        Ok(worker)
    }

    pub fn use_now(self: &Arc<Self>) -> Use {
        self.users.lock().0 += 1;
        Use(Arc::clone(self))
    }

    pub fn dismiss(&self) {
        self.dismissal.notify_one();
    }

    /// The stream on which the child speaks unasked.
    pub fn listen(self: &Arc<Self>) -> Reply {
        let (number, deliveries) = self.router.lock().open_listener();
        reply::events(Stream::new(self.use_now(), number, deliveries))
    }

    /// A stream for what the child says while a call waits for the list.
    pub fn overhear(self: &Arc<Self>) -> Stream {
        let (number, deliveries) = self.router.lock().open(&Parcel::cut(b""), Vec::new(), true);
        Stream::new(self.use_now(), number, deliveries)
    }

    /// Writes the messages of `parcel`, each on a line, and gives the stream for the answers if any
    /// are due.
    pub async fn send(
        self: &Arc<Self>,
        parcel: &Parcel<'_>,
        passage: Passage,
        takes_events: bool,
    ) -> Result<Option<Stream>, answer::Error> {
        let repaired = passage.repaired.as_deref().map(Parcel::cut);
        let parcel = repaired.as_ref().unwrap_or(parcel);
        // Nothing waits from here on, so a client that hangs up has sent all or nothing.
        let slot = self.link.input.slot().await;
        let mut router = self.router.lock();
        let has_requests = parcel.request_ids().next().is_some();
        let (lines, ids) = match parcel.single() {
            Some(request) if self.session.is_none() && has_requests => {
                let (id, text) = router.disguise(request);
                (compose::line(&text), vec![id])
            }
            // Nobody can tell which caller's request these would mean.
            _ if self.session.is_none() && parcel.messages.iter().any(refers_to_request) => {
                return Ok(None);
            }
            _ => {
                let lines = parcel.messages.iter().map(|message| compose::line(message.text));
                let lines = lines.reduce(|mut all, line| {
                    all.extend(line);
                    all
                });
                (lines.unwrap_or_default(), parcel.request_ids().cloned().collect())
            }
        };
        self.link.expect(ids.iter(), passage.expected)?;
        for id in parcel.messages.iter().filter_map(Message::cancelled) {
            self.link.cancel(&id);
            router.settle(&id);
        }
        let stream = has_requests.then(|| {
            let (number, deliveries) = router.open(parcel, ids, takes_events && !parcel.is_batch);
            Stream::new(self.use_now(), number, deliveries)
        });
        // If the child has gone, its requests are answered when that is noticed.
        let _ = slot.fill(lines);
        Ok(stream)
    }

    /// Forgets a stream that its client has left. Without a session, that cancels its request.
    pub fn close(self: &Arc<Self>, number: u64) {
        let unanswered = self.router.lock().close(number);
        for id in unanswered.into_iter().filter(|_| self.session.is_none()) {
            self.link.cancel(&id);
            let worker = Arc::clone(self);
            tokio::spawn(async move {
                worker.link.input.send(compose::line(&compose::cancellation(&id))).await
            });
        }
    }

    async fn live(
        self: &Arc<Self>,
        children: &Children,
        mut child: Child,
        output: ChildStdout,
        signals: &mut broadcast::Receiver<Signal>,
    ) {
        let mut relay = pin!(maybe_done(self.relay(output)));
        let mut idle = pin!(self.until_idle(children.idle_timeout));
        let (is_by_itself, patience, signal) = loop {
            tokio::select! {
                () = relay.as_mut() => break (true, GRACE, Signal::TERMINATE),
                _ = child.exited() => break (true, GRACE, Signal::TERMINATE),
                () = self.dismissal.notified() => break (false, GRACE, Signal::TERMINATE),
                () = idle.as_mut() => break (false, GRACE, Signal::TERMINATE),
                Ok(signal) = signals.recv() => {
                    if signal.ends {
                        break (false, Duration::ZERO, signal);
                    }
                    child.signal(signal);
                }
            }
        };
        children.forget(self);
        self.link.input.close();
        let status = child.stop(patience, signal, relay.as_mut()).await;
        if is_by_itself {
            let status = status.map(|status| format!(" ({status})")).unwrap_or_default();
            self.link.guard.log.event("server-ended", format_args!("a server ended{status}"));
        }
        let last_words = async {
            if is_by_itself {
                relay.await;
            }
        };
        let _ = timeout(MOST_HOLD_UP, last_words).await;
        for id in self.link.end() {
            let _ = timeout(GRACE, self.deliver(&server_ended(&id))).await;
        }
        self.router.lock().close_all();
    }

    async fn until_idle(&self, limit: Duration) {
        loop {
            let (users, since) = *self.users.lock();
            match limit.checked_sub(since.elapsed()) {
                _ if users > 0 => sleep(limit).await,
                Some(left) => sleep(left).await,
                None => return,
            }
        }
    }

    async fn relay(self: &Arc<Self>, output: ChildStdout) {
        let mut lines = Lines::new(output, self.link.guard.most_bytes);
        while let Ok(Some(line)) = lines.next().await {
            if let Some(text) = self.link.receive(line).await {
                self.deliver(&text).await;
            }
        }
    }

    /// Puts each message of a line on its stream. Other text, such as a log line, has none.
    async fn deliver(self: &Arc<Self>, line: &[u8]) {
        let parcel = Parcel::cut(line);
        for message in parcel
            .messages
            .iter()
            .filter(|it| it.members.get("jsonrpc").is_some() || it.response_id().is_some())
        {
            if let (None, Some(method), Some(id)) =
                (&self.session, &message.method, message.members.present("id"))
            {
                // A caller without a session cannot be asked anything.
                let _ = timeout(GRACE, self.link.input.send(reply_to(id, method))).await;
                continue;
            }
            let routed = self.router.lock().route(message);
            let Some((number, sender, delivery)) = routed else {
                continue;
            };
            let mut sending = pin!(sender.send(delivery));
            while timeout(MOST_HOLD_UP, sending.as_mut()).await.is_err() {
                if self.session.is_none() && self.users.lock().0 > 1 {
                    self.close(number);
                    break;
                }
            }
        }
    }
}

fn refers_to_request(message: &Message<'_>) -> bool {
    message.is_response() || message.is(method::CANCELLED)
}
