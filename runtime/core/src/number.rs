//! Exact arithmetic on JSON numbers.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// A JSON number, read the same way whichever features `serde_json` was built with.
///
/// Comparisons never round: `1.0` equals `1`, and `2^53 + 1` is above the float `2^53`.
#[derive(Clone, Copy, Debug)]
pub enum Num {
    /// A number written as an integer that fits `i64` or `u64`.
    Int(i128),
    /// Any other number. Never NaN; infinite only where `arbitrary_precision` holds `1e999`.
    Float(f64),
}

impl Num {
    /// Reads a parsed number.
    #[inline]
    #[must_use]
    pub fn of(number: &serde_json::Number) -> Self {
        if let Some(unsigned) = number.as_u64() {
            Self::Int(unsigned.into())
        } else if let Some(signed) = number.as_i64() {
            Self::Int(signed.into())
        } else {
            Self::Float(number.as_f64().unwrap_or_else(|| overflowed(number)))
        }
    }

    /// Whether the number has no fractional part, however it was written.
    #[inline]
    #[must_use]
    pub fn is_integer(self) -> bool {
        match self {
            Self::Int(_) => true,
            Self::Float(float) => is_whole(float),
        }
    }

    /// The exact value, if it is an integer that fits.
    #[must_use]
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_precision_loss,
        reason = "both are exact"
    )]
    pub fn as_integer(self) -> Option<i128> {
        const LIMIT: f64 = (1u128 << 127) as f64;
        match self {
            Self::Int(int) => Some(int),
            Self::Float(float) => {
                (is_whole(float) && (-LIMIT..LIMIT).contains(&float)).then_some(float as i128)
            }
        }
    }

    /// Whether dividing by the positive `divisor` gives an integer. A float counts as its shortest
    /// decimal form, which is what its author wrote: 19.99 is a multiple of 0.01.
    #[must_use]
    pub fn is_multiple_of(self, divisor: Self) -> bool {
        let (Some(value), Some(divisor)) = (Decimal::of(self), Decimal::of(divisor)) else {
            return self == Self::Int(0);
        };
        value.is_multiple_of(divisor)
    }

    /// The one spelling that equal numbers share.
    pub(crate) fn canonical(self) -> Self {
        let fits = |int: &i128| (i64::MIN.into()..=u64::MAX.into()).contains(int);
        self.as_integer().filter(fits).map_or(self, Self::Int)
    }

    /// Bytes that equal numbers share, and no others.
    pub(crate) fn canonical_bytes(self) -> [u8; 17] {
        let mut bytes = [0; 17];
        match (self.as_integer(), self) {
            (None, Self::Float(float)) => {
                bytes[..8].copy_from_slice(&float.to_le_bytes());
                bytes[16] = 1;
            }
            (int, _) => bytes[..16].copy_from_slice(&int.unwrap_or_default().to_le_bytes()),
        }
        bytes
    }
}

#[cold]
fn overflowed(number: &serde_json::Number) -> f64 {
    if number.to_string().starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY }
}

/// Avoids `f64::fract`, which is a library call on the default x86-64 target.
#[inline]
#[expect(clippy::cast_possible_truncation, clippy::cast_precision_loss, clippy::float_cmp)]
fn is_whole(float: f64) -> bool {
    const NO_FRACTIONS_FROM: f64 = (1u64 << 52) as f64;
    float.abs() >= NO_FRACTIONS_FROM || float as i64 as f64 == float
}

#[expect(clippy::cast_possible_truncation, clippy::cast_precision_loss, clippy::cast_sign_loss)]
fn compare_mixed(float: f64, int: i128) -> Ordering {
    let rounded = i64::try_from(int).map_or_else(|_| int as u64 as f64, |int| int as f64);
    // Rounding keeps order, so only a tie needs a second look, and then the float is whole.
    compare_floats(float, rounded).then_with(|| (float as i128).cmp(&int))
}

#[inline]
fn compare_floats(left: f64, right: f64) -> Ordering {
    left.partial_cmp(&right).unwrap_or(Ordering::Equal)
}

