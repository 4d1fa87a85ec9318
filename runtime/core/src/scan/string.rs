//! String literals, read sixteen bytes at a time and decoded only when something needs the text.

use smallvec::SmallVec;
use wide::{i8x16, u8x16};

use crate::meter;
use crate::program::{Bounds, Words};

/// Room to decode an ordinary string without allocating.
pub(super) type Buffer = SmallVec<[u8; 512]>;

const BLOCK: usize = 16;
/// Long strings are read four blocks at a time.
const STRIDE: usize = 4 * BLOCK;

/// A well-formed string in the text, without its quotes.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    pub start: usize,
    pub end: usize,
    pub has_escapes: bool,
}

/// A bit for each quote, backslash and control character, and if `ASCII` for each byte above ASCII.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn stops<const ASCII: bool>(block: [u8; BLOCK]) -> u32 {
    // With this bit flipped, a quote comes right after the control characters. The comparison is
    // signed, so the top bit decides whether the bytes above ASCII come before them all.
    let flipped: u8 = if ASCII { 0x02 } else { 0x82 };
    let splat = |byte: u8| i8x16::splat(byte.cast_signed());
    let bytes = i8x16::from_array(block.map(u8::cast_signed));
    let low = (bytes ^ splat(flipped)).simd_lt(splat((b'"' ^ flipped) + 1));
    (low | bytes.simd_eq(splat(b'\\'))).to_bitmask()
}

/// The position of the first stop from `at`, or the end of the text.
#[cfg_attr(not(debug_assertions), inline(always))]
fn next_stop<const ASCII: bool>(text: &[u8], mut at: usize) -> usize {
    while let Some(block) = text.get(at..at.wrapping_add(BLOCK)).and_then(<[u8]>::first_chunk) {
        let stops = stops::<ASCII>(*block);
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += BLOCK;
    }
    let (last, shift) = last_block(text, at);
    at + ((stops::<ASCII>(last) | 1 << BLOCK) >> shift).trailing_zeros() as usize
}

/// The block that ends the text, and how much of it lies before `at`.
#[inline]
fn last_block<const SIZE: usize>(text: &[u8], at: usize) -> ([u8; SIZE], usize) {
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

/// The stops among the bytes of a stride, and whether any byte is above ASCII.
#[cfg_attr(not(debug_assertions), inline(always))]
fn stride_stops(stride: &[u8; STRIDE]) -> (u64, bool) {
    let (mut found, mut all) = (0, u8x16::ZERO);
    for &block in stride.as_chunks().0.iter().rev() {
        found = found << BLOCK | u64::from(stops::<false>(block));
        all |= u8x16::from_array(block);
    }
    (found, all.to_bitmask() != 0)
}

/// For each byte, the character that it stands for after a backslash, or zero.
static SHORT_ESCAPES: [u8; 256] = {
    let (written, meant) = (br#""\/bfnrt"#, b"\"\\/\x08\x0c\n\r\t");
    let (mut table, mut index) = ([0; 256], 0);
    while index < written.len() {
        table[written[index] as usize] = meant[index];
        index += 1;
    }
    table
};

/// The character that the escape at `at` stands for, and the position after it.
fn escape(text: &[u8], at: usize) -> Option<(char, usize)> {
    match SHORT_ESCAPES[usize::from(*text.get(at + 1)?)] {
        0 => unicode_escape(text, at),
        byte => Some((byte.into(), at + 2)),
    }
}

#[inline(never)]
fn unicode_escape(text: &[u8], at: usize) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |sum, &digit| Some(sum << 4 | char::from(digit).to_digit(16)?))
    };
    let first = unit(at)?;
    if let Some(character) = char::from_u32(first) {
        return Some((character, at + 6));
    }
    let pair = [first.try_into().ok()?, unit(at + 6)?.try_into().ok()?];
    Some((char::decode_utf16(pair).next()?.ok()?, at + 12))
}

