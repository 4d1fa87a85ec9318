//! The rest of a long string, read sixty-four bytes at a time with no branch for a usual escape.

use wide::u8x16;

use super::escape;
use crate::meter;

pub(super) const STRIDE: usize = 64;

/// The position of a string's closing quote, and whether escapes were passed on the way.
pub(super) type End = (usize, bool);

/// A bit for each byte of a stride that is of some kind.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    /// Quotes and control characters.
    pub ends: u64,
    pub backslashes: u64,
    /// Bytes that are known to make a whole escape after a backslash. Others are looked up.
    pub escapable: u64,
    pub is_ascii: bool,
}

/// The end of the string that goes on at `from`.
#[inline(never)]
pub(super) fn read(text: &[u8], from: usize) -> Option<End> {
    #[cfg(target_arch = "x86_64")]
    if let Some(read) = super::avx2::reader() {
        return read(text, from);
    }
    read_anywhere(text, from)
}

#[inline(never)]
fn read_anywhere(text: &[u8], from: usize) -> Option<End> {
    read_with(text, from, marks)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn marks(stride: &[u8; STRIDE]) -> Marks {
    let (mut marks, mut all) =
        (Marks { ends: 0, backslashes: 0, escapable: 0, is_ascii: true }, u8x16::ZERO);
    let add = |bits: &mut u64, found: u8x16| *bits = *bits << 16 | u64::from(found.to_bitmask());
    for &block in stride.as_chunks().0.iter().rev() {
        let bytes = u8x16::from_array(block);
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        add(&mut marks.ends, is(b'"') | bytes.min(u8x16::splat(0x1f)).simd_eq(bytes));
        add(&mut marks.backslashes, is(b'\\'));
        add(&mut marks.escapable, is(b'"') | is(b'n'));
        all |= bytes;
    }
    Marks { is_ascii: all.to_bitmask() == 0, ..marks }
}

/// `read`, with a way to find the marks.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_with(
    text: &[u8],
    from: usize,
    marks_of: impl Fn(&[u8; STRIDE]) -> Marks,
) -> Option<End> {
    let (mut at, mut has_escapes, mut is_ascii) = (from, false, true);
    while at < text.len() {
        meter::count(1);
        let Marks { ends, backslashes, escapable, is_ascii: is_narrow } =
            if let Some(stride) = text[at..].first_chunk() {
                marks_of(stride)
            } else {
                let (last, shift) = last_block(text, at);
                let Marks { ends, backslashes, escapable, is_ascii } = marks_of(&last);
                Marks {
                    ends: ends >> shift,
                    backslashes: backslashes >> shift,
                    escapable: escapable >> shift,
                    is_ascii,
                }
            };
        is_ascii &= is_narrow;
        let mut escapes =
            if backslashes & backslashes << 1 == 0 { backslashes } else { unescaped(backslashes) };
        let ends = ends & !(escapes << 1);
        escapes &= ends.wrapping_sub(1) & !ends;
        has_escapes |= escapes != 0;

        // A backslash that ends the stride is among these, so the next never starts inside an escape.
        let (mut unusual, mut next) = (escapes & !(escapable >> 1), 0);
        while unusual != 0 {
            let start = at + unusual.trailing_zeros() as usize;
            if start >= next {
                next = escape::read(text, start)?.1;
            }
            unusual &= unusual - 1;
        }
        if ends != 0 {
            let end = at + ends.trailing_zeros() as usize;
            let is_sound = text[end] == b'"'
                && (is_ascii || simdutf8::basic::from_utf8(&text[from..end]).is_ok());
            return is_sound.then_some((end, has_escapes));
        }
        at = next.max(at + STRIDE);
    }
    None
}

/// Those of the `backslashes` that no other one escapes.
#[inline]
fn unescaped(mut backslashes: u64) -> u64 {
    let mut kept = 0;
    while backslashes != 0 {
        let first = backslashes & backslashes.wrapping_neg();
        kept |= first;
        backslashes &= !(first | first << 1);
    }
    kept
}

/// The block that ends the text, and how much of it lies before `at`.
#[inline]
pub(super) fn last_block<const SIZE: usize>(text: &[u8], at: usize) -> ([u8; SIZE], usize) {
    let last = text.last_chunk().copied().unwrap_or_else(|| padded(text));
    (last, SIZE - text.len().saturating_sub(at))
}

/// A text shorter than a block, at the end of one.
#[cold]
fn padded<const SIZE: usize>(text: &[u8]) -> [u8; SIZE] {
    let mut block = [0; SIZE];
    block[SIZE - text.len()..].copy_from_slice(text);
    block
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_reader_agrees_with_serde_json_wherever_a_stride_ends() {
        #[rustfmt::skip]
        let pieces: [&[u8]; 16] = [
            br"\n", br"\r", br#"\""#, br"\\", br"\\\\", br"\\n", br"\u00e9", br"\ud83d\ude80", "é".as_bytes(),
            br"\x", br"\ud83d", br"\ude80", b"\n", b"\xff", b"\\", b"\"",
        ];
        for (before, after) in
            (50..70).chain([0, 120]).flat_map(|before| [(before, 0), (before, 70)])
        {
            for (first, second) in
                pieces.iter().flat_map(|first| pieces.map(|second| (*first, second)))
            {
                let text =
                    [b"\"", &vec![b'a'; before][..], first, second, b"\"", &vec![b' '; after]]
                        .concat();
                let mut strings = serde_json::Deserializer::from_slice(&text).into_iter::<String>();
                let end = strings.next().unwrap().ok().map(|_| strings.byte_offset() - 1);
                let expected = end.map(|end| (end, text[..end].contains(&b'\\')));
                assert_eq!(read(&text, 1), expected, "{}", text.escape_ascii());
                assert_eq!(read_anywhere(&text, 1), expected, "{}", text.escape_ascii());
            }
        }
    }
}
