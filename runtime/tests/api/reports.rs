//! What a caller is told about an invalid instance.

use serde_json::{Value, json};
use toolgate::{Formats, Validator, Violations};

#[track_caller]
fn report(schema: &Value, instance: &Value) -> Violations {
    let validator = Validator::compile_with(schema, Formats::Assertion).unwrap();
    let report = validator.validate(instance).unwrap_err();
    assert_eq!(validator.validate_json(instance.to_string().as_bytes()), Err(report.clone()));
    report
}

#[track_caller]
pub fn assert_says(schema: &Value, cases: &[(Value, &str)]) {
    for (instance, expected) in cases {
        assert_eq!(report(schema, instance).to_string(), *expected, "for {instance}");
    }
}

#[test]
fn each_fault_of_a_call_gets_a_plain_sentence() {
    let schema = json!({
        "type": "object",
        "properties": {
            "count": { "type": "integer" },
            "filter": { "type": "object" },
            "limit": { "type": "integer", "minimum": 1, "maximum": 100 },
            "perPage": { "type": "integer" },
            "q": { "type": "string", "minLength": 1 },
            "state": { "type": "string", "enum": ["open", "closed"] },
        },
        "required": ["q"],
        "additionalProperties": false,
    });
    let quoted = "but is a string that holds it as JSON; send the value itself, without quotes";
    assert_says(
        &schema,
        &[
            (json!({ "q": "a", "limit": 500 }), "/limit: must be at most 100"),
            (json!({ "q": "a", "state": "all" }), r#"/state: must be one of "open", "closed""#),
            (json!({ "q": "a", "limt": 5 }), r#"/limt: unknown property; did you mean "limit"?"#),
            (
                json!({ "q": "a", "per_page": 5 }),
                r#"/per_page: unknown property; did you mean "perPage"?"#,
            ),
            (
                json!({ "q": "a", "limit": 5, "limt": 5 }),
                r#"/limt: unknown property; the choices are "count", "filter", "perPage", "state""#,
            ),
            (json!({ "q": "a", "count": "many" }), "/count: must be an integer, but is a string"),
            (
                json!({ "q": "a", "count": 1.5 }),
                "/count: must be an integer, but is a number with a fraction",
            ),
            (json!({ "q": "a", "count": "7" }), &format!("/count: must be an integer, {quoted}")),
            (
                json!({ "q": "a", "filter": "{\"a\": 1}" }),
                &format!("/filter: must be an object, {quoted}"),
            ),
            (json!({ "q": "a", "filter": "[1]" }), "/filter: must be an object, but is a string"),
            (json!({ "q": "" }), "/q: must not be empty"),
            (json!([]), "(root): must be an object, but is an array"),
            (
                json!({ "state": 1, "limit": 0 }),
                "(root): missing required property \"q\"\n/limit: must be at least 1\n/state: must be one of \"open\", \"closed\"",
            ),
        ],
    );
}

#[test]
#[expect(clippy::too_many_lines, reason = "one table")]
fn every_keyword_names_itself_and_its_place() {
    let draft7 = "http://json-schema.org/draft-07/schema#";
    for (schema, instance, keyword, schema_path, line) in [
        (json!(false), json!(1), "false", "", "(root): is not allowed"),
        (
            json!({ "const": { "a": [1, null] } }),
            json!(1),
            "const",
            "/const",
            r#"(root): must be {"a": [1, null]}"#,
        ),
        (
            json!({ "const": 1, "enum": [2, 3] }),
            json!(1),
            "enum",
            "/enum",
            "(root): is not allowed",
        ),
        (
            json!({ "type": ["string", "null"] }),
            json!(1),
            "type",
            "/type",
            "(root): must be a string or null, but is a number",
        ),
        (
            json!({ "exclusiveMinimum": 0.5 }),
            json!(0),
            "exclusiveMinimum",
            "/exclusiveMinimum",
            "(root): must be greater than 0.5",
        ),
        (
            json!({ "exclusiveMaximum": 2.0 }),
            json!(2),
            "exclusiveMaximum",
            "/exclusiveMaximum",
            "(root): must be less than 2",
        ),
        (
            json!({ "multipleOf": 0.01 }),
            json!(0.001),
            "multipleOf",
            "/multipleOf",
            "(root): must be a multiple of 0.01",
        ),
        (
            json!({ "format": "uint8" }),
            json!(256),
            "format",
            "/format",
            "(root): must fit the type uint8: an integer from 0 to 255",
        ),
        (
            json!({ "format": "date" }),
            json!("x"),
            "format",
            "/format",
            "(root): must be a valid date: YYYY-MM-DD",
        ),
        (
            json!({ "minLength": 2 }),
            json!("é"),
            "minLength",
            "/minLength",
            "(root): must be at least 2 characters long",
        ),
        (
            json!({ "maxLength": 1 }),
            json!("ab"),
            "maxLength",
            "/maxLength",
            "(root): must be at most 1 character long",
        ),
        (
            json!({ "pattern": "^\\d+$" }),
            json!("a"),
            "pattern",
            "/pattern",
            r"(root): must match the pattern ^\d+$",
        ),
        (
            json!({ "minItems": 1 }),
            json!([]),
            "minItems",
            "/minItems",
            "(root): must have at least 1 item",
        ),
        (
            json!({ "maxItems": 0 }),
            json!([1]),
            "maxItems",
            "/maxItems",
            "(root): must have at most 0 items",
        ),
        (
            json!({ "uniqueItems": true }),
            json!([1, 2, 1.0]),
            "uniqueItems",
            "/uniqueItems",
            "(root): must have unique items, but items 0 and 2 are equal",
        ),
        (
            json!({ "prefixItems": [true], "items": false }),
            json!([1, 2, 3]),
            "items",
            "/items",
            "(root): must have at most 1 item",
        ),
        (
            json!({ "prefixItems": [false] }),
            json!([1]),
            "prefixItems",
            "/prefixItems/0",
            "/0: is not allowed",
        ),
        (
            json!({ "$schema": draft7, "items": [true], "additionalItems": { "type": "null" } }),
            json!([1, 2]),
            "type",
            "/additionalItems/type",
            "/1: must be null, but is a number",
        ),
        (
            json!({ "contains": { "const": 1 } }),
            json!([]),
            "contains",
            "/contains",
            "(root): must have at least 1 item matching \"contains\"",
        ),
        (
            json!({ "contains": true, "maxContains": 1 }),
            json!([1, 2]),
            "maxContains",
            "/maxContains",
            "(root): must have at most 1 item matching \"contains\"",
        ),
        (
            json!({ "minProperties": 2 }),
            json!({}),
            "minProperties",
            "/minProperties",
            "(root): must have at least 2 properties",
        ),
        (
            json!({ "propertyNames": { "maxLength": 2 } }),
            json!({ "abc": 1 }),
            "maxLength",
            "/propertyNames/maxLength",
            "/abc: property name must be at most 2 characters long",
        ),
        (
            json!({ "patternProperties": { "^a/": false } }),
            json!({ "a/~": 1 }),
            "patternProperties",
            "/patternProperties/^a~1",
            "/a~1~0: is not allowed",
        ),
        (
            json!({ "dependentRequired": { "a": ["b"] } }),
            json!({ "a": 1 }),
            "dependentRequired",
            "/dependentRequired/a",
            "(root): missing required property \"b\", which must accompany \"a\"",
        ),
        (
            json!({ "dependentSchemas": { "a": { "maxProperties": 0 } } }),
            json!({ "a": 1 }),
            "maxProperties",
            "/dependentSchemas/a/maxProperties",
            "(root): must have at most 0 properties",
        ),
        (
            json!({ "if": true, "then": { "minimum": 1 } }),
            json!(0),
            "minimum",
            "/then/minimum",
            "(root): must be at least 1",
        ),
        (
            json!({ "not": { "required": ["a"] } }),
            json!({ "a": 1 }),
            "not",
            "/not",
            "(root): must not have property \"a\"",
        ),
        (
            json!({ "not": { "enum": ["a", "b"] } }),
            json!("a"),
            "not",
            "/not",
            "(root): must not be one of \"a\", \"b\"",
        ),
        (
            json!({ "oneOf": [false, true, true] }),
            json!(1),
            "oneOf",
            "/oneOf",
            "(root): must match exactly one alternative, but matches both 1 and 2",
        ),
        (
            json!({ "anyOf": [false, false] }),
            json!(1),
            "anyOf",
            "/anyOf",
            "(root): matches none of the schemas",
        ),
        (
            json!({ "items": { "$ref": "#/$defs/a b" }, "$defs": { "a b": { "allOf": [{ "maximum": 1 }] } } }),
            json!([2]),
            "maximum",
            "/$defs/a b/allOf/0/maximum",
            "/0: must be at most 1",
        ),
        (
            json!({ "allOf": [{ "properties": { "name": true } }], "unevaluatedProperties": false }),
            json!({ "nmae": 1 }),
            "unevaluatedProperties",
            "/unevaluatedProperties",
            "/nmae: unknown property; did you mean \"name\"?",
        ),
        (
            json!({ "unevaluatedItems": false }),
            json!([1]),
            "unevaluatedItems",
            "/unevaluatedItems",
            "/0: is not allowed",
        ),
    ] {
        let report = report(&schema, &instance);
        let first = report.iter().next().unwrap();
        assert_eq!(
            (report.to_string().as_str(), first.keyword(), first.schema_path()),
            (line, keyword, schema_path)
        );
        assert!(schema.pointer(schema_path).is_some(), "{schema_path} is not in {schema}");
    }
}

fn forms(report: &Violations) -> [String; 3] {
    [report.to_string(), format!("{report:?}"), serde_json::to_string(report).unwrap()]
}

#[test]
fn no_value_of_the_instance_is_shown() {
    let strict = json!({ "maxLength": 1, "pattern": "^x", "format": "uuid", "maximum": 0, "multipleOf": 2, "uniqueItems": true, "not": {} });
    let schema = json!({ "properties": { "tag": { "enum": [0] }, "type": { "type": "object" } }, "additionalProperties": strict });
    let secret = "hunter2";
    let instance = json!({ "a": secret, "b": 86_753, "c": [secret, secret], "tag": secret, "type": json!({ "k": secret }).to_string() });
    let validator = Validator::compile(&schema).unwrap();
    let malformed = [
        r#"{"a": hunter2}"#,
        r#"{"a": "hunter2"#,
        r#"{"type": "hunter2", "type": {}}"#,
        "[86753e999]",
    ];
    let from_text =
        malformed.into_iter().map(|text| validator.validate_json(text.as_bytes()).unwrap_err());
    for form in from_text.chain([report(&schema, &instance)]).flat_map(|report| forms(&report)) {
        assert!(!form.contains(secret) && !form.contains("86753"), "{form}");
    }
}

#[test]
fn a_report_has_at_most_twenty_violations_and_says_so() {
    let schema = json!({ "items": { "type": "null" } });
    let (full, over) = (report(&schema, &json!(vec![0; 20])), report(&schema, &json!(vec![0; 21])));
    assert_eq!((full.len(), full.has_more(), over.len(), over.has_more()), (20, false, 20, true));
    assert!(
        over.to_string().ends_with("/19: must be null, but is a number\n… and more violations")
    );
}

#[test]
fn hostile_names_and_long_lists_are_escaped_and_cut_to_fit() {
    for piece in ["\u{1b}[2J\n", "\"\\", "\u{202e}", "é", "~/"] {
        let name = |number: usize| format!("{number}{}", piece.repeat(500));
        let leaf = json!({ "enum": (0..500).map(name).collect::<Vec<_>>() });
        let (mut schema, mut instance) =
            (json!({ "allOf": [leaf, { "pattern": "x".repeat(5000) }] }), json!("a"));
        for level in 0..25 {
            schema =
                json!({ "properties": { name(level): schema }, "additionalProperties": false });
            instance = json!({ name(level): instance, name(100 + level): 0 });
        }
        for form in forms(&report(&schema, &instance)) {
            assert!(form.len() <= 4096, "{} bytes for {piece:?}", form.len());
            assert!(!form.contains(['\u{1b}', '\u{202e}']) && form.contains('…'));
        }
    }
}

#[test]
fn a_report_serialises_with_stable_names() {
    let report = report(&json!({ "properties": { "a": { "maximum": 1 } } }), &json!({ "a": 2 }));
    let violation = json!({ "path": "/a", "keyword": "maximum", "schemaPath": "/properties/a/maximum", "message": "must be at most 1" });
    assert_eq!(
        serde_json::to_value(report).unwrap(),
        json!({ "violations": [violation], "more": false })
    );
}

#[test]
fn faults_of_the_text_give_line_and_column() {
    let validator =
        Validator::compile(&json!({ "additionalProperties": { "type": "string" } })).unwrap();
    for (text, keyword, expected) in [
        (
            "{\n  \"a\": \"b\",\n}",
            "json",
            "(root): must be well-formed JSON: trailing comma at line 3 column 1",
        ),
        (
            "{\"a\": 1,\n \"\\u0061\": \"b\"}",
            "json",
            "(root): repeats the property \"a\" at line 2 column 2",
        ),
        (
            &"[".repeat(200),
            "limit",
            "(root): reaches the nesting limit of 128 levels: level 128 opens at line 1 column 128",
        ),
    ] {
        let report = validator.validate_json(text.as_bytes()).unwrap_err();
        assert_eq!(
            (report.iter().next().unwrap().keyword(), report.to_string().as_str()),
            (keyword, expected)
        );
    }
}