impl Literal {
    /// Reads the string whose opening quote is at `quote`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(text: &[u8], quote: usize) -> Result<Self, usize> {
        let start = quote + 1;
        let mut from = start;
        if let Some(window) = text.get(start..start.wrapping_add(2 * BLOCK + 1)) {
            let blocks = window.as_chunks().0;
            let found = u64::from(stops::<true>(blocks[0]) | stops::<true>(blocks[1]) << BLOCK);
            let length = (found | 1 << (2 * BLOCK)).trailing_zeros() as usize;
            from += length;
            if window[length] == b'"' {
                return Ok(Self { start, end: from, has_escapes: false });
            }
        }
        let (end, has_escapes) = Self::read_on(text, from).ok_or(text.len())?;
        Ok(Self { start, end, has_escapes })
    }

    /// `read` as a call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_out_of_line(text: &[u8], quote: usize) -> Option<Self> {
        let (end, has_escapes) = Self::read_on(text, quote + 1)?;
        Some(Self { start: quote + 1, end, has_escapes })
    }

    /// The end of the string that goes on at `from`, and whether it has escapes from there.
    #[inline(never)]
    fn read_on(text: &[u8], from: usize) -> Option<(usize, bool)> {
        let stop = next_stop::<true>(text, from);
        if text.get(stop) == Some(&b'"') {
            Some((stop, false))
        } else {
            Self::read_rest(text, stop)
        }
    }

    /// Goes on from the first byte that is not plain ASCII. Escapes come in clusters, so every stop
    /// of a stride is handled before the next one is loaded.
    #[inline(never)]
    fn read_rest(text: &[u8], from: usize) -> Option<(usize, bool)> {
        let (mut at, mut has_escapes, mut is_ascii) = (from, false, true);
        while at < text.len() {
            meter::count(1);
            let (mut stops, is_wide) = if let Some(stride) = text[at..].first_chunk() {
                stride_stops(stride)
            } else {
                let (last, shift) = last_block(text, at);
                let (stops, is_wide) = stride_stops(&last);
                (stops >> shift, is_wide)
            };
            is_ascii &= !is_wide;
            let mut after = 0;
            while stops != 0 {
                let stop = at + stops.trailing_zeros() as usize;
                stops &= stops - 1;
                if stop < after {
                    continue;
                }
                after = match text.get(stop..) {
                    Some(&[b'\\', next, ..]) if SHORT_ESCAPES[usize::from(next)] != 0 => stop + 2,
                    Some([b'"', ..]) => {
                        let is_utf8 =
                            is_ascii || simdutf8::basic::from_utf8(&text[from..stop]).is_ok();
                        return is_utf8.then_some((stop, has_escapes));
                    }
                    _ => unicode_escape(text, stop)?.1,
                };
                has_escapes = true;
            }
            at = after.max(at + STRIDE);
        }
        None
    }

    /// The position after the closing quote.
    #[inline]
    pub fn after(self) -> usize {
        self.end + 1
    }

    /// The string as it is written.
    #[inline]
    pub fn raw(self, text: &[u8]) -> &[u8] {
        &text[self.start..self.end]
    }

    /// The [`Words`] of the string as it is written, read without branching on its length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn words(self, text: &[u8]) -> Words {
        match text.get(self.start..).and_then(<[u8]>::first_chunk) {
            Some(block) if self.end - self.start <= BLOCK => {
                Words::of_start(block, self.end - self.start)
            }
            _ => Words::of(self.raw(text)),
        }
    }

    /// Hands the decoded bytes to `piece`, a run at a time.
    fn for_each_piece(self, text: &[u8], mut piece: impl FnMut(&[u8])) {
        let mut at = self.start;
        loop {
            let stop = next_stop::<false>(text, at);
            piece(&text[at..stop]);
            let Some((character, after)) = escape(text, stop).filter(|_| stop < self.end) else {
                return;
            };
            piece(character.encode_utf8(&mut [0; 4]).as_bytes());
            at = after;
        }
    }

    /// The decoded bytes, which are put in `buffer` if they differ from the written ones.
    #[inline]
    pub fn bytes<'b>(self, text: &'b [u8], buffer: &'b mut Buffer) -> &'b [u8] {
        if !self.has_escapes {
            return self.raw(text);
        }
        self.for_each_piece(text, |piece| buffer.extend_from_slice(piece));
        buffer
    }

    /// Whether it stands for `wanted`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is(self, text: &[u8], wanted: &str) -> bool {
        if self.has_escapes {
            self.is_decoded(text, wanted)
        } else {
            self.raw(text) == wanted.as_bytes()
        }
    }

    #[cold]
    fn is_decoded(self, text: &[u8], wanted: &str) -> bool {
        self.bytes(text, &mut Buffer::new()) == wanted.as_bytes()
    }

    /// A copy of the decoded bytes.
    pub fn to_vec(self, text: &[u8]) -> Vec<u8> {
        self.bytes(text, &mut Buffer::new()).to_vec()
    }

    /// The decoded text.
    #[inline]
    pub fn decode<'b>(self, text: &'b [u8], buffer: &'b mut Buffer) -> &'b str {
        // Reading the literal has checked its encoding already.
        simdutf8::basic::from_utf8(self.bytes(text, buffer)).unwrap_or_default()
    }

    /// `minLength` and `maxLength`.
    #[inline]
    pub fn has_length(self, text: &[u8], bounds: Bounds) -> bool {
        const LONGEST_SPELLING: u64 = r"\ud83d\ude80".len() as u64;
        let bytes = (self.end - self.start) as u64;
        bytes.div_ceil(LONGEST_SPELLING) >= bounds.min && bytes <= bounds.max
            || bounds.allows(self.count(text))
    }

    #[inline(never)]
    fn count(self, text: &[u8]) -> usize {
        let starts_character = |byte: &&u8| byte.cast_signed() >= -0x40;
        let mut count = 0;
        self.for_each_piece(text, |piece| count += piece.iter().filter(starts_character).count());
        count
    }
}
