//! Why the proxy turns a message away, where a gate inside the server would have no cause to.

use std::fmt;

use hyper::StatusCode;
use toolgate_core::printable::Printable;
use toolgate_mcp::answer::Error;
use toolgate_mcp::errors::{
    HEADER_MISMATCH, INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR,
};

/// Displays as one line, with no value from the message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Breach {
    NotJson,
    /// It is JSON, but no message, for this reason.
    Envelope(&'static str),
    /// Some parser reads it another way, for this reason.
    Ambiguous(&'static str),
    RepeatedKey(String),
    /// It has a key that differs from this one only in case.
    CaseVariant(&'static str),
    /// Its `params` are wrong, for this reason.
    Params(&'static str),
    /// This header disagrees with the body.
    Header(String),
    MissingHeader(String),
    /// It has more than this many bytes.
    TooLarge(usize),
    TooManyRequests,
    /// The tool is not as the snapshot has it.
    Unpinned,
    /// It is in a batch with one that is refused.
    InRefusedBatch,
}

impl Breach {
    /// A stable name for logs.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::NotJson | Self::Envelope(_) | Self::Params(_) | Self::InRefusedBatch => {
                "malformed-message"
            }
            Self::Ambiguous(_) | Self::RepeatedKey(_) | Self::CaseVariant(_) => "ambiguous-message",
            Self::Header(_) | Self::MissingHeader(_) => "header-mismatch",
            Self::TooLarge(_) => "too-large",
            Self::TooManyRequests => "too-many-requests",
            Self::Unpinned => "unpinned-tool",
        }
    }

    pub fn status(&self) -> StatusCode {
        match self {
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooManyRequests => StatusCode::TOO_MANY_REQUESTS,
            Self::Params(_) | Self::Unpinned => StatusCode::OK,
            _ => StatusCode::BAD_REQUEST,
        }
    }

    pub fn to_error(&self) -> Error {
        let (code, title) = match self {
            Self::NotJson => (PARSE_ERROR, "Parse error"),
            Self::Params(_) | Self::Unpinned => (INVALID_PARAMS, "Invalid params"),
            Self::Header(_) | Self::MissingHeader(_) => (HEADER_MISMATCH, "Header mismatch"),
            Self::TooManyRequests => (INTERNAL_ERROR, "Internal error"),
            _ => (INVALID_REQUEST, "Invalid request"),
        };
        Error::new(code, format!("{title}: {self}"))
    }

    /// What a requester gets when it is the response that has this breach.
    pub fn to_server_error(&self) -> Error {
        Error::new(INTERNAL_ERROR, format!("The answer was withheld: {self}"))
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotJson => f.write_str("the message is not strict JSON in UTF-8"),
            Self::Envelope(reason) | Self::Ambiguous(reason) | Self::Params(reason) => {
                f.write_str(reason)
            }
            Self::RepeatedKey(key) => write!(f, "the key {} is repeated", Printable::quoted(key)),
            Self::CaseVariant(key) => write!(f, "a key differs from \"{key}\" only in case"),
            Self::Header(name) => write!(f, "the header {name} disagrees with the body"),
            Self::MissingHeader(name) => write!(f, "the header {name} is missing"),
            Self::TooLarge(most) => write!(f, "the message is over the limit of {most} bytes"),
            Self::TooManyRequests => f.write_str("too many requests are waiting for an answer"),
            Self::Unpinned => f.write_str("not in the pinned snapshot, or differs from it"),
            Self::InRefusedBatch => f.write_str("another message of this batch was refused"),
        }
    }
}
