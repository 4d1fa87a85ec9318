//! What the reader finds.

use std::borrow::Cow;

use super::property::Property;
use crate::pattern::text::Direction;

/// One piece of a pattern.
#[derive(Debug)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Token<'p> {
    /// The code points from `first` to `last`. Outside a class there is only one.
    Characters { first: u32, last: u32 },
    /// `.`
    Dot,
    /// `\d` and the like or, if `negated`, `\D`.
    Shorthand { class: Shorthand, negated: bool },
    /// `\p{..}` or, if `negated`, `\P{..}`.
    Property { property: Property, negated: bool },
    /// `[` or, if `negated`, `[^`.
    OpenClass { negated: bool },
    /// `]`
    CloseClass,
    /// `^` looks backward, and `$` forward.
    Edge(Direction),
    /// `\b` or, if `negated`, `\B`.
    Boundary { negated: bool },
    /// `(`, with what follows it.
    Open(Group<'p>),
    /// `|`
    Or,
    /// `)`
    Close,
    /// From `min` to `max` of what came before. A bound too large to matter is `UNBOUNDED`.
    Repeat { min: u32, max: u32, greedy: bool },
    /// A backreference to the group of this number, counting from 1.
    Reference(u32),
    /// `\k<name>`
    NamedReference(Cow<'p, str>),
}

impl Token<'_> {
    pub(super) fn character(code: impl Into<u32>) -> Self {
        let code = code.into();
        Self::Characters { first: code, last: code }
    }
}

/// `\d`, `\s` or `\w`.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Shorthand {
    Digit,
    Space,
    Word,
}

/// A kind of group.
#[derive(Debug)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Group<'p> {
    /// It captures, perhaps under a name.
    Capture(Option<Cow<'p, str>>),
    /// It only groups, and may switch [`Flags`].
    Plain,
    /// A lookaround.
    Look { direction: Direction, negated: bool },
}

/// The flags that a group can switch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// `i`
    pub ignore_case: bool,
    /// `m`
    pub multiline: bool,
    /// `s`
    pub dot_all: bool,
}

/// Why and where a pattern is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// What is wrong.
    pub problem: Problem,
    /// The byte offset at which the faulty piece begins.
    pub at: usize,
}

/// What can be wrong with a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A `(` has no `)`.
    UnclosedGroup,
    /// A `)` has no `(`.
    UnopenedGroup,
    /// A `[` has no `]`.
    UnclosedClass,
    /// `(?` begins no kind of group.
    UnknownGroup,
    /// The name of a group is not an identifier.
    InvalidName,
    /// Two groups that can both match have one name.
    RepeatedName,
    /// A backreference names no group.
    MissingGroup,
    /// A quantifier follows nothing that can be repeated.
    NothingToRepeat,
    /// The bounds of a quantifier or a range are out of order.
    OutOfOrder,
    /// A backslash begins no escape.
    UnknownEscape,
    /// `\p` or `\P` names no property.
    UnknownProperty,
    /// A brace or a bracket stands for itself, or a `-` beside a class escape does.
    Unescaped,
    /// `{,8}` or `{1, 8}`, which other languages take for a quantifier.
    LooseQuantifier,
    /// `[:alpha:]` in a class.
    PosixClass,
    /// A class that other languages would end at a later `]`: `[]a]`, or `[a-z&&[^b]]`.
    LongerClass,
    /// `[\d-a-z]`, in which only other languages see a range.
    AmbiguousRange,
}
