//! The sentence for each fault.

use std::borrow::Cow;
use std::fmt::Write;

use serde_json::{Map, Value};

use super::fault::{Fault, Negated};
use crate::context::{Limit, MAX_DEPTH};
use crate::number::Num;
use crate::printable::Printable;
use crate::program::{Const, NumberCheck, ObjectRule, StringCheck, Types};
use crate::scan::is_json_of_type;
use crate::view::View;

/// A list stops once it is this long.
const LIST_BYTES: usize = 300;
const PATTERN_BYTES: usize = 200;

/// Appends formatted text to a string, which cannot fail.
macro_rules! say {
    ($out:expr, $($text:tt)*) => { _ = write!($out, $($text)*) };
}

pub(super) fn limit(limit: Limit) -> String {
    match limit {
        Limit::Depth => format!("reaches the nesting limit of {MAX_DEPTH} levels"),
        Limit::Nesting => "reaches the limit on subschemas applied within each other".to_owned(),
        Limit::PatternSteps => {
            "reaches the step limit of a pattern that needs backtracking".to_owned()
        }
    }
}

/// Appends what `value` should have been.
pub(super) fn describe(out: &mut String, fault: &Fault<'_>, value: View<'_>) {
    match *fault {
        Fault::Forbidden => out.push_str("is not allowed"),
        Fault::Type(expected) => wrong_type(out, expected, value),
        Fault::Unlisted { values, types, .. } => unlisted(out, values, types, value),
        Fault::String(check) => string_check(out, check),
        Fault::Number(check) => number_check(out, check),
        Fault::MinItems(least) => say!(out, "must have at least {least} {}", items(least)),
        Fault::MaxItems(most) => say!(out, "must have at most {most} {}", items(most)),
        Fault::Repeated(first, second) => {
            say!(out, "must have unique items, but items {first} and {second} are equal");
        }
        Fault::MinContains(least) => {
            say!(out, "must have at least {least} {} matching \"contains\"", items(least));
        }
        Fault::MaxContains(most) => {
            say!(out, "must have at most {most} {} matching \"contains\"", items(most));
        }
        Fault::MinProperties(least) => {
            say!(out, "must have at least {least} {}", properties(least));
        }
        Fault::MaxProperties(most) => say!(out, "must have at most {most} {}", properties(most)),
        Fault::Missing(name) => missing(out, name),
        Fault::MissingDependent { name, trigger } => {
            missing(out, name);
            say!(out, ", which must accompany {}", Printable::quoted(trigger));
        }
        Fault::MissingTag { name, values } => {
            missing(out, name);
            out.push_str(", which must be ");
            one_of(out, values);
        }
        Fault::Unknown { name, rules, siblings } => unknown(out, name, rules, siblings),
        Fault::Negated(negated) => negation(out, negated),
        Fault::Ambiguous(first, second) => {
            say!(out, "must match exactly one alternative, but matches both {first} and {second}");
        }
        Fault::Either(faults) => list(out, faults, ", or ", |out, fault| match fault {
            Fault::Missing(name) => say!(out, "must have property {}", Printable::quoted(name)),
            _ => describe(out, fault, value),
        }),
        Fault::NoBranch => out.push_str("matches none of the schemas"),
        Fault::Limit(reached) => out.push_str(&limit(reached)),
    }
}

fn items(count: u64) -> &'static str {
    if count == 1 { "item" } else { "items" }
}

fn properties(count: u64) -> &'static str {
    if count == 1 { "property" } else { "properties" }
}

fn characters(count: u64) -> &'static str {
    if count == 1 { "character" } else { "characters" }
}

fn missing(out: &mut String, name: &str) {
    out.push_str("missing required property ");
    quoted(out, name);
}

fn quoted(out: &mut String, text: &str) {
    Printable::quoted(text).append_to(out);
}

fn string_check(out: &mut String, check: StringCheck<'_>) {
    match check {
        StringCheck::MinLength(1) => out.push_str("must not be empty"),
        StringCheck::MinLength(least) => say!(out, "must be at least {least} characters long"),
        StringCheck::MaxLength(most) => {
            say!(out, "must be at most {most} {} long", characters(most));
        }
        StringCheck::Pattern(pattern) => {
            out.push_str("must match the pattern ");
            Printable::new(pattern.source, PATTERN_BYTES).append_to(out);
        }
        StringCheck::Format(format) => say!(out, "must be a valid {}", format.name),
    }
}

fn number_check(out: &mut String, check: NumberCheck) {
    match check {
        NumberCheck::Minimum(bound) => say!(out, "must be at least {bound}"),
        NumberCheck::ExclusiveMinimum(bound) => say!(out, "must be greater than {bound}"),
        NumberCheck::Maximum(bound) => say!(out, "must be at most {bound}"),
        NumberCheck::ExclusiveMaximum(bound) => say!(out, "must be less than {bound}"),
        NumberCheck::MultipleOf(divisor) => say!(out, "must be a multiple of {divisor}"),
        NumberCheck::Format(format) => say!(out, "must fit the type {}", format.name),
    }
}

