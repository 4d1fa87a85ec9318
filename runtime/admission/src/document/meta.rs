//! The bundled meta-schemas, and boon's check of a document against them.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use boon::{ErrorKind, InstanceToken, SchemaIndex, Schemas, Type, ValidationError};
use referencing::meta;
use serde_json::{Map, Value};
use toolgate_core::printable::Printable;
use toolgate_core::refusal::{BuildError, Code};

use crate::dialect::Dialect;

type Bundled = &'static LazyLock<Arc<Value>>;

static VOCABULARIES: [(&str, Bundled); 8] = [
    ("applicator", &meta::DRAFT202012_APPLICATOR),
    ("content", &meta::DRAFT202012_CONTENT),
    ("core", &meta::DRAFT202012_CORE),
    ("format-annotation", &meta::DRAFT202012_FORMAT_ANNOTATION),
    ("format-assertion", &meta::DRAFT202012_FORMAT_ASSERTION),
    ("meta-data", &meta::DRAFT202012_META_DATA),
    ("unevaluated", &meta::DRAFT202012_UNEVALUATED),
    ("validation", &meta::DRAFT202012_VALIDATION),
];

fn vocabulary(name: &str) -> Option<&'static Value> {
    VOCABULARIES.iter().find(|(known, _)| *known == name).map(|&(_, schema)| &***schema)
}

pub(super) fn is_standard_vocabulary(uri: &str) -> bool {
    uri.strip_prefix("https://json-schema.org/draft/2020-12/vocab/").and_then(vocabulary).is_some()
}

/// The meta-schema at `uri`.
pub(super) fn bundled(uri: &str) -> Option<(&'static Value, Dialect)> {
    match Dialect::named(uri) {
        Some(Dialect::Draft2020) => Some((&meta::DRAFT202012, Dialect::Draft2020)),
        Some(Dialect::Draft7) => Some((&meta::DRAFT7, Dialect::Draft7)),
        None => Some((
            vocabulary(uri.strip_prefix("https://json-schema.org/draft/2020-12/meta/")?)?,
            Dialect::Draft2020,
        )),
    }
}

/// Checks `schema`, which is `depth` levels deep, against its dialect's meta-schema.
pub(super) fn check(schema: &Value, dialect: Dialect, depth: usize) -> Result<(), BuildError> {
    /// What boon may need for one level, in a debug build.
    const STACK_PER_LEVEL: usize = 64 << 10;
    static DRAFT2020: LazyLock<(Schemas, SchemaIndex)> = LazyLock::new(|| compile(flat_2020()));
    static DRAFT7: LazyLock<(Schemas, SchemaIndex)> =
        LazyLock::new(|| compile(Value::clone(&meta::DRAFT7)));

    let stack = (depth + 4) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, || {
        let (schemas, index) = match dialect {
            Dialect::Draft2020 => &*DRAFT2020,
            Dialect::Draft7 => &*DRAFT7,
        };
        schemas.validate(schema, *index).map_err(|error| refusal(&error, schema, dialect))
    })
}

/// The 2020-12 meta-schema with its vocabularies folded in. They constrain different keywords, so
/// this means the same, and boon visits each subschema once instead of eight times.
fn flat_2020() -> Value {
    let mut flat = Value::clone(&meta::DRAFT202012);
    let parts = flat.as_object_mut().and_then(|root| root.remove("allOf")).unwrap_or_default();
    let names = parts
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|part| part["$ref"].as_str()?.strip_prefix("meta/"));
    for part in names.filter_map(vocabulary) {
        for section in ["properties", "$defs"] {
            for (name, schema) in part[section].as_object().into_iter().flatten() {
                flat[section][name] = schema.clone();
            }
        }
    }
    flat
}

/// Makes a meta-schema stand alone, and drops `format`: under draft-07 boon would assert `regex`
/// by Rust's syntax rather than by ECMA-262.
fn localise(members: &mut Map<String, Value>) {
    if members.get("$dynamicRef").is_some_and(Value::is_string) {
        members.insert("$ref".to_owned(), "#".into());
    }
    members.retain(|name, value| {
        !(value.is_string()
            && matches!(name.as_str(), "$dynamicAnchor" | "$dynamicRef" | "$id" | "format"))
    });
    if let Some(Value::String(reference)) = members.get_mut("$ref") {
        reference.drain(..reference.find('#').unwrap_or(0));
    }
    for value in members.values_mut() {
        match value {
            Value::Object(members) => localise(members),
            Value::Array(items) => {
                items.iter_mut().filter_map(Value::as_object_mut).for_each(localise);
            }
            _ => {}
        }
    }
}

fn compile(mut meta_schema: Value) -> (Schemas, SchemaIndex) {
    // boon trusts documents on this host, which saves it compiling its own copy to check ours.
    const URI: &str = "https://json-schema.org/bundled";
    meta_schema.as_object_mut().into_iter().for_each(localise);
    let mut compiler = boon::Compiler::new();
    compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
    let mut schemas = Schemas::new();
    compiler.add_resource(URI, meta_schema).expect("the URI is valid");
    let index = compiler.compile(URI, &mut schemas).expect("the bundled meta-schemas are valid");
    (schemas, index)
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

fn refusal(error: &ValidationError<'_, '_>, schema: &Value, dialect: Dialect) -> BuildError {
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
    BuildError::new(Code::InvalidSchema, pointer, message, help)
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
