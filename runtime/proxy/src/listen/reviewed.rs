//! The response of a server at a URL, on its way to an HTTP client.

use std::borrow::Cow;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use hyper::body::{Body, Frame};
use smallvec::SmallVec;
use toolgate_mcp::tasks::HandlerId;

use super::to_url::ToUrl;
use crate::guard::{Caller, Expected};
use crate::http::{Event, Failure, Piece, Pieces};
use crate::message::{Id, Message, Parcel, compose};

/// Reviews the messages of one HTTP response.
pub(super) struct Reviewer {
    url: Arc<ToUrl>,
    session: Caller,
    /// The requests that it should answer, and whether it has.
    requests: SmallVec<[(Id, Expected, bool); 1]>,
    can_resume: bool,
}

impl Reviewer {
    pub fn new(url: Arc<ToUrl>, session: Caller) -> Self {
        Self { url, session, requests: SmallVec::new(), can_resume: false }
    }

    pub fn expect(&mut self, requests: impl Iterator<Item = (Id, Expected)>) {
        self.requests.extend(requests.map(|(id, expected)| (id, expected, false)));
    }

    /// Notes that the answers may come, or come again, on another stream.
    pub fn may_resume(&mut self) {
        self.can_resume = true;
        for (id, expected, _) in &self.requests {
            self.url.resumable.insert((self.session, id.clone()), expected.clone());
        }
    }

    /// What the client gets of `piece`.
    pub fn review(&mut self, piece: Piece) -> Bytes {
        if !self.can_resume && matches!(&piece, Piece::Event(event) if event.field(b"id").is_some())
        {
            self.may_resume();
        }
        let (data, handler) = (piece.data(), HandlerId(self.session.0));
        let reviewed = Parcel::cut(&data).edited(|message| {
            let expected = self.expected_of(message);
            self.url.guard.review(message, expected.as_ref(), &self.url.upstream, handler)
        });
        let replacement = match reviewed {
            Some(Cow::Borrowed(_)) => None,
            reviewed => Some(reviewed.unwrap_or_default().into_owned()),
        };
        piece.into_bytes(replacement)
    }

    fn expected_of(&mut self, message: &Message<'_>) -> Option<Expected> {
        let id = message.response_id()?;
        let ids =
            || [id.clone()].into_iter().chain(std::iter::once_with(|| id.as_number()).flatten());
        if let Some(position) = ids().find_map(|id| self.requests.iter().position(|it| it.0 == id))
        {
            let (_, expected, is_answered) = &mut self.requests[position];
            *is_answered = true;
            return Some(expected.clone());
        }
        let expected = ids().find_map(|id| self.url.resumable.get(&(self.session, id)));
        if expected.is_none() && message.outcome().is_ok() && !self.url.guard.is_own(id) {
            let what = "a result passed unchecked, as there is no record of its request";
            self.url.guard.log.finding("unknown-request", None, what, false);
        }
        expected
    }

    /// Whether the client would wait for ever for some answer, now that the stream has ended.
    fn is_left_waiting(&self) -> bool {
        let is_cancelled = |id| self.url.cancelled.take(self.session, id);
        !self.can_resume && self.unanswered().any(|id| !is_cancelled(id))
    }

    fn unanswered(&self) -> impl Iterator<Item = &Id> {
        self.requests.iter().filter(|(.., is_answered)| !is_answered).map(|(id, ..)| id)
    }
}

impl Drop for Reviewer {
    fn drop(&mut self) {
        // Its first record may have made way for others during a long call.
        if self.can_resume && self.unanswered().next().is_some() {
            self.may_resume();
        }
    }
}

/// A body whose messages each pass as soon as they are whole.
pub(super) struct ReviewedBody {
    pub pieces: Pieces,
    pub reviewer: Reviewer,
}

impl ReviewedBody {
    /// Ends the body with an error for each request, or breaks it off if the client can resume.
    fn fail(&mut self, failure: &Failure) -> io::Result<Bytes> {
        let error = self.reviewer.url.failed(failure);
        let errors = self.reviewer.unanswered().map(|id| compose::error(Some(id), &error));
        let frame =
            |it: Vec<u8>| if self.pieces.are_events() { Event::of(&it).0 } else { it.into() };
        let errors: Vec<_> = errors.map(frame).collect();
        if errors.is_empty() || self.reviewer.can_resume && matches!(failure, Failure::Transport(_))
        {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        self.reviewer.requests.clear();
        Ok(errors.concat().into())
    }
}

impl Body for ReviewedBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        Poll::Ready(match ready!(self.pieces.poll_next(context)) {
            Ok(Some(piece)) => Some(Ok(Frame::data(self.reviewer.review(piece)))),
            Ok(None) if self.pieces.are_events() && self.reviewer.is_left_waiting() => {
                Some(self.fail(&Failure::NoAnswer).map(Frame::data))
            }
            Ok(None) => None,
            Err(failure) => Some(self.fail(&failure).map(Frame::data)),
        })
    }
}
