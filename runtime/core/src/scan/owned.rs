//! Strings that are kept, which are decoded while they are read.

use std::borrow::Cow;

use super::escape;
use super::string::{Literal, next_stop};

/// The string whose opening quote is at `quote`, if it is well-formed, and what it stands for.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read(text: &str, quote: usize) -> Option<(Literal, Cow<'_, str>)> {
    let (start, stop) = (quote + 1, next_stop::<false>(text.as_bytes(), quote + 1));
    if text.as_bytes().get(stop) == Some(&b'"') {
        return Some((Literal { start, end: stop, has_escapes: false }, text[start..stop].into()));
    }
    let (end, decoded) = unescape(text, start, stop)?;
    Some((Literal { start, end, has_escapes: true }, decoded.into()))
}

/// Decodes from `at`, whose first stop is known. Gives the position of the closing quote too.
#[inline(never)]
fn unescape(text: &str, mut at: usize, mut stop: usize) -> Option<(usize, String)> {
    // The length is not known yet, and growing costs more than giving room back.
    const USUAL_ROOM: usize = 1024;
    const SPARE_ROOM: usize = 128;
    let bytes = text.as_bytes();
    let mut decoded = String::with_capacity((text.len() - at).min(stop - at + USUAL_ROOM));
    while bytes.get(stop) == Some(&b'\\') {
        decoded.push_str(&text[at..stop]);
        let (character, after) = escape::read(bytes, stop)?;
        decoded.push(character);
        (at, stop) = (after, next_stop::<false>(bytes, after));
    }
    decoded.push_str(&text[at..stop]);
    decoded.shrink_to(2 * decoded.len() + SPARE_ROOM);
    (bytes.get(stop) == Some(&b'"')).then_some((stop, decoded))
}
