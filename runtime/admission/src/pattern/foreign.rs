//! How ECMA-262 says what Python, PCRE and RE2 spell otherwise.

use std::ops::Range;

use toolgate_core::pattern::syntax::{Grammar, Problem, Property, Reader, SyntaxError, Token};

/// What to do about a fault in a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// ECMA-262 has an exact equal.
    Respell(Respelling),
    /// It has none that could be put in the same place.
    Hint(&'static str),
}

/// A change that leaves the meaning of a pattern as its author had it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Respelling {
    /// The bytes to replace.
    pub span: Range<usize>,
    /// What to put there.
    pub text: String,
}

const ATOMIC: &str = "ECMA-262 has no atomic groups or possessive quantifiers: a plain group or \
    quantifier usually does, and `(?=(...))\\1` is exact";

/// The members of PCRE's `\h` and `\v`.
const HORIZONTAL: &str = r"\t\p{Zs}\u180e";
const VERTICAL: &str = r"\n-\r\x85\u2028\u2029";

/// The members of each POSIX class, and those of its complement.
const POSIX_CLASSES: [(&str, &str, &str); 14] = [
    ("alnum", "0-9A-Za-z", r"\W_"),
    ("alpha", "A-Za-z", r"\W\d_"),
    ("ascii", r"\x00-\x7f", r"\P{ASCII}"),
    ("blank", r"\t ", r"\x00-\x08\n-\x1f!-\u{10ffff}"),
    ("cntrl", r"\x00-\x1f\x7f", r" -~\P{ASCII}"),
    ("digit", "0-9", r"\D"),
    ("graph", "!-~", r"\x00- \x7f-\u{10ffff}"),
    ("lower", "a-z", r"\WA-Z\d_"),
    ("print", " -~", r"\x00-\x1f\x7f-\u{10ffff}"),
    ("punct", r"!-\/:-@\[-`{-~", r"\x00- 0-9A-Za-z\x7f-\u{10ffff}"),
    ("space", r"\t-\r ", r"\x00-\x08\x0e-\x1f!-\u{10ffff}"),
    ("upper", "A-Z", r"\Wa-z\d_"),
    ("word", r"\w", r"\W"),
    ("xdigit", "0-9A-Fa-f", r"\WG-Zg-z_"),
];

/// What is known about the fault at which `reader` has stopped in `source`.
pub(super) fn advise(source: &str, error: SyntaxError, reader: &Reader<'_>) -> Option<Advice> {
    let (before, rest) = source.split_at(error.at);
    let fault = Fault { before, rest, reader };
    match error.problem {
        Problem::UnknownEscape => fault.escape(),
        Problem::MissingGroup => fault.octal().filter(|_| octal_digits(&rest[1..]) == 3),
        Problem::UnknownProperty => fault.property(),
        Problem::UnknownGroup => fault.group(),
        Problem::LooseQuantifier => {
            let (inside, after) = fault.between("{", "}")?;
            let zero = if inside.trim_start().starts_with(',') { "0" } else { "" };
            Some(fault.replace(after, format!("{{{zero}{}}}", inside.replace(' ', ""))))
        }
        Problem::PosixClass => {
            let (name, after) = fault.between("[:", ":]")?;
            let bare = name.trim_start_matches('^');
            // Case is folded before the complement is taken.
            let is_folded = reader.flags().ignore_case && matches!(bare, "lower" | "upper");
            let meant = if is_folded { "alpha" } else { bare };
            let &(_, members, others) = POSIX_CLASSES.iter().find(|class| class.0 == meant)?;
            let members = if bare == name { members } else { others };
            Some(match members.strip_prefix('0').filter(|_| fault.would_join('0')) {
                Some(rest) => fault.replace(after, format!(r"\x30{rest}")),
                None => fault.replace(after, members),
            })
        }
        Problem::LongerClass => Some(match ["[]", "[^]"].map(|start| rest.strip_prefix(start)) {
            [Some(after), _] => fault.replace(after, r"[\]"),
            [_, Some(after)] => fault.replace(after, r"[^\]"),
            _ => Advice::Hint(
                "classes do not nest: for `[a-z&&[^b]]` or `[a-z-[b]]` write `(?!b)[a-z]`, and for \
                `[[a-z][0-9]]` write `[a-z0-9]`; for a bracket, write `\\]`",
            ),
        }),
        Problem::AmbiguousRange => Some(fault.replace(&rest[1..], r"\-")),
        Problem::NothingToRepeat => (rest.starts_with('+')
            && before.ends_with(['*', '+', '?', '}']))
        .then_some(Advice::Hint(ATOMIC)),
        _ => None,
    }
}