impl Ord for Num {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(&right),
            (Self::Float(left), Self::Float(right)) => compare_floats(left, right),
            (Self::Float(left), Self::Int(right)) => compare_mixed(left, right),
            (Self::Int(left), Self::Float(right)) => compare_mixed(right, left).reverse(),
        }
    }
}

impl PartialOrd for Num {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Num {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Num {}

impl Hash for Num {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical_bytes().hash(state);
    }
}

impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.as_integer(), *self) {
            (Some(int), _) if int.unsigned_abs() <= u64::MAX.into() => {
                f.write_str(itoa::Buffer::new().format(int))
            }
            (_, Self::Float(float)) => f.write_str(zmij::Buffer::new().format(float)),
            (_, Self::Int(int)) => write!(f, "{int}"),
        }
    }
}

/// The magnitude `digits × 10^exponent`.
#[derive(Clone, Copy)]
struct Decimal {
    digits: u64,
    exponent: i32,
}

impl Decimal {
    fn of(number: Num) -> Option<Self> {
        match number {
            Num::Int(int) => {
                Some(Self { digits: int.unsigned_abs().try_into().ok()?, exponent: 0 })
            }
            Num::Float(float) if float.is_finite() => Self::shortest(float.abs()),
            Num::Float(_) => None,
        }
    }

    fn shortest(float: f64) -> Option<Self> {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(float);
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = whole.bytes().chain(fraction.bytes());
        Some(Self {
            digits: digits.fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')),
            exponent: exponent.parse::<i32>().ok()? - i32::try_from(fraction.len()).ok()?,
        })
    }

    fn is_multiple_of(self, divisor: Self) -> bool {
        let shift = self.exponent.abs_diff(divisor.exponent);
        if self.exponent <= divisor.exponent {
            let scaled = 10u64.checked_pow(shift).and_then(|ten| ten.checked_mul(divisor.digits));
            return scaled.map_or(self.digits == 0, |scaled| self.digits.is_multiple_of(scaled));
        }
        // Multiplying the value by ten is the same as taking a 2 and a 5 out of the divisor.
        let mut rest = divisor.digits >> divisor.digits.trailing_zeros().min(shift).min(63);
        for _ in 0..shift {
            if !rest.is_multiple_of(5) {
                break;
            }
            rest /= 5;
        }
        self.digits.is_multiple_of(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn num(text: &str) -> Num {
        Num::of(&text.parse().unwrap())
    }

    #[test]
    fn integers_and_floats_compare_without_rounding() {
        let ascending = [
            "-1e300",
            "-9223372036854775808",
            "-9223372036854775807",
            "-0.5",
            "0",
            "9007199254740992.0",
            "9007199254740993",
            "18446744073709551615",
            "18446744073709551616",
            "1e300",
        ];
        for (i, left) in ascending.iter().enumerate() {
            for (j, right) in ascending.iter().enumerate() {
                assert_eq!(num(left).cmp(&num(right)), i.cmp(&j), "{left} against {right}");
            }
        }
    }

    #[test]
    fn equal_numbers_share_their_bytes() {
        for (left, right) in
            [("1", "1.0"), ("0", "-0.0"), ("9223372036854775808", "9.223372036854775808e18")]
        {
            assert_eq!(num(left), num(right));
            assert_eq!(num(left).canonical_bytes(), num(right).canonical_bytes());
        }
    }

    #[test]
    fn multiples_are_decimal() {
        for (value, divisor, expected) in [
            ("19.99", "0.01", true),
            ("19.995", "0.01", false),
            ("0.30000000000000004", "0.1", false),
            ("1e308", "0.5", true),
            ("1e308", "0.123456789", false),
            ("1e-300", "1e300", false),
            ("0", "1e300", true),
            ("3000", "1e3", true),
            ("-4.5", "1.5", true),
            ("1e20", "1024", true),
            ("18446744073709551615", "5", true),
            ("18446744073709551615", "2", false),
        ] {
            assert_eq!(num(value).is_multiple_of(num(divisor)), expected, "{value} / {divisor}");
        }
    }
}
