//! What people write in place of JSON, which a parser knows only as an unexpected token.

use crate::diagnostic::{Finding, Rule};

/// How it starts, a message and a help.
const STRAYS: [(&[&str], &str, &str); 5] = [
    (&["“", "”", "„", "‘", "’"], "curly quotes are not allowed", "write straight double quotes"),
    (&["<<<<<<<"], "the text holds a merge conflict", "resolve the conflict"),
    (&["```"], "the text holds a Markdown code fence", "remove the lines with the backticks"),
    (&["NaN", "Infinity"], "NaN and Infinity are not allowed", "write a finite number"),
    (&["\u{feff}"], "a byte-order mark stands inside the text", "remove it"),
];

fn invalid(message: &str, help: &str) -> Finding {
    Finding::new(Rule::InvalidJson, message, help)
}

/// The cause of a syntax error at the byte `at`, if it is one that can be named.
pub(super) fn named(text: &str, at: usize) -> Option<Finding> {
    let (before, rest) = text.split_at_checked(at)?;
    if rest.bytes().take(3).any(|byte| byte == 0) {
        let message = "the text holds NUL bytes, as UTF-16 without a byte-order mark does";
        return Some(Finding::new(Rule::InvalidEncoding, message, "save it as UTF-8"));
    }
    let is_there = |starts: &[&str]| starts.iter().any(|start| rest.starts_with(start));
    if let Some((_, message, help)) = STRAYS.into_iter().find(|(starts, ..)| is_there(starts)) {
        return Some(invalid(message, help));
    }
    if looks_like_yaml(text) {
        return Some(yaml());
    }
    let words = || rest.lines().next().unwrap_or_default().split_whitespace();
    let help = "keep only the JSON";
    if text.trim_start().starts_with(char::is_alphabetic) && words().count() > 1 {
        return Some(invalid("there is prose before or after the JSON", help));
    }
    let could_be_json = |first: char| first.is_ascii_digit() || "{}[],:\"/".contains(first);
    (rest.starts_with(|first| !could_be_json(first)) && is_one_value(before))
        .then(|| invalid("there is other text after the JSON value", help))
}

pub(super) fn yaml() -> Finding {
    invalid("the text is YAML, which is not read", "convert it to JSON, as with `yq -o json`")
}

/// The cause of `fault` if `text` is JSON Lines whose lines end in a carriage return alone.
pub(super) fn bare_returns(text: &str, fault: &Finding) -> Option<Finding> {
    let (before, rest) = text.split_at_checked(fault.range.start)?;
    let gap = &before[before.trim_end().len()..];
    let is_the_cause = gap.contains('\r') && !gap.contains('\n') && !rest.is_empty();
    (is_the_cause && is_one_value(before)).then(|| {
        let message = "lines end in a bare carriage return (CR); JSON Lines needs LF or CRLF";
        invalid(message, "convert the line endings").at(fault.range.clone())
    })
}

/// Whether `text` is one whole value. This builds nothing, so no feature of `serde_json` counts.
fn is_one_value(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

fn looks_like_yaml(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    let is_word = |it: char| it.is_alphanumeric() || "$_-.".contains(it);
    let is_entry = |line: &str| {
        let keyed = line.split_once(": ").map(|(key, _)| key).or(line.strip_suffix(':'));
        line.starts_with("- ") || keyed.is_some_and(|key| key.chars().all(is_word))
    };
    match (lines.next(), lines.next()) {
        (Some(first), _) if first == "---" || first.starts_with("%YAML") => true,
        // Prose starts with "Note: " or "Answer:" too.
        (Some(first), second) if first.starts_with(char::is_uppercase) => {
            is_entry(first) && second.is_some_and(is_entry)
        }
        (first, _) => first.is_some_and(is_entry),
    }
}
