//! The inside of a class.

use super::cursor::{Cursor, Grammar};
use super::escape::escape;
use super::token::{Problem, SyntaxError, Token};

/// A class that is being read.
pub(super) struct Class {
    /// The offset of its `[`.
    pub(super) start: usize,
    /// Whether another language would read on past its `]`.
    pub(super) may_be_longer: bool,
    /// How many of the next members begin no range: a `-` beside a class escape, and what follows.
    singles: u8,
}

impl Class {
    /// A class whose first member is at `cursor`.
    pub(super) fn new(start: usize, cursor: &Cursor<'_>) -> Self {
        Self { start, may_be_longer: cursor.rest.starts_with(']'), singles: 0 }
    }

    pub(super) fn next<'p>(&mut self, cursor: &mut Cursor<'p>) -> Result<Token<'p>, SyntaxError> {
        if cursor.eat("]") {
            return Ok(Token::CloseClass);
        }
        self.may_be_longer |= opens_inner_class(cursor.rest);
        let at = cursor.offset();
        let low = self.member(cursor)?;
        if self.singles > 0 {
            self.singles -= 1;
            return Ok(low);
        }
        let (dash, mut ahead) = (cursor.offset(), *cursor);
        if !eat_range_dash(&mut ahead) {
            return Ok(low);
        }
        match (&low, self.member(&mut ahead)?) {
            (&Token::Characters { first, .. }, Token::Characters { last, .. }) => {
                *cursor = ahead;
                let range = Token::Characters { first, last };
                if first <= last { Ok(range) } else { Err(Problem::OutOfOrder.at(at)) }
            }
            (_, high) => {
                cursor.tolerate(dash)?;
                if matches!(high, Token::Characters { .. })
                    && eat_range_dash(&mut ahead)
                    && matches!(self.member(&mut ahead)?, Token::Characters { .. })
                {
                    return Err(Problem::AmbiguousRange.at(dash));
                }
                self.singles = 2;
                Ok(low)
            }
        }
    }

    fn member<'p>(&self, cursor: &mut Cursor<'p>) -> Result<Token<'p>, SyntaxError> {
        let at = cursor.offset();
        match cursor.next().ok_or(Problem::UnclosedClass.at(self.start))? {
            '\\' if cursor.eat("b") => Ok(Token::character('\u{8}')),
            '\\' if cursor.eat("-") => Ok(Token::character('-')),
            '\\' => escape(cursor).map_err(|problem| problem.at(at)),
            '[' if cursor.grammar == Grammar::Tolerant && is_posix_class(*cursor) => {
                Err(Problem::PosixClass.at(at))
            }
            plain => Ok(Token::character(plain)),
        }
    }
}

/// Whether other languages read a class within the class here: an intersection, a subtraction, a
/// union, or `[.a.]`, `[=a=]` or `[:<:]`.
fn opens_inner_class(rest: &str) -> bool {
    match *rest.as_bytes() {
        [b'&', b'&', b'[', ..] => true,
        [b'-', b'[', first, ..] => first != b']' && !rest.starts_with(r"-[\]"),
        [b'[', open @ (b'.' | b'=' | b':'), _, close, b']', ..] => open == close,
        [b'[', first, b'-', ..] => first.is_ascii_alphanumeric(),
        _ => false,
    }
}

fn eat_range_dash(cursor: &mut Cursor<'_>) -> bool {
    !cursor.rest.starts_with("-]") && cursor.eat("-")
}

/// Whether `:name:]` or `:^name:]` is next. Every POSIX name has at least four letters.
fn is_posix_class(mut cursor: Cursor<'_>) -> bool {
    (cursor.eat(":^") || cursor.eat(":"))
        && cursor.run(u8::is_ascii_lowercase).len() >= 4
        && cursor.eat(":]")
}
