//! The sentence for each fault.

use std::fmt::Write;

use super::fault::{Fault, Listed, Negated};
use crate::compact::Compact;
use crate::format::Format;
use crate::limit::{Limit, MAX_DEPTH};
use crate::number::Num;
use crate::printable::Printable;
use crate::program::{Const, NumberCheck, Program, StringCheck, Text, Types};
use crate::scan::is_json_of_type;
use crate::view::{Json, View};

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
        Limit::Nesting | Limit::Stack => {
            "reaches the limit on subschemas applied within each other".to_owned()
        }
        Limit::PatternSteps => "reaches the step limit of patterns".to_owned(),
    }
}

/// What a message may say about a value.
#[derive(Clone, Copy)]
pub(super) struct Sent<'a> {
    kind: Types,
    has_fraction: bool,
    /// Only to see whether it spells out what was wanted. It is never shown.
    text: Option<&'a str>,
}

impl Sent<'_> {
    /// The same, as if a string spelled out nothing.
    pub fn unread(self) -> Self {
        Self { text: None, ..self }
    }
}

impl<'a, J: Json> From<View<'a, J>> for Sent<'a> {
    fn from(value: View<'a, J>) -> Self {
        Self {
            kind: value.kind(),
            has_fraction: matches!(value, View::Number(number) if !Num::of(number).is_integer()),
            text: if let View::String(text) = value { Some(text) } else { None },
        }
    }
}

/// Appends what `value` should have been.
pub(super) fn describe(out: &mut String, program: &Program, fault: &Fault<'_>, value: Sent<'_>) {
    match *fault {
        Fault::Forbidden => out.push_str("is not allowed"),
        Fault::Type(expected) => wrong_type(out, program, (expected, &[]), value),
        Fault::TypeOrListed { types, values } => wrong_type(out, program, (types, values), value),
        Fault::Unlisted { values, types, .. } => unlisted(out, program, values, types, value),
        Fault::String(check) => string_check(out, program, check),
        Fault::Number(check) => number_check(out, program, check),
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
        Fault::Missing(name) => missing(out, program.text(name)),
        Fault::MissingDependent { name, trigger } => {
            missing(out, program.text(name));
            out.push_str(", which must accompany ");
            quoted(out, program.text(trigger));
        }
        Fault::MissingTag { name, values } => {
            missing(out, name);
            out.push_str(", which must be ");
            one_of(out, program, Listed::Gathered(values), Types::ALL);
        }
        Fault::Unknown { meant: None } => out.push_str("unknown property"),
        Fault::Unknown { meant: Some(meant) } => {
            out.push_str("unknown property; did you mean ");
            quoted(out, meant);
            out.push('?');
        }
        Fault::NotAmong { names, pattern } => not_among(out, program, names, pattern),
        Fault::OfAnotherBranch => out.push_str(
            "belongs to an alternative that this object does not satisfy; correct its value or leave it out",
        ),
        Fault::Negated(negated) => negation(out, program, negated),
        Fault::Ambiguous(first, second) => {
            say!(out, "must match exactly one alternative, but matches both {first} and {second}");
        }
        Fault::AllOfVariants(variants) => all_of_variants(out, variants),
        Fault::NoVariant(variants) => list(out, variants, ", or ", |out, names| {
            say!(out, "must have {} ", properties(names.len() as u64));
            all_of(out, names);
        }),
        Fault::Either(faults) => list(out, faults, ", or ", |out, fault| match fault {
            Fault::Missing(name) => {
                out.push_str("must have property ");
                quoted(out, program.text(*name));
            }
            _ => describe(out, program, fault, value),
        }),
        Fault::NoBranch => out.push_str("matches none of the schemas"),
        Fault::Limit(reached) => out.push_str(&limit(reached)),
    }
}

pub(super) const LEAVE_IT_OUT: &str = "; if there is no value, leave it out";

pub(super) fn did_you_mean(meant: &str) -> String {
    around("; did you mean ", meant, "?")
}

pub(super) fn found_instead(sent: &str) -> String {
    around("; found ", sent, " instead")
}

pub(super) fn as_a_number(fault: &str) -> String {
    ["; as a number, it ", fault].concat()
}

pub(super) fn unwrap(wrapper: &str) -> String {
    around("; the arguments are wrapped in ", wrapper, ", so send that object itself")
}

fn around(before: &str, name: &str, after: &str) -> String {
    let mut out = String::with_capacity(before.len() + name.len() + after.len() + 2);
    out.push_str(before);
    quoted(&mut out, name);
    out + after
}

