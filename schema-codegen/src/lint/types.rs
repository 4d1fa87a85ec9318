//! Keywords and values that the `type` beside them rules out.

use std::slice;

use serde_json::{Map, Value};
use toolgate_core::number::Num;
use toolgate_core::printable::Printable;
use toolgate_core::program::Types;

use super::warning;
use crate::diagnostic::{Finding, Lint};

/// The lower and the upper bound on each type. One is often written for another.
const BOUNDS: [(Types, [&str; 2]); 4] = [
    (Types::ARRAY, ["minItems", "maxItems"]),
    (Types::STRING, ["minLength", "maxLength"]),
    (Types::NUMBER, ["minimum", "maximum"]),
    (Types::OBJECT, ["minProperties", "maxProperties"]),
];

/// What the value of a `type` keyword allows.
pub(super) fn declared(value: &Value) -> Option<Types> {
    match value {
        Value::String(name) => Types::named(name),
        Value::Array(names) => names.iter().filter_map(declared).reduce(Types::or),
        _ => None,
    }
}

/// The one type that `key` says something about, or all.
fn governed_by(key: &str) -> Types {
    match key {
        "minLength" | "maxLength" | "pattern" => Types::STRING,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            Types::NUMBER
        }
        "items" | "prefixItems" | "additionalItems" | "unevaluatedItems" | "minItems"
        | "maxItems" | "uniqueItems" | "contains" | "minContains" | "maxContains" => Types::ARRAY,
        "properties"
        | "patternProperties"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "propertyNames"
        | "required"
        | "minProperties"
        | "maxProperties"
        | "dependencies"
        | "dependentRequired"
        | "dependentSchemas" => Types::OBJECT,
        _ => Types::ALL,
    }
}

/// Serialisers write `"required": []` and the like into every schema, and mean nothing by it.
pub(super) fn is_for_another(key: &str, value: &Value, declared: Types) -> bool {
    !governed_by(key).intersects(declared)
        && !value.as_array().is_some_and(Vec::is_empty)
        && !value.as_object().is_some_and(Map::is_empty)
}

pub(super) fn inapplicable(key: &str, declared: Types) -> Finding {
    let (governed, declared_names) = (names(governed_by(key)), names(declared));
    let message = format!("\"{key}\" is for {governed}, and has no effect on {declared_names}");
    let side = BOUNDS.iter().find_map(|(_, pair)| pair.iter().position(|&bound| bound == key));
    let own = BOUNDS.iter().find(|(types, _)| types.intersects(declared));
    let instead = side.zip(own).map(|(side, (_, pair))| format!("write \"{}\"", pair[side]));
    let help = match (instead, declared.intersects(Types::ARRAY)) {
        (Some(instead), true) => format!("{instead}, or move it into \"items\""),
        (Some(instead), false) => format!("{instead}, or correct the type"),
        (None, true) => "move it into \"items\", or correct the type".to_owned(),
        (None, false) => "remove it, or correct the type".to_owned(),
    };
    warning(Lint::InapplicableKeyword, message, help)
}

/// For the `enum` or `const` of `schema`.
pub(super) fn excluded_value(key: &str, schema: &Value, declared: Types) -> Option<Finding> {
    let values = match &schema[key] {
        Value::Array(values) if key == "enum" => values,
        value => slice::from_ref(value),
    };
    let is_excluded = |value: &&Value| match value {
        // That has a warning of its own.
        Value::Null => !declared.contains(Types::NULL) && schema["nullable"] != true,
        Value::Bool(_) => !declared.contains(Types::BOOLEAN),
        Value::Number(number) => !declared.allows_number(Num::of(number)),
        Value::String(_) => !declared.contains(Types::STRING),
        Value::Array(_) => !declared.contains(Types::ARRAY),
        Value::Object(_) => !declared.contains(Types::OBJECT),
    };
    let mut excluded = values.iter().filter(is_excluded);
    let first = excluded.next()?.to_string();
    let (first, others) = (Printable::new(&first, 100), excluded.count());
    let more = if others == 0 { String::new() } else { format!(" and {others} more") };
    let outcome = if others + 1 == values.len() { ", so no value can pass" } else { "" };
    let message =
        format!("the type {} excludes {first}{more} of \"{key}\"{outcome}", names(declared));
    let help = if declared.intersects(Types::ARRAY) && others + 1 == values.len() {
        format!("if the values are for the elements, move \"{key}\" into \"items\"")
    } else {
        "write each value in that type, or add its type to \"type\"".to_owned()
    };
    Some(warning(Lint::ExcludedValue, message, help))
}

fn names(types: Types) -> String {
    types.names().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(" or ")
}
