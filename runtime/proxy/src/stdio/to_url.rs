//! A client on standard input and output, and a server at a URL. The proxy is the HTTP client: it
//! keeps the session, writes the headers that mirror a body, and listens for the server.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use hyper::header::HeaderValue;
use hyper::{HeaderMap, Method, StatusCode};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use toolgate_mcp::answer;
use toolgate_mcp::errors::INTERNAL_ERROR;
use toolgate_mcp::raw::Members;

use super::LAST_ANSWERS;
use super::client::{self, Server};
use crate::error::Error;
use crate::guard::{Ask, Guard, ListError, Passage, Upstream};
use crate::http::{Endpoint, Exchange, Failure, Heard, header, mirror};
use crate::message::{Id, Message, Parcel, compose, method};
use crate::pending::Pending;
use crate::pipe::{GRACE, Outlet, on_thread, server_ended};
use crate::run::Ending;
use crate::signals::Signals;

/// How long a stream that has given its answer may take to end, which keeps its connection usable.
const LINGER: Duration = Duration::from_millis(50);

/// How long after a request its cancellation is sent at the earliest. They take separate connections,
/// and a server ignores a cancellation that comes first.
const HEAD_START: Duration = Duration::from_millis(250);

const LISTEN_AGAIN: Duration = Duration::from_secs(10);

struct Remote {
    guard: Arc<Guard>,
    upstream: Upstream,
    endpoint: Endpoint,
    output: Arc<Outlet>,
    state: Mutex<State>,
    /// Is told when the server no longer knows the session.
    session_end: Notify,
}

#[derive(Default)]
struct State {
    /// The headers that `initialize` has settled. Empty for a client that has no handshake.
    session: HeaderMap,
    pending: Pending,
    last_request_at: Option<Instant>,
    /// The task that reads the server's own stream.
    listening: Option<JoinHandle<()>>,
    /// For each request, a share in the channel whose closing tells its exchange that it is over.
    exchanges: HashMap<Id, Arc<watch::Sender<()>>>,
}

pub(crate) async fn to_url(
    guard: Arc<Guard>,
    endpoint: Endpoint,
    mut signals: Signals,
) -> Result<Ending, Error> {
    let (mut stdout, (output, mut lines)) = (super::output().map_err(Error::Io)?, Outlet::queued());
    let mut output_end = on_thread(async move {
        while let Some(line) = lines.recv().await
            && stdout.write_all(&line).is_ok()
        {}
    });
    let (output, upstream, (state, session_end)) =
        (Arc::new(output), Upstream::remote(), Default::default());
    let remote = Arc::new(Remote { guard, upstream, endpoint, output, state, session_end });
    let (input_end, backlog) =
        client::serve(Arc::clone(&remote), Arc::clone(&remote.output), |_| ());
    let last_answers = async {
        let _ = input_end.await;
        timeout(LAST_ANSWERS, remote.until_answered()).await
    };
    let ending = tokio::select! {
        _ = last_answers => Ending::Client,
        _ = &mut output_end => Ending::Client,
        () = remote.session_end.notified() => Ending::Server(None),
        signal = signals.ending() => signal.into(),
    };

    let finish = async {
        let (waiting, sent) = (backlog.abandon(), remote.state.lock().pending.take_all());
        for id in sent.iter().chain(&waiting) {
            remote.output.send(server_ended(id)).await;
        }
        remote.output.close();
        remote.end_session(ending).await;
        if !output_end.is_terminated() {
            let _ = output_end.await;
        }
    };
    tokio::select! {
        () = finish => Ok(ending),
        () = sleep(2 * GRACE), if matches!(ending, Ending::Signal(_)) => Ok(ending),
        signal = signals.ending() => Ok(signal.into()),
    }
}

impl Server for Remote {
    fn guard(&self) -> &Guard {
        &self.guard
    }

    fn upstream(&self) -> &Upstream {
        &self.upstream
    }

    /// Whatever follows `initialize` needs the session that it opens.
    fn waits_for(&self, parcel: &Parcel<'_>) -> bool {
        parcel.is(method::INITIALIZE)
    }

