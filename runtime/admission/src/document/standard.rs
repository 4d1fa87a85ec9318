//! What the standard meta-schemas require of each keyword.
//!
//! The crates that carry the published documents bring a dozen others into every build, so the
//! rules are stated here. They are laid out as published, since a reference may point into them,
//! and a test holds them equal to the published ones in all but annotations.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

const BASE: &str = "https://json-schema.org/draft/2020-12";

/// The vocabularies of 2020-12. The dialect has all but the last.
const VOCABULARIES: [&str; 8] = [
    "core",
    "applicator",
    "unevaluated",
    "validation",
    "meta-data",
    "format-annotation",
    "content",
    "format-assertion",
];

/// Names with spaces between them, and the schema that they share.
type Rule = (&'static str, Value);

/// The meta-schema of one vocabulary of 2020-12.
pub(super) fn vocabulary(name: &str) -> Option<&'static Value> {
    static SCHEMAS: LazyLock<[Value; 8]> = LazyLock::new(|| VOCABULARIES.map(vocabulary_schema));
    VOCABULARIES.iter().position(|&known| known == name).map(|index| &SCHEMAS[index])
}

pub(super) static DRAFT2020: LazyLock<Value> = LazyLock::new(|| {
    let parts = &VOCABULARIES[..VOCABULARIES.len() - 1];
    let schema = json!({ "$dynamicRef": "#meta" });
    let names = reference("meta/validation#/$defs/stringArray");
    let of_older_drafts = [
        ("definitions", map_of(&schema)),
        ("dependencies", map_of(&json!({ "anyOf": [schema, names] }))),
        ("$recursiveAnchor", reference("meta/core#/$defs/anchorString")),
        ("$recursiveRef", reference("meta/core#/$defs/uriReferenceString")),
    ];
    let mut document = document_2020("schema", parts, &of_older_drafts);
    document["allOf"] = parts.iter().map(|part| reference(&format!("meta/{part}"))).collect();
    document
});

pub(super) static DRAFT7: LazyLock<Value> = LazyLock::new(|| {
    const URI: &str = "http://json-schema.org/draft-07/schema#";
    let (schema, defined) =
        (reference("#"), |name: &str| reference(&format!("#/definitions/{name}")));
    let own = [
        ("$id $ref", string_in("uri-reference")),
        ("$schema", string_in("uri")),
        ("$comment format contentMediaType contentEncoding", of_type("string")),
        ("additionalItems", schema.clone()),
        ("items", json!({ "anyOf": [schema, defined("schemaArray")] })),
        ("definitions", map_of(&schema)),
        ("dependencies", map_of(&json!({ "anyOf": [schema, defined("stringArray")] }))),
    ];
    let keywords = [&own[..], &applicators(&schema, defined), &assertions(defined), &meta_data()];
    let count = json!({ "allOf": [defined("nonNegativeInteger"), {}] });
    let definitions = [&[schema_array(&schema)][..], &assertion_parts(count)];
    json!({
        "$schema": URI,
        "$id": URI,
        "type": ["object", "boolean"],
        "properties": members(&keywords.concat()),
        "definitions": members(&definitions.concat()),
    })
});

fn vocabulary_schema(name: &str) -> Value {
    let schema = json!({ "$dynamicRef": "#meta" });
    let defined = |name: &str| reference(&format!("#/$defs/{name}"));
    let (mut keywords, mut definitions) = (Vec::new(), Vec::new());
    match name {
        "core" => {
            let (mut id, mut switches) =
                (defined("uriReferenceString"), map_of(&of_type("boolean")));
            id["pattern"] = "^[^#]*#?$".into();
            switches["propertyNames"] = defined("uriString");
            keywords.extend([
                ("$id", id),
                ("$schema", defined("uriString")),
                ("$ref $dynamicRef", defined("uriReferenceString")),
                ("$anchor $dynamicAnchor", defined("anchorString")),
                ("$vocabulary", switches),
                ("$comment", of_type("string")),
                ("$defs", map_of(&schema)),
            ]);
            definitions.extend([
                (
                    "anchorString",
                    json!({ "type": "string", "pattern": "^[A-Za-z_][-A-Za-z0-9._]*$" }),
                ),
                ("uriString", string_in("uri")),
                ("uriReferenceString", string_in("uri-reference")),
            ]);
        }
        "applicator" => {
            keywords.extend(applicators(&schema, defined));
            keywords.push(("prefixItems", defined("schemaArray")));
            keywords.extend([("items", schema.clone()), ("dependentSchemas", map_of(&schema))]);
            definitions.push(schema_array(&schema));
        }
        "unevaluated" => keywords.push(("unevaluatedItems unevaluatedProperties", schema)),
        "validation" => {
            keywords.extend(assertions(defined));
            keywords.push(("minContains maxContains", defined("nonNegativeInteger")));
            keywords.push(("dependentRequired", map_of(&defined("stringArray"))));
            definitions.extend(assertion_parts(defined("nonNegativeInteger")));
        }
        "meta-data" => {
            keywords.extend(meta_data().into_iter().chain([("deprecated", of_type("boolean"))]));
        }
        "content" => {
            keywords.push(("contentEncoding contentMediaType", of_type("string")));
            keywords.push(("contentSchema", schema));
        }
        _ => keywords.push(("format", of_type("string"))),
    }
    let mut document = document_2020(&format!("meta/{name}"), &[name], &keywords);
    if !definitions.is_empty() {
        document["$defs"] = members(&definitions).into();
    }
    document
}

