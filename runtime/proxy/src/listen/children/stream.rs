//! The messages of a child that go to one HTTP response.

use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use hyper::StatusCode;
use hyper::body::{Body, Frame};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at, timeout};
use toolgate_mcp::errors::{
    HEADER_MISMATCH, INVALID_PARAMS, METHOD_NOT_FOUND, MISSING_CAPABILITY, UNSUPPORTED_VERSION,
};

use super::router::{Deliveries, Delivery};
use super::worker::Use;
use crate::http::Event;
use crate::listen::early::Preface;
use crate::listen::reply::{self, Reply};
use crate::message::{Message, Parcel, compose, meta};

/// How long a response may be silent before gateways and clients could give up on it.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

pub(super) struct Stream {
    worker: Use,
    number: u64,
    deliveries: Deliveries,
    keep_alive: Option<Interval>,
}

impl Stream {
    pub fn new(worker: Use, number: u64, deliveries: Deliveries) -> Self {
        Self { worker, number, deliveries, keep_alive: None }
    }

    /// The response to `parcel`, and whether it is known to be an error. It is plain JSON unless the
    /// child has something to say first, or is slow.
    pub async fn reply(mut self, parcel: &Parcel<'_>, takes_events: bool) -> (Reply, bool) {
        let Some(request) = parcel.single() else {
            let mut responses = Vec::new();
            while let Some(response) = self.next().await {
                responses.push(response.line.trim_ascii_end().to_vec());
            }
            return (reply::json(StatusCode::OK, compose::array(&responses)), false);
        };
        let first = if takes_events {
            timeout(KEEP_ALIVE, self.next()).await.ok().flatten()
        } else {
            self.next().await
        };
        match first {
            Some(Delivery { mut line, outcome: Some(outcome) }) => {
                line.pop();
                let status = status_of(request, outcome.as_ref().err().and_then(|it| it.code));
                (reply::json(status, line), outcome.is_err())
            }
            first => {
                if let Some(first) = first {
                    self.deliveries.0.push_front(first);
                }
                (reply::events(self), false)
            }
        }
    }

    /// Runs `waiting`, and puts whatever comes meanwhile into `preface`.
    pub async fn during<T>(mut self, waiting: impl Future<Output = T>, preface: &Preface) -> T {
        let mut waiting = pin!(waiting);
        loop {
            tokio::select! {
                biased;
                Some(delivery) = self.next() => preface.push(&delivery.line),
                output = &mut waiting => return output,
            }
        }
    }

    async fn next(&mut self) -> Option<Delivery> {
        poll_fn(|context| self.poll_next(context)).await
    }

    fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Option<Delivery>> {
        let (waiting, coming) = &mut self.deliveries;
        waiting.pop_front().map_or_else(|| coming.poll_recv(context), |it| Poll::Ready(Some(it)))
    }
}

/// From 2026-07-28, clients tell a server's era by the status of these errors.
fn status_of(request: &Message<'_>, code: Option<i64>) -> StatusCode {
    match code.filter(|_| request.is_modern()) {
        Some(METHOD_NOT_FOUND) => StatusCode::NOT_FOUND,
        Some(HEADER_MISMATCH | MISSING_CAPABILITY | UNSUPPORTED_VERSION) => StatusCode::BAD_REQUEST,
        Some(INVALID_PARAMS) if request.meta.present(meta::CAPABILITIES).is_none() => {
            StatusCode::BAD_REQUEST
        }
        _ => StatusCode::OK,
    }
}

impl Body for Stream {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        if let Poll::Ready(delivery) = self.poll_next(context) {
            return Poll::Ready(delivery.map(|it| Ok(Frame::data(Event::of(&it.line).0))));
        }
        let keep_alive = self.keep_alive.get_or_insert_with(|| {
            let mut interval = interval_at(Instant::now() + KEEP_ALIVE, KEEP_ALIVE);
            interval.set_missed_tick_behavior(MissedTickBehavior::Delay);
            interval
        });
        ready!(keep_alive.poll_tick(context));
        Poll::Ready(Some(Ok(Frame::data(Bytes::from_static(b":\n\n")))))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.worker.0.close(self.number);
    }
}
