//! Number literals. The short ones are read here, and `serde_json` reads the rest.

use serde_json::Number;

use crate::number::Num;

/// A number of a few digits and no exponent.
#[derive(Clone, Copy)]
pub(super) struct Short {
    /// What the digits before the point make, with their sign.
    pub whole: i64,
    pub is_negative: bool,
    pub has_point: bool,
    pub end: usize,
}

/// The number at `start`, if it is short and well-formed. Where `whole` goes unused, no digit is added.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn short(text: &[u8], start: usize) -> Option<Short> {
    const MOST_DIGITS: usize = 18;
    let is_negative = text.get(start) == Some(&b'-');
    let first = start + usize::from(is_negative);
    let (whole, point) = digits(text, first, 0);
    if !(1..=MOST_DIGITS).contains(&(point - first)) || text[first] == b'0' && point > first + 1 {
        return None;
    }
    let (mut end, has_point) = (point, text.get(point) == Some(&b'.'));
    if has_point {
        end = digits(text, point + 1, 0).1;
        if end == point + 1 {
            return None;
        }
    }
    let whole = if is_negative { -whole } else { whole };
    (!matches!(text.get(end), Some(b'e' | b'E'))).then_some(Short {
        whole,
        is_negative,
        has_point,
        end,
    })
}

/// The position after the number at `start`. Its value is never computed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn skip(text: &[u8], start: usize) -> Result<usize, usize> {
    short(text, start)
        .map_or_else(|| read_any(text, start).map(|(_, end)| end), |short| Ok(short.end))
}

/// The number at `start`, and the position after it.
#[inline]
pub(super) fn read(text: &[u8], start: usize) -> Result<(Num, usize), usize> {
    // Up to here both the digits and a power of ten are exact floats, so their quotient is the
    // correctly rounded value.
    const EXACT_DIGITS: usize = 15;
    const TENS: [f64; EXACT_DIGITS] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

    match short(text, start) {
        Some(Short { whole, has_point: false, end, .. }) => Ok((Num::Int(whole.into()), end)),
        Some(Short { whole, is_negative, end, .. }) if end - start <= EXACT_DIGITS + 1 => {
            let point = digits(text, start + usize::from(is_negative), 0).1;
            let all = digits(text, point + 1, whole.abs()).0;
            #[expect(clippy::cast_precision_loss, reason = "fifteen digits are exact")]
            let magnitude = all as f64 / TENS[end - point - 1];
            Ok((Num::Float(if is_negative { -magnitude } else { magnitude }), end))
        }
        _ => read_any(text, start),
    }
}

/// What [`read`] found from `start` to `end`, as `serde_json` holds it.
pub(super) fn parsed(text: &[u8], start: usize, number: Num, end: usize) -> Option<Number> {
    match number {
        Num::Int(integer) => Number::from_i128(integer),
        Num::Float(_) => serde_json::from_slice(&text[start..end]).ok(),
    }
}

/// Appends the digits at `at` to `value`, which means nothing if they are too many.
#[cfg_attr(not(debug_assertions), inline(always))]
fn digits(text: &[u8], mut at: usize, mut value: i64) -> (i64, usize) {
    while let Some(digit @ b'0'..=b'9') = text.get(at) {
        value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
        at += 1;
    }
    (value, at)
}

#[inline(never)]
fn read_any(text: &[u8], start: usize) -> Result<(Num, usize), usize> {
    let is_part = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
    let end = start + text[start..].iter().take_while(is_part).count();
    let number = serde_json::from_slice(&text[start..end]).map_err(|_| end)?;
    Ok((Num::of(&number), end))
}