fn document_2020(path: &str, vocabularies: &[&str], keywords: &[Rule]) -> Value {
    let required = vocabularies.iter().map(|name| (format!("{BASE}/vocab/{name}"), true));
    json!({
        "$schema": format!("{BASE}/schema"),
        "$id": format!("{BASE}/{path}"),
        "$vocabulary": required.collect::<Value>(),
        "$dynamicAnchor": "meta",
        "type": ["object", "boolean"],
        "properties": members(keywords),
    })
}

/// The keywords that hold subschemas in both dialects.
fn applicators(schema: &Value, defined: impl Fn(&str) -> Value) -> [Rule; 4] {
    let mut by_pattern = map_of(schema);
    by_pattern["propertyNames"] = json!({ "format": "regex" });
    [
        ("contains additionalProperties propertyNames if then else not", schema.clone()),
        ("allOf anyOf oneOf", defined("schemaArray")),
        ("properties", map_of(schema)),
        ("patternProperties", by_pattern),
    ]
}

/// The keywords that assert something in both dialects.
fn assertions(defined: impl Fn(&str) -> Value) -> [Rule; 10] {
    let one = defined("simpleTypes");
    let several = json!({ "type": "array", "items": one, "minItems": 1, "uniqueItems": true });
    [
        ("type", json!({ "anyOf": [one, several] })),
        ("const", true.into()),
        ("enum", json!({ "type": "array", "items": true })),
        ("multipleOf", json!({ "type": "number", "exclusiveMinimum": 0 })),
        ("minimum maximum exclusiveMinimum exclusiveMaximum", of_type("number")),
        ("minLength minItems minProperties", defined("nonNegativeIntegerDefault0")),
        ("maxLength maxItems maxProperties", defined("nonNegativeInteger")),
        ("pattern", string_in("regex")),
        ("uniqueItems", of_type("boolean")),
        ("required", defined("stringArray")),
    ]
}

/// What [`assertions`] refer to.
fn assertion_parts(lower_bound: Value) -> [Rule; 4] {
    let types = ["array", "boolean", "integer", "null", "number", "object", "string"];
    [
        ("nonNegativeInteger", json!({ "type": "integer", "minimum": 0 })),
        ("nonNegativeIntegerDefault0", lower_bound),
        ("simpleTypes", json!({ "enum": types })),
        (
            "stringArray",
            json!({ "type": "array", "items": of_type("string"), "uniqueItems": true }),
        ),
    ]
}

fn meta_data() -> [Rule; 4] {
    [
        ("title description", of_type("string")),
        ("readOnly writeOnly", of_type("boolean")),
        ("default", true.into()),
        ("examples", json!({ "type": "array", "items": true })),
    ]
}

fn schema_array(schema: &Value) -> Rule {
    ("schemaArray", json!({ "type": "array", "items": schema, "minItems": 1 }))
}

fn members(rules: &[Rule]) -> Map<String, Value> {
    let mut members = Map::new();
    for (names, schema) in rules {
        members.extend(names.split(' ').map(|name| (name.to_owned(), schema.clone())));
    }
    members
}

fn of_type(name: &str) -> Value {
    json!({ "type": name })
}

fn string_in(format: &str) -> Value {
    json!({ "type": "string", "format": format })
}

fn map_of(values: &Value) -> Value {
    json!({ "type": "object", "additionalProperties": values })
}

fn reference(target: &str) -> Value {
    json!({ "$ref": target })
}

#[cfg(test)]
mod tests {
    use referencing::meta;

    use super::*;

    fn without_annotations(value: &Value, has_keywords: bool) -> Value {
        let is_annotation =
            |name: &str| ["title", "$comment", "default", "deprecated"].contains(&name);
        match value {
            Value::Object(members) => (members.iter())
                .filter(|(name, _)| !(has_keywords && is_annotation(name)))
                .map(|(name, member)| {
                    (name, without_annotations(member, !has_keywords || name != "properties"))
                })
                .collect(),
            Value::Array(items) => {
                items.iter().map(|item| without_annotations(item, true)).collect()
            }
            other => other.clone(),
        }
    }

    #[test]
    fn the_rules_are_the_published_ones() {
        let published = [
            &meta::DRAFT7,
            &meta::DRAFT202012,
            &meta::DRAFT202012_CORE,
            &meta::DRAFT202012_APPLICATOR,
            &meta::DRAFT202012_UNEVALUATED,
            &meta::DRAFT202012_VALIDATION,
            &meta::DRAFT202012_META_DATA,
            &meta::DRAFT202012_FORMAT_ANNOTATION,
            &meta::DRAFT202012_CONTENT,
            &meta::DRAFT202012_FORMAT_ASSERTION,
        ];
        let ours = [&*DRAFT7, &*DRAFT2020]
            .into_iter()
            .chain(VOCABULARIES.map(|name| vocabulary(name).unwrap()));
        for (ours, published) in ours.zip(published) {
            assert_eq!(*ours, without_annotations(published, true));
        }
    }
}
