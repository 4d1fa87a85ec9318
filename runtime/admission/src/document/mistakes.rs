//! Puts what boon found wrong with a schema into words, with advice.

use std::cmp::Reverse;

use boon::{ErrorKind, InstanceToken, Type, ValidationError};
use serde_json::Value;
use toolgate_core::printable::Printable;
use toolgate_core::refusal::{BuildError, Code};

use crate::dialect::Dialect;

/// The refusal of `schema`, which stands at `base` in its document.
pub(super) fn refusal(
    error: &ValidationError<'_, '_>,
    schema: &Value,
    base: &str,
    dialect: Dialect,
) -> BuildError {
    let mut failures = Vec::new();
    leaves(error, &mut failures);
    let order = |token: &InstanceToken<'_>| match token {
        InstanceToken::Prop(name) => (0, name.chars().take(256).collect()),
        InstanceToken::Item(index) => (*index, String::new()),
    };
    // Of several alternatives for one place, the one that is not merely of another type says more.
    let deepest = failures.into_iter().min_by_key(|failure| {
        let tokens = &failure.instance_location.tokens;
        (
            Reverse(tokens.len()),
            tokens.iter().map(order).collect::<Vec<_>>(),
            matches!(failure.kind, ErrorKind::Type { .. }),
        )
    });
    let deepest = deepest.unwrap_or(error);
    let pointer = deepest.instance_location.to_string();
    let keyword = pointer.rsplit('/').next().unwrap_or_default();
    let value = schema.pointer(&pointer).unwrap_or(&Value::Null);
    let message =
        format!("not a valid {} schema: this {}", dialect.name(), expectation(&deepest.kind));
    let help = advice(keyword, value, &deepest.kind);
    BuildError::new(Code::InvalidSchema, format!("{base}{pointer}"), message, help)
}

fn leaves<'e, 's, 'v>(
    error: &'e ValidationError<'s, 'v>,
    found: &mut Vec<&'e ValidationError<'s, 'v>>,
) {
    if error.causes.is_empty() {
        found.push(error);
    }
    error.causes.iter().for_each(|cause| leaves(cause, found));
}

fn expectation(kind: &ErrorKind<'_, '_>) -> String {
    let a = |kind: Type| match kind {
        Type::Null => kind.to_string(),
        Type::Array | Type::Integer | Type::Object => format!("an {kind}"),
        _ => format!("a {kind}"),
    };
    match kind {
        ErrorKind::Type { got, want }
            if want.contains(Type::Object) && want.contains(Type::Boolean) =>
        {
            format!("must be a schema (an object or a boolean), but is {}", a(*got))
        }
        ErrorKind::Type { got, want } => {
            format!(
                "must be {}, but is {}",
                want.iter().map(a).collect::<Vec<_>>().join(" or "),
                a(*got)
            )
        }
        ErrorKind::Enum { want } => format!(
            "must be one of {}",
            want.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
        ),
        ErrorKind::Minimum { want, .. } => format!("must be at least {want}"),
        ErrorKind::ExclusiveMinimum { want, .. } => format!("must be greater than {want}"),
        ErrorKind::MinItems { .. } => "must not be empty".to_owned(),
        ErrorKind::UniqueItems { got: [first, second] } => {
            format!("must have unique items, but items {first} and {second} are equal")
        }
        ErrorKind::Pattern { want, .. } => format!("must match the pattern {want}"),
        other => format!("is wrong: {}", Printable::new(&other.to_string(), 200)),
    }
}

/// How to mend the mistakes that people often make.
fn advice(keyword: &str, value: &Value, kind: &ErrorKind<'_, '_>) -> String {
    if let (ErrorKind::Enum { .. }, Some(name)) = (kind, value.as_str().and_then(type_meant_by)) {
        return format!("did you mean \"{name}\"?");
    }
    let advice = match (keyword, value) {
        ("required", Value::Bool(_)) => {
            "list the property's name in the `required` array of the enclosing object"
        }
        ("items", Value::Array(_)) => {
            "2020-12 writes a tuple as `prefixItems`; for draft-07, name it in `$schema`"
        }
        ("exclusiveMinimum" | "exclusiveMaximum", Value::Bool(_)) => {
            "give the bound itself as the value, in place of `minimum` or `maximum`"
        }
        ("$id", Value::String(_)) => {
            "2020-12 allows no fragment in `$id`; name a subschema with `$anchor`"
        }
        (_, Value::Null) if matches!(kind, ErrorKind::Enum { .. }) => "write \"null\" in quotes",
        (_, Value::Null) => "leave the keyword out instead of setting it to null",
        _ if matches!(kind, ErrorKind::UniqueItems { .. }) => "remove the repeat",
        _ => "correct the value, or remove it",
    };
    advice.to_owned()
}

/// The type that other languages call `name`.
fn type_meant_by(name: &str) -> Option<&'static str> {
    Some(match name.to_ascii_lowercase().as_str() {
        "str" | "string" | "text" => "string",
        "int" | "integer" | "long" => "integer",
        "double" | "float" | "number" => "number",
        "bool" | "boolean" => "boolean",
        "array" | "list" | "tuple" => "array",
        "dict" | "map" | "object" => "object",
        "nil" | "none" | "null" => "null",
        _ => return None,
    })
}
