//! Reads the JSON that a string holds, if a `Value` can hold all of it.

use serde_json::{Map, Number, Value};

use super::syntax::{self, is_end, token};
use super::{number, owned};
use crate::compact::is_reserved;
use crate::number::Num;
use crate::types::Types;
use crate::view::View;

/// The value of `text`, for a place that is `depth` levels down. None if it is of none of the
/// `types`, is malformed, nests too deeply there, repeats a key, or has a number that loses digits.
pub(crate) fn read_exactly(text: &str, types: Types, depth: u32) -> Option<Value> {
    let (byte, at) = token(text.as_bytes(), 0);
    if !types.intersects(syntax::kind(byte)) {
        return None;
    }
    let (value, end) = read(text, byte, at, depth).ok()?;
    is_end(text.as_bytes(), end).then_some(value)
}

fn read(text: &str, byte: u8, at: usize, depth: u32) -> Result<(Value, usize), usize> {
    let bytes = text.as_bytes();
    match byte {
        b'[' => {
            let mut items = Vec::new();
            let end = syntax::array(bytes, at, depth, |byte, at| {
                let (item, end) = read(text, byte, at, depth + 1)?;
                items.push(item);
                Ok(end)
            })?;
            Ok((Value::Array(items), end))
        }
        b'{' => {
            let mut members = Map::new();
            let end = syntax::object(bytes, at, depth, |name, byte, at| {
                let (_, name) = owned::read(text, name.start - 1).ok_or(at)?;
                let (value, end) = read(text, byte, at, depth + 1)?;
                let is_doubtful =
                    is_reserved(name.as_bytes()) || members.insert(name.into(), value).is_some();
                if is_doubtful { Err(end) } else { Ok(end) }
            })?;
            Ok((Value::Object(members), end))
        }
        b'"' => {
            let (literal, decoded) = owned::read(text, at).ok_or(at)?;
            Ok((Value::String(decoded.into()), literal.after()))
        }
        ..=b'9' => {
            let (number, end) = number::read(bytes, at)?;
            Ok((Value::Number(exact(number, &text[at..end]).ok_or(at)?), end))
        }
        _ => match syntax::word(bytes, at)? {
            (View::Bool(flag), end) => Ok((Value::Bool(flag), end)),
            (_, end) => Ok((Value::Null, end)),
        },
    }
}

/// The `number` that `literal` was read as, unless it has other digits.
fn exact(number: Num, literal: &str) -> Option<Number> {
    // Any decimal of up to 15 digits comes back from a float as it went in.
    const SURE: usize = 15;
    match number {
        Num::Int(integer) => Number::from_i128(integer),
        Num::Float(float) => {
            let is_short = literal.len() <= SURE && !literal.contains(['e', 'E']);
            let is_kept = is_short
                || float.is_finite()
                    && digits(literal).eq(digits(zmij::Buffer::new().format_finite(float)));
            literal.parse().ok().filter(|_| is_kept)
        }
    }
}

/// The significant digits of a number.
fn digits(literal: &str) -> impl Iterator<Item = u8> {
    let mantissa = literal.split(['e', 'E']).next().unwrap_or_default();
    mantissa.trim_matches(['-', '0', '.']).bytes().filter(|&byte| byte != b'.')
}
