//! Each warning appears where it is true, and not in the cases that only resemble it.

use serde_json::{Value, json};
use toolgate_codegen::{Builder, Formats, Severity};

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
fn bounds_with_nothing_between_them() {
    let empty = [
        (json!({ "minimum": 2, "maximum": 1.5 }), "/minimum"),
        (json!({ "exclusiveMinimum": 1, "maximum": 1.0 }), "/exclusiveMinimum"),
        (json!({ "type": "integer", "minimum": 0.1, "maximum": 0.9 }), "/minimum"),
        (
            json!({ "type": "integer", "exclusiveMinimum": -1, "exclusiveMaximum": 0 }),
            "/exclusiveMinimum",
        ),
        (json!({ "multipleOf": 5, "minimum": -4, "maximum": -1 }), "/minimum"),
        (
            json!({ "minimum": 9_007_199_254_740_993_u64, "maximum": 9_007_199_254_740_992_u64 }),
            "/minimum",
        ),
        (json!({ "minLength": 2, "maxLength": 1 }), "/minLength"),
        (json!({ "minItems": 2, "maxItems": 1 }), "/minItems"),
        (json!({ "contains": {}, "minContains": 2, "maxContains": 1 }), "/minContains"),
        (json!({ "minProperties": 2, "maxProperties": 1 }), "/minProperties"),
    ];
    for (schema, pointer) in empty {
        assert_warns(&schema, &[("unsatisfiable-bounds", pointer)]);
    }
    let inhabited = [
        json!({ "minimum": 1, "maximum": 1 }),
        json!({ "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1 }),
        json!({ "type": "integer", "exclusiveMinimum": -0.5, "exclusiveMaximum": 0.5 }),
        json!({ "type": "integer", "minimum": -1e300, "maximum": 1e300 }),
        json!({ "multipleOf": 5, "minimum": -5, "maximum": -1 }),
        json!({ "multipleOf": 5, "minLength": 1, "maxLength": 2 }),
    ];
    for schema in inhabited {
        assert_warns(&schema, &[]);
    }
}

#[test]
fn values_that_the_type_excludes() {
    for values in [json!([1, "2"]), json!([1.5]), json!([1, null])] {
        assert_warns(&json!({ "type": "integer", "enum": values }), &[("excluded-value", "/enum")]);
    }
    assert_warns(&json!({ "type": "string", "const": ["a"] }), &[("excluded-value", "/const")]);
    assert_warns(&json!({ "type": ["integer", "null"], "enum": [1.0, null] }), &[]);
    assert_warns(&json!({ "enum": [1, "a", [], {}] }), &[]);
}

#[test]
fn keywords_for_another_type() {
    let stray = |key| [("inapplicable-keyword", key)];
    assert_warns(&json!({ "type": "array", "pattern": "a" }), &stray("/pattern"));
    assert_warns(&json!({ "type": ["string", "null"], "minimum": 1 }), &stray("/minimum"));
    assert_warns(&json!({ "type": "array", "required": ["a"] }), &stray("/required"));
    assert_warns(&json!({ "type": ["string", "integer"], "minimum": 1, "maxLength": 1 }), &[]);
    assert_warns(&json!({ "type": "string", "format": "int64", "required": [] }), &[]);
}

#[test]
fn required_names_that_nearly_are_a_property() {
    let mut schema = json!({ "properties": { "user_id": {} }, "required": ["userId"] });
    assert_warns(&schema, &[("misspelled-required", "/required/0")]);
    schema["allOf"] = json!([{ "properties": { "userId": {} } }]);
    assert_warns(&schema, &[]);
    let branch = json!({ "properties": { "query": {} }, "anyOf": [{ "required": ["qeury"] }] });
    assert_warns(&branch, &[("misspelled-required", "/anyOf/0/required/0")]);
    assert_warns(&json!({ "properties": { "line1": {} }, "required": ["line2"] }), &[]);
    assert_warns(&json!({ "properties": { "name": {} }, "required": ["name", "names"] }), &[]);
}

#[test]
fn another_model_s_property_excuses_a_required_name_only_where_the_two_may_be_combined() {
    let mut schema = json!({
        "properties": { "owner": { "$ref": "#/$defs/user" }, "userId": {} },
        "$defs": { "user": { "properties": { "user_id": {} }, "required": ["userId"] } },
    });
    assert_warns(&schema, &[("misspelled-required", "/$defs/user/required/0")]);
    schema["$ref"] = json!("#/$defs/user");
    assert_warns(&schema, &[]);
}

#[test]
fn defaults_and_examples_that_their_schema_refuses() {
    let schema = json!({
        "items": { "$ref": "#/$defs/word", "default": "A", "examples": ["a", "B"], "example": 1 },
        "$defs": {
            "word": { "type": "string", "pattern": "^[a-z]+$", "default": "a" },
            "unused": { "not": { "pattern": "^a" }, "default": "b" },
        },
    });
    let expected = [
        ("invalid-default", "/items/default"),
        ("invalid-example", "/items/example"),
        ("invalid-example", "/items/examples/1"),
    ];
    let found = Builder::new().text("it.json", schema.to_string()).inspect().diagnostics;
    let mut found: Vec<_> = found.iter().map(|it| (it.code(), it.pointer())).collect();
    found.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn a_default_is_held_to_the_formats_that_the_build_asserts() {
    let builder = |schema: Value| Builder::new().text("it.json", schema.to_string());
    let date = || builder(json!({ "format": "date", "default": "today" }));
    assert!(date().inspect().diagnostics.is_empty());
    assert_eq!(codes(&date().formats(Formats::Known).inspect().diagnostics), ["invalid-default"]);
    let custom = builder(json!({ "not": { "format": "sku" }, "default": "a" }));
    assert!(custom.format("sku", "crate::is_sku").inspect().diagnostics.is_empty());
}

#[test]
fn null_defaults_get_one_note_for_a_file() {
    let text = json!({ "type": "string", "default": null });
    let tool = |name| json!({ "name": name, "inputSchema": { "type": "object", "properties": { "a": text, "b": text } } });
    let found = Folder::of(json!([tool("s"), tool("t")]).to_string()).inspect().diagnostics;
    assert_eq!((codes(&found), found[0].severity()), (vec!["null-default"], Severity::Note));
}

#[test]
fn near_misses_of_formats() {
    for name in ["datetime", "date_time", "dateTime", "e-mail", "emial", "UUID", "uiud", "regexp"] {
        assert_warns(&json!({ "format": name }), &[("misspelled-format", "/format")]);
    }
    for name in ["date", "guid", "uuid4", "url", "mime", "sint32", "binary", "google-datetime"] {
        assert_warns(&json!({ "format": name }), &[]);
    }
}

#[test]
fn annotations_of_the_wrong_type() {
    let tool =
        |key: &str, value| json!({ "name": "t", "inputSchema": { "type": "object" }, key: value });
    let wrong = [
        ("annotations", json!({ "destructiveHint": 0 }), "/annotations/destructiveHint"),
        ("annotations", json!({ "title": true }), "/annotations/title"),
        ("annotations", json!({ "readonlyHint": true }), "/annotations/readonlyHint"),
        ("annotations", json!([]), "/annotations"),
        ("description", json!(["a"]), "/description"),
    ];
    for (key, value, pointer) in wrong {
        assert_warns(&tool(key, value), &[("invalid-annotation", pointer)]);
    }
    assert_warns(&tool("annotations", json!({ "readOnlyHint": null, "category": 1 })), &[]);
    assert_warns(&tool("description", Value::Null), &[]);
}

#[test]
fn every_bad_header_of_an_input_schema() {
    let header = |name| json!({ "type": "string", "x-mcp-header": name });
    let properties = json!({ "a": header("A"), "b": header("a"), "c": header("c d") });
    let schema = json!({ "type": "object", "properties": properties });
    assert_warns(
        &json!({ "name": "t", "inputSchema": schema, "outputSchema": schema }),
        &[
            ("invalid-header", "/properties/b/x-mcp-header"),
            ("invalid-header", "/properties/c/x-mcp-header"),
        ],
    );
}

#[test]
fn an_allowed_code_is_silent_and_leaves_room_for_others() {
    let mut branches = vec![json!({ "maxlength": 1 }); 101];
    branches.push(json!({ "format": "datetime" }));
    let builder = Builder::new().text("it.json", json!({ "allOf": branches }).to_string());
    let generated = builder.clone().allow("misspelled-keyword").generate().unwrap();
    assert_eq!(codes(&generated.warnings), ["misspelled-format"]);
    for (code, help) in
        [("misspelled-keywrd", "did you mean"), ("invalid-schema", "a warning or note")]
    {
        let error = builder.clone().allow(code).generate().unwrap_err();
        assert_eq!(codes(error.diagnostics()), ["invalid-setting"]);
        assert!(error.to_string().contains(help), "{error}");
    }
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
#[cfg_attr(not(outside_data), ignore = "needs ../shared/data or TOOLGATE_DATA")]
fn the_large_catalogs_get_one_note() {
    let builder = Builder::new().dir(toolgate_corpus::data_directory().unwrap().join("catalogs"));
    let found = builder.translate(true).allow("translated").inspect_each();
    assert_eq!((found.admitted.len(), codes(&found.diagnostics)), (755, vec!["null-default"]));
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
