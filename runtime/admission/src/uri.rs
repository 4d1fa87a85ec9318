//! The URIs of identifiers and references.

use std::path::{self, Path};

use fluent_uri::{Uri, UriRef};
use percent_encoding::{
    AsciiSet, CONTROLS, percent_decode_str, percent_encode, utf8_percent_encode,
};
use toolgate_core::refusal::{BuildError, Code};

/// The most bytes that an identifier may resolve to.
pub const LONGEST: usize = 2048;

/// The identifier of a root that gives itself none.
pub(crate) const NAMELESS: &str = "toolgate://schema/root";

/// What people write in identifiers although URIs do not allow it.
const UNWISE: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// What must be escaped where any text stands in a path or a fragment.
const LITERAL: &AsciiSet = &UNWISE.add(b'#').add(b'%').add(b'?').add(b'[').add(b']');

/// Resolves a reference that has no fragment against `base`, to its normal form.
#[must_use]
pub fn resolve(base: &str, reference: &str) -> Option<String> {
    let reference = utf8_percent_encode(reference, UNWISE).to_string();
    let (base, relative) = (Uri::parse(base).ok()?, UriRef::parse(reference.as_str()).ok()?);
    // The library declines a base such as a URN. RFC 3986 then keeps only its scheme.
    let resolved = relative
        .resolve_against(&base)
        .ok()
        .or_else(|| Uri::parse(format!("{}:{reference}", base.scheme())).ok())?;
    let normal = resolved.normalize();
    match (normal.scheme().as_str(), normal.authority()) {
        ("http", Some(authority)) => Some(without_port(&normal, authority.as_str(), ":80")),
        ("https", Some(authority)) => Some(without_port(&normal, authority.as_str(), ":443")),
        _ => Some(normal.into_string()),
    }
}

/// A scheme's default port makes no difference to a URI.
fn without_port(uri: &Uri<String>, authority: &str, port: &str) -> String {
    let bare = authority.strip_suffix(port).unwrap_or(authority);
    uri.as_str().replacen(authority, bare, 1)
}

/// The part of a reference before its `#`, and the decoded fragment.
#[must_use]
pub fn split(reference: &str) -> (&str, std::borrow::Cow<'_, str>) {
    let (uri, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    (uri, percent_decode_str(fragment).decode_utf8_lossy())
}

/// The reference to a JSON Pointer within the current resource.
#[must_use]
pub fn fragment(pointer: &str) -> String {
    format!("#{}", utf8_percent_encode(pointer, LITERAL))
}

/// The base URI of a file. It is not opened.
#[must_use]
pub fn of_file(path: &Path) -> String {
    let mut written = String::from("file://");
    for part in &path::absolute(path).unwrap_or_else(|_| path.to_owned()) {
        if part != path::MAIN_SEPARATOR_STR {
            written.push('/');
            written.extend(percent_encode(part.as_encoded_bytes(), LITERAL));
        }
    }
    resolve(NAMELESS, &written).unwrap_or(written)
}

/// Whether `uri` has the host of the meta-schemas.
#[must_use]
pub fn is_reserved(uri: &str) -> bool {
    let authority = Uri::parse(uri).ok().and_then(|uri| uri.authority());
    authority.is_some_and(|authority| authority.host().eq_ignore_ascii_case("json-schema.org"))
}

pub(crate) fn too_long(pointer: String) -> BuildError {
    let message = format!("the identifier resolves to more than {LONGEST} bytes");
    BuildError::new(Code::Limit, pointer, message, "shorten it")
}
