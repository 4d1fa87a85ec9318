//! What a developer is told about a refused schema, and the edges of the policy.

use serde_json::{Value, json};
use toolgate::{Options, Validator};

const DRAFT7: &str = "http://json-schema.org/draft-07/schema#";

#[test]
fn common_mistakes_are_told_how_to_mend() {
    for (schema, expected) in [
        (
            json!({ "$schema": "https://json-schema.org/draft-07/schema" }),
            r#"draft-07 is spelled "http://json-schema.org/draft-07/schema""#,
        ),
        (
            json!({ "$schema": "http://json-schema.org/draft/2020-12/schema" }),
            r#"2020-12 is spelled "https://json-schema.org/draft/2020-12/schema""#,
        ),
        (json!({ "type": "str" }), r#"did you mean "string"?"#),
        (json!({ "type": ["string", null] }), r#"write "null" in quotes"#),
        (json!({ "description": null }), "leave the keyword out instead of setting it to null"),
        (
            json!({ "items": [true] }),
            "2020-12 writes a tuple as `prefixItems`; for draft-07, name it in `$schema`",
        ),
        (
            json!({ "$ref": "#/$defs/adress", "$defs": { "address": true } }),
            r##"did you mean "#/$defs/address"?"##,
        ),
        (
            json!({ "$schema": DRAFT7, "$ref": "#/$defs/a", "$defs": { "a": {} } }),
            "rename `$defs` to `definitions`, or use 2020-12",
        ),
    ] {
        let is_lifted = Validator::compile_with(&schema, Options::new().translate(true)).is_ok();
        let way_out = if is_lifted { "; or turn on the `translate` option" } else { "" };
        assert_eq!(Validator::compile(&schema).unwrap_err().help(), format!("{expected}{way_out}"));
    }
}

#[test]
fn a_refusal_is_one_printable_line() {
    let error =
        Validator::compile(&json!({ "properties": { "a\n\u{1b}[0m": { "$ref": "\r\u{7}" } } }))
            .unwrap_err();
    assert_eq!(error.pointer(), "/properties/a\n\u{1b}[0m/$ref");
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

#[test]
fn rules_reach_the_places_that_validation_does_not() {
    let overriding = json!({
        "$id": "https://example.test/outer", "$dynamicAnchor": "a", "$ref": "inner",
        "$defs": { "inner": { "$id": "inner", "$dynamicRef": "#a", "$defs": { "a": { "$dynamicAnchor": "a" } } } },
    });
    for (schema, code, pointer) in [
        (
            json!({ "$defs": { "a": { "not": { "$ref": "#/$defs/a" } } } }),
            "reference-cycle",
            "/$defs/a/not/$ref",
        ),
        (
            json!({ "dependentSchemas": { "a": { "$ref": "#" } } }),
            "reference-cycle",
            "/dependentSchemas/a/$ref",
        ),
        (overriding, "reference-cycle", "/$defs/inner/$dynamicRef"),
        (json!({ "$defs": { "a": { "pattern": "(" } } }), "invalid-pattern", "/$defs/a/pattern"),
        (
            json!({ "$schema": DRAFT7, "items": { "$ref": "#", "pattern": "(" } }),
            "invalid-pattern",
            "/items/pattern",
        ),
        (json!({ "$id": "https://user@json-schema.%6frg:443/a" }), "reserved-identifier", "/$id"),
        (
            json!({ "$schema": DRAFT7, "definitions": { "a": { "$id": "#x" }, "b": { "$id": "#x" } } }),
            "duplicate-identifier",
            "/definitions/b/$id",
        ),
    ] {
        let error = Validator::compile(&schema).unwrap_err();
        assert_eq!((error.code().as_str(), error.pointer()), (code, pointer));
    }
}

#[test]
fn references_as_people_write_them_resolve() {
    let string = |mut extra: Value| {
        extra["type"] = "string".into();
        extra
    };
    for schema in [
        json!({ "$ref": "#/$defs/Page<My Item>", "$defs": { "Page<My Item>": string(json!({})) } }),
        json!({ "$ref": "My Type", "$defs": { "a": string(json!({ "$id": "My Type" })) } }),
        json!({ "$id": "urn:example:root", "$ref": "leaf", "$defs": { "a": string(json!({ "$id": "leaf" })) } }),
        json!({ "$ref": "HTTPS://Example.Test/x/../a", "$defs": { "a": string(json!({ "$id": "https://example.test/a" })) } }),
        json!({ "$schema": DRAFT7, "$id": "https://example.test/r", "$ref": "r#/definitions/a", "definitions": { "a": string(json!({ "$id": "#/definitions/a" })) } }),
        json!({ "$schema": DRAFT7, "allOf": [{ "$ref": "#/definitions/a", "not": { "$ref": "#" } }], "definitions": { "a": string(json!({})) } }),
        json!({ "type": "string", "then": { "$ref": "#" } }),
    ] {
        let validator =
            Validator::compile(&schema).unwrap_or_else(|error| panic!("{schema}: {error}"));
        assert!(validator.is_valid(&json!("a")) && !validator.is_valid(&json!(1)), "{schema}");
    }
}
