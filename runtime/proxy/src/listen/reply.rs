//! The responses that the listener writes itself.

use std::io;

use bytes::Bytes;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Either, Empty, Full};
use hyper::body::{Body, Incoming};
use hyper::header::{CACHE_CONTROL, CONTENT_TYPE, HeaderName, HeaderValue};
use hyper::{Response, StatusCode};
use toolgate_mcp::answer::Error;
use toolgate_mcp::errors::INVALID_REQUEST;

use super::forwarded;
use crate::guard::{ListError, Refusal};
use crate::http::{EVENT_STREAM, JSON};
use crate::message::compose;

pub(super) type Reply = Response<Content>;

pub(super) type Content = Either<Full<Bytes>, UnsyncBoxBody<Bytes, io::Error>>;

pub(super) fn whole(body: impl Into<Bytes>) -> Content {
    Either::Left(Full::new(body.into()))
}

pub(super) fn empty(status: StatusCode) -> Reply {
    let mut reply = Response::new(whole(Bytes::new()));
    *reply.status_mut() = status;
    reply
}

pub(super) fn json(status: StatusCode, body: Vec<u8>) -> Reply {
    let mut reply = empty(status).map(|_| whole(body));
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(JSON));
    reply
}

/// For a request that is wrong whatever its body holds.
pub(super) fn invalid(status: StatusCode, reason: &str) -> Reply {
    json(
        status,
        compose::error(None, &Error::new(INVALID_REQUEST, format!("Invalid request: {reason}"))),
    )
}

pub(super) fn events(body: impl Body<Data = Bytes, Error = io::Error> + Send + 'static) -> Reply {
    let mut reply = Response::new(Either::Right(body.boxed_unsync()));
    reply.headers_mut().extend([
        (CONTENT_TYPE, HeaderValue::from_static(EVENT_STREAM)),
        (CACHE_CONTROL, HeaderValue::from_static("no-cache")),
        (HeaderName::from_static("x-accel-buffering"), HeaderValue::from_static("no")),
    ]);
    reply
}

/// For a request that was cancelled, which gets no response.
pub(super) fn no_events() -> Reply {
    events(Empty::new().map_err(|never| match never {}))
}

/// Where the server refused to list, the client gets that refusal: it may be a challenge to sign in,
/// or the end of the session.
pub(super) fn refusal(Refusal { answer, status, cause }: Refusal) -> Reply {
    let mut reply = answer.map_or_else(|| empty(status), |answer| json(status, answer));
    let (status, mut headers) = match cause.map(|cause| *cause) {
        Some(ListError::Status(body, status, headers)) => {
            reply = Response::new(whole(body));
            (status, headers)
        }
        Some(ListError::Error(_, status, headers)) => (status, headers),
        _ => return reply,
    };
    forwarded::keep_end_to_end(&mut headers);
    headers.extend(std::mem::take(reply.headers_mut()));
    (*reply.status_mut(), *reply.headers_mut()) = (status, headers);
    reply
}

pub(super) async fn discard(mut body: Incoming) {
    while let Some(Ok(_)) = body.frame().await {}
}
