//! Strict JSON syntax, with messages that name what people write instead.
//!
//! The parser is one for JSON's extensions, with all of them turned off: it recognises a comment or
//! a trailing comma, where a plain JSON parser could only say that it expected something else.

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::de::IgnoredAny;
use toolgate_admission::MAX_SCHEMA_DEPTH;
use toolgate_core::printable::Printable;
use toolgate_core::refusal::Code;

use super::causes;
use crate::diagnostic::{Finding, Rule};

/// Room for a schema of the greatest depth inside any wrapper, and less than `serde_json` parses.
pub(crate) const MOST_LEVELS: usize = 100;

/// The parser's tree takes about twenty times the room of its text.
const MOST_BYTES_TO_EXPLAIN: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TrailingCommas {
    Allowed,
    Refused,
}

pub(crate) fn too_deep() -> Finding {
    let message = format!("the JSON is nested more than {MOST_LEVELS} levels deep");
    let help =
        format!("a schema may be {MAX_SCHEMA_DEPTH} levels deep; move inner parts to \"$defs\"");
    Finding::new(Rule::Policy(Code::Limit), message, help)
}

/// Why `text` is not JSON, found in little memory whatever its size.
pub(super) fn fault(text: &str) -> Option<Finding> {
    if text.len() <= MOST_BYTES_TO_EXPLAIN {
        return parse(text, TrailingCommas::Refused).err();
    }
    let error = serde_json::from_str::<IgnoredAny>(text).err()?;
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let worded = error.to_string();
    let message = worded.split(" at line ").next().unwrap_or_default();
    let plain = || Finding::new(Rule::InvalidJson, message, "correct the JSON syntax");
    Some(causes::named(text, at).unwrap_or_else(plain).at(at..at))
}

pub(super) fn parse(text: &str, commas: TrailingCommas) -> Result<ast::Value<'_>, Finding> {
    let options = ParseOptions {
        allow_trailing_commas: commas == TrailingCommas::Allowed,
        allow_comments: false,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let empty = || Finding::new(Rule::InvalidJson, "the file is empty", "fill it in, or delete it");
    jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)
        .map_err(|error| explain(text, &error))?
        .value
        .ok_or_else(empty)
}

fn explain(text: &str, error: &ParseError) -> Finding {
    let range = error.range().start..error.range().end;
    if *error.kind() == ParseErrorKind::NestingDepthExceeded {
        return too_deep().at(range);
    }
    if let Some(cause) = causes::named(text, range.start) {
        return cause.at(range);
    }
    let help = match error.kind() {
        ParseErrorKind::CommentsNotAllowed => {
            "remove the comment; a schema can hold one in \"$comment\""
        }
        ParseErrorKind::TrailingCommasNotAllowed => "remove the comma",
        ParseErrorKind::ExpectedComma => "separate members and items with commas",
        ParseErrorKind::SingleQuotedStringsNotAllowed
        | ParseErrorKind::ExpectedStringObjectProperty => "put keys and strings in double quotes",
        ParseErrorKind::UnexpectedWord => {
            "put strings in double quotes; the only bare words are true, false and null"
        }
        ParseErrorKind::String(_) => {
            "within a string, write a backslash as \\\\, a quote as \\\" and a line break as \\n"
        }
        ParseErrorKind::MultipleRootJsonValues => "put several values into one array",
        ParseErrorKind::UnterminatedArray | ParseErrorKind::UnterminatedObject => {
            "add the closing bracket; the text may have been cut short"
        }
        _ => "correct the JSON syntax",
    };
    let mut message = Printable::new(&error.kind().to_string(), 200).to_string();
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    Finding::new(Rule::InvalidJson, message, help).at(range)
}
