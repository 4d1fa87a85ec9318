//! Clients over HTTP, and a server at a URL. Sessions, streams and authorization are the server's.

use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use http_body_util::{BodyExt, Either};
use hyper::body::{Body, Incoming};
use hyper::header::HeaderValue;
use hyper::http::request::Parts;
use hyper::{Method, Response, StatusCode, Uri};
use quick_cache::sync::Cache;
use smallvec::SmallVec;
use toolgate_mcp::answer::Error;
use toolgate_mcp::errors::INTERNAL_ERROR;
use toolgate_mcp::tasks::HandlerId;

use super::cancelled::Cancelled;
use super::early::Preface;
use super::forwarded;
use super::reply::{self, Reply};
use super::reviewed::{ReviewedBody, Reviewer};
use crate::guard::{Ask, Caller, Context, Expected, Guard, ListError, Passage, Refusal, Upstream};
use crate::http::mirror::{self, Mirror};
use crate::http::{Endpoint, Exchange, Failure, Heard, Pieces, header};
use crate::message::{Id, Parcel, method, strict};

/// How many requests are remembered for a client that may resume their stream.
const MOST_RESUMABLE: usize = 16_384;

pub(super) struct ToUrl {
    pub guard: Arc<Guard>,
    pub upstream: Upstream,
    /// What the requests of each session expect, should their responses come on another stream.
    pub resumable: Cache<(Caller, Id), Expected>,
    pub cancelled: Cancelled,
    pub endpoint: Endpoint,
}

impl ToUrl {
    pub fn new(guard: Arc<Guard>, endpoint: Endpoint) -> Self {
        let resumable = Cache::with_weighter(64, MOST_RESUMABLE as u64, quick_cache::UnitWeighter);
        Self {
            guard,
            upstream: Upstream::remote(),
            resumable,
            cancelled: Cancelled::new(),
            endpoint,
        }
    }

    pub async fn answer(
        self: &Arc<Self>,
        mut head: Parts,
        mut body: Bytes,
        preface: &Preface,
    ) -> Reply {
        forwarded::prepare_request(&mut head.headers);
        let target = self.target(&head);
        let caller = forwarded::caller(&head);
        let session = head.headers.get(header::SESSION).map_or(caller, Caller::of);
        let mut reviewer = Reviewer::new(Arc::clone(self), session);

        // Whatever its method, a request with a body may be taken for a message.
        let original = body.clone();
        let parcel =
            (head.method == Method::POST || !body.is_empty()).then(|| strict::read(&original));
        if let Some(parcel) = &parcel {
            let as_caller = AsCaller { url: self, head: &head, target: target.as_ref(), preface };
            let passage = match self.screen(parcel, as_caller, caller, session).await {
                Ok(passage) => passage,
                Err(reply) => return reply,
            };
            if let Some(repaired) = passage.repaired {
                body = repaired.into();
                if let (Some(call), Some(tool)) = (Parcel::cut(&body).single(), &passage.tool) {
                    mirror::write_parameters(call, tool, &mut head.headers);
                }
            }
            reviewer.expect(parcel.request_ids().cloned().zip(passage.expected));
        }

        let answering = async {
            let response =
                self.endpoint.send(head.method, target.as_ref(), head.headers, body).await?;
            self.review(response, reviewer).await
        };
        answering.await.unwrap_or_else(|failure| {
            let error = self.failed(&failure);
            reply::refusal(Refusal::of_all(
                &parcel.unwrap_or_else(|| Parcel::cut(b"")),
                &error,
                StatusCode::BAD_GATEWAY,
            ))
        })
    }

    /// Tells the operator of `failure`, and gives the error for the requests that it costs.
    pub fn failed(&self, failure: &Failure) -> Error {
        self.guard.log.event("server-failed", failure);
        Error::new(INTERNAL_ERROR, format!("The request failed: {failure}"))
    }