/// What sets apart the objects that a union takes.
pub(super) enum Objects<'a> {
    Unnamed,
    Keyed(Vec<Vec<&'a str>>),
    Tagged(&'a str, Vec<Const>),
}

/// What else `value` could have been: any value of the types, or one of the values.
pub(super) fn otherwise(
    program: &Program,
    (types, values): (Types, &[Const]),
    objects: &Objects<'_>,
    value: Sent<'_>,
) -> String {
    let mut out = String::new();
    let unnamed = if let Objects::Unnamed = objects { types } else { types.without(Types::OBJECT) };
    if unnamed != Types::NONE || !values.is_empty() {
        out.push_str(", or must be ");
        types_or_values(&mut out, program, unnamed, values);
    }
    match objects {
        Objects::Unnamed => {}
        Objects::Keyed(keys) => {
            out.push_str(", or must be an object with ");
            list(&mut out, keys, " or with ", |out, names| all_of(out, names));
        }
        Objects::Tagged(name, values) => {
            out.push_str(&around(", or must be an object whose ", name, " is "));
            one_of(&mut out, program, Listed::Gathered(values), Types::ALL);
        }
    }
    if json_of(program, types, value).is_some()
        || holds_one_of(program, values.iter().copied(), value)
    {
        out.push_str(", but is ");
        out.push_str(STRINGIFIED);
    }
    out
}

fn types_or_values(out: &mut String, program: &Program, allowed: Types, values: &[Const]) {
    types(out, allowed);
    if allowed != Types::NONE && !values.is_empty() {
        out.push_str(" or ");
    }
    one_of(out, program, Listed::Gathered(values), Types::ALL);
}

fn all_of(out: &mut String, names: &[&str]) {
    list(out, names, " and ", |out, name| quoted(out, name));
}

fn not_among(out: &mut String, program: &Program, names: &[&str], pattern: Option<Text>) {
    out.push_str("unknown property");
    out.push_str(match names.len() + usize::from(pattern.is_some()) {
        0 => "",
        1 => "; the only choice left is ",
        _ => "; the choices are ",
    });
    list(out, names, ", ", |out, name| quoted(out, name));
    if let Some(source) = pattern {
        out.push_str(if names.is_empty() {
            "a name that matches "
        } else {
            ", or a name that matches "
        });
        Printable::new(program.text(source), PATTERN_BYTES).append_to(out);
    }
}

fn all_of_variants(out: &mut String, variants: &[Vec<&str>]) {
    let is_pair = variants.len() == 2;
    out.push_str(if is_pair { "must have either " } else { "must have only one of " });
    let is_simple = is_pair && variants.iter().all(|names| names.len() == 1);
    list(out, variants, if is_simple { " or " } else { ", or " }, |out, names| all_of(out, names));
    out.push_str(if is_pair { ", not both" } else { "" });
}

/// Whether a list of these `strings` is more than a message shows.
pub(super) fn is_cut_short(strings: impl Iterator<Item = Text>) -> bool {
    let mut bytes = 0;
    strings.into_iter().any(|text| {
        let is_left_out = bytes > LIST_BYTES;
        bytes += text.range().len() + r#""", "#.len();
        is_left_out
    })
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

fn string_check(out: &mut String, program: &Program, check: StringCheck) {
    match check {
        StringCheck::MinLength(1) => out.push_str("must not be empty"),
        StringCheck::MinLength(least) => say!(out, "must be at least {least} characters long"),
        StringCheck::MaxLength(most) => {
            say!(out, "must be at most {most} {} long", characters(most));
        }
        StringCheck::Pattern(pattern) => {
            out.push_str("must match the pattern ");
            Printable::new(program.text(pattern.source), PATTERN_BYTES).append_to(out);
        }
        StringCheck::Format(format) => with_form(out, "must be a valid ", program.format(format)),
    }
}

fn number_check(out: &mut String, program: &Program, check: NumberCheck) {
    match check {
        NumberCheck::Minimum(bound) => say!(out, "must be at least {bound}"),
        NumberCheck::ExclusiveMinimum(bound) => say!(out, "must be greater than {bound}"),
        NumberCheck::Maximum(bound) => say!(out, "must be at most {bound}"),
        NumberCheck::ExclusiveMaximum(bound) => say!(out, "must be less than {bound}"),
        NumberCheck::MultipleOf(divisor) => say!(out, "must be a multiple of {divisor}"),
        NumberCheck::Format(format) => {
            with_form(out, "must fit the type ", program.format(format));
        }
    }
}

fn with_form(out: &mut String, lead: &str, format: &Format) {
    out.extend([lead, format.name]);
    if !format.form.is_empty() {
        out.extend([": ", format.form]);
    }
}

const STRINGIFIED: &str = "a string that holds it as JSON; send the value itself, without quotes";

/// The text of `value`, if it is a string that spells out a value of the `expected` types.
fn json_of<'a>(program: &Program, expected: Types, value: Sent<'a>) -> Option<&'a str> {
    value
        .text
        .filter(|text| is_json_of_type(program, text.as_bytes(), expected.without(Types::STRING)))
}

