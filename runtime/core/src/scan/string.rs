//! String literals, read sixteen bytes at a time and decoded only when something needs the text.

use smallvec::SmallVec;
use wide::i8x16;

use super::escape;
use super::long::{self, last_block};
use crate::program::{Bounds, Words};

/// Room to decode an ordinary string without allocating.
pub(super) type Buffer = SmallVec<[u8; 512]>;

const BLOCK: usize = 16;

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
pub(super) fn next_stop<const ASCII: bool>(text: &[u8], mut at: usize) -> usize {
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

impl Literal {
    /// Reads the string whose opening quote is at `quote`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(text: &[u8], quote: usize) -> Result<Self, usize> {
        let start = quote + 1;
        let Some(window) = text.get(start..start.wrapping_add(2 * BLOCK + 1)) else {
            return Self::read_out_of_line(text, quote).ok_or(text.len());
        };
        let blocks = window.as_chunks().0;
        let found = u64::from(stops::<true>(blocks[0]) | stops::<true>(blocks[1]) << BLOCK);
        let length = (found | 1 << (2 * BLOCK)).trailing_zeros() as usize;
        if window[length] == b'"' {
            return Ok(Self { start, end: start + length, has_escapes: false });
        }
        let (end, has_escapes) = long::read(text, start + length).ok_or(text.len())?;
        Ok(Self { start, end, has_escapes })
    }

    /// `read` as a call, for a string that is probably short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_out_of_line(text: &[u8], quote: usize) -> Option<Self> {
        #[inline(never)]
        fn read_on(text: &[u8], from: usize) -> Option<(usize, bool)> {
            let stop = next_stop::<true>(text, from);
            if text.get(stop) == Some(&b'"') { Some((stop, false)) } else { long::read(text, stop) }
        }
        let (end, has_escapes) = read_on(text, quote + 1)?;
        Some(Self { start: quote + 1, end, has_escapes })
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
            let Some((character, after)) = escape::read(text, stop).filter(|_| stop < self.end)
            else {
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
