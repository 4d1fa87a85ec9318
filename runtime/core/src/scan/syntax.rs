//! JSON's punctuation. This and its two siblings accept exactly the text that `serde_json` does.

use super::string::Literal;

/// The position after what was read or, on failure, how far reading got.
pub(super) type Step = Result<usize, usize>;

/// `serde_json` refuses to open a container at this depth.
const TOO_DEEP: u32 = 127;

/// The first byte from `at` that is not white space, and its position. Zero at the end.
#[inline]
pub(super) fn token(text: &[u8], mut at: usize) -> (u8, usize) {
    loop {
        let byte = text.get(at).copied().unwrap_or(0);
        if byte > b' ' || !matches!(byte, b' ' | b'\n' | b'\r' | b'\t') {
            return (byte, at);
        }
        at += 1;
    }
}

/// Reads `word`.
#[inline]
pub(super) fn word<const N: usize>(text: &[u8], at: usize, word: [u8; N]) -> Step {
    if text.get(at..at + N) == Some(&word) { Ok(at + N) } else { Err(at) }
}

/// Reads the comma-separated elements after the bracket at `at`. `element` gets each first token.
#[inline]
fn sequence(
    text: &[u8],
    at: usize,
    depth: u32,
    close: u8,
    mut element: impl FnMut(u8, usize) -> Step,
) -> Step {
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
#[inline]
pub(super) fn array(
    text: &[u8],
    at: usize,
    depth: u32,
    item: impl FnMut(u8, usize) -> Step,
) -> Step {
    sequence(text, at, depth, b']', item)
}

/// Reads the object at `at`. `member` reads each value, given its name, first byte and position.
#[inline]
pub(super) fn object(
    text: &[u8],
    at: usize,
    depth: u32,
    mut member: impl FnMut(Literal, u8, usize) -> Step,
) -> Step {
    sequence(text, at, depth, b'}', |byte, at| {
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
    })
}
