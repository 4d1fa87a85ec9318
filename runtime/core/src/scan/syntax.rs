//! JSON's punctuation. This and its two siblings accept exactly the text that `serde_json` does.

use super::string::Literal;
use crate::compact::Compact;
use crate::view::View;

/// The position after what was read or, on failure, how far reading got.
pub(super) type Progress = Result<usize, usize>;

/// `serde_json` refuses to open a container at this depth.
const TOO_DEEP: u32 = 127;

/// The first byte from `at` that is not white space, and its position. Zero at the end.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn token(text: &[u8], mut at: usize) -> (u8, usize) {
    loop {
        let Some(&byte) = text.get(at) else { return (0, at) };
        if byte > b' ' || byte != b' ' && !matches!(byte, b'\n' | b'\r' | b'\t') {
            return (byte, at);
        }
        at += 1;
    }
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
        (byte, at) = token(text, element(byte, at)?);
        if byte != b',' {
            return if byte == close { Ok(at + 1) } else { Err(at) };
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
            let name = Literal::read(text, at)?;
            let (colon, at) = token(text, name.after());
            if colon != b':' {
                return Err(at);
            }
            let (byte, at) = token(text, at + 1);
            member(name, byte, at)
        },
    )
}
