//! The numeric widths that schemars and `OpenAPI` write as formats.

use crate::number::Num;

pub(super) fn fits<T: TryFrom<i128>>(number: Num) -> bool {
    number.as_integer().is_some_and(|int| T::try_from(int).is_ok())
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
