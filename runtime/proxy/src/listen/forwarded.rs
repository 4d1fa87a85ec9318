//! Which headers go through to a server at a URL, and which of them tell who is calling.

use std::hash::{Hash, Hasher};

use hyper::HeaderMap;
use hyper::header::{
    ACCEPT_ENCODING, CONNECTION, CONTENT_LENGTH, EXPECT, HOST, HeaderName, PROXY_AUTHENTICATE,
    PROXY_AUTHORIZATION, TE, TRAILER, TRANSFER_ENCODING, UPGRADE,
};
use hyper::http::request::Parts;

use crate::guard::Caller;
use crate::http::header;

/// Takes out the headers that describe one connection, and the length, which is written anew.
pub(super) fn keep_end_to_end(headers: &mut HeaderMap) {
    retain(headers, |name| !is_hop_by_hop(name));
}

/// Makes a client's headers those of the proxy's request. Nothing is asked to be compressed, since
/// it must be read.
pub(super) fn prepare_request(headers: &mut HeaderMap) {
    retain(headers, |name| {
        !is_hop_by_hop(name) && !matches!(*name, HOST | ACCEPT_ENCODING | EXPECT)
    });
}

/// Makes the headers of a call those of a request for the caller's list.
pub(super) fn for_list(call: &HeaderMap) -> HeaderMap {
    let mut headers = call.clone();
    retain(&mut headers, |name| {
        let name = name.as_str();
        !name.starts_with(header::PARAMETER_PREFIX) && !DESCRIBE_THE_BODY.contains(&name)
    });
    headers
}

/// A server may go by any header, so all count but those that are known to differ from one request
/// of a caller to the next. An unknown one that does so costs a list per call, and never a wrong one.
pub(super) fn caller(request: &Parts) -> Caller {
    struct Traits<'a>(&'a Parts);

    impl Hash for Traits<'_> {
        fn hash<H: Hasher>(&self, state: &mut H) {
            self.0.uri.query().hash(state);
            for (name, value) in self.0.headers.iter().filter(|(name, _)| !varies(name.as_str())) {
                (name.as_str(), value.as_bytes()).hash(state);
            }
        }
    }
    Caller::of(Traits(request))
}

const DESCRIBE_THE_BODY: [&str; 6] =
    ["mcp-method", "mcp-name", "content-digest", "content-md5", "digest", "idempotency-key"];

fn varies(name: &str) -> bool {
    const PREFIXES: [&str; 5] =
        [header::PARAMETER_PREFIX, "content-", "accept", "x-b3-", "x-datadog-"];
    const TRACING: [&str; 11] = [
        "b3",
        "baggage",
        "cf-ray",
        "date",
        "last-event-id",
        "sentry-trace",
        "traceparent",
        "tracestate",
        "x-amzn-trace-id",
        "x-cloud-trace-context",
        "x-request-id",
    ];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && name != "accept-language"
        || DESCRIBE_THE_BODY.contains(&name)
        || TRACING.contains(&name)
}

fn is_hop_by_hop(name: &HeaderName) -> bool {
    matches!(
        *name,
        CONNECTION
            | CONTENT_LENGTH
            | PROXY_AUTHENTICATE
            | PROXY_AUTHORIZATION
            | TE
            | TRAILER
            | TRANSFER_ENCODING
            | UPGRADE
    ) || matches!(name.as_str(), "keep-alive" | "proxy-connection")
}

fn retain(headers: &mut HeaderMap, keeps: impl Fn(&HeaderName) -> bool) {
    let unwanted: smallvec::SmallVec<[_; 6]> =
        headers.keys().filter(|name| !keeps(name)).cloned().collect();
    for name in unwanted {
        headers.remove(name);
    }
}
