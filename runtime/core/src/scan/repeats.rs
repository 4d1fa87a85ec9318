//! Finds repeated keys, which `serde_json` drops without a word and other parsers may not.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::Scanner;
use super::string::Literal;
use super::syntax::{self, Progress, token};
use crate::compact::{Compact, is_reserved};
use crate::program::{Program, Words};

/// Why text does not stand for one value.
pub(crate) enum ParseError {
    Malformed(serde_json::Error),
    Repeated(Repeat),
}

/// The second occurrence of a key in one object.
pub(crate) struct Repeat {
    pub name: String,
    pub offset: usize,
}

/// Parses text that every parser reads the same way.
pub(crate) fn parse<'t>(program: &Program, text: &'t [u8]) -> Result<Compact<'t>, ParseError> {
    let value = serde_json::from_slice(text).map_err(ParseError::Malformed)?;
    let (byte, at) = token(text, 0);
    let mut repeat = None;
    // The text is well-formed, so only a repeat can stop this.
    let _ = Scanner::new(program, text).without_repeats(byte, at, 0, &mut repeat);
    repeat.map_or(Ok(value), |repeat| Err(ParseError::Repeated(repeat)))
}

static NO_SCHEMA: Program = Program::new(Program::LAYOUT, &[], &[], "", &[]);

/// Where the value that starts at `at` ends, if it is well-formed.
#[inline]
#[must_use]
pub fn value_end(text: &[u8], at: usize) -> Option<usize> {
    match *text.get(at)? {
        b'"' => Literal::read(text, at).ok().map(Literal::after),
        byte => Scanner::new(&NO_SCHEMA, text).skip_any(byte, at, 0).ok(),
    }
}

/// Why two parsers may read a text as different values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ambiguity {
    /// It is not JSON that `serde_json` reads, though a laxer parser may.
    Malformed,
    /// An object has this name twice.
    Repeated(String),
    /// An object has a name for which `serde_json` may take it to be some other value.
    Reserved,
}

/// Checks that `text` is JSON that every parser reads the same way, without building a value.
///
/// # Errors
/// With the first reason why it is not.
pub fn check_unambiguous(text: &[u8]) -> Result<(), Ambiguity> {
    let (mut scanner, mut repeat) = (Scanner::new(&NO_SCHEMA, text), None);
    let (byte, at) = token(text, 0);
    match (scanner.without_repeats(byte, at, 0, &mut repeat), repeat) {
        (_, Some(repeat)) => Err(Ambiguity::Repeated(repeat.name)),
        _ if scanner.gave_up => Err(Ambiguity::Reserved),
        (Ok(end), _) if syntax::is_end(text, end) => Ok(()),
        _ => Err(Ambiguity::Malformed),
    }
}

impl Scanner<'_> {
    /// Reads any well-formed value, unless one of its objects has a `repeat`.
    pub(super) fn without_repeats(
        &mut self,
        byte: u8,
        at: usize,
        depth: u32,
        repeat: &mut Option<Repeat>,
    ) -> Progress {
        match byte {
            b'{' => self.object_without_repeats(at, depth, repeat),
            b'[' => syntax::array(self.text, at, depth, |byte, at| {
                self.without_repeats(byte, at, depth + 1, repeat)
            }),
            _ => self.skip(byte, at, depth),
        }
    }

    fn object_without_repeats(
        &mut self,
        at: usize,
        depth: u32,
        repeat: &mut Option<Repeat>,
    ) -> Progress {
        let text = self.text;
        let mut literals = SmallVec::<[Literal; 24]>::new();
        let (mut bits, mut may_repeat) = (0, false);
        let end = syntax::members(text, at, depth, |name, byte, at| {
            may_repeat |= name.words == Words::UNUSUAL || bits & name.words.bit() != 0;
            bits |= name.words.bit();
            literals.push(name.literal);
            self.without_repeats(byte, at, depth + 1, repeat)
        })?;
        if !may_repeat || self.are_distinct(&literals, repeat) { Ok(end) } else { Err(end) }
    }

    /// Whether the names are distinct. If not, `repeat` is the first that is not.
    #[inline(never)]
    fn are_distinct(&mut self, literals: &[Literal], repeat: &mut Option<Repeat>) -> bool {
        let text = self.text;
        let decoded = |name: &Literal| {
            let decoded =
                if name.has_escapes { name.to_vec(text).into() } else { Cow::from(name.raw(text)) };
            self.gave_up |= is_reserved(&decoded);
            // Lengths come first because they settle most comparisons.
            (decoded.len(), decoded, name.start - 1)
        };
        let mut names: SmallVec<[_; 24]> = literals.iter().map(decoded).collect();
        names.sort_unstable();
        let twins = names.windows(2).filter(|pair| pair[0].1 == pair[1].1);
        let Some((_, name, offset)) = twins.map(|pair| &pair[1]).min_by_key(|twin| twin.2) else {
            return true;
        };
        *repeat =
            Some(Repeat { name: String::from_utf8_lossy(name).into_owned(), offset: *offset });
        false
    }
}
