//! A place in a pattern, and the ways to move on from it.

use super::token::{Problem, SyntaxError};

/// Which patterns are valid. One that is valid in both means the same in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// ECMA-262 with the `u` flag.
    Strict,
    /// That, and what it forbids but can mean only one thing: escaped punctuation, a literal brace
    /// or bracket, and a `-` beside a class escape. POSIX classes are refused.
    Tolerant,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'p> {
    pub(super) rest: &'p str,
    pub(super) grammar: Grammar,
    length: usize,
}

impl<'p> Cursor<'p> {
    pub(super) fn new(pattern: &'p str, grammar: Grammar) -> Self {
        Self { rest: pattern, grammar, length: pattern.len() }
    }

    pub(super) fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    pub(super) fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    /// Passes the bytes that are `wanted`, which must all be ASCII.
    pub(super) fn run(&mut self, wanted: fn(&u8) -> bool) -> &'p str {
        let run;
        (run, self.rest) = self.rest.split_at(self.rest.bytes().take_while(wanted).count());
        run
    }

    /// Lets through what stands for itself though the `u` flag wants it escaped.
    pub(super) fn tolerate(&self, at: usize) -> Result<(), SyntaxError> {
        match self.grammar {
            Grammar::Strict => Err(Problem::Unescaped.at(at)),
            Grammar::Tolerant => Ok(()),
        }
    }
}

impl Problem {
    pub(super) fn at(self, at: usize) -> SyntaxError {
        SyntaxError { problem: self, at }
    }
}
