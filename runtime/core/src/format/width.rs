//! The numeric widths that schemars and `OpenAPI` write as formats.

use crate::number::Num;

/// For widths of up to 64 bits. From 2^53 on a float stands for several integers, so the digits
/// that were written are lost: -9223372036854775809 is read as `i64::MIN`.
pub(super) fn fits<T: TryFrom<i128>>(number: Num) -> bool {
    let is_exact = |int: &i128| matches!(number, Num::Int(_)) || int.unsigned_abs() < 1 << 53;
    number.as_integer().filter(is_exact).is_some_and(|int| T::try_from(int).is_ok())
}

/// Past 64 bits every number is a float. One that equals a bound may have been rounded to it.
pub(super) fn fits_i128(number: Num) -> bool {
    number.as_integer().is_some_and(|int| int != i128::MIN)
}

#[expect(clippy::cast_precision_loss, reason = "the bound rounds up to 2^128")]
pub(super) fn fits_u128(number: Num) -> bool {
    number.is_integer() && (Num::Int(0)..Num::Float(u128::MAX as f64)).contains(&number)
}

/// Rounds instead of comparing with `f32::MAX`, whose shortest decimal form lies just above it.
#[expect(clippy::cast_possible_truncation, reason = "overflow is what is looked for")]
pub(super) fn fits_f32(number: Num) -> bool {
    !matches!(number, Num::Float(float) if (float as f32).is_infinite())
}

pub(super) fn fits_f64(number: Num) -> bool {
    !matches!(number, Num::Float(float) if float.is_infinite())
}
