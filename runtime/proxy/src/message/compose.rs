//! The messages that the proxy writes itself.

use serde_json::{Value, json};
use toolgate_mcp::answer::Error;

use super::{Id, method};

/// An error response. An id that could not be read is left out.
pub(crate) fn error(id: Option<&Id>, error: &Error) -> Vec<u8> {
    response(id, "error", &error_object(error))
}

pub(crate) fn error_object(Error { code, message }: &Error) -> Vec<u8> {
    json!({ "code": code, "message": message }).to_string().into()
}

pub(crate) fn tool_error(id: Option<&Id>, text: &str, is_modern: bool) -> Vec<u8> {
    let mut result = json!({ "content": [{ "type": "text", "text": text }], "isError": true });
    if is_modern {
        result["resultType"] = "complete".into();
    }
    response(id, "result", result.to_string().as_bytes())
}

/// A response whose `outcome`, `result` or `error`, has this text.
pub(crate) fn response(id: Option<&Id>, outcome: &str, text: &[u8]) -> Vec<u8> {
    let id = id.map(|id| format!(r#""id":{id},"#)).unwrap_or_default();
    [format!(r#"{{"jsonrpc":"2.0",{id}"{outcome}":"#).as_bytes(), text, b"}"].concat()
}

pub(crate) fn request(id: &Id, method: &str, params: &[u8]) -> Vec<u8> {
    let start = format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":"#);
    [start.as_bytes(), params, b"}"].concat()
}

pub(crate) fn cancellation(id: &Id) -> Vec<u8> {
    let method = method::CANCELLED;
    format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{{"requestId":{id}}}}}"#).into()
}

/// An object of these keys, each with the text of its value.
pub(crate) fn object<'a>(members: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let member = |(key, value)| [Value::from(key).to_string().as_bytes(), b":", value].concat();
    let members: Vec<_> = members.into_iter().map(member).collect();
    [b"{", &members.join(&b',')[..], b"}"].concat()
}

pub(crate) fn array(items: &[impl std::borrow::Borrow<[u8]>]) -> Vec<u8> {
    [b"[", &items.join(&b',')[..], b"]"].concat()
}

/// `json` as one line, with its end. In JSON a line break can only be white space.
pub(crate) fn line(json: &[u8]) -> Vec<u8> {
    let json = json.trim_ascii_end();
    let mut line = Vec::with_capacity(json.len() + 1);
    line.extend(json.iter().map(|&byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte }));
    line.push(b'\n');
    line
}
