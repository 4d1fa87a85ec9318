//! Which branch of a union a report speaks of.

use serde_json::json;

use crate::reports::assert_says;

#[test]
fn a_union_reports_the_branch_that_its_tag_names() {
    let branch = |kind: &str, field: &str| json!({ "type": "object", "properties": { "kind": { "const": kind }, field: { "type": "string" } }, "required": ["kind", field] });
    let schema = json!({ "oneOf": [{ "$ref": "#/$defs/file" }, branch("link", "url")], "$defs": { "file": branch("file", "path") } });
    assert_says(
        &schema,
        &[
            (json!({ "kind": "link", "path": "a" }), "(root): missing required property \"url\""),
            (json!({ "kind": "file", "path": 1 }), "/path: must be a string, but is a number"),
            (json!({ "kind": "folder" }), r#"/kind: must be one of "file", "link""#),
            (
                json!({}),
                r#"(root): missing required property "kind", which must be one of "file", "link""#,
            ),
            (json!({ "url": "a" }), "(root): missing required property \"kind\""),
            (json!(true), "(root): must be an object, but is a boolean"),
        ],
    );
}

#[test]
fn a_union_without_a_tag_goes_by_type_and_then_by_closeness() {
    let point = json!({ "type": "object", "properties": { "x": { "type": "number" }, "y": { "type": "number" } }, "required": ["x", "y"] });
    let schema = json!({ "anyOf": [
        { "type": "string", "pattern": "^@" },
        { "const": "here" },
        { "type": "array", "items": { "type": "string" } },
        { "type": "array", "items": point },
        { "type": "object", "required": ["address"] },
        point,
    ] });
    assert_says(
        &schema,
        &[
            (json!(1), "(root): must be an object, an array or a string, but is a number"),
            (
                json!("there"),
                r#"(root): must match the pattern ^@, or must be "here", or must be an array, or must be an object with "address" or with "x" and "y""#,
            ),
            (json!({ "x": 1 }), "(root): missing required property \"y\""),
            (json!([{ "x": 1, "y": null }]), "/0/y: must be a number, but is null"),
            (json!(["a", "b", 3]), "/2: must be a string, but is a number"),
        ],
    );
    let either = json!({ "anyOf": [{ "required": ["id"] }, { "required": ["name"] }] });
    assert_says(
        &either,
        &[(json!({}), r#"(root): must have property "id", or must have property "name""#)],
    );
}

#[test]
fn a_nullable_enum_lists_its_values() {
    let schema = json!({ "anyOf": [{ "$ref": "#/$defs/state" }, { "type": "null" }], "$defs": { "state": { "type": "string", "enum": ["on", "off"] } } });
    let expected = r#"(root): must be one of "on", "off", null"#;
    assert_says(&schema, &[(json!("dim"), expected), (json!(3), expected)]);
}

#[test]
fn a_failing_branch_does_not_make_its_members_unknown() {
    let schema = json!({ "anyOf": [{ "properties": { "a": { "type": "string" } } }], "unevaluatedProperties": false });
    assert_says(&schema, &[(json!({ "a": 1 }), "/a: must be a string, but is a number")]);
}

#[test]
fn a_report_suggests_nothing_that_would_fail() {
    let optional = |schema| json!({ "anyOf": [{ "not": {} }, schema] });
    let closed = json!({ "anyOf": [{ "properties": { "a": { "type": "null" } } }, true], "unevaluatedProperties": false });
    let names =
        json!({ "anyOf": [{ "propertyNames": { "maxLength": 3 } }, { "required": ["b"] }] });
    let repeats = json!({ "anyOf": [{ "required": ["a"] }, { "required": ["a"], "maxProperties": 9 }, { "required": ["b"] }] });
    for (schema, instance, expected) in [
        (
            optional(json!({ "type": "string" })),
            json!(5),
            "(root): must be a string, but is a number",
        ),
        (optional(json!({ "enum": ["x", "y"] })), json!("z"), r#"(root): must be one of "x", "y""#),
        (names, json!({ "long": 1 }), "/long: property name must be at most 3 characters long"),
        (
            closed,
            json!({ "a": 1 }),
            "/a: belongs to an alternative that this object does not satisfy; correct its value or leave it out",
        ),
        (json!({ "type": "string", "enum": ["a", null] }), json!("b"), r#"(root): must be "a""#),
        (json!({ "enum": [1, 2] }), json!("7"), "(root): must be one of 1, 2"),
        (
            json!({ "enum": [1, 2] }),
            json!("2"),
            "(root): must be one of 1, 2, but is a string that holds it as JSON; send the value itself, without quotes",
        ),
        (repeats, json!({}), r#"(root): must have property "a", or must have property "b""#),
        (
            json!({ "not": { "required": ["a"] } }),
            json!(5),
            r#"(root): must not match the schema under "not""#,
        ),
    ] {
        assert_says(&schema, &[(instance, expected)]);
    }
}

#[test]
fn a_report_reaches_no_limit_that_the_verdict_does_not() {
    let lenient = json!({ "anyOf": [{ "pattern": "^(a+)+\\1b$" }, { "type": "string" }] });
    let schema = json!({ "properties": { "a": lenient, "b": { "type": "null" } } });
    assert_says(
        &schema,
        &[(json!({ "a": "a".repeat(60), "b": 1 }), "/b: must be null, but is a number")],
    );
}
