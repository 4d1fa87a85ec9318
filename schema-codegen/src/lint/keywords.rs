//! The keywords of the two dialects, by what they do.

use toolgate_admission::Dialect;

#[rustfmt::skip]
const CONSTRAINTS: &[&str] = &[
    "$ref", "additionalProperties", "allOf", "anyOf", "const", "contains", "dependencies", "else",
    "enum", "exclusiveMaximum", "exclusiveMinimum", "if", "items", "maxItems", "maxLength",
    "maxProperties", "maximum", "minItems", "minLength", "minProperties", "minimum", "multipleOf",
    "not", "oneOf", "pattern", "patternProperties", "properties", "propertyNames", "required",
    "then", "type", "uniqueItems",
];
#[rustfmt::skip]
const CONSTRAINTS_OF_2020: &[&str] = &[
    "$dynamicRef", "dependentRequired", "dependentSchemas", "maxContains", "minContains",
    "prefixItems", "unevaluatedItems", "unevaluatedProperties",
];
const CONSTRAINTS_OF_DRAFT_7: &[&str] = &["additionalItems"];
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "$anchor", "$comment", "$defs", "$dynamicAnchor", "$id", "$schema", "$vocabulary",
    "contentEncoding", "contentMediaType", "contentSchema", "default", "definitions", "deprecated",
    "description", "examples", "format", "readOnly", "title", "writeOnly",
];

/// Keywords of other tools and older drafts that are meant, though close to a standard one.
const LOOKALIKES: &[&str] = &["comment", "defaults", "descriptions", "example", "id", "schema"];

pub(super) fn all() -> impl Iterator<Item = &'static str> {
    [CONSTRAINTS, CONSTRAINTS_OF_2020, CONSTRAINTS_OF_DRAFT_7, OTHERS]
        .into_iter()
        .flatten()
        .copied()
}

pub(crate) fn is_known(key: &str) -> bool {
    OTHERS.contains(&key) || constrains(key)
}

/// Whether `key` can make an instance invalid, in either dialect.
pub(crate) fn constrains(key: &str) -> bool {
    CONSTRAINTS.contains(&key)
        || CONSTRAINTS_OF_2020.contains(&key)
        || CONSTRAINTS_OF_DRAFT_7.contains(&key)
}

/// Whether `key` is a constraint that only the other dialect has.
pub(super) fn is_foreign(key: &str, dialect: Dialect) -> bool {
    match dialect {
        Dialect::Draft2020 => CONSTRAINTS_OF_DRAFT_7.contains(&key),
        Dialect::Draft7 => CONSTRAINTS_OF_2020.contains(&key),
    }
}

pub(super) fn is_vendor(key: &str) -> bool {
    key.starts_with("x-") || key.starts_with(['_', '@']) || LOOKALIKES.contains(&key)
}
