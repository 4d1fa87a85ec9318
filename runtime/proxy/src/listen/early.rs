//! Starts a call's response before the call has gone, if the server speaks while it lists its tools.
//! It may need the client's roots, or a user's answer, before it can.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use hyper::body::{Body, Frame};
use hyper::header::CONTENT_TYPE;
use parking_lot::Mutex;

use super::reply::{self, Content, Reply};
use crate::http::{EVENT_STREAM, Event, mentions};
use crate::message::compose;

/// Messages for the client that come before the reply. Only the future that makes the reply adds
/// any, so whoever polls that finds them without being woken.
#[derive(Clone, Default)]
pub(super) struct Preface(Arc<Mutex<VecDeque<Bytes>>>);

impl Preface {
    pub fn push(&self, message: &[u8]) {
        self.0.lock().push_back(Event::of(&compose::line(message)).0);
    }

    /// What `replying` gives, or a stream that leads up to that if there is a preface.
    pub async fn before(self, mut replying: BoxFuture<'static, Reply>) -> Reply {
        let first = std::future::poll_fn(|context| match replying.as_mut().poll(context) {
            Poll::Pending if self.0.lock().is_empty() => Poll::Pending,
            polled => Poll::Ready(polled),
        });
        match first.await {
            Poll::Ready(reply) if self.0.lock().is_empty() => reply,
            Poll::Ready(reply) => reply::events(Early { preface: self, rest: Rest::of(reply) }),
            Poll::Pending => reply::events(Early { preface: self, rest: Rest::Coming(replying) }),
        }
    }
}

struct Early {
    preface: Preface,
    rest: Rest,
}

enum Rest {
    Coming(BoxFuture<'static, Reply>),
    Events(Content),
    /// Each of its frames is one message.
    Json(Content),
}

impl Rest {
    fn of(reply: Reply) -> Self {
        let are_events = mentions(reply.headers(), &CONTENT_TYPE, EVENT_STREAM);
        if are_events { Self::Events(reply.into_body()) } else { Self::Json(reply.into_body()) }
    }
}

impl Body for Early {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let Self { preface, rest } = &mut *self;
        let next_of_preface = || preface.0.lock().pop_front().map(|it| Ok(Frame::data(it)));
        let mut first = next_of_preface();
        if let (None, Rest::Coming(replying)) = (&first, &mut *rest) {
            if let Poll::Ready(reply) = replying.as_mut().poll(context) {
                *rest = Rest::of(reply);
            }
            first = next_of_preface();
        }
        let frame = match rest {
            _ if first.is_some() => return Poll::Ready(first),
            Rest::Coming(_) => return Poll::Pending,
            Rest::Events(body) => ready!(Pin::new(body).poll_frame(context)),
            Rest::Json(body) => ready!(Pin::new(body).poll_frame(context))
                .map(|frame| Ok(frame?.map_data(|json| Event::of(&compose::line(&json)).0))),
        };
        Poll::Ready(frame.map(|frame| frame.map_err(io::Error::other)))
    }
}