fn unlisted(
    out: &mut String,
    program: &Program,
    values: Listed<'_>,
    types: Types,
    value: Sent<'_>,
) {
    let possible = || values.iter(program).filter(|listed| types.intersects(listed.kind()));
    out.push_str(if possible().next().is_none() { "is not allowed" } else { "must be " });
    one_of(out, program, values, types);
    if holds_one_of(program, possible(), value) {
        out.push_str(", but is ");
        out.push_str(STRINGIFIED);
    }
}

/// Whether `value` is a string that spells out one of the `values`.
fn holds_one_of(
    program: &Program,
    mut values: impl Iterator<Item = Const>,
    value: Sent<'_>,
) -> bool {
    const LONGEST_PARSED: usize = 1024;
    let short = Sent { text: value.text.filter(|text| text.len() <= LONGEST_PARSED), ..value };
    json_of(program, Types::ALL, short)
        .and_then(|text| serde_json::from_slice::<Compact<'_>>(text.as_bytes()).ok())
        .is_some_and(|held| values.any(|listed| listed.equals(program, held.view())))
}

fn wrong_type(
    out: &mut String,
    program: &Program,
    (expected, values): (Types, &[Const]),
    value: Sent<'_>,
) {
    out.push_str("must be ");
    if values.is_empty() {
        types(out, expected);
    } else {
        types_or_values(out, program, expected, values);
    }
    out.push_str(", but is ");
    if json_of(program, expected, value).is_some()
        || !values.is_empty() && holds_one_of(program, values.iter().copied(), value)
    {
        out.push_str(STRINGIFIED);
    } else if value.has_fraction && expected.contains(Types::INTEGER) {
        out.push_str("a number with a fraction");
    } else {
        types(out, value.kind);
    }
}

fn types(out: &mut String, types: Types) {
    const PHRASES: [(Types, &str); 7] = [
        (Types::OBJECT, "an object"),
        (Types::ARRAY, "an array"),
        (Types::STRING, "a string"),
        (Types::NUMBER, "a number"),
        (Types::INTEGER, "an integer"),
        (Types::BOOLEAN, "a boolean"),
        (Types::NULL, "null"),
    ];
    if let Some((_, phrase)) = PHRASES.iter().find(|(kind, _)| *kind == types) {
        return out.push_str(phrase);
    }
    let mut left = types;
    for (kind, phrase) in PHRASES {
        if left.contains(kind) {
            let is_first = left == types;
            left = left.without(kind);
            if !is_first {
                out.push_str(if left == Types::NONE { " or " } else { ", " });
            }
            out.push_str(phrase);
        }
    }
}

/// Appends those of the `values` that are of the `types`.
fn one_of(out: &mut String, program: &Program, values: Listed<'_>, types: Types) {
    let values = values.iter(program).filter(|listed| types.intersects(listed.kind()));
    if values.clone().nth(1).is_some() {
        out.push_str("one of ");
    }
    list(out, values, ", ", |out, value| constant(out, program, value));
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

fn constant(out: &mut String, program: &Program, value: Const) {
    match value {
        Const::Null => out.push_str("null"),
        Const::Bool(flag) => say!(out, "{flag}"),
        Const::Number(number) => say!(out, "{number}"),
        Const::String(text) => quoted(out, program.text(text)),
        Const::Array(items) => {
            out.push('[');
            list(out, program.list(items), ", ", |out, item| constant(out, program, item));
            out.push(']');
        }
        Const::Object(members) => {
            out.push('{');
            list(out, program.list(members), ", ", |out, member| {
                quoted(out, program.text(member.name));
                out.push_str(": ");
                constant(out, program, member.value);
            });
            out.push('}');
        }
    }
}

fn negation(out: &mut String, program: &Program, negated: Negated) {
    out.push_str("must not ");
    match negated {
        Negated::Types(forbidden) => {
            out.push_str("be ");
            types(out, forbidden);
        }
        Negated::Values(values) => {
            out.push_str("be ");
            one_of(out, program, Listed::Written(values), Types::ALL);
        }
        Negated::Members(names) => {
            let (lead, separator) = match names.len() {
                1 => ("have property ", ""),
                2 => ("have both ", " and "),
                _ => ("have all of ", ", "),
            };
            out.push_str(lead);
            list(out, program.list(names), separator, |out, name| quoted(out, program.text(name)));
        }
        Negated::Pattern(source) => {
            say!(out, "match the pattern {}", Printable::new(program.text(source), PATTERN_BYTES));
        }
        Negated::Other => out.push_str("match the schema under \"not\""),
    }
}
