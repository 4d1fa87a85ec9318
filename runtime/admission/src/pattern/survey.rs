//! A first reading of a pattern: whether it is valid and within the limits, and what its
//! backreferences need. A reference may come before its group, so the tree cannot do without it.

use std::borrow::Cow;

use foldhash::HashMap;
use toolgate_core::pattern::syntax::{Grammar, Group, Reader, Token};

use super::error::PatternError;

const MOST_BYTES: usize = 256 << 10;

/// What reads a tree recurses over its groups, and so does the backtracker over lookarounds.
const MOST_DEPTH: usize = 200;

#[derive(Default)]
pub(super) struct Survey<'p> {
    pub(super) has_references: bool,
    /// How many groups capture.
    pub(super) groups: u32,
    /// A number for each name of a group, counting from 0.
    pub(super) names: HashMap<Cow<'p, str>, u32>,
}

impl<'p> Survey<'p> {
    pub(super) fn of(source: &'p str) -> Result<Self, PatternError> {
        if source.len() > MOST_BYTES {
            return Err(PatternError::TooLarge(MOST_BYTES, "bytes"));
        }
        let (mut survey, mut names) = (Self::default(), 0);
        let mut reader = Reader::new(source, Grammar::Tolerant);
        while let Some(token) =
            reader.read().map_err(|error| PatternError::invalid(source, error, &reader))?
        {
            match token {
                _ if reader.depth() > MOST_DEPTH => {
                    return Err(PatternError::TooLarge(MOST_DEPTH, "levels of groups"));
                }
                Token::Open(Group::Capture(name)) => {
                    survey.groups += 1;
                    if let Some(name) = name {
                        names += u32::from(*survey.names.entry(name).or_insert(names) == names);
                    }
                }
                Token::Reference(_) | Token::NamedReference(_) => survey.has_references = true,
                _ => {}
            }
        }
        Ok(survey)
    }
}
