//! Recognises ECMA-262 regular expressions, as read with the `u` flag.
//!
//! The text is a caller's, so it is only recognised, in one pass with no recursion. A regular
//! expression library would build a tree as well, and those at hand compare every pair of groups
//! that share a name and copy a table for each `\p{..}`.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use icu_properties::props::{GeneralCategoryGroup, IdContinue, IdStart, Script};
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};

use super::split_digits;

pub(super) fn is_regex(text: &str) -> bool {
    Recogniser { rest: text, ..Recogniser::default() }.pattern().is_some()
}

/// Every method consumes one production, and gives `None` on a syntax error.
#[derive(Default)]
struct Recogniser<'a> {
    rest: &'a str,
    /// The pattern itself, then the groups that are still open.
    open: Vec<Group>,
    captures: usize,
    highest_reference: usize,
    /// Where each name was last declared.
    names: HashMap<Cow<'a, str>, Position>,
    referenced_names: HashSet<Cow<'a, str>>,
}

/// A place in the pattern, as the number of bytes that follow it: later is smaller.
type Position = usize;

struct Group {
    start: Position,
    current_alternative: Position,
    is_repeatable: bool,
}

/// What an escape or a character in a class stands for.
enum Member {
    CodePoint(u32),
    Set,
}

impl<'a> Recogniser<'a> {
    fn pattern(&mut self) -> Option<()> {
        self.open_group(false);
        let mut is_repeatable = false;
        while let Some(next) = self.next() {
            is_repeatable = match next {
                '^' | '$' => false,
                '|' => {
                    self.open.last_mut()?.current_alternative = self.rest.len();
                    false
                }
                '(' => self.group().map(|()| false)?,
                ')' => self.open.pop().filter(|_| !self.open.is_empty())?.is_repeatable,
                '[' => self.class().map(|()| true)?,
                '\\' if self.eat("b") || self.eat("B") => false,
                '\\' => self.atom_escape().map(|()| true)?,
                '*' | '+' | '?' | '{' if is_repeatable => self.quantifier(next).map(|()| false)?,
                '*' | '+' | '?' | '{' | '}' | ']' => return None,
                _ => true,
            };
        }
        let references_resolve = self.highest_reference <= self.captures
            && self.referenced_names.iter().all(|name| self.names.contains_key(name));
        (self.open.len() == 1 && references_resolve).then_some(())
    }

    fn quantifier(&mut self, first: char) -> Option<()> {
        if first == '{' {
            let bounds = self.until('}')?;
            let (min, max) = bounds.split_once(',').unwrap_or((bounds, ""));
            let min = magnitude(min)?;
            (max.is_empty() || min <= magnitude(max)?).then_some(())?;
        }
        self.eat("?");
        Some(())
    }

    fn group(&mut self) -> Option<()> {
        let is_lookaround = ["?=", "?!", "?<=", "?<!"].iter().any(|opening| self.eat(opening));
        if !is_lookaround {
            if self.eat("?<") {
                self.declare_name()?;
                self.captures += 1;
            } else if self.eat("?") {
                are_modifiers(self.until(':')?).then_some(())?;
            } else {
                self.captures += 1;
            }
        }
        self.open_group(!is_lookaround);
        Some(())
    }

    fn open_group(&mut self, is_repeatable: bool) {
        let start = self.rest.len();
        self.open.push(Group { start, current_alternative: start, is_repeatable });
    }

    /// Two groups may share a name only if a `|` of the innermost group around both parts them.
    fn declare_name(&mut self) -> Option<()> {
        let here = self.rest.len();
        let name = self.name()?;
        let Some(earlier) = self.names.insert(name, here) else { return Some(()) };
        let around_both = self.open.partition_point(|group| group.start > earlier);
        (self.open[..around_both].last()?.current_alternative < earlier).then_some(())
    }