    async fn forward(
        self: &Arc<Self>,
        parcel: &Parcel<'_>,
        passage: Passage,
    ) -> Result<(), answer::Error> {
        let text = passage.repaired.as_deref().unwrap_or(parcel.text);
        let repaired = passage.repaired.as_deref().map(Parcel::cut);
        let mut headers = self.headers(repaired.as_ref().unwrap_or(parcel));
        if let (Some(call), Some(tool)) =
            (repaired.as_ref().unwrap_or(parcel).single(), &passage.tool)
        {
            mirror::write_parameters(call, tool, &mut headers);
        }
        let (over, mut is_over) = watch::channel(());
        let ids: Vec<_> = parcel.request_ids().cloned().collect();
        let not_before = {
            let (mut state, over) = (self.state.lock(), Arc::new(over));
            self.guard.enforce(state.pending.admit(ids.iter(), passage.expected))?;
            state.exchanges.extend(ids.iter().map(|id| (id.clone(), Arc::clone(&over))));
            for id in parcel.messages.iter().filter_map(Message::cancelled) {
                state.pending.cancel(&id);
                state.exchanges.remove(&id);
            }
            // Without a session, closing its stream is what cancels a request.
            if parcel.is(method::CANCELLED) && state.session.is_empty() {
                return Ok(());
            }
            if !ids.is_empty() {
                state.last_request_at = Some(Instant::now());
            }
            state.last_request_at.filter(|_| parcel.is(method::CANCELLED))
        };
        if let Some(sent_at) = not_before {
            sleep_until(sent_at + HEAD_START).await;
        }

        let (remote, body) = (Arc::clone(self), Bytes::copy_from_slice(text.trim_ascii_end()));
        let (has_requests, opens) = (!ids.is_empty(), parcel.is(method::INITIALIZE));
        let mut is_answered = is_over.clone();
        let posting = tokio::spawn(async move {
            let over = async {
                let _ = is_over.changed().await;
                sleep(LINGER).await;
            };
            tokio::select! {
                () = remote.post(headers, body, &ids, opens) => {}
                () = over, if has_requests => {}
            }
        });
        if opens {
            let _ = timeout(self.guard.list_timeout, is_answered.changed()).await;
        } else if !has_requests {
            // Only a request may be overtaken: its answer can take any time.
            let _ = timeout(self.guard.list_timeout, posting).await;
        }
        if parcel.is(method::INITIALIZED) {
            let listening = tokio::spawn(Arc::clone(self).listen());
            self.state.lock().listening.replace(listening).inspect(JoinHandle::abort);
        }
        Ok(())
    }
}

impl Ask for Remote {
    async fn ask(&self, id: &Id, request: Vec<u8>) -> Result<Vec<u8>, ListError> {
        let headers = self.headers(&Parcel::cut(&request));
        let mut exchange = self.open(headers, request.into()).await?;
        loop {
            match exchange.hear(id).await? {
                Heard::Result(result) => return Ok(result),
                Heard::Other(text) => self.deliver(&text, false).await,
            }
        }
    }
}

impl Remote {
    fn headers(&self, parcel: &Parcel<'_>) -> HeaderMap {
        match parcel.single() {
            Some(message) if message.is_modern() => mirror::headers_of(message),
            _ if parcel.is(method::INITIALIZE) => HeaderMap::new(),
            _ => self.state.lock().session.clone(),
        }
    }