    /// Where a request goes, unless to the URL as it is. Any path leads there, but for OAuth's
    /// metadata.
    fn target(&self, head: &Parts) -> Option<Uri> {
        let path = head.uri.path();
        if head.method == Method::GET
            && path.starts_with("/.well-known/")
            && !path.contains("..")
            && !path.contains('%')
        {
            return self.endpoint.at(path);
        }
        self.endpoint.with_query(head.uri.query()?)
    }

    async fn screen(
        &self,
        parcel: &Parcel<'_>,
        as_caller: AsCaller<'_>,
        caller: Caller,
        session: Caller,
    ) -> Result<Passage, Reply> {
        let (guard, upstream) = (&self.guard, &self.upstream);
        let headers = &as_caller.head.headers;
        let mirror = Mirror { headers, is_last_hop: false };
        self.cancelled.note(session, parcel);
        let mut lookup = guard.look_up(parcel, upstream, caller);
        if lookup.is_wanted() {
            lookup = guard.complete(lookup, parcel, upstream, &as_caller, Instant::now()).await;
            // Without a session, the cancellation may be of another client's request.
            if headers.contains_key(header::SESSION) && self.cancelled.take_request(session, parcel)
            {
                return Err(reply::no_events());
            }
        }
        let context =
            Context { upstream, caller, handler: HandlerId(session.0), mirror: Some(mirror) };
        guard.screen(parcel, &lookup, context).map_err(reply::refusal)
    }

    async fn review(
        &self,
        response: Response<Incoming>,
        mut reviewer: Reviewer,
    ) -> Result<Reply, Failure> {
        let (mut head, body) = response.into_parts();
        forwarded::keep_end_to_end(&mut head.headers);
        if head.status == StatusCode::ACCEPTED {
            reviewer.may_resume();
        }
        let is_small =
            body.size_hint().exact().is_some_and(|it| it <= self.guard.most_bytes as u64);
        let mut pieces = Pieces::new(&head.headers, body, self.guard.most_bytes);
        if pieces.are_events() {
            head.headers.entry("x-accel-buffering").or_insert(HeaderValue::from_static("no"));
        }
        if pieces.are_events() || !is_small {
            let body = ReviewedBody { pieces, reviewer }.boxed_unsync();
            return Ok(Response::from_parts(head, Either::Right(body)));
        }
        let mut parts = SmallVec::<[Bytes; 1]>::new();
        while let Some(piece) = pieces.next().await? {
            parts.push(reviewer.review(piece));
        }
        let whole = parts.into_inner().map_or_else(|all| all.concat().into(), |[only]| only);
        Ok(Response::from_parts(head, reply::whole(whole)))
    }
}

/// The server, as one caller reaches it.
struct AsCaller<'a> {
    url: &'a ToUrl,
    head: &'a Parts,
    target: Option<&'a Uri>,
    preface: &'a Preface,
}

impl Ask for AsCaller<'_> {
    async fn ask(&self, id: &Id, request: Vec<u8>) -> Result<Vec<u8>, ListError> {
        let ToUrl { guard, upstream, endpoint, .. } = self.url;
        let mut headers = forwarded::for_list(&self.head.headers);
        if self.head.headers.contains_key(header::METHOD) || Parcel::cut(&request).is_modern() {
            headers.insert(header::METHOD, HeaderValue::from_static(method::LIST));
        }
        let exchange =
            Exchange::post(endpoint, self.target, headers, request.into(), guard.most_bytes);
        let mut exchange = exchange.await?;
        loop {
            let text = match exchange.hear(id).await? {
                Heard::Result(result) => return Ok(result),
                Heard::Other(text) => text,
            };
            // Of what belongs to our request, the client gets only what the server needs it to see.
            for message in &Parcel::cut(&text).messages {
                if message.is(method::LIST_CHANGED) {
                    upstream.note_change();
                } else if message.request_id().is_some() {
                    self.preface.push(message.text);
                }
            }
        }
    }
}
