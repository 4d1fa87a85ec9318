//! The body of a response, in the pieces that each hold a message.

use std::borrow::Cow;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use hyper::HeaderMap;
use hyper::body::{Body, Incoming};
use hyper::header::CONTENT_TYPE;

use super::events::{Event, Events};
use super::values::Values;
use super::{EVENT_STREAM, Failure, mentions};

pub(crate) struct Pieces {
    /// `None` once it has ended.
    body: Option<Incoming>,
    framing: Framing,
}

enum Framing {
    Events(Events),
    Values(Values),
}

pub(crate) enum Piece {
    Event(Event),
    Value(Bytes),
}

impl Pieces {
    pub fn new(headers: &HeaderMap, body: Incoming, most_bytes: usize) -> Self {
        let framing = if mentions(headers, &CONTENT_TYPE, EVENT_STREAM) {
            Framing::Events(Events::new(most_bytes))
        } else {
            Framing::Values(Values::new(most_bytes))
        };
        Self { body: Some(body), framing }
    }

    pub fn are_events(&self) -> bool {
        matches!(self.framing, Framing::Events(_))
    }

    /// Whether the body has ended, so that the last piece may have been cut short.
    pub fn has_ended(&self) -> bool {
        self.body.is_none()
    }

    /// The next piece, as soon as it is whole. None follows a failure.
    pub fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Result<Option<Piece>, Failure>> {
        let next = ready!(self.read_on(context));
        Poll::Ready(next.inspect_err(|_| self.body = None))
    }

    pub async fn next(&mut self) -> Result<Option<Piece>, Failure> {
        std::future::poll_fn(|context| self.poll_next(context)).await
    }

    fn read_on(&mut self, context: &mut Context<'_>) -> Poll<Result<Option<Piece>, Failure>> {
        while let Some(body) = &mut self.body {
            let whole = match &mut self.framing {
                Framing::Events(events) => events.next()?.map(Piece::Event),
                Framing::Values(values) => values.next()?.map(Piece::Value),
            };
            if whole.is_some() {
                return Poll::Ready(Ok(whole));
            }
            let Some(frame) = ready!(Pin::new(body).poll_frame(context)) else {
                self.body = None;
                return Poll::Ready(Ok(match &mut self.framing {
                    Framing::Events(events) => events.rest().map(Piece::Event),
                    Framing::Values(values) => values.rest().map(Piece::Value),
                }));
            };
            let bytes = frame.map_err(|error| Failure::of(&error))?.into_data().unwrap_or_default();
            match &mut self.framing {
                Framing::Events(events) => events.push(&bytes),
                Framing::Values(values) => values.push(&bytes),
            }
        }
        Poll::Ready(Ok(None))
    }
}

impl Piece {
    /// The text of its message.
    pub fn data(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Event(event) => event.data(),
            Self::Value(text) => Cow::from(&text[..]),
        }
    }

    /// Its bytes, with `data` in the place of its message if that is given.
    pub fn into_bytes(self, data: Option<Vec<u8>>) -> Bytes {
        match (self, data) {
            (Self::Event(Event(bytes)) | Self::Value(bytes), None) => bytes,
            (Self::Event(event), Some(data)) => event.with_data(&data).0,
            (Self::Value(_), Some(data)) => data.into(),
        }
    }
}
