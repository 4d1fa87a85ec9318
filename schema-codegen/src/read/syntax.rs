//! Strict JSON syntax, with messages that name what people write instead.
//!
//! The parser is one for JSON's extensions, with all of them turned off: it recognises a comment or
//! a trailing comma, where a plain JSON parser could only say that it expected something else.

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use toolgate_core::printable::Printable;

use super::json::{TrailingCommas, too_deep};
use crate::diagnostic::{Finding, Rule};

/// What the parser knows only as an unexpected token: how it starts, a message and a help.
const STRAYS: [(&[&str], &str, &str); 4] = [
    (&["“", "”", "„", "‘", "’"], "curly quotes are not allowed", "write straight double quotes"),
    (&["<<<<<<<"], "the text holds a merge conflict", "resolve the conflict"),
    (&["```"], "the text holds a Markdown code fence", "remove the lines with the backticks"),
    (&["NaN", "Infinity"], "NaN and Infinity are not allowed", "write a finite number"),
];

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
    let rest = text.get(range.start..).unwrap_or_default();
    if *error.kind() == ParseErrorKind::NestingDepthExceeded {
        return too_deep().at(range);
    }
    if rest.bytes().take(3).any(|byte| byte == 0) {
        let message = "the text holds NUL bytes, as UTF-16 without a byte-order mark does";
        return Finding::new(Rule::InvalidEncoding, message, "save it as UTF-8").at(range);
    }
    let finding = |message: &str, help| Finding::new(Rule::InvalidJson, message, help);
    for (starts, message, help) in STRAYS {
        if starts.iter().any(|start| rest.starts_with(start)) {
            return finding(message, help).at(range);
        }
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
    finding(&message, help).at(range)
}
