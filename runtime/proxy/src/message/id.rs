//! The id of a request, by value: a server may spell it differently in its response.

use std::fmt;

use serde_json::Value;
use toolgate_core::number::Num;
use toolgate_mcp::raw;

/// The largest integer that a double tells from its neighbours.
const MOST_EXACT: u128 = (1 << 53) - 1;

/// Tables of ids are bounded by their number of entries.
const MOST_BYTES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Id {
    Number(i64),
    Text(Box<str>),
}

impl Id {
    /// Reads a short string, or an integer that every parser reads exactly.
    pub fn read(text: &[u8]) -> Option<Self> {
        if let Some(string) = raw::string(text) {
            return (string.len() <= MOST_BYTES).then(|| Self::Text(string.into()));
        }
        let integer = Num::of(&serde_json::from_slice(text).ok()?).as_integer()?;
        (integer.unsigned_abs() <= MOST_EXACT).then(|| integer.try_into().ok().map(Self::Number))?
    }

    /// The number that a string spells. Clients take `"7"` as the answer to 7.
    pub fn as_number(&self) -> Option<Self> {
        let Self::Text(text) = self else { return None };
        Self::read(text.trim().parse::<f64>().ok()?.to_string().as_bytes())
    }
}

/// Writes it as JSON.
impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => Value::from(&**text).fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_value_are_one_id_and_inexact_numbers_are_none() {
        for text in ["100", "100.0", "1e2"] {
            assert_eq!(Id::read(text.as_bytes()), Some(Id::Number(100)));
        }
        assert_eq!(Id::read(br#""\u0061""#), Id::read(br#""a""#));
        for text in ["1.5", "9007199254740992", "-1e300", "null", "true", "[1]", "{}"] {
            assert_eq!(Id::read(text.as_bytes()), None, "{text}");
        }
    }
}
