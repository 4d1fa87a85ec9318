//! The conversation with one child process.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use toolgate_mcp::answer::Error;
use toolgate_mcp::errors::INTERNAL_ERROR;

use super::{Line, Outlet};
use crate::guard::{Ask, Expected, Guard, ListError, Upstream};
use crate::message::{Id, Message, Parcel, Sighting, compose};
use crate::pending::Pending;

/// What every request gets that a server leaves unanswered by ending.
const SERVER_ENDED: Error =
    Error { code: INTERNAL_ERROR, message: Cow::Borrowed("The server ended without answering") };

/// The line that answers `id` when the server has ended.
pub(crate) fn server_ended(id: &Id) -> Vec<u8> {
    compose::line(&compose::error(Some(id), &SERVER_ENDED))
}

type Reply = oneshot::Sender<Result<Vec<u8>, ListError>>;

pub(crate) struct Link {
    pub guard: Arc<Guard>,
    pub upstream: Upstream,
    /// The child's standard input.
    pub input: Outlet,
    /// `None` once the child has ended.
    waiting: Mutex<Option<Waiting>>,
}

#[derive(Default)]
struct Waiting {
    client: Pending,
    own: HashMap<Id, Reply>,
}

impl Link {
    pub fn new(guard: Arc<Guard>, input: Outlet) -> Self {
        Self {
            guard,
            upstream: Upstream::child(),
            input,
            waiting: Mutex::new(Some(Waiting::default())),
        }
    }

    /// Notes requests that are about to be written.
    pub fn expect<'a>(
        &self,
        ids: impl Iterator<Item = &'a Id> + Clone,
        expected: impl IntoIterator<Item = Expected>,
    ) -> Result<(), Error> {
        let admitted =
            self.waiting.lock().as_mut().ok_or(SERVER_ENDED)?.client.admit(ids, expected);
        self.guard.enforce(admitted)
    }

    pub fn cancel(&self, id: &Id) {
        self.waiting.lock().iter_mut().for_each(|waiting| waiting.client.cancel(id));
    }

    /// Whether a client waits for any answer.
    pub fn is_awaited(&self) -> bool {
        self.waiting.lock().as_ref().is_some_and(|waiting| !waiting.client.is_empty())
    }

    /// What the client gets of a line from the child.
    pub async fn receive<'a>(&self, line: Line<'a>) -> Option<Cow<'a, [u8]>> {
        match line {
            Line::Whole(text) => Parcel::cut(text).edited(|message| {
                let expected = self.settle(message);
                self.guard.review(message, expected.as_ref(), &self.upstream, self.upstream.handler)
            }),
            Line::TooLong(sighting) => self.receive_too_long(&sighting).await.map(Cow::Owned),
        }
    }

    /// Takes the child to have ended, and gives the requests that it left unanswered.
    pub fn end(&self) -> Vec<Id> {
        self.waiting.lock().take().map(|mut it| it.client.take_all()).unwrap_or_default()
    }

    /// Takes the request that `message` answers, if it is a response.
    fn settle(&self, message: &Message<'_>) -> Option<Expected> {
        let outcome = || message.outcome().map(<[u8]>::to_vec).map_err(ListError::of_child);
        self.answer(message.response_id()?, outcome)
    }

    fn answer(
        &self,
        id: &Id,
        outcome: impl FnOnce() -> Result<Vec<u8>, ListError>,
    ) -> Option<Expected> {
        let mut waiting = self.waiting.lock();
        let waiting = waiting.as_mut()?;
        if !self.guard.is_own(id) {
            return waiting.client.take(id);
        }
        // The question may have timed out.
        let _ = waiting.own.remove(id)?.send(outcome());
        None
    }

    async fn receive_too_long(&self, sighting: &Sighting) -> Option<Vec<u8>> {
        let breach = self.guard.too_large();
        if let Some(id) = sighting.request_id() {
            self.input.send(compose::line(&compose::error(Some(id), &breach.to_error()))).await;
        }
        let id = sighting.response_id()?;
        self.answer(id, || Err(ListError::Unanswered(breach.to_string())))?;
        Some(compose::line(&compose::error(Some(id), &breach.to_server_error())))
    }
}

impl Ask for Link {
    async fn ask(&self, id: &Id, request: Vec<u8>) -> Result<Vec<u8>, ListError> {
        let (reply, answer) = oneshot::channel();
        if let Some(waiting) = &mut *self.waiting.lock() {
            waiting.own.retain(|_, reply| !reply.is_closed());
            waiting.own.insert(id.clone(), reply);
        } else {
            drop(reply);
        }
        self.input.send(compose::line(&request)).await;
        answer.await.unwrap_or_else(|_| Err(ListError::Unanswered("the server ended".to_owned())))
    }
}
