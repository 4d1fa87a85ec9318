//! String literals, read sixteen bytes at a time and decoded only when something needs the text.

use smallvec::SmallVec;
use wide::{i8x16, u8x16};

use crate::program::{Bounds, Words};

/// Room to decode an ordinary string without allocating.
pub(super) type Buffer = SmallVec<[u8; 512]>;

const BLOCK: usize = 16;

/// A well-formed string in the text, without its quotes.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    pub start: usize,
    end: usize,
    pub has_escapes: bool,
}

/// A bit for each quote, backslash and control character, and if `ASCII` for each byte above ASCII.
#[cfg_attr(not(debug_assertions), inline(always))]
fn stops<const ASCII: bool>(block: [u8; BLOCK]) -> u32 {
    let bytes = u8x16::from_array(block);
    let marks = bytes.simd_eq(u8x16::splat(b'"')) | bytes.simd_eq(u8x16::splat(b'\\'));
    if ASCII {
        // Read as signed, the bytes above ASCII are below a space too.
        let low = i8x16::from_array(block.map(u8::cast_signed)).simd_lt(i8x16::splat(0x20));
        marks.to_bitmask() | low.to_bitmask()
    } else {
        (marks | bytes.min(u8x16::splat(0x1f)).simd_eq(bytes)).to_bitmask()
    }
}

/// The position of the first stop from `at`, or the end of the text.
#[cfg_attr(not(debug_assertions), inline(always))]
fn next_stop<const ASCII: bool>(text: &[u8], mut at: usize) -> usize {
    while let Some(block) = text.get(at..).and_then(<[u8]>::first_chunk) {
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
fn last_block(text: &[u8], at: usize) -> ([u8; BLOCK], usize) {
    let last = text.last_chunk().copied().unwrap_or_else(|| padded(text));
    (last, BLOCK - text.len().saturating_sub(at))
}

/// A text shorter than a block, at the end of one.
#[cold]
fn padded(text: &[u8]) -> [u8; BLOCK] {
    let mut block = [0; BLOCK];
    block[BLOCK - text.len()..].copy_from_slice(text);
    block
}

/// The stops among the two blocks from `at`, and which of their bytes are above ASCII.
#[cfg_attr(not(debug_assertions), inline(always))]
fn wide_stops(text: &[u8], at: usize) -> (u64, u32) {
    let block = |at: usize| {
        if let Some(block) = text.get(at..).and_then(<[u8]>::first_chunk) {
            return (stops::<false>(*block), u8x16::from_array(*block).to_bitmask());
        }
        let (last, shift) = last_block(text, at);
        (
            (stops::<false>(last) | 1 << BLOCK) >> shift,
            u8x16::from_array(last).to_bitmask() >> shift,
        )
    };
    let (first, second) = (block(at), block(at + BLOCK));
    (u64::from(first.0) | u64::from(second.0) << BLOCK, first.1 | second.1)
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
        let stop = next_stop::<true>(text, start);
        if text.get(stop) == Some(&b'"') {
            return Ok(Self { start, end: stop, has_escapes: false });
        }
        let (end, has_escapes) = Self::read_rest(text, stop).ok_or(text.len())?;
        Ok(Self { start, end, has_escapes })
    }

    /// Goes on from the first byte that is not plain ASCII. Escapes come in clusters, so every stop
    /// of a block is handled before the next block is loaded.
    #[inline(never)]
    fn read_rest(text: &[u8], from: usize) -> Option<(usize, bool)> {
        let (mut at, mut has_escapes, mut high) = (from, false, 0);
        loop {
            let (mut stops, above_ascii) = wide_stops(text, at);
            high |= above_ascii;
            let mut next = at + 2 * BLOCK;
            while stops != 0 {
                let stop = at + stops.trailing_zeros() as usize;
                let after = match *text.get(stop)? {
                    b'"' => {
                        let is_utf8 =
                            high == 0 || simdutf8::basic::from_utf8(&text[from..stop]).is_ok();
                        return is_utf8.then_some((stop, has_escapes));
                    }
                    b'\\' if SHORT_ESCAPES[usize::from(*text.get(stop + 1)?)] != 0 => stop + 2,
                    _ => unicode_escape(text, stop)?.1,
                };
                has_escapes = true;
                stops &= u64::MAX << (after - at);
                next = next.max(after);
            }
            at = next;
        }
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
        let word = |at: usize| Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?));
        let length = self.end - self.start;
        let (Some(head), Some(tail)) = (word(self.start), word(self.end.saturating_sub(8))) else {
            return Words::of(self.raw(text));
        };
        Words {
            head: if length < 8 { head & ((1 << (8 * length)) - 1) } else { head },
            tail: if length > 8 { tail } else { 0 },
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
