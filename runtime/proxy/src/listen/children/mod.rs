//! Clients over HTTP, and a server that is a child process. The proxy is the HTTP server: it keeps the
//! sessions, gives each a child, and shares one more among the callers that have no session.

mod router;
mod stream;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::header::{ACCEPT, ALLOW, HeaderValue};
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method, StatusCode};
use parking_lot::Mutex;
use tokio::sync::{Semaphore, broadcast};
use toolgate_mcp::answer;
use toolgate_mcp::client::MODERN_VERSION;
use toolgate_mcp::errors::{INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST};

use self::worker::Worker;
use super::cancelled::Cancelled;
use super::early::Preface;
use super::reply::{self, Reply};
use crate::error::Error;
use crate::guard::{Caller, Context, Guard, Lookup, Refusal, random_token};
use crate::http::mirror::Mirror;
use crate::http::{EVENT_STREAM, header, mentions};
use crate::message::{Parcel, method, strict};
use crate::settings::{Command, Listen};
use crate::signals::Signal;

/// The protocol versions that have sessions.
const SESSION_VERSIONS: [&str; 4] = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];

pub(super) struct Children {
    guard: Arc<Guard>,
    command: Command,
    idle_timeout: Duration,
    cancelled: Cancelled,
    /// By the id of their session. The shared one has none.
    workers: Mutex<HashMap<Option<HeaderValue>, Arc<Worker>>>,
    /// A session holds a place until its child has gone.
    places: Arc<Semaphore>,
    /// Every child listens, until it has gone.
    signals: broadcast::Sender<Signal>,
}

/// Why a request has no child to go to.
type Unserved = (StatusCode, answer::Error);

impl Children {
    pub fn new(guard: Arc<Guard>, command: Command, listen: &Listen) -> Result<Arc<Self>, Error> {
        // No child starts until a client comes, which is late to learn of a misspelled command.
        if which::which(&command.program).is_err() {
            let program = command.program.to_string_lossy().into();
            return Err(Error::Spawn(
                program,
                std::io::Error::other("there is no such program, or it is not executable"),
            ));
        }
        Ok(Arc::new(Self {
            guard,
            command,
            idle_timeout: listen.idle_timeout,
            cancelled: Cancelled::new(),
            workers: Mutex::default(),
            places: Arc::new(Semaphore::new(listen.most_sessions.min(Semaphore::MAX_PERMITS))),
            signals: broadcast::Sender::new(16),
        }))
    }

    pub fn pass_on(&self, signal: Signal) {
        // This fails only if there is no child.
        let _ = self.signals.send(signal);
    }

    /// Passes on a signal that ends every child, and waits until they have gone.
    pub async fn stop(&self, signal: Signal) {
        self.places.close();
        self.pass_on(signal);
        self.signals.closed().await;
    }

    pub async fn answer(self: &Arc<Self>, head: &Parts, body: &[u8], preface: &Preface) -> Reply {
        if head.uri.path().starts_with("/.well-known/") {
            return reply::empty(StatusCode::NOT_FOUND);
        }
        let session = head.headers.get(header::SESSION).filter(|_| !is_modern(&head.headers));
        let reply = match (&head.method, session) {
            (&Method::POST, _) => {
                return self.post(&head.headers, &strict::read(body), preface).await;
            }
            (&Method::OPTIONS, _) => Ok(reply::empty(StatusCode::NO_CONTENT)),
            (&Method::GET, Some(id)) => self.session(id, &head.headers).map(|it| it.listen()),
            (&Method::DELETE, Some(id)) => self.session(id, &head.headers).map(|worker| {
                self.forget(&worker);
                worker.dismiss();
                reply::empty(StatusCode::OK)
            }),
            _ => {
                let mut reply = reply::empty(StatusCode::METHOD_NOT_ALLOWED);
                reply.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
                Ok(reply)
            }
        };
        reply.unwrap_or_else(|(status, error)| {
            reply::refusal(Refusal::of_all(&Parcel::cut(b""), &error, status))
        })
    }

    async fn post(
        self: &Arc<Self>,
        headers: &HeaderMap,
        parcel: &Parcel<'_>,
        preface: &Preface,
    ) -> Reply {
        let refuse = |(status, error)| reply::refusal(Refusal::of_all(parcel, &error, status));
        // With no message there is nothing to pass on, even when only observing.
        if let Some(breach) = parcel.breach.as_ref().filter(|_| parcel.messages.is_empty()) {
            self.guard.rejects(None, breach);
            return reply::refusal(Refusal::of_breach(parcel, breach));
        }
        let (worker, is_new) = match self.worker_for(headers, parcel) {
            Ok(found) => found,
            Err(unserved) => return refuse(unserved),
        };
        // A client that never learns the id of its new session cannot end it.
        let mut unclaimed = is_new.then(|| Unclaimed(Some(&worker)));
        let _in_use = worker.use_now();

        let (link, caller) = (&worker.link, Self::caller(&worker, headers));
        worker.router.lock().note_caller(caller);
        if worker.session.is_some() {
            self.cancelled.note(Caller::of(&worker.session), parcel);
        }
        let takes_events = !headers.contains_key(ACCEPT)
            || [EVENT_STREAM, "*/*"].iter().any(|it| mentions(headers, &ACCEPT, it));
        let Some(lookup) =
            self.look_up(&worker, parcel, caller, takes_events.then_some(preface)).await
        else {
            return reply::no_events();
        };
        let mirror = Some(Mirror { headers, is_last_hop: true });
        let context = Context { caller, mirror, ..Context::sole(&link.upstream) };
        let passage = match self.guard.screen(parcel, &lookup, context) {
            Ok(passage) => passage,
            Err(refusal) => return reply::refusal(refusal),
        };
        let (mut reply, has_failed) = match worker.send(parcel, passage, takes_events).await {
            Ok(Some(stream)) => stream.reply(parcel, takes_events).await,
            Ok(None) => return reply::empty(StatusCode::ACCEPTED),
            Err(error) if error.code == INVALID_REQUEST => {
                return refuse((StatusCode::BAD_REQUEST, error));
            }
            Err(error) => return refuse((StatusCode::OK, error)),
        };
        if let Some(unclaimed) = unclaimed.as_mut().filter(|_| !has_failed) {
            unclaimed.0 = None;
            reply.headers_mut().extend(worker.session.clone().map(|id| (header::SESSION, id)));
        }
        reply
    }