    fn name(&mut self) -> Option<Cow<'a, str>> {
        let mut name = Cow::Borrowed(self.until('>')?);
        if name.contains('\\') {
            let mut escaped = Recogniser { rest: &name, ..Recogniser::default() };
            let mut plain = String::new();
            while !escaped.rest.is_empty() {
                plain.push(if escaped.eat("\\u") {
                    char::from_u32(escaped.unicode_escape()?)?
                } else {
                    escaped.next()?
                });
            }
            name = Cow::Owned(plain);
        }
        is_identifier(&name).then_some(name)
    }

    fn class(&mut self) -> Option<()> {
        self.eat("^");
        while !self.eat("]") {
            let low = self.class_member()?;
            if !self.rest.starts_with("-]") && self.eat("-") {
                match (low, self.class_member()?) {
                    (Member::CodePoint(low), Member::CodePoint(high)) if low <= high => {}
                    _ => return None,
                }
            }
        }
        Some(())
    }

    fn class_member(&mut self) -> Option<Member> {
        match self.next()? {
            '\\' if self.eat("b") => Some(Member::CodePoint(0x08)),
            '\\' if self.eat("-") => Some(Member::CodePoint('-'.into())),
            '\\' => self.escape(),
            plain => Some(Member::CodePoint(plain.into())),
        }
    }

    fn atom_escape(&mut self) -> Option<()> {
        if self.eat("k<") {
            let name = self.name()?;
            self.referenced_names.insert(name);
        } else if matches!(self.rest.as_bytes(), [b'1'..=b'9', ..]) {
            let (group, rest) = split_digits(self.rest);
            self.highest_reference = self.highest_reference.max(group.parse().ok()?);
            self.rest = rest;
        } else {
            self.escape()?;
        }
        Some(())
    }

    /// The escapes that mean the same inside a class and outside.
    fn escape(&mut self) -> Option<Member> {
        Some(Member::CodePoint(match self.next()? {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Some(Member::Set),
            'p' | 'P' if self.eat("{") => {
                return is_property(self.until('}')?).then_some(Member::Set);
            }
            't' => 0x09,
            'n' => 0x0A,
            'v' => 0x0B,
            'f' => 0x0C,
            'r' => 0x0D,
            '0' if !self.rest.starts_with(|next: char| next.is_ascii_digit()) => 0,
            'c' => u32::from(self.next().filter(char::is_ascii_alphabetic)?) % 32,
            'x' => self.hex_digits(2)?,
            'u' => self.unicode_escape()?,
            syntax if r"^$\.*+?()[]{}|/".contains(syntax) => syntax.into(),
            _ => return None,
        }))
    }

    /// What follows `\u`. An escaped surrogate pair is one code point.
    fn unicode_escape(&mut self) -> Option<u32> {
        if self.eat("{") {
            return hex(self.until('}')?).filter(|&code| code <= char::MAX.into());
        }
        let unit = self.hex_digits(4)?;
        let after = self.rest;
        if (0xD800..0xDC00).contains(&unit)
            && self.eat("\\u")
            && let Some(low @ 0xDC00..0xE000) = self.hex_digits(4)
        {
            return Some(0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00));
        }
        self.rest = after;
        Some(unit)
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        let digits;
        (digits, self.rest) = self.rest.split_at_checked(count)?;
        hex(digits)
    }

    fn until(&mut self, end: char) -> Option<&'a str> {
        let before;
        (before, self.rest) = self.rest.split_once(end)?;
        Some(before)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }
}

fn hex(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// A key that orders decimal numbers of any length.
fn magnitude(text: &str) -> Option<(usize, &str)> {
    let significant = text.trim_start_matches('0');
    (!text.is_empty() && split_digits(text).1.is_empty())
        .then_some((significant.len(), significant))
}

/// What may stand between `(?` and `:`, such as `i` or `s-m`.
fn are_modifiers(text: &str) -> bool {
    const LETTERS: [char; 4] = ['i', 'm', 's', '-'];
    text != "-"
        && text.trim_start_matches(LETTERS).is_empty()
        && LETTERS.iter().all(|&letter| text.matches(letter).count() <= 1)
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first| {
        matches!(first, '$' | '_') || CodePointSetData::new::<IdStart>().contains(first)
    }) && name
        .chars()
        .all(|part| part == '$' || CodePointSetData::new::<IdContinue>().contains(part))
}

/// What may stand between the braces of `\p{..}`.
fn is_property(text: &str) -> bool {
    let is_category =
        |name| PropertyParser::<GeneralCategoryGroup>::new().get_strict(name).is_some();
    match text.split_once('=') {
        Some(("General_Category" | "gc", value)) => is_category(value),
        Some(("Script" | "sc" | "Script_Extensions" | "scx", value)) => is_script(value),
        Some(_) => false,
        None => {
            matches!(text, "Any" | "ASCII" | "Assigned" | "space")
                || is_category(text)
                || CodePointSetData::new_for_ecma262(text.as_bytes()).is_some()
        }
    }
}

/// ICU also knows script codes that no character has, such as `Zmth`. ECMA-262 does not.
fn is_script(name: &str) -> bool {
    static IN_USE: LazyLock<HashSet<Script>> = LazyLock::new(|| {
        CodePointMapData::<Script>::new().iter_ranges().map(|range| range.value).collect()
    });
    PropertyParser::<Script>::new().get_strict(name).is_some_and(|script| IN_USE.contains(&script))
}
