//! Escapes that mean the same inside a class and outside, and the names of groups.

use std::borrow::Cow;

use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};

use super::cursor::{Cursor, Grammar};
use super::property::Property;
use super::token::{Problem, Shorthand, Token};

/// What follows a backslash.
pub(super) fn escape<'p>(cursor: &mut Cursor<'p>) -> Result<Token<'p>, Problem> {
    let letter = cursor.next().ok_or(Problem::UnknownEscape)?;
    let negated = letter.is_ascii_uppercase();
    let class = match letter {
        'd' | 'D' => Shorthand::Digit,
        's' | 'S' => Shorthand::Space,
        'w' | 'W' => Shorthand::Word,
        'p' | 'P' => {
            let property = property(cursor).ok_or(Problem::UnknownProperty)?;
            return Ok(Token::Property { property, negated });
        }
        _ => return character(letter, cursor).map(Token::character).ok_or(Problem::UnknownEscape),
    };
    Ok(Token::Shorthand { class, negated })
}

fn property(cursor: &mut Cursor<'_>) -> Option<Property> {
    let name;
    (name, cursor.rest) = cursor.rest.strip_prefix('{')?.split_once('}')?;
    Property::named(name)
}

fn character(letter: char, cursor: &mut Cursor<'_>) -> Option<u32> {
    Some(match letter {
        't' => 0x09,
        'n' => 0x0A,
        'v' => 0x0B,
        'f' => 0x0C,
        'r' => 0x0D,
        '0' if cursor.run(u8::is_ascii_digit).is_empty() => 0,
        'c' => u32::from(cursor.next().filter(char::is_ascii_alphabetic)?) % 32,
        'x' => hex_digits(cursor, 2)?,
        'u' => code_point(cursor)?,
        _ if r"^$\.*+?()[]{}|/".contains(letter) => letter.into(),
        _ if cursor.grammar == Grammar::Tolerant && !letter.is_ascii_alphanumeric() => {
            letter.into()
        }
        _ => return None,
    })
}

/// What follows `\u`. An escaped surrogate pair is one code point.
fn code_point(cursor: &mut Cursor<'_>) -> Option<u32> {
    if cursor.eat("{") {
        let code = u32::from_str_radix(cursor.run(u8::is_ascii_hexdigit), 16).ok()?;
        return (cursor.eat("}") && code <= char::MAX.into()).then_some(code);
    }
    let (unit, mut ahead) = (hex_digits(cursor, 4)?, *cursor);
    if (0xD800..0xDC00).contains(&unit)
        && ahead.eat("\\u")
        && let Some(low @ 0xDC00..0xE000) = hex_digits(&mut ahead, 4)
    {
        *cursor = ahead;
        return Some(0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00));
    }
    Some(unit)
}

fn hex_digits(cursor: &mut Cursor<'_>, count: usize) -> Option<u32> {
    (0..count).try_fold(0, |value, _| Some(value << 4 | cursor.next()?.to_digit(16)?))
}

/// The name of a group, and the `>` after it.
pub(super) fn name<'p>(cursor: &mut Cursor<'p>) -> Option<Cow<'p, str>> {
    let spelled;
    (spelled, cursor.rest) = cursor.rest.split_once('>')?;
    let mut name = Cow::Borrowed(spelled);
    if spelled.contains('\\') {
        let (mut escaped, mut plain) = (Cursor::new(spelled, cursor.grammar), String::new());
        while !escaped.rest.is_empty() {
            plain.push(if escaped.eat("\\u") {
                char::from_u32(code_point(&mut escaped)?)?
            } else {
                escaped.next()?
            });
        }
        name = Cow::Owned(plain);
    }
    let may_start = |c| matches!(c, '$' | '_') || CodePointSetData::new::<IdStart>().contains(c);
    let may_follow = |c| c == '$' || CodePointSetData::new::<IdContinue>().contains(c);
    (name.starts_with(may_start) && name.chars().all(may_follow)).then_some(name)
}