    /// The list for the calls of `parcel`, unless its request is cancelled while that is asked for.
    async fn look_up(
        &self,
        worker: &Arc<Worker>,
        parcel: &Parcel<'_>,
        caller: Caller,
        preface: Option<&Preface>,
    ) -> Option<Lookup> {
        let (guard, link) = (&self.guard, &worker.link);
        let lookup = guard.look_up(parcel, &link.upstream, caller);
        if !lookup.is_wanted() {
            return Some(lookup);
        }
        let completing = guard.complete(lookup, parcel, &link.upstream, link, Instant::now());
        let lookup = match preface.filter(|_| worker.session.is_some()) {
            Some(preface) => worker.overhear().during(completing, preface).await,
            None => completing.await,
        };
        (!self.cancelled.take_request(Caller::of(&worker.session), parcel)).then_some(lookup)
    }

    /// A child sees no headers. Still, one caller's list is never used for another.
    fn caller(worker: &Worker, headers: &HeaderMap) -> Caller {
        let credential =
            headers.get(hyper::header::AUTHORIZATION).filter(|_| worker.session.is_none());
        credential.map(Caller::of).unwrap_or_default()
    }

    /// The child that `parcel` goes to, and whether that has just been started for a new session.
    fn worker_for(
        self: &Arc<Self>,
        headers: &HeaderMap,
        parcel: &Parcel<'_>,
    ) -> Result<(Arc<Worker>, bool), Unserved> {
        if parcel.is_modern() || is_modern(headers) && parcel.request_ids().next().is_none() {
            let shared = self.workers.lock().get(&None).cloned();
            return Ok((shared.map_or_else(|| self.start(None), Ok)?, false));
        }
        match headers.get(header::SESSION) {
            Some(id) => Ok((self.session(id, headers)?, false)),
            None if parcel.is(method::INITIALIZE) => {
                let id = random_token().ok().and_then(|id| HeaderValue::try_from(id).ok());
                Ok((
                    self.start(Some(
                        id.ok_or((StatusCode::INTERNAL_SERVER_ERROR, answer::Error::INTERNAL))?,
                    ))?,
                    true,
                ))
            }
            None if is_modern(headers) => {
                let reason =
                    "Invalid params: _meta must have the protocol version and the capabilities";
                Err((StatusCode::BAD_REQUEST, answer::Error::new(INVALID_PARAMS, reason)))
            }
            None => Err(invalid(StatusCode::BAD_REQUEST, "the header Mcp-Session-Id is missing")),
        }
    }

    fn session(&self, id: &HeaderValue, headers: &HeaderMap) -> Result<Arc<Worker>, Unserved> {
        let worker = self.workers.lock().get(&Some(id.clone())).cloned();
        let worker =
            worker.ok_or_else(|| invalid(StatusCode::NOT_FOUND, "the session has ended"))?;
        match headers.get(header::VERSION) {
            Some(version) if !SESSION_VERSIONS.iter().any(|it| version == it) => {
                Err(invalid(StatusCode::BAD_REQUEST, "no session has this protocol version"))
            }
            _ => Ok(worker),
        }
    }

    fn start(self: &Arc<Self>, session: Option<HeaderValue>) -> Result<Arc<Worker>, Unserved> {
        let unavailable = |reason: &'static str| {
            (StatusCode::SERVICE_UNAVAILABLE, answer::Error::new(INTERNAL_ERROR, reason))
        };
        let wanted = u32::from(session.is_some());
        let Ok(place) = Arc::clone(&self.places).try_acquire_many_owned(wanted) else {
            self.guard
                .turn_away_request("there is no room for another session; see --max-sessions");
            return Err(unavailable("There is no room for another session"));
        };
        let worker = Worker::start(self, session, place).map_err(|error| {
            self.guard.log.event("server-failed", error);
            unavailable("The server cannot be started")
        })?;
        self.workers.lock().insert(worker.session.clone(), Arc::clone(&worker));
        Ok(worker)
    }

    /// No further request reaches `worker`.
    fn forget(&self, worker: &Arc<Worker>) {
        let mut workers = self.workers.lock();
        if workers.get(&worker.session).is_some_and(|known| Arc::ptr_eq(known, worker)) {
            workers.remove(&worker.session);
        }
    }
}

/// Ends a new session when it is dropped, unless it has been emptied.
struct Unclaimed<'a>(Option<&'a Worker>);

impl Drop for Unclaimed<'_> {
    fn drop(&mut self) {
        if let Some(worker) = self.0 {
            worker.dismiss();
        }
    }
}

/// Versions are dates, which sort as text.
fn is_modern(headers: &HeaderMap) -> bool {
    let version = headers.get(header::VERSION).map(HeaderValue::as_bytes);
    version.is_some_and(|it| {
        it.first().is_some_and(u8::is_ascii_digit) && it >= MODERN_VERSION.as_bytes()
    })
}

fn invalid(status: StatusCode, reason: &str) -> Unserved {
    (status, answer::Error::new(INVALID_REQUEST, format!("Invalid request: {reason}")))
}
