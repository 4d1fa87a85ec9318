//! Checks of what a `pattern` is made of.

use toolgate_core::pattern::UNBOUNDED;
use toolgate_core::pattern::syntax::{Grammar, Group, Reader, Token};

use super::faults::Faults;
use super::subschemas::Subschema;

/// Anthropic does not say which counts are too large. This one is, by any reading.
const LARGE_COUNT: u32 = 1000;

/// Names what a token is, if that is refused.
type Refused = fn(&Token<'_>) -> Option<&'static str>;

pub fn with(refused: Refused, schema: Subschema<'_>, faults: &mut Faults) {
    let Some(pattern) = schema["pattern"].as_str() else { return };
    let mut reader = Reader::new(pattern, Grammar::Tolerant);
    let mut tokens = std::iter::from_fn(|| reader.read().ok().flatten());
    if let Some(what) = tokens.find_map(|token| refused(&token)) {
        let help = "write the pattern without that, or state the rule in the description";
        faults.add(|| schema.fault(&["pattern"], format!("{what} in a \"pattern\""), help));
    }
}

pub fn unicode_property(token: &Token<'_>) -> Option<&'static str> {
    matches!(token, Token::Property { .. }).then_some("a Unicode property such as \\p{L}")
}

pub fn lookaround(token: &Token<'_>) -> Option<&'static str> {
    matches!(token, Token::Open(Group::Look { .. })).then_some("lookaround")
}

/// What a grammar for decoding cannot express, or only at great length.
pub fn beyond_a_grammar(token: &Token<'_>) -> Option<&'static str> {
    match *token {
        Token::Reference(_) | Token::NamedReference(_) => Some("a backreference"),
        Token::Boundary { .. } => Some("a word boundary"),
        Token::Repeat { min, max, .. } => {
            let count = if max == UNBOUNDED { min } else { max };
            (count >= LARGE_COUNT).then_some("a large count of repeats")
        }
        _ => lookaround(token),
    }
}
