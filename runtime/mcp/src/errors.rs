//! JSON-RPC's errors.

use std::fmt;

use toolgate_core::printable::Printable;

use crate::raw::Members;

/// How much of an error's message is shown.
const MOST_SHOWN_BYTES: usize = 300;

/// The code for text that is not JSON.
pub const PARSE_ERROR: i64 = -32700;

/// The code for JSON that is no message.
pub const INVALID_REQUEST: i64 = -32600;

/// The code for a method that the receiver does not have.
pub const METHOD_NOT_FOUND: i64 = -32601;

/// The code for an unknown tool, or a malformed call.
pub const INVALID_PARAMS: i64 = -32602;

/// The code for a fault of the server.
pub const INTERNAL_ERROR: i64 = -32603;

/// The code for HTTP headers that are missing, or disagree with the body.
pub const HEADER_MISMATCH: i64 = -32020;

/// The code for a capability that the client lacks.
pub const MISSING_CAPABILITY: i64 = -32021;

/// The code for a protocol version that the server does not speak.
pub const UNSUPPORTED_VERSION: i64 = -32022;

/// The `error` of a response. Displays as one line that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ErrorObject {
    /// Its code, unless it has no whole number for one.
    pub code: Option<i64>,
    message: String,
}

impl ErrorObject {
    /// Reads the text of an `error`, whatever it holds.
    #[must_use]
    pub fn read(text: &[u8]) -> Self {
        let members = Members::of(text);
        let code = members.as_ref().and_then(|it| serde_json::from_slice(it.get("code")?).ok());
        let message = members.and_then(|it| it.string("message")).map(String::from);
        Self { code, message: message.unwrap_or_else(|| String::from_utf8_lossy(text).into()) }
    }
}

impl fmt::Display for ErrorObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Printable::new(&self.message, MOST_SHOWN_BYTES))?;
        self.code.map_or(Ok(()), |code| write!(f, " ({code})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_safe_to_print() {
        let error = ErrorObject::read(br#"{"code":-1,"message":"a\n\u001b"}"#);
        assert_eq!(error.to_string(), r"a\n\u001b (-1)");
    }
}
