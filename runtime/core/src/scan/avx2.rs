//! Long strings on processors that have AVX2. This is the project's only `unsafe`: Rust has no safe
//! way to call a function once its target features have been detected.

use std::arch::x86_64::{
    __m256i, _mm256_cmpeq_epi8, _mm256_min_epu8, _mm256_movemask_epi8, _mm256_or_si256,
    _mm256_set1_epi8, _mm256_setr_epi64x,
};

use super::long::{End, Marks, STRIDE, read_with};

/// [`long::read`](super::long::read) with wider instructions, if this processor has them.
#[inline]
#[expect(unsafe_code, reason = "measured: see the manual's page on performance")]
pub(super) fn reader() -> Option<impl Fn(&[u8], usize) -> Option<End>> {
    // SAFETY: `read` needs nothing but AVX2, and this closure exists only where that was detected.
    is_x86_feature_detected!("avx2").then_some(|text: &[u8], from| unsafe { read(text, from) })
}

#[target_feature(enable = "avx2")]
fn read(text: &[u8], from: usize) -> Option<End> {
    read_with(text, from, |stride| marks(stride))
}

#[inline]
#[target_feature(enable = "avx2")]
fn marks(stride: &[u8; STRIDE]) -> Marks {
    let word = |index: usize| i64::from_le_bytes(stride.as_chunks().0[index]);
    let low = _mm256_setr_epi64x(word(0), word(1), word(2), word(3));
    let high = _mm256_setr_epi64x(word(4), word(5), word(6), word(7));
    let half = |found| u64::from(_mm256_movemask_epi8(found).cast_unsigned());
    let is = |bytes, byte: u8| _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte.cast_signed()));
    let is_end = |bytes: __m256i| {
        _mm256_or_si256(
            is(bytes, b'"'),
            _mm256_cmpeq_epi8(_mm256_min_epu8(bytes, _mm256_set1_epi8(0x1f)), bytes),
        )
    };
    let is_escapable = |bytes| {
        _mm256_or_si256(
            _mm256_or_si256(is(bytes, b'"'), is(bytes, b'\\')),
            _mm256_or_si256(is(bytes, b'n'), is(bytes, b't')),
        )
    };
    Marks {
        ends: half(is_end(low)) | half(is_end(high)) << 32,
        backslashes: half(is(low, b'\\')) | half(is(high, b'\\')) << 32,
        escapable: half(is_escapable(low)) | half(is_escapable(high)) << 32,
        is_ascii: half(_mm256_or_si256(low, high)) == 0,
    }
}
