//! The headers that repeat parts of a request's body, so that gateways can route without reading it.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hyper::HeaderMap;
use hyper::header::{HeaderName, HeaderValue};
use toolgate_core::number::Num;
use toolgate_mcp::raw::{self, Members};

use super::header;
use crate::guard::Tool;
use crate::message::{Breach, Message, meta, method};

const ENCODED: (&str, &str) = ("=?base64?", "?=");

/// The headers of a request, to be held against its body.
#[derive(Clone, Copy)]
pub(crate) struct Mirror<'a> {
    pub headers: &'a HeaderMap,
    /// Whether a missing one is the proxy's to refuse, since no HTTP server stands behind it.
    pub is_last_hop: bool,
}

impl Mirror<'_> {
    pub fn check(self, message: &Message<'_>) -> Result<(), Breach> {
        let is_task = message.method.as_ref().is_some_and(|it| it.starts_with("tasks/"));
        standard(message).try_for_each(|(name, value)| {
            // Tasks are an extension, and not every client that has them sends this.
            let is_optional = is_task && name == header::NAME;
            self.compare(message, &name, value, is_optional)
        })
    }

    pub fn check_parameters(self, call: &Message<'_>, tool: &Tool) -> Result<(), Breach> {
        parameters(call, tool).try_for_each(|(name, value)| self.compare(call, &name, value, false))
    }

    fn compare(
        self,
        message: &Message<'_>,
        name: &HeaderName,
        value: Option<&[u8]>,
        is_optional: bool,
    ) -> Result<(), Breach> {
        let mut sent = self.headers.get_all(name).iter().peekable();
        if sent.peek().is_none() {
            let is_required = self.is_last_hop && message.is_modern() && message.id.is_some();
            let is_missing = is_required && !is_optional && value.and_then(spelling).is_some();
            return if is_missing { Err(Breach::MissingHeader(name.to_string())) } else { Ok(()) };
        }
        let agrees = sent.all(|sent| value.is_some_and(|value| says(sent, value)));
        if agrees { Ok(()) } else { Err(Breach::Header(name.to_string())) }
    }
}

/// The headers for a request that stands alone, but for those of a tool's parameters.
pub(crate) fn headers_of(message: &Message<'_>) -> HeaderMap {
    standard(message)
        .filter_map(|(name, value)| Some((name, encode(&spelling(value?)?)?)))
        .collect()
}

/// Makes `headers` mirror the arguments of `call`, if it stands alone.
pub(crate) fn write_parameters(call: &Message<'_>, tool: &Tool, headers: &mut HeaderMap) {
    for (name, value) in parameters(call, tool) {
        let was_sent = headers.remove(&name).is_some();
        let value = value.filter(|_| was_sent || call.is_modern());
        headers.extend(value.and_then(|value| Some((name, encode(&spelling(value)?)?))));
    }
}

/// Each header that applies to `message`, and the text of the value that it mirrors.
fn standard<'a>(message: &Message<'a>) -> impl Iterator<Item = (HeaderName, Option<&'a [u8]>)> {
    let name = match message.method.as_deref() {
        Some(method::CALL | "prompts/get") => Some("name"),
        Some("resources/read") => Some("uri"),
        Some(method) if method.starts_with("tasks/") && message.params.get("taskId").is_some() => {
            Some("taskId")
        }
        _ => None,
    };
    let mirrored = [
        message.meta.present(meta::VERSION).map(|version| (header::VERSION, Some(version))),
        message.members.present("method").map(|method| (header::METHOD, Some(method))),
        name.map(|key| (header::NAME, message.params.present(key))),
    ];
    mirrored.into_iter().flatten()
}

fn parameters<'a>(
    call: &Message<'a>,
    tool: &Tool,
) -> impl Iterator<Item = (HeaderName, Option<&'a [u8]>)> {
    let arguments = call.params.get("arguments");
    tool.header_parameters().iter().filter_map(move |parameter| {
        let member = |object, key: &String| Members::of(object)?.present(key);
        let value =
            arguments.and_then(|arguments| parameter.path.iter().try_fold(arguments, member));
        Some((format!("{}{}", header::PARAMETER_PREFIX, parameter.name).parse().ok()?, value))
    })
}

fn number(text: &[u8]) -> Option<Num> {
    serde_json::from_slice(text).ok().as_ref().map(Num::of)
}

/// How a header spells a string, a number or a boolean, before any encoding.
fn spelling(value: &[u8]) -> Option<Cow<'_, str>> {
    match value.first()? {
        b'"' => raw::string(value),
        b'{' | b'[' => None,
        _ => match number(value).and_then(Num::as_integer) {
            Some(integer) => Some(integer.to_string().into()),
            None => str::from_utf8(value).ok().map(Cow::from),
        },
    }
}

fn encoded_part(text: &str) -> Option<&str> {
    text.strip_prefix(ENCODED.0)?.strip_suffix(ENCODED.1)
}

fn encode(text: &str) -> Option<HeaderValue> {
    let is_plain = text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
        && text.trim() == text
        && encoded_part(text).is_none();
    let encoded = || format!("{}{}{}", ENCODED.0, STANDARD.encode(text), ENCODED.1);
    HeaderValue::try_from(if is_plain { text.to_owned() } else { encoded() }).ok()
}

/// Whether the header `sent` stands for `value`.
fn says(sent: &HeaderValue, value: &[u8]) -> bool {
    let Ok(sent) = sent.to_str() else { return false };
    let sent = match encoded_part(sent).map(|encoded| STANDARD.decode(encoded)) {
        Some(Ok(decoded)) => Cow::from(decoded),
        Some(Err(_)) => return false,
        None => sent.as_bytes().into(),
    };
    spelling(value).is_some_and(|it| it.as_bytes() == &*sent)
        || number(value).is_some_and(|value| number(&sent) == Some(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_is_written_as_a_header_that_says_it_and_no_other() {
        let cases = [
            (r#""us-west1""#, "us-west1"),
            (r#"" padded ""#, "=?base64?IHBhZGRlZCA=?="),
            (r#""a\r\nb: c""#, "=?base64?YQ0KYjogYw==?="),
            (r#""é""#, "=?base64?w6k=?="),
            (r#""=?base64?YQ==?=""#, "=?base64?PT9iYXNlNjQ/WVE9PT89?="),
            (r#""a""#, "a"),
            ("4.2e1", "42"),
            ("false", "false"),
        ];
        for (value, expected) in cases {
            let header = encode(&spelling(value.as_bytes()).unwrap()).unwrap();
            assert_eq!(header, expected);
            assert!(
                cases.iter().all(|(other, _)| says(&header, other.as_bytes()) == (*other == value))
            );
        }
        let header = HeaderValue::from_static("42.0");
        assert!(says(&header, b"42") && !says(&header, br#""42""#));
    }
}