const STRINGIFIED: &str = "a string that holds it as JSON; send the value itself, without quotes";

/// Whether `value` is a string that spells out a value of the `expected` types.
fn holds_json_of(expected: Types, value: View<'_>) -> bool {
    matches!(value, View::String(text) if is_json_of_type(text.as_bytes(), expected.without(Types::STRING)))
}

fn unlisted(out: &mut String, values: &[Const<'_>], types: Types, value: View<'_>) {
    const LONGEST_PARSED: usize = 1024;
    let is_possible = |listed: &Const<'_>| types.intersects(listed.kind());
    let values: Cow<'_, _> = if values.iter().all(is_possible) {
        values.into()
    } else {
        values.iter().copied().filter(is_possible).collect()
    };
    out.push_str(if values.is_empty() { "is not allowed" } else { "must be " });
    one_of(out, &values);
    if let View::String(text) = value
        && text.len() <= LONGEST_PARSED
        && holds_json_of(types, value)
        && let Ok(held) = serde_json::from_str::<Value>(text)
        && values.iter().any(|listed| listed.equals((&held).into()))
    {
        out.push_str(", but is ");
        out.push_str(STRINGIFIED);
    }
}

fn wrong_type(out: &mut String, expected: Types, value: View<'_>) {
    out.push_str("must be ");
    types(out, expected);
    out.push_str(", but is ");
    match value {
        View::String(_) if holds_json_of(expected, value) => out.push_str(STRINGIFIED),
        View::Number(number)
            if expected.contains(Types::INTEGER) && !Num::of(number).is_integer() =>
        {
            out.push_str("a number with a fraction");
        }
        _ => types(out, value.kind()),
    }
}

fn types(out: &mut String, types: Types) {
    let count = types.names().count();
    for (index, name) in types.names().enumerate() {
        if index > 0 {
            out.push_str(if index + 1 == count { " or " } else { ", " });
        }
        out.push_str(match name {
            "null" => "",
            "object" | "array" | "integer" => "an ",
            _ => "a ",
        });
        out.push_str(name);
    }
}

fn one_of(out: &mut String, values: &[Const<'_>]) {
    if values.len() > 1 {
        out.push_str("one of ");
    }
    list(out, values, ", ", constant);
}

/// Appends `items` until they take [`LIST_BYTES`], and then how many were left out.
fn list<T>(
    out: &mut String,
    items: impl IntoIterator<Item = T>,
    separator: &str,
    mut append: impl FnMut(&mut String, T),
) {
    let start = out.len();
    let mut items = items.into_iter().enumerate();
    while let Some((index, item)) = items.next() {
        if index > 0 {
            out.push_str(separator);
        }
        if out.len() - start > LIST_BYTES {
            say!(out, "… ({} more)", items.count() + 1);
            return;
        }
        append(out, item);
    }
}

fn constant(out: &mut String, value: &Const<'_>) {
    match *value {
        Const::Null => out.push_str("null"),
        Const::Bool(flag) => say!(out, "{flag}"),
        Const::Number(number) => say!(out, "{number}"),
        Const::String(text) => quoted(out, text),
        Const::Array(items) => {
            out.push('[');
            list(out, items, ", ", constant);
            out.push(']');
        }
        Const::Object(members) => {
            out.push('{');
            list(out, members, ", ", |out, (name, value)| {
                quoted(out, name);
                out.push_str(": ");
                constant(out, value);
            });
            out.push('}');
        }
    }
}

fn negation(out: &mut String, negated: Negated<'_>) {
    out.push_str("must not ");
    match negated {
        Negated::Types(forbidden) => {
            out.push_str("be ");
            types(out, forbidden);
        }
        Negated::Values(values) => {
            out.push_str("be ");
            one_of(out, values);
        }
        Negated::Members(names) => {
            out.push_str(if names.len() == 1 { "have property " } else { "have all of " });
            list(out, names, ", ", |out, name| quoted(out, name));
        }
        Negated::Pattern(source) => {
            say!(out, "match the pattern {}", Printable::new(source, PATTERN_BYTES));
        }
        Negated::Other => out.push_str("match the schema under \"not\""),
    }
}

fn unknown(out: &mut String, name: &str, rules: &[&ObjectRule<'_>], siblings: &Map<String, Value>) {
    if rules.iter().any(|rule| rule.property(name).is_some()) {
        out.push_str("belongs to an alternative that this object does not satisfy; ");
        return out.push_str("correct its value or leave it out");
    }
    out.push_str("unknown property");
    let known = || rules.iter().flat_map(|rule| rule.properties()).map(|(known, _)| known);
    let near = known().filter_map(|known| Some((crate::spelling::distance(name, known)?, known)));
    if let Some((_, meant)) = near.filter(|(_, known)| !siblings.contains_key(*known)).min() {
        out.push_str("; did you mean ");
        quoted(out, meant);
        out.push('?');
    }
}