/// A respelled `pattern`, in which only `\n` ends a line under the flag `m`, as in the language that
/// it came from. In ECMA-262 three more characters do.
pub(super) fn with_foreign_lines(pattern: &str) -> String {
    let mut reader = Reader::new(pattern, Grammar::Tolerant);
    let (mut text, mut copied) = (String::new(), 0);
    while let Ok(Some(token)) = reader.read() {
        if matches!(token, Token::Edge(_)) && reader.flags().multiline {
            let (before, edge) =
                pattern[copied..reader.offset()].split_at(reader.offset() - copied - 1);
            text.extend([before, if edge == "^" { r"(?<![^\n])" } else { r"(?![^\n])" }]);
            copied = reader.offset();
        }
    }
    text + &pattern[copied..]
}

struct Fault<'f> {
    before: &'f str,
    /// The pattern from the fault on.
    rest: &'f str,
    reader: &'f Reader<'f>,
}

impl Fault<'_> {
    /// Puts `text` in the place of everything before `after`, which is the end of the pattern.
    fn replace(&self, after: &str, text: impl Into<String>) -> Advice {
        let span = self.before.len()..self.before.len() + self.rest.len() - after.len();
        Advice::Respell(Respelling { span, text: text.into() })
    }

    /// What stands between `open` and `close`, and what follows.
    fn between(&self, open: &str, close: &str) -> Option<(&str, &str)> {
        self.rest.strip_prefix(open)?.split_once(close)
    }

    fn escape(&self) -> Option<Advice> {
        let (letter, after) = (*self.rest.as_bytes().get(1)?, self.rest.get(2..)?);
        let (in_class, multiline) = (self.reader.is_in_class(), self.reader.flags().multiline);
        let text = match letter {
            b'a' => r"\x07".to_owned(),
            b'e' => r"\x1b".to_owned(),
            b'h' if in_class => HORIZONTAL.to_owned(),
            b'Q' => return Some(self.quotation(after)),
            b'0'..=b'7' => return self.octal(),
            b'x' | b'U' | b'o' => return self.code_point(),
            b'N' if after.starts_with('{') => {
                return Some(Advice::Hint("write the character itself, or its code as `\\u{...}`"));
            }
            _ if in_class => return Some(no_equal(letter)),
            b'A' => if multiline { "(?<![^])" } else { "^" }.to_owned(),
            b'Z' | b'z' => if multiline { "(?![^])" } else { "$" }.to_owned(),
            b'h' => format!("[{HORIZONTAL}]"),
            b'H' => format!("[^{HORIZONTAL}]"),
            b'V' => format!("[^{VERTICAL}]"),
            b'N' => r"[^\n]".to_owned(),
            b'R' => format!(r"(?:\r\n|(?!\r\n)[{VERTICAL}])"),
            b'g' | b'k' => return self.reference().or(Some(no_equal(letter))),
            _ => return Some(no_equal(letter)),
        };
        Some(self.replace(after, text))
    }

    /// `\Q...\E`
    fn quotation(&self, after: &str) -> Advice {
        let (quoted, after) = after.split_once(r"\E").unwrap_or((after, ""));
        let special = if self.reader.is_in_class() { r"^\[]-" } else { r"^$\.*+?()[]{}|" };
        let escaped = |c| special.contains(c).then_some('\\').into_iter().chain([c]);
        let mut characters = quoted.chars();
        let start = match characters.next() {
            None => return self.remove(after),
            Some(first) if self.would_join(first) => format!(r"\x{:02x}", u32::from(first)),
            Some(first) => escaped(first).collect(),
        };
        self.replace(after, start + &characters.flat_map(escaped).collect::<String>())
    }

    /// Whether `next` might be read as more of a quantifier or a numbered escape before the fault.
    fn would_join(&self, next: char) -> bool {
        let is_inner = |c: char| matches!(c, '0'..='9' | ',' | ' ');
        self.before.ends_with(|last| last == '{' || is_inner(last))
            && (next == '}' || is_inner(next))
    }

    /// Drops a comment or an empty quotation, and keeps its neighbours apart.
    fn remove(&self, after: &str) -> Advice {
        let joins = after.starts_with(|next| self.would_join(next));
        let is_unclear = if self.reader.is_in_class() {
            joins || self.before.ends_with('[') && after.starts_with('^')
        } else {
            self.before.ends_with(['(', '+', '}']) && after.starts_with('?')
        };
        if is_unclear {
            return Advice::Hint("leave it out: here it may or may not part its neighbours");
        }
        self.replace(after, if joins { "(?:)" } else { "" })
    }

    fn octal(&self) -> Option<Advice> {
        let (digits, after) = self.rest[1..].split_at(octal_digits(&self.rest[1..]));
        Some(self.replace(after, format!(r"\x{:02x}", u8::from_str_radix(digits, 8).ok()?)))
    }

    /// `\x{263a}`, `\o{23072}` or `\U0000263a`.
    fn code_point(&self) -> Option<Advice> {
        let python = || self.rest.strip_prefix(r"\U")?.split_at_checked(8);
        let ((digits, after), radix) = match self.between(r"\o{", "}") {
            Some(octal) => (octal, 8),
            None => (self.between(r"\x{", "}").or_else(python)?, 16),
        };
        let code = u32::from(char::from_u32(u32::from_str_radix(digits, radix).ok()?)?);
        Some(self.replace(after, format!(r"\u{{{code:x}}}")))
    }

    /// A backreference by name or number, in any of its spellings.
    fn reference(&self) -> Option<Advice> {
        let bare = || {
            let digits = self.rest.strip_prefix(r"\g")?;
            Some(digits.split_at(digits.bytes().take_while(u8::is_ascii_digit).count()))
        };
        let spellings = [("(?P=", ")"), (r"\k{", "}"), (r"\k'", "'"), (r"\g{", "}")];
        let (group, after) =
            spellings.iter().find_map(|(open, close)| self.between(open, close)).or_else(bare)?;
        let text = match group.bytes().next()? {
            b'1'..=b'9' if after.starts_with(|c: char| c.is_ascii_digit()) => {
                format!(r"(?:\{group})")
            }
            b'1'..=b'9' => format!(r"\{group}"),
            b'-' | b'+' | b'0' => return None,
            _ => format!(r"\k<{group}>"),
        };
        Some(self.replace(after, text))
    }

    /// `\pL`, `\p{^L}`, `\p{Greek}` or `\p{L&}`.
    fn property(&self) -> Option<Advice> {
        let (escape, rest) = self.rest.split_at(2);
        let braced = || rest.strip_prefix('{')?.split_once('}');
        let (name, after) = braced().or_else(|| rest.split_at_checked(1))?;
        let bare = name.trim_start_matches('^');
        let escape = if (escape == r"\P") == (bare == name) { r"\P" } else { r"\p" };
        let spellings = [bare.replace("L&", "LC"), format!("Script={bare}")];
        Some(match spellings.iter().find(|name| Property::named(name).is_some()) {
            Some(name) => self.replace(after, format!("{escape}{{{name}}}")),
            None => Advice::Hint(
                "name it as Unicode does, letter case included: `\\p{L}`, `\\p{Letter}`, \
                `\\p{Script=Greek}` or `\\p{Alphabetic}`",
            ),
        })
    }

    fn group(&self) -> Option<Advice> {
        if let Some((name, after)) = self.between("(?P<", ">").or_else(|| self.between("(?'", "'"))
        {
            return Some(self.replace(after, format!("(?<{name}>")));
        }
        if let Some((_, after)) = self.between("(?#", ")") {
            return Some(self.remove(after));
        }
        if self.rest.starts_with("(?>") {
            return Some(Advice::Hint(ATOMIC));
        }
        self.reference().or_else(|| self.flags())
    }

    /// `(?i)`, which holds for what follows it.
    fn flags(&self) -> Option<Advice> {
        let inside = &self.rest[2..];
        let letters = &inside[..inside.find([')', ':'])?];
        if letters.is_empty() || !letters.chars().all(|letter| "aiJLmnsuUx-".contains(letter)) {
            return None;
        }
        let (mut letters, mut body) = (String::new(), self.rest);
        while let Some((more, after)) = known_flags(body) {
            letters.push_str(more);
            body = after;
        }
        // Only `m` would change a `^` that came before it.
        let is_leading = self.before.is_empty() || self.before == "^" && !letters.contains('m');
        Some(if is_leading && !letters.is_empty() {
            let span = 0..self.before.len() + self.rest.len();
            Advice::Respell(Respelling {
                span,
                text: format!("(?{letters}:{}{body})", self.before),
            })
        } else {
            Advice::Hint(
                "ECMA-262 has the flags `i`, `m` and `s`, each for one group, as in `(?i:...)`",
            )
        })
    }
}

/// The letters of a `(?ims)` at the start of `text`, and what follows it.
fn known_flags(text: &str) -> Option<(&str, &str)> {
    let (letters, after) = text.strip_prefix("(?")?.split_once(')')?;
    (!letters.is_empty() && letters.chars().all(|it| "ims".contains(it)))
        .then_some((letters, after))
}

fn octal_digits(text: &str) -> usize {
    text.bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count()
}

fn no_equal(letter: u8) -> Advice {
    Advice::Hint(match letter {
        b'K' => {
            "ECMA-262 has no `\\K`; it does not change whether a pattern matches, so leave it out"
        }
        b'G' => "ECMA-262 has no `\\G`; the start of the text is `^`",
        b'X' => "ECMA-262 has no `\\X`; `\\P{M}\\p{M}*` is close",
        _ => "ECMA-262 has no such escape here; for the character itself, leave out the backslash",
    })
}
