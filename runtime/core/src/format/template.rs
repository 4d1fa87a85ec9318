//! URI templates, by RFC 6570.

use fluent_uri::encoding::encoder::IQuery;
use fluent_uri::encoding::{EStr, Encoder, Table};

use super::digits::split_digits;

/// Whatever may stand somewhere in an IRI.
struct Literal;

impl Encoder for Literal {
    const TABLE: &'static Table = &IQuery::TABLE.or(&Table::new(b"#[]"));
}

/// One dot-separated part of a variable's name.
struct NamePart;

impl Encoder for NamePart {
    const TABLE: &'static Table =
        &Table::new(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")
            .or_pct_encoded();
}

pub(super) fn is_uri_template(text: &str) -> bool {
    let mut pieces = text.split('{');
    pieces.next().is_some_and(is_literal)
        && pieces.all(|piece| {
            piece
                .split_once('}')
                .is_some_and(|(expression, after)| is_expression(expression) && is_literal(after))
        })
}

fn is_literal(text: &str) -> bool {
    EStr::<Literal>::new(text).is_some()
}

/// The operators that the RFC reserves belong to no level, so no processor expands them.
fn is_expression(text: &str) -> bool {
    let variables = text.strip_prefix(['+', '#', '.', '/', ';', '?', '&']).unwrap_or(text);
    variables.split(',').all(|variable| match variable.split_once(':') {
        Some((name, length)) => is_name(name) && is_prefix_length(length),
        None => is_name(variable.strip_suffix('*').unwrap_or(variable)),
    })
}

fn is_name(text: &str) -> bool {
    text.split('.').all(|part| !part.is_empty() && EStr::<NamePart>::new(part).is_some())
}

fn is_prefix_length(text: &str) -> bool {
    matches!(split_digits(text), (digits, "") if (1..=4).contains(&digits.len()))
        && !text.starts_with('0')
}
