//! JSON's punctuation. This and its two siblings accept exactly the text that `serde_json` does.

use super::string::{Literal, stops};
use crate::compact::{Compact, is_reserved};
use crate::meter;
use crate::program::{Types, Words};
use crate::view::View;

/// The position after what was read or, on failure, how far reading got.
pub(super) type Progress = Result<usize, usize>;

/// `serde_json` refuses to open a container at this depth.
const TOO_DEEP: u32 = 127;

/// The first byte from `at` that is not white space, and its position. Zero at the end.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn token(text: &[u8], at: usize) -> (u8, usize) {
    match text.get(at) {
        Some(&byte) if byte > b' ' => (byte, at),
        Some(b' ')
            if let Some(&byte) = text.get(at + 1)
                && byte > b' ' =>
        {
            (byte, at + 1)
        }
        _ => token_after_space(text, at),
    }
}

#[cold]
#[inline(never)]
fn token_after_space(text: &[u8], mut at: usize) -> (u8, usize) {
    const SPACES: u64 = u64::from_le_bytes([b' '; 8]);
    loop {
        match text.get(at) {
            Some(b' ' | b'\n' | b'\r' | b'\t') => at += 1,
            byte => return (byte.copied().unwrap_or(0), at),
        }
        if let Some(&indentation) = text[at..].first_chunk() {
            at += (u64::from_le_bytes(indentation) ^ SPACES).trailing_zeros() as usize / 8;
        }
    }
}

/// The kind of value that starts with `byte`, if any does.
#[inline]
pub(super) fn kind(byte: u8) -> Types {
    match byte {
        b'"' => Types::STRING,
        b'{' => Types::OBJECT,
        b'[' => Types::ARRAY,
        b't' | b'f' => Types::BOOLEAN,
        b'n' => Types::NULL,
        _ => Types::NUMBER,
    }
}

/// Whether only white space is left from `at`.
#[inline]
pub(super) fn is_end(text: &[u8], at: usize) -> bool {
    at == text.len() || token(text, at).1 == text.len()
}

/// Reads `true`, `false` or `null`.
#[inline]
pub(super) fn word(
    text: &[u8],
    at: usize,
) -> Result<(View<'static, Compact<'static>>, usize), usize> {
    match text.get(at..).and_then(<[u8]>::first_chunk) {
        Some(b"true") => Ok((View::Bool(true), at + 4)),
        Some(b"null") => Ok((View::Null, at + 4)),
        Some(b"fals") if text.get(at + 4) == Some(&b'e') => Ok((View::Bool(false), at + 5)),
        _ => Err(at),
    }
}

/// Reads the comma-separated elements after the bracket at `at`. `element` gets each first token.
#[cfg_attr(not(debug_assertions), inline(always))]
fn sequence(
    text: &[u8],
    at: usize,
    depth: u32,
    close: u8,
    mut element: impl FnMut(u8, usize) -> Progress,
) -> Progress {
    if depth >= TOO_DEEP {
        return Err(at);
    }
    let (mut byte, mut at) = token(text, at + 1);
    if byte == close {
        return Ok(at + 1);
    }
    loop {
        meter::count(1);
        at = element(byte, at)?;
        if text.get(at) != Some(&b',') {
            (byte, at) = token(text, at);
            if byte != b',' {
                return if byte == close { Ok(at + 1) } else { Err(at) };
            }
        }
        (byte, at) = token(text, at + 1);
    }
}

/// Reads the array at `at`. `item` reads each item, given its first byte and position.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn array(
    text: &[u8],
    at: usize,
    depth: u32,
    item: impl FnMut(u8, usize) -> Progress,
) -> Progress {
    sequence(text, at, depth, b']', item)
}

/// Reads the object at `at`. `member` reads each value, given its name, first byte and position.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn object(
    text: &[u8],
    at: usize,
    depth: u32,
    mut member: impl FnMut(Literal, u8, usize) -> Progress,
) -> Progress {
    members(
        text,
        at,
        depth,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |name, byte, at| member(name.literal, byte, at),
    )
}

/// A member's name, ready to be looked up.
#[derive(Clone, Copy)]
pub(super) struct Name<'t> {
    pub literal: Literal,
    pub raw: &'t [u8],
    /// [`Words::UNUSUAL`] if it has escapes, or is one that `serde_json` reserves.
    pub words: Words,
}

/// Like [`object`], with more about each name.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn members<'t>(
    text: &'t [u8],
    at: usize,
    depth: u32,
    mut member: impl FnMut(Name<'t>, u8, usize) -> Progress,
) -> Progress {
    sequence(
        text,
        at,
        depth,
        b'}',
        #[cfg_attr(not(debug_assertions), inline(always))]
        |byte, at| {
            if byte != b'"' {
                return Err(at);
            }
            let (name, (byte, at)) = if let Some((name, byte)) = short_name(text, at + 1) {
                let at = name.literal.after() + 1;
                (name, if byte > b' ' { (byte, at) } else { token(text, at) })
            } else {
                let (name, after_colon) = any_name(text, at).ok_or(at)?;
                (name, token(text, after_colon))
            };
            member(name, byte, at)
        },
    )
}

/// The name at `start` and the byte after its colon, if one block settles both.
#[cfg_attr(not(debug_assertions), inline(always))]
fn short_name(text: &[u8], start: usize) -> Option<(Name<'_>, u8)> {
    let window = text.get(start..)?.first_chunk::<24>()?;
    let block = window.first_chunk()?;
    let length = (stops::<true>(*block) | 1 << block.len()).trailing_zeros() as usize;
    if window[length..length + 2] != *b"\":" {
        return None;
    }
    let literal = Literal { start, end: start + length, has_escapes: false };
    let name = Name { literal, raw: &block[..length], words: Words::of_start(window, length) };
    Some((name, window[length + 2]))
}

/// The name whose opening quote is at `quote`, and the position after its colon.
#[cfg_attr(not(debug_assertions), inline(always))]
fn any_name(text: &[u8], quote: usize) -> Option<(Name<'_>, usize)> {
    let literal = Literal::read_out_of_line(text, quote)?;
    let (raw, (colon, at)) = (literal.raw(text), token(text, literal.after()));
    let words =
        if literal.has_escapes || is_reserved(raw) { Words::UNUSUAL } else { Words::of(raw) };
    (colon == b':').then_some((Name { literal, raw, words }, at + 1))
}
