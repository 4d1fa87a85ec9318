//! The messages that answer one HTTP request, for a proxy that is itself the client.

use std::time::Duration;

use bytes::{Bytes, BytesMut};
use http_body_util::BodyExt;
use hyper::body::{Body as _, Incoming};
use hyper::header::{ACCEPT, CONTENT_TYPE, HeaderValue};
use hyper::{HeaderMap, Method, Response, StatusCode, Uri};
use tokio::time::sleep;
use toolgate_mcp::client::reply_to;

use super::{EVENT_STREAM, Endpoint, Event, Failure, JSON, Piece, Pieces, header};
use crate::guard::ListError;
use crate::message::{Id, Message, Parcel};

/// How long to wait before opening a stream again, unless the server says.
const RETRY: Duration = Duration::from_secs(1);
const LEAST_RETRY: Duration = Duration::from_millis(10);

/// How many times in a row a stream may fail to open again.
const MOST_FAILURES: usize = 3;

pub(crate) struct Exchange<'a> {
    pub status: StatusCode,
    pub headers: HeaderMap,
    endpoint: &'a Endpoint,
    target: Option<&'a Uri>,
    request_headers: HeaderMap,
    most_bytes: usize,
    body: Body,
    /// Whether the stream can be opened again: it is the server's own, or its events have ids.
    can_resume: bool,
    retry: Option<Duration>,
}

enum Body {
    /// That of a failure, which need not be JSON.
    Whole(Incoming),
    Pieces(Pieces),
    Ended,
}

/// What a server has sent to a client that waits for one response.
pub(crate) enum Heard {
    Result(Vec<u8>),
    Other(Bytes),
}

impl<'a> Exchange<'a> {
    pub async fn post(
        endpoint: &'a Endpoint,
        target: Option<&'a Uri>,
        mut headers: HeaderMap,
        body: Bytes,
        most_bytes: usize,
    ) -> Result<Self, Failure> {
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        headers.insert(CONTENT_TYPE, HeaderValue::from_static(JSON));
        let response = endpoint.send(Method::POST, target, headers.clone(), body).await?;
        let mut exchange = Self {
            target,
            can_resume: false,
            retry: Some(RETRY),
            ..Self::listen(endpoint, headers, most_bytes)
        };
        exchange.start(response);
        Ok(exchange)
    }

    /// The stream on which a server speaks unasked. It opens when it is first read.
    pub fn listen(endpoint: &'a Endpoint, request_headers: HeaderMap, most_bytes: usize) -> Self {
        Self {
            status: StatusCode::OK,
            headers: HeaderMap::new(),
            endpoint,
            target: None,
            request_headers,
            most_bytes,
            body: Body::Ended,
            can_resume: true,
            retry: None,
        }
    }

    /// The text of the next message or batch. A stream that ends is resumed if more `is_awaited`.
    pub async fn next(&mut self, is_awaited: bool) -> Result<Option<Bytes>, Failure> {
        loop {
            match self.read().await {
                Ok(None) | Err(Failure::Transport(_)) if is_awaited && self.can_resume => {
                    self.resume().await?;
                }
                read => return read,
            }
        }
    }

    /// The next thing that the server says after the request `id`.
    pub async fn hear(&mut self, id: &Id) -> Result<Heard, ListError> {
        let text = self.next(true).await?.unwrap_or_default();
        let (parcel, has_failed) = (Parcel::cut(&text), !self.status.is_success());
        let is_answer =
            |it: &&Message<'_>| it.is_response() && (has_failed || it.id.as_ref() == Some(id));
        match parcel.messages.iter().find(is_answer).map(Message::outcome) {
            Some(Ok(result)) => Ok(Heard::Result(result.to_vec())),
            // OAuth's `"error": "invalid_token"` is no JSON-RPC error.
            Some(Err(error)) if error.starts_with(b"{") => {
                Err(ListError::Error(error.to_vec(), self.status, self.headers.clone()))
            }
            _ if has_failed => {
                Err(ListError::Status(text.clone(), self.status, self.headers.clone()))
            }
            _ if text.is_empty() => Err(Failure::NoAnswer.into()),
            _ => Ok(Heard::Other(text.clone())),
        }
    }

