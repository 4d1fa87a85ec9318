//! Number literals. The short ones are read here, and `serde_json` reads the rest.

use serde_json::Number;

use crate::number::Num;

/// The position after the number at `start`. Its value is never computed.
pub(super) fn skip(text: &[u8], start: usize) -> Result<usize, usize> {
    read(text, start).map(|(_, end)| end)
}

/// The number at `start`, and the position after it.
// Inlined so that `skip` drops the arithmetic.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read(text: &[u8], start: usize) -> Result<(Num, usize), usize> {
    // Up to here both the digits and a power of ten are exact floats, so their quotient is the
    // correctly rounded value.
    const EXACT_DIGITS: usize = 15;
    const TENS: [f64; EXACT_DIGITS] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

    let is_negative = text.get(start) == Some(&b'-');
    let first = start + usize::from(is_negative);
    let (whole, point) = digits(text, first, 0);
    if point == first || text[first] == b'0' && point > first + 1 {
        return Err(point);
    }
    let sign = if is_negative { -1 } else { 1 };
    match text.get(point) {
        Some(b'.') => {
            let (all, end) = digits(text, point + 1, whole);
            let places = end - point - 1;
            if places > 0
                && end - first - 1 <= EXACT_DIGITS
                && !matches!(text.get(end), Some(b'e' | b'E'))
            {
                #[expect(clippy::cast_precision_loss, reason = "fifteen digits are exact")]
                return Ok((Num::Float((sign * all) as f64 / TENS[places]), end));
            }
        }
        Some(b'e' | b'E') => {}
        _ if point - first <= 18 => return Ok((Num::Int((sign * whole).into()), point)),
        _ => {}
    }
    read_any(text, start)
}

/// What [`read`] found from `start` to `end`, as `serde_json` holds it.
pub(super) fn parsed(text: &[u8], start: usize, number: Num, end: usize) -> Option<Number> {
    match number {
        Num::Int(integer) => Number::from_i128(integer),
        Num::Float(_) => serde_json::from_slice(&text[start..end]).ok(),
    }
}

/// Appends the digits at `at` to `value`, which means nothing if they are too many.
#[inline]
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
