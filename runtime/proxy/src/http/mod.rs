//! Streamable HTTP: its headers, its streams of events, and a server at a URL.

mod endpoint;
mod events;
mod exchange;
pub(crate) mod mirror;
mod pieces;
mod values;

use hyper::HeaderMap;

pub use self::endpoint::Endpoint;
pub(crate) use self::endpoint::Failure;
pub(crate) use self::events::Event;
pub(crate) use self::exchange::{Exchange, Heard, collect};
pub(crate) use self::pieces::{Piece, Pieces};

pub(crate) const JSON: &str = "application/json";
pub(crate) const EVENT_STREAM: &str = "text/event-stream";

/// The headers that MCP defines.
pub(crate) mod header {
    use hyper::header::HeaderName;

    pub(crate) const SESSION: HeaderName = HeaderName::from_static("mcp-session-id");
    pub(crate) const VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
    pub(crate) const METHOD: HeaderName = HeaderName::from_static("mcp-method");
    pub(crate) const NAME: HeaderName = HeaderName::from_static("mcp-name");
    pub(crate) const LAST_EVENT: HeaderName = HeaderName::from_static("last-event-id");
    pub(crate) const PARAMETER_PREFIX: &str = "mcp-param-";
}

/// Whether any value of the header `name` has `text` in it, whatever its case.
pub(crate) fn mentions(headers: &HeaderMap, name: &hyper::header::HeaderName, text: &str) -> bool {
    let has_text =
        |value: &[u8]| value.windows(text.len()).any(|it| it.eq_ignore_ascii_case(text.as_bytes()));
    headers.get_all(name).iter().any(|value| has_text(value.as_bytes()))
}

/// Whether a body with these headers is compressed, so that it cannot be checked.
pub(crate) fn is_encoded(headers: &HeaderMap) -> bool {
    let mut encodings = headers.get_all(hyper::header::CONTENT_ENCODING).iter();
    encodings.any(|encoding| !encoding.as_bytes().eq_ignore_ascii_case(b"identity"))
}
