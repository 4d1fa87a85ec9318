//! The envelope of a JSON-RPC message, with what it carries left as text.

use std::fmt;

use toolgate_core::printable::Printable;

use crate::raw::{self, Members};

/// How much of an error's message is shown.
const MOST_SHOWN_BYTES: usize = 300;

/// The code for a method that the receiver does not have.
pub const METHOD_NOT_FOUND: i64 = -32601;

/// The code for a protocol version that the server does not speak.
pub const UNSUPPORTED_VERSION: i64 = -32022;

/// One message. An id is the text that was sent.
#[derive(Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are JSON-RPC's")]
pub enum Message<'a> {
    Request { id: &'a [u8], method: String },
    Notification { method: String },
    Response { id: &'a [u8], outcome: Result<&'a [u8], ErrorObject> },
}

impl<'a> Message<'a> {
    /// The message on `line`, or each one of a batch. Other text, such as a log line, holds none.
    pub fn all_in(line: &'a [u8]) -> impl Iterator<Item = Self> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        raw::items(line).unwrap_or_else(|| vec![line]).into_iter().filter_map(Self::read)
    }

    fn read(text: &'a [u8]) -> Option<Self> {
        let members = Members::of(text)?;
        members.get("jsonrpc")?;
        // Serialisers write an absent member as `null`.
        let present = |key| members.get(key).filter(|&value| value != b"null");
        Some(match (present("id"), members.string("method")) {
            (Some(id), Some(method)) => Self::Request { id, method },
            (None, Some(method)) => Self::Notification { method },
            (id, None) => {
                let outcome = match present("error") {
                    Some(error) => Err(ErrorObject::read(error)),
                    None => Ok(members.get("result")?),
                };
                Self::Response { id: id?, outcome }
            }
        })
    }
}

/// The `error` of a response. Displays as one line that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ErrorObject {
    /// Its code, unless it has no whole number for one.
    pub code: Option<i64>,
    message: String,
}

impl ErrorObject {
    fn read(text: &[u8]) -> Self {
        let members = Members::of(text);
        let code = members.as_ref().and_then(|it| serde_json::from_slice(it.get("code")?).ok());
        let message = members.and_then(|it| it.string("message"));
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

    fn messages(line: &str) -> Vec<Message<'_>> {
        Message::all_in(line.as_bytes()).collect()
    }

    #[test]
    fn a_batch_holds_each_kind() {
        let line = "\u{feff}[{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"method\":\"ping\"},\
            {\"jsonrpc\":\"2.0\",\"method\":\"note\"},\
            {\"jsonrpc\":\"2.0\",\"error\":null,\"result\":{},\"id\":1}]\r\n";
        let expected = [
            Message::Request { id: b"\"a\"", method: "ping".into() },
            Message::Notification { method: "note".into() },
            Message::Response { id: b"1", outcome: Ok(b"{}") },
        ];
        assert_eq!(messages(line), expected);
    }

    #[test]
    fn log_lines_hold_no_message() {
        for line in ["listening", "[info]", r#"{"level":"info","method":"GET","id":1}"#] {
            assert_eq!(messages(line), []);
        }
    }

    #[test]
    fn an_error_is_safe_to_print() {
        let line = r#"{"jsonrpc":"2.0","id":1,"error":{"code":-1,"message":"a\n\u001b"}}"#;
        let [Message::Response { outcome: Err(error), .. }] = &messages(line)[..] else { panic!() };
        assert_eq!(error.to_string(), r"a\n\u001b (-1)");
    }
}
