//! The schemas, which the build script reads too.

use serde_json::{Map, Value, json};

/// Definitions `0` to `links`, each of which `link` makes from a reference to the next.
#[must_use]
pub fn chain(links: usize, link: impl Fn(Value) -> Value, last: Value) -> Value {
    let reference = |index: usize| json!({ "$ref": format!("#/$defs/{index}") });
    let definitions = (0..links).map(|index| link(reference(index + 1))).chain([last]);
    let definitions: Map<_, _> =
        definitions.enumerate().map(|(index, schema)| (index.to_string(), schema)).collect();
    json!({ "$ref": "#/$defs/0", "$defs": definitions })
}

/// Three recursive branches that differ only in a member which sorts after the recursive one.
fn overlapping(keyword: &str) -> Value {
    let branch = |remainder: u8| {
        let last = json!({ "type": "integer", "minimum": remainder, "maximum": remainder });
        json!({ "type": "object", "properties": { "arg": { "$ref": "#" }, "op": last }, "required": ["op"] })
    };
    json!({ keyword: [branch(0), branch(1), branch(2)] })
}

/// Every schema, by name.
#[must_use]
pub fn all() -> Vec<(&'static str, Value)> {
    let nested = json!({ "type": "array", "items": { "$ref": "#/$defs/nested" } });
    let backtracking = json!({ "pattern": "^(a+)+\\1$" });
    let word = json!({ "type": "string", "minLength": 2 });
    let diamond = |keyword: &'static str| move |next: Value| json!({ keyword: [next, { "allOf": [next], "minProperties": 1 }] });
    let leaf = json!({ "type": "object", "properties": { "a": word } });
    let mut closed_diamond = chain(30, diamond("anyOf"), leaf.clone());
    closed_diamond["unevaluatedProperties"] = false.into();
    vec![
        ("nested", json!({ "$ref": "#/$defs/nested", "$defs": { "nested": nested } })),
        (
            "not-nested",
            json!({ "not": { "$ref": "#/$defs/nested" }, "$defs": { "nested": nested } }),
        ),
        (
            "nested-or-anything",
            json!({ "if": { "$ref": "#/$defs/nested" }, "then": { "minItems": 1 }, "$defs": { "nested": nested } }),
        ),
        (
            "deep-schema",
            (0..59).fold(word.clone(), |inner, _| json!({ "type": "array", "items": inner })),
        ),
        ("chain", chain(10_000, |next| next, word.clone())),
        ("negations", chain(500, |next| json!({ "not": next }), word.clone())),
        ("any-diamond", chain(30, diamond("anyOf"), leaf.clone())),
        ("all-diamond", chain(30, diamond("allOf"), leaf)),
        ("closed-diamond", closed_diamond),
        ("overlapping-one", overlapping("oneOf")),
        ("overlapping-any", overlapping("anyOf")),
        (
            "twice-over",
            json!({ "type": "object", "properties": { "arg": { "$ref": "#" } }, "patternProperties": { "^a": { "$ref": "#" } } }),
        ),
        ("words", json!({ "items": word, "additionalProperties": word })),
        ("unique", json!({ "uniqueItems": true })),
        ("not-unique", json!({ "not": { "uniqueItems": true } })),
        (
            "text",
            json!({ "minLength": 5_000_000, "maxLength": 10_000_000, "pattern": "^(a+|é)+$" }),
        ),
        (
            "closed",
            json!({ "properties": { "name": true, "size": true }, "additionalProperties": false }),
        ),
        ("backtracking", json!({ "items": backtracking })),
        ("not-backtracking", json!({ "items": { "not": backtracking } })),
        ("limit", json!({ "properties": { "limit": { "maximum": 100 } }, "minProperties": 1 })),
        (
            "wide",
            json!({ "properties": (0..10_000).map(|least| (least.to_string(), json!({ "minimum": least }))).collect::<Value>() }),
        ),
        ("two-members", json!({ "minProperties": 2 })),
        ("not-large", json!({ "not": { "properties": { "limit": { "minimum": 101 } } } })),
    ]
}