    /// The result of the request `id`, for a client that turns down whatever the server asks for.
    /// `notice` sees the server's other messages.
    pub async fn result(
        &mut self,
        id: &Id,
        mut notice: impl FnMut(&str),
    ) -> Result<Vec<u8>, ListError> {
        loop {
            let text = match self.hear(id).await? {
                Heard::Result(result) => return Ok(result),
                Heard::Other(text) => text,
            };
            for message in &Parcel::cut(&text).messages {
                let Some(method) = &message.method else { continue };
                notice(method);
                if let Some(id) = message.members.present("id") {
                    let mut headers = self.request_headers.clone();
                    headers.remove(header::METHOD);
                    self.endpoint
                        .send(Method::POST, self.target, headers, reply_to(id, method).into())
                        .await?;
                }
            }
        }
    }

    fn start(&mut self, response: Response<Incoming>) {
        let (head, body) = response.into_parts();
        self.body = if head.status.is_success()
            || super::mentions(&head.headers, &CONTENT_TYPE, EVENT_STREAM)
        {
            Body::Pieces(Pieces::new(&head.headers, body, self.most_bytes))
        } else {
            Body::Whole(body)
        };
        (self.status, self.headers) = (head.status, head.headers);
    }

    async fn read(&mut self) -> Result<Option<Bytes>, Failure> {
        if let Body::Whole(body) = &mut self.body {
            let text = collect(body, self.most_bytes).await;
            self.body = Body::Ended;
            return text.map(|text| (!text.is_empty()).then_some(text));
        }
        while let Body::Pieces(pieces) = &mut self.body {
            let text = match pieces.next().await? {
                None => break,
                Some(Piece::Value(text)) => Some(text).filter(|it| !it.trim_ascii().is_empty()),
                // Half an event is no loss if the server can send it again.
                Some(Piece::Event(_)) if pieces.has_ended() && self.can_resume => None,
                Some(Piece::Event(event)) => self.message_in(&event),
            };
            if text.is_some() {
                return Ok(text);
            }
        }
        Ok(None)
    }

    fn message_in(&mut self, event: &Event) -> Option<Bytes> {
        if let Some(id) = event.field(b"id").and_then(|id| HeaderValue::from_bytes(id).ok()) {
            // A request that stands alone has no stream to come back to.
            self.can_resume = !self.request_headers.contains_key(header::METHOD);
            self.request_headers.insert(header::LAST_EVENT, id);
        }
        if let Some(retry) =
            event.field(b"retry").and_then(|it| str::from_utf8(it).ok()?.parse().ok())
        {
            self.retry = Some(Duration::from_millis(retry).max(LEAST_RETRY));
        }
        let data = event.data();
        let is_message =
            event.field(b"event").is_none_or(|name| name.is_empty() || name == b"message");
        (is_message && !data.is_empty()).then(|| data.into_owned().into())
    }

    async fn resume(&mut self) -> Result<(), Failure> {
        let mut headers = self.request_headers.clone();
        headers.remove(CONTENT_TYPE);
        headers.insert(ACCEPT, HeaderValue::from_static(EVENT_STREAM));
        let mut failures = 0;
        loop {
            match self.retry {
                Some(retry) => sleep(retry).await,
                None => self.retry = Some(RETRY),
            }
            let failure = match self
                .endpoint
                .send(Method::GET, self.target, headers.clone(), Bytes::new())
                .await
            {
                Ok(response) if response.status().is_success() => {
                    self.start(response);
                    return if matches!(&self.body, Body::Pieces(it) if it.are_events()) {
                        Ok(())
                    } else {
                        Err(Failure::NoAnswer)
                    };
                }
                Ok(response) => Failure::Status(response.status()),
                Err(failure) => failure,
            };
            failures += 1;
            if failures > MOST_FAILURES || !failure.may_pass() {
                return Err(failure);
            }
        }
    }
}

impl From<Failure> for ListError {
    fn from(failure: Failure) -> Self {
        Self::Unanswered(failure.to_string())
    }
}

/// All of a body that is no longer than `most_bytes`.
pub(crate) async fn collect(body: &mut Incoming, most_bytes: usize) -> Result<Bytes, Failure> {
    let is_too_large = |bytes: u64| bytes > most_bytes as u64;
    let mut whole = BytesMut::new();
    while !is_too_large(whole.len() as u64 + body.size_hint().lower()) {
        let Some(frame) = body.frame().await else { return Ok(whole.freeze()) };
        let data = frame.map_err(|error| Failure::of(&error))?.into_data().unwrap_or_default();
        if whole.is_empty() && body.is_end_stream() && !is_too_large(data.len() as u64) {
            return Ok(data);
        }
        whole.extend_from_slice(&data);
    }
    Err(Failure::TooLarge(most_bytes))
}