    async fn open(&self, headers: HeaderMap, body: Bytes) -> Result<Exchange<'_>, Failure> {
        let has_session = headers.contains_key(header::SESSION);
        let exchange =
            Exchange::post(&self.endpoint, None, headers, body, self.guard.most_bytes).await?;
        if has_session && exchange.status == StatusCode::NOT_FOUND {
            self.session_end.notify_one();
        }
        Ok(exchange)
    }

    /// Sends `body`, and sees to it that each of `ids` gets an answer.
    async fn post(&self, headers: HeaderMap, body: Bytes, ids: &[Id], opens_session: bool) {
        let is_awaited = |id: &Id| self.state.lock().pending.contains(id);
        let mut servers_error = None;
        let exchanging = async {
            let mut exchange = self.open(headers, body).await?;
            if opens_session {
                let id = exchange.headers.get(header::SESSION).cloned();
                self.state.lock().session =
                    id.map(|id| (header::SESSION, id)).into_iter().collect();
            }
            while let Some(text) = exchange.next(ids.iter().any(is_awaited)).await? {
                match Parcel::cut(&text).single() {
                    // A refusal by the server's HTTP layer has no id, or a made-up one.
                    Some(it)
                        if !exchange.status.is_success()
                            && !it.id.as_ref().is_some_and(is_awaited) =>
                    {
                        servers_error = it
                            .members
                            .present("error")
                            .filter(|it| it.starts_with(b"{"))
                            .map(<[u8]>::to_vec);
                    }
                    _ => self.deliver(&text, opens_session).await,
                }
            }
            if exchange.status.is_success() {
                Ok(())
            } else {
                Err(Failure::Status(exchange.status))
            }
        };
        let outcome = exchanging.await;
        let unanswered: Vec<_> = ids.iter().filter(|id| is_awaited(id)).collect();
        let failure = match outcome {
            Err(failure) if ids.is_empty() || !unanswered.is_empty() => failure,
            _ if unanswered.is_empty() => return,
            _ => Failure::NoAnswer,
        };
        self.guard.log.event("server-failed", &failure);
        let error = answer::Error::new(INTERNAL_ERROR, format!("The request failed: {failure}"));
        let error = servers_error.unwrap_or_else(|| compose::error_object(&error));
        for id in unanswered {
            self.deliver(&compose::response(Some(id), "error", &error), false).await;
        }
    }

    /// Passes on what the server has sent, if it holds any message.
    async fn deliver(&self, text: &[u8], opens_session: bool) {
        let parcel = Parcel::cut(text);
        // Taken first, so that an answer is on its way before anyone learns that it has come.
        let slot = self.output.slot().await;
        let reviewed = parcel.edited(|message| {
            let expected = message.response_id().and_then(|id| {
                let mut state = self.state.lock();
                let result = message.outcome().ok().filter(|_| opens_session).and_then(Members::of);
                let version = result.and_then(|result| result.string("protocolVersion"));
                if let Some(version) = version.and_then(|it| HeaderValue::from_str(&it).ok()) {
                    state.session.insert(header::VERSION, version);
                }
                state.exchanges.remove(id).or_else(|| state.exchanges.remove(&id.as_number()?));
                state.pending.take(id)
            });
            self.guard.review(message, expected.as_ref(), &self.upstream, self.upstream.handler)
        });
        if let Some(text) = reviewed.filter(|_| !parcel.messages.is_empty()) {
            let _ = slot.fill(compose::line(&text));
        }
    }

    /// Passes on what the server sends outside any request, if it offers a stream for that.
    async fn listen(self: Arc<Self>) {
        let headers = self.state.lock().session.clone();
        let mut stream = Exchange::listen(&self.endpoint, headers, self.guard.most_bytes);
        loop {
            match stream.next(true).await {
                Ok(Some(text)) => self.deliver(&text, false).await,
                Err(failure) if failure.may_pass() => {
                    self.guard.log.event("server-failed", failure);
                    sleep(LISTEN_AGAIN).await;
                }
                // A server need not offer one.
                Ok(None) | Err(Failure::Status(_) | Failure::NoAnswer) => return,
                Err(failure) => return self.guard.log.event("server-failed", failure),
            }
        }
    }

    async fn until_answered(&self) {
        loop {
            let Some(mut over) =
                self.state.lock().exchanges.values().next().map(|it| it.subscribe())
            else {
                return;
            };
            let _ = over.changed().await;
        }
    }

    async fn end_session(&self, ending: Ending) {
        let headers = self.state.lock().session.clone();
        if matches!(ending, Ending::Server(_)) {
            self.guard.log.event("server-ended", "the server has ended the session");
        } else if headers.contains_key(header::SESSION) {
            let _ = timeout(GRACE, self.endpoint.send(Method::DELETE, None, headers, Bytes::new()))
                .await;
        }
    }
}
