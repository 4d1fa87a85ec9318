//! Each warning appears where it is true, and not in the cases that only resemble it.

use serde_json::{Value, json};
use toolgate_codegen::Builder;

use crate::folder::{Folder, codes};

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

#[track_caller]
fn assert_warns(schema: &Value, expected: &[(&str, &str)]) {
    let found = Folder::of(schema.to_string()).inspect();
    assert_eq!(found.admitted.len(), 1, "{:?}", found.diagnostics);
    let warnings: Vec<_> = found.diagnostics.iter().map(|it| (it.code(), it.pointer())).collect();
    assert_eq!(warnings, expected, "{schema}");
}

#[test]
fn near_misses_of_keywords() {
    for key in
        ["maxlength", "requried", "min_length", "additonalProperties", "ref", "Type", "enums"]
    {
        let pointer = format!("/items/{key}");
        assert_warns(&json!({ "items": { key: 1 } }), &[("misspelled-keyword", &pointer)]);
    }
    for key in [
        "x-type",
        "_type",
        "@comment",
        "example",
        "id",
        "discriminator",
        "note",
        "markdownDescription",
    ] {
        assert_warns(&json!({ "items": { key: 1 } }), &[]);
    }
    assert_warns(
        &json!({ "properties": { "requried": true }, "default": { "maxlength": 1 } }),
        &[],
    );
}

#[test]
fn keywords_of_the_other_dialect() {
    let tuple = json!({ "$schema": DRAFT_7, "prefixItems": [true], "additionalItems": false });
    assert_warns(&tuple, &[("other-dialect-keyword", "/prefixItems")]);
    let tuple = json!({ "prefixItems": [true], "additionalItems": false });
    assert_warns(&tuple, &[("other-dialect-keyword", "/additionalItems")]);
}

#[test]
fn nullable_only_where_null_is_refused() {
    let with_nullable = |mut schema: Value| {
        schema["nullable"] = true.into();
        json!({ "items": schema, "$defs": { "text": { "type": "string" }, "any": {} } })
    };
    let refusing = [
        json!({ "type": "string" }),
        json!({ "type": ["string", "null"], "enum": ["a"] }),
        json!({ "anyOf": [{ "const": 1 }, { "$ref": "#/$defs/text" }] }),
        json!({ "allOf": [{ "$ref": "#/$defs/text" }, {}] }),
        json!({ "not": { "type": "null" } }),
        json!({ "oneOf": [{ "type": "null" }, { "$ref": "#/$defs/any" }] }),
    ];
    for schema in refusing {
        assert_warns(&with_nullable(schema), &[("ineffective-nullable", "/items/nullable")]);
    }
    let accepting = [
        json!({}),
        json!({ "type": ["string", "null"] }),
        json!({ "anyOf": [{ "type": "string" }, { "const": null }] }),
        json!({ "$ref": "#/$defs/any" }),
    ];
    for schema in accepting {
        assert_warns(&with_nullable(schema), &[]);
    }
    assert_warns(&json!({ "type": "string", "nullable": false }), &[]);
    let elsewhere = json!({ "$id": "urn:a", "$ref": "#/$defs/text", "$defs": { "text": {} } });
    assert_warns(&with_nullable(elsewhere), &[]);
}

#[test]
fn constraints_beside_a_reference_in_draft_7() {
    let mut schema = json!({ "items": { "$ref": "#", "minItems": 1, "description": "Nested" } });
    assert_warns(&schema, &[]);
    schema["$schema"] = DRAFT_7.into();
    assert_warns(&schema, &[("ignored-ref-sibling", "/items/minItems")]);
}

#[test]
fn required_names_that_are_forbidden() {
    let mut schema = json!({ "properties": { "a": true }, "required": ["a", "b"] });
    assert_warns(&schema, &[]);
    schema["additionalProperties"] = false.into();
    assert_warns(&schema, &[("forbidden-required", "/required/1")]);
    schema["patternProperties"] = json!({ "^b": true });
    assert_warns(&schema, &[]);
}

#[test]
fn what_mcp_asks_of_a_tool() {
    let tool =
        |name: &str, input| json!({ "name": name, "inputSchema": input, "outputSchema": {} });
    let object = || json!({ "type": "object" });
    assert_warns(&tool(&"aZ0_.-xy".repeat(16), object()), &[]);
    for name in ["", "a b", "a/b", "é", &"a".repeat(129)] {
        assert_warns(&tool(name, object()), &[("nonstandard-name", "")]);
    }
    assert_warns(&tool("t", json!({})), &[("non-object-input", "")]);
    assert_warns(&tool("t", json!({ "type": "array" })), &[("non-object-input", "/type")]);
}

#[test]
fn one_schema_gets_at_most_a_hundred() {
    let schema = json!({ "allOf": vec![json!({ "maxlength": 1 }); 101] });
    assert_eq!(Folder::of(schema.to_string()).inspect().diagnostics.len(), 100);
}

#[test]
#[cfg_attr(not(outside_data), ignore = "needs ../shared/data or TOOLGATE_DATA")]
fn the_real_catalogs_get_none() {
    let found =
        Builder::new().dir(toolgate_corpus::data_directory().unwrap().join("tools")).inspect();
    assert_eq!((found.admitted.len(), codes(&found.diagnostics)), (387, vec![]));
}

#[test]
fn warnings_do_not_stop_a_build_and_can_be_turned_off() {
    let folder = Folder::of(r#"{"tools":[]}"#).with("call.json", r#"{"query":"q"}"#);
    let generated = folder.builder().generate().unwrap();
    assert_eq!(codes(&generated.warnings), ["accepts-everything", "incomplete-list"]);
    let quiet = folder.builder().warnings(false).generate().unwrap();
    assert!(quiet.warnings.is_empty());
    assert_eq!(quiet.code, generated.code);
}
