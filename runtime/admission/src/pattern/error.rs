//! Why a pattern is refused, and how that is told.

use std::fmt::Write;

use toolgate_core::pattern::syntax::{Grammar, Problem, Reader, SyntaxError};
use toolgate_core::printable::Printable;
use toolgate_core::refusal::{BuildError, Code};

use super::foreign::{self, Advice};

/// Why a pattern was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// It is not ECMA-262, with what is known about the way to say it there.
    Invalid(SyntaxError, Option<Advice>),
    /// It has more than so many of these.
    TooLarge(usize, &'static str),
    /// With it, the patterns of its schema cost too much to compile.
    OverBudget,
}

impl PatternError {
    /// The error for a fault at which `reader` has stopped.
    pub(super) fn invalid(source: &str, error: SyntaxError, reader: &Reader<'_>) -> Self {
        Self::Invalid(error, foreign::advise(source, error, reader))
    }

    /// The refusal of a schema that has the pattern `source` at `pointer`.
    #[must_use]
    pub fn refusal(&self, source: &str, pointer: String) -> BuildError {
        let (code, problem, help) = match self {
            Self::Invalid(error, advice) => {
                let (why, place) =
                    (describe(error.problem), source[..error.at].chars().count() + 1);
                let problem =
                    format!("is not an ECMA-262 regular expression: {why}, at character {place}");
                (Code::InvalidPattern, problem, help(source, advice.as_ref()))
            }
            Self::TooLarge(most, what) => (
                Code::Limit,
                format!("is too large: the pattern has more than {most} {what}"),
                "simplify it, or split it into several patterns".to_owned(),
            ),
            Self::OverBudget => (
                Code::Limit,
                "takes the patterns of this schema past their budget for compiling".to_owned(),
                "use fewer distinct patterns, or fewer large classes such as `\\p{L}`".to_owned(),
            ),
        };
        BuildError::new(code, pointer, format!("{} {problem}", Printable::quoted(source)), help)
    }
}

fn describe(problem: Problem) -> &'static str {
    match problem {
        Problem::UnclosedGroup => "a group is never closed",
        Problem::UnopenedGroup => "a `)` closes no group",
        Problem::UnclosedClass => "a class is never closed",
        Problem::UnknownGroup => "`(?` begins no group that it has",
        Problem::InvalidName => "the name of a group is not an identifier",
        Problem::RepeatedName => "two groups that can both match have the same name",
        Problem::MissingGroup => "a backreference names no group",
        Problem::NothingToRepeat => "a quantifier follows nothing that can be repeated",
        Problem::OutOfOrder => "the bounds are out of order",
        Problem::UnknownEscape => "a backslash begins no escape that it has",
        Problem::UnknownProperty => "`\\p` names no Unicode property that it has",
        Problem::Unescaped => "a character needs a backslash",
        Problem::LooseQuantifier => "the braces are a quantifier only in other languages",
        Problem::PosixClass => "it has no POSIX classes",
        Problem::LongerClass => "a class ends at another `]` than in other languages",
        Problem::AmbiguousRange => "a range after this `-` is one only in other languages",
    }
}

fn help(source: &str, advice: Option<&Advice>) -> String {
    const PIECE_BYTES: usize = 60;
    match advice {
        None => "write it as JavaScript's `RegExp` would take it with the `u` flag".to_owned(),
        Some(Advice::Hint(hint)) => (*hint).to_owned(),
        Some(Advice::Respell(first)) => {
            let written = Printable::new(&source[first.span.clone()], PIECE_BYTES);
            let mut help = match Printable::new(&first.text, PIECE_BYTES) {
                _ if first.text.is_empty() => format!("leave out `{written}`"),
                text => format!("ECMA-262 spells `{written}` as `{text}`"),
            };
            if let Some(whole) = respelled(source).filter(|whole| *whole != first.text) {
                _ = write!(help, ", which makes the pattern {}", Printable::quoted(&whole));
            }
            help
        }
    }
}

/// The whole pattern in ECMA-262's spelling, if that is short enough to show.
fn respelled(source: &str) -> Option<String> {
    const MOST_BYTES: usize = 60;
    let mut rounds = 0..MOST_BYTES;
    respell(source, &mut |bytes| bytes <= MOST_BYTES && rounds.next().is_some())
}

/// `source` in ECMA-262's spelling, if it is in another and all of it has an exact equal. Each
/// foreign spelling costs a reading of the pattern, whose bytes `may_read` must allow.
pub(crate) fn respell(source: &str, may_read: &mut dyn FnMut(usize) -> bool) -> Option<String> {
    let mut copy: Option<String> = None;
    loop {
        let current = Some(copy.as_deref().unwrap_or(source)).filter(|it| may_read(it.len()))?;
        let mut reader = Reader::new(current, Grammar::Tolerant);
        let Some(error) = std::iter::from_fn(|| reader.read().transpose()).find_map(Result::err)
        else {
            return copy.as_deref().map(foreign::with_foreign_lines);
        };
        let Advice::Respell(next) = foreign::advise(current, error, &reader)? else { return None };
        copy.get_or_insert_with(|| source.to_owned()).replace_range(next.span, &next.text);
    }
}
