//! What has to happen before the parser sees a pattern.
//!
//! The parser recurses without a limit, so the pattern is measured first. It also misreads a few
//! rare spellings, which are replaced here by plain ones of the same meaning: `[\cA]`, octal
//! escapes past `\377`, numbered escapes beside a modifiers group, `\p{WSpace}`, escapes in
//! group names, and bounds past 2^53.

use std::borrow::Cow;

use toolgate_core::pattern::{UNBOUNDED, Units};

use super::PatternError;

const MOST_BYTES: usize = 256 << 10;
const MOST_DEPTH: usize = 200;
/// The parser compares every name with every other.
const MOST_NAMES: usize = 1000;

/// A pattern's text, known to be within the limits.
pub(super) struct Source<'s> {
    text: &'s str,
    /// How deep its groups nest.
    pub(super) depth: usize,
    /// How many capturing groups it has.
    groups: u32,
    /// The name and index of each named group.
    pub(super) names: Vec<(String, u32)>,
    pub(super) has_references: bool,
}

impl<'s> Source<'s> {
    pub(super) fn survey(text: &'s str) -> Result<Self, PatternError> {
        within(text.len(), MOST_BYTES, "bytes")?;
        let mut source = Self { text, depth: 0, groups: 0, names: vec![], has_references: false };
        let (mut depth, mut lowest_reference, mut refers_by_name) = (0_usize, u32::MAX, false);
        for (at, in_class) in token_starts(text) {
            match text.as_bytes()[at..] {
                [b'\\'] => return Err(PatternError::Invalid("a backslash ends it".into())),
                _ if in_class => {}
                [b'\\', b'1'..=b'9', ..] => {
                    lowest_reference = lowest_reference.min(decimal(&text[at + 1..]).0);
                }
                [b'\\', b'k', ..] => refers_by_name = true,
                [b'(', ..] => {
                    depth += 1;
                    source.depth = source.depth.max(depth);
                    source.open_group(&text[at + 1..])?;
                }
                [b')', ..] => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        within(source.depth, MOST_DEPTH, "levels of groups")?;
        source.has_references =
            lowest_reference <= source.groups || (refers_by_name && !source.names.is_empty());
        Ok(source)
    }

    fn open_group(&mut self, inside: &'s str) -> Result<(), PatternError> {
        match inside.as_bytes() {
            [b'?', b'<', first, ..] if !b"=!".contains(first) => {
                self.names.push((group_name(&inside[2..]).0, self.groups));
                self.groups += 1;
            }
            [b'?', ..] => {}
            _ => self.groups += 1,
        }
        within(self.names.len(), MOST_NAMES, "named groups")
    }

    /// The text to give to the parser.
    pub(super) fn respelled(&self, units: Units) -> Cow<'s, str> {
        let (mut plain, mut copied) = (String::new(), 0);
        for (at, in_class) in token_starts(self.text) {
            if at >= copied
                && let Some((length, replacement)) = self.replacement(at, in_class, units)
            {
                plain.extend([&self.text[copied..at], &replacement]);
                copied = at + length;
            }
        }
        if copied == 0 { self.text.into() } else { (plain + &self.text[copied..]).into() }
    }

    /// How many bytes to replace at `at`, and by what.
    fn replacement(&self, at: usize, in_class: bool, units: Units) -> Option<(usize, String)> {
        let is_legacy = units == Units::Utf16;
        let hex = |length, byte: u8| Some((length, format!("\\x{byte:02x}")));
        let plain_name = || {
            let (name, length) = group_name(&self.text[at + 3..]);
            (name.len() != length)
                .then(|| (3 + length, format!("{}{name}", &self.text[at..at + 3])))
        };
        match self.text.as_bytes()[at..] {
            [b'(', b'?', b'<', ..] | [b'\\', b'k', b'<', ..]
                if !in_class && !self.names.is_empty() =>
            {
                plain_name()
            }
            [b'\\', b'c', letter, ..] if letter.is_ascii_alphabetic() => hex(3, letter % 32),
            [b'\\', b'c', other @ (b'0'..=b'9' | b'_'), ..] if in_class && is_legacy => {
                hex(3, other % 32)
            }
            [b'\\', b'c', ..] if is_legacy => Some((2, r"\\c".into())),
            // Left as it is, the parser would let this through in a class.
            [b'\\', b'c', ..] => Some((2, r"\_".into())),
            [b'\\', digit @ b'1'..=b'9', ..]
                if in_class || decimal(&self.text[at + 1..]).0 > self.groups =>
            {
                match octal(&self.text[at + 1..]) {
                    _ if !is_legacy => Some((2, r"\_".into())),
                    (_, 0) => hex(2, digit),
                    (value, digits) => hex(1 + digits, value),
                }
            }
            [b'\\', b'p' | b'P', ..]
                if !is_legacy && self.text[at + 2..].starts_with("{WSpace}") =>
            {
                Some((9, format!("{}{{space", &self.text[at..at + 2])))
            }
            [b'{', ..] if !in_class => clamped_bounds(&self.text[at..]),
            _ => None,
        }
    }
}

fn within(count: usize, most: usize, what: &str) -> Result<(), PatternError> {
    if count > most {
        return Err(PatternError::TooLarge(format!("the pattern has more than {most} {what}")));
    }
    Ok(())
}

/// The offset of every byte that is not escaped, and whether it is inside a class.
fn token_starts(text: &str) -> impl Iterator<Item = (usize, bool)> {
    let (mut at, mut in_class) = (0, false);
    std::iter::from_fn(move || {
        let token = (at, in_class);
        match text.as_bytes().get(at)? {
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            _ => {}
        }
        at += 1;
        Some(token)
    })
}

/// The name that `text` starts with, its `\u` escapes read, and how many bytes that took.
fn group_name(text: &str) -> (String, usize) {
    let is_part = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || c == '_' || c == '$';
    let spelled =
        text.split(|c| !is_part(c) && !matches!(c, '\\' | '{' | '}')).next().unwrap_or_default();
    let name = unescaped(spelled).filter(|name| name.chars().all(is_part));
    (name.unwrap_or_else(|| spelled.to_owned()), spelled.len())
}

fn unescaped(name: &str) -> Option<String> {
    let mut pieces = name.split(r"\u");
    let mut units: Vec<u16> = pieces.next()?.encode_utf16().collect();
    for piece in pieces {
        let (digits, rest) = match piece.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None => piece.split_at_checked(4)?,
        };
        let code = u32::from_str_radix(digits, 16).ok()?;
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend(&*char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
        units.extend(rest.encode_utf16());
    }
    String::from_utf16(&units).ok()
}

/// The number that `text` starts with, at most [`UNBOUNDED`], and how many digits it has.
fn decimal(text: &str) -> (u32, usize) {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (text[..digits].parse().unwrap_or(if digits == 0 { 0 } else { UNBOUNDED }), digits)
}

/// The longest octal number of up to three digits that fits a byte, and how many digits it has.
fn octal(text: &str) -> (u8, usize) {
    let read = |digits| Some((u8::from_str_radix(text.get(..digits)?, 8).ok()?, digits));
    (1..=3).rev().find_map(read).unwrap_or_default()
}

/// Replaces a leading `{min}`, `{min,}` or `{min,max}` that has a bound too large to matter.
fn clamped_bounds(text: &str) -> Option<(usize, String)> {
    let (min, min_digits) = decimal(&text[1..]);
    let rest = &text[1 + min_digits..];
    let rest = rest.strip_prefix(',').unwrap_or(rest);
    let (max, max_digits) = decimal(rest);
    let rest = rest[max_digits..].strip_prefix('}')?;
    let is_out_of_order = max_digits > 0 && max < min;
    (min_digits > 0 && min.max(max) == UNBOUNDED && !is_out_of_order)
        .then(|| (text.len() - rest.len(), format!("{{{min},}}")))
}
