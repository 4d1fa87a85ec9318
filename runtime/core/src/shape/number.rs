//! Numbers as Rust holds them. None is ever rounded or clamped.

use std::fmt;

use serde_core::{Serialize, Serializer};

use super::{Decoded, Shape, Source};
use crate::number::Num;

/// From here on a float may stand for several integers.
const FIRST_INEXACT: u64 = 1 << 53;

/// The numbers that a type can hold. It displays as what a caller must do.
#[derive(Clone, Copy, Debug)]
pub enum Range {
    /// The integers between two bounds.
    Integers(i64, u64),
    /// What an `f64` holds.
    Floats,
}

impl Range {
    /// No wider integer survives parsing, whatever its type could hold.
    pub(crate) fn of(min: impl TryInto<i64>, max: impl TryInto<u64>) -> Self {
        Self::Integers(min.try_into().unwrap_or(i64::MIN), max.try_into().unwrap_or(u64::MAX))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integers(min, max) if max < FIRST_INEXACT => {
                write!(f, "must be an integer from {min} to {max}")
            }
            Self::Integers(min, max) => write!(
                f,
                "must be an integer from {min} to {max}, \
                 with no fraction or exponent if its size is {FIRST_INEXACT} or more"
            ),
            Self::Floats => write!(
                f,
                "must be a number that a 64-bit float holds exactly, \
                 as it does every integer from -{FIRST_INEXACT} to {FIRST_INEXACT}"
            ),
        }
    }
}

/// The integer that was meant, however it was written.
#[inline]
pub(crate) fn exact_integer(number: Num) -> Option<i128> {
    match number {
        Num::Int(integer) => Some(integer),
        Num::Float(_) => number.as_integer().filter(|it| it.unsigned_abs() < FIRST_INEXACT.into()),
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Shape for $type {
            #[inline]
            fn decode<'a>(source: &mut impl Source<'a>) -> Decoded<Self> {
                let integer = exact_integer(source.number()?).and_then(|it| Self::try_from(it).ok());
                integer.ok_or_else(|| source.out_of_range(Range::of(Self::MIN, Self::MAX)))
            }

            fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.serialize(serializer)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128);

#[expect(clippy::cast_precision_loss, reason = "the result is compared with the integer")]
impl Shape for f64 {
    #[inline]
    fn decode<'a>(source: &mut impl Source<'a>) -> Decoded<Self> {
        match source.number()? {
            Num::Float(float) if float.is_finite() => Ok(float),
            Num::Int(integer) if let Ok(small) = i32::try_from(integer) => Ok(small.into()),
            Num::Int(integer) if Num::Float(integer as f64) == Num::Int(integer) => {
                Ok(integer as f64)
            }
            _ => Err(source.out_of_range(Range::Floats)),
        }
    }

    /// A whole number is written without a fraction, since many readers take only that for an integer.
    fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match Num::Float(*self).as_integer() {
            Some(integer) if let Ok(unsigned) = u64::try_from(integer) => {
                unsigned.serialize(serializer)
            }
            Some(integer) if let Ok(signed) = i64::try_from(integer) => {
                signed.serialize(serializer)
            }
            _ => self.serialize(serializer),
        }
    }
}
