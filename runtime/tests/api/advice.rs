//! What a report adds to a fault, and what it holds back because it would not be true.

use serde_json::{Value, json};

use crate::reports::assert_says;

fn string() -> Value {
    json!({ "type": "string" })
}

#[test]
fn an_empty_optional_is_told_to_go_unless_something_needs_it() {
    let line = |name: &str, may_go: bool| {
        let advice = if may_go { "; if there is no value, leave it out" } else { "" };
        format!("/{name}: must be a string, but is null{advice}")
    };
    let either = json!({ "oneOf": [{ "required": ["a"] }, { "required": ["b"] }] });
    let conditional =
        json!({ "if": { "properties": { "b": { "const": "x" } } }, "then": { "required": ["a"] } });
    for (mut schema, call, may_go) in [
        (json!({}), json!({ "a": null }), true),
        (json!({ "required": ["a"] }), json!({ "a": null }), false),
        (json!({ "minProperties": 1 }), json!({ "a": null }), false),
        (json!({ "allOf": [{ "required": ["a"] }] }), json!({ "a": null }), false),
        (json!({ "dependentRequired": { "b": ["a"] } }), json!({ "a": null, "b": "x" }), false),
        (json!({ "dependentRequired": { "b": ["a"] } }), json!({ "a": null }), true),
        (either, json!({ "a": null }), false),
        (conditional.clone(), json!({ "a": null, "b": "x" }), false),
        (conditional, json!({ "a": null, "b": "y" }), true),
    ] {
        schema["properties"] = json!({ "a": string(), "b": string() });
        assert_says(&schema, &[(call, &line("a", may_go))]);
    }
    let outer = json!({
        "properties": { "o": { "properties": { "a": string() } } },
        "allOf": [{ "properties": { "o": { "required": ["a"] } } }],
    });
    assert_says(&outer, &[(json!({ "o": { "a": null } }), &line("o/a", false))]);
    assert_says(
        &json!({ "properties": { "a": { "minLength": 1 } } }),
        &[(json!({ "a": "" }), "/a: must not be empty; if there is no value, leave it out")],
    );
}

#[test]
fn a_missing_property_names_its_misspelling_or_its_wrapper() {
    let schema = json!({ "properties": { "oldText": string(), "oldTest": string() }, "required": ["oldText"] });
    let missing = r#"(root): missing required property "oldText""#;
    let wrapped = r#"the arguments are wrapped in "input", so send that object itself"#;
    assert_says(
        &schema,
        &[
            (json!({ "old_text": "a" }), &format!(r#"{missing}; found "old_text" instead"#)),
            (json!({ "oldTest": "a" }), missing),
            (json!({ "input": { "oldText": "a" } }), &format!("{missing}; {wrapped}")),
            (json!({ "input": { "other": "a" } }), missing),
            (json!({ "input": "a" }), missing),
        ],
    );
}

#[test]
fn an_unknown_property_is_told_the_choices_that_are_left() {
    let schema = json!({
        "properties": { "id": true, "slug": true, "path": true, "legacy": false, "gone": { "not": {} } },
        "additionalProperties": false,
        "not": { "required": ["id", "slug"] },
    });
    assert_says(
        &schema,
        &[
            (
                json!({ "legac": 1 }),
                r#"/legac: unknown property; the choices are "id", "path", "slug""#,
            ),
            (
                json!({ "id": 1, "slg": 1 }),
                r#"/slg: unknown property; the only choice left is "path""#,
            ),
            (
                json!({ "id": 1, "path": 1, "x": 1, "y": 1 }),
                "/x: unknown property\n/y: unknown property",
            ),
            (json!({ "id": 1, "slug": 1 }), r#"(root): must not have both "id" and "slug""#),
        ],
    );
    let patterned = json!({ "properties": { "a": true }, "patternProperties": { "^x-": true }, "additionalProperties": false });
    let expected = r#"/b: unknown property; the choices are "a", or a name that matches ^x-"#;
    assert_says(&patterned, &[(json!({ "b": 1 }), expected)]);
}

#[test]
fn a_long_list_shows_its_nearest_value() {
    let zones = (0..200).map(|n| format!("Zone/{n}")).chain(["America/New_York".to_owned()]);
    let validator =
        toolgate::Validator::compile(&json!({ "enum": zones.collect::<Value>() })).unwrap();
    for (sent, ending) in [
        ("America/NewYork", r#"more); did you mean "America/New_York"?"#),
        ("new york", r#"more); did you mean "America/New_York"?"#),
        ("Mars", "more)"),
    ] {
        let report = validator.validate(&json!(sent)).unwrap_err().to_string();
        assert!(report.ends_with(ending), "{report}");
    }
}

#[test]
fn no_value_is_offered_that_another_keyword_excludes() {
    let narrowed = json!({
        "properties": { "a": { "enum": [1, 2, 3] } },
        "if": { "required": ["b"] },
        "then": { "properties": { "a": { "not": { "const": 2 } } } },
    });
    assert_says(
        &narrowed,
        &[
            (json!({ "a": 0 }), "/a: must be one of 1, 2, 3"),
            (json!({ "a": 0, "b": 0 }), "/a: must be one of 1, 3"),
        ],
    );
    for (schema, expected) in [
        (
            json!({ "enum": ["a", "bb", [1], [1, 2]], "maxLength": 1, "maxItems": 1 }),
            r#"one of "a", [1]"#,
        ),
        (json!({ "allOf": [{ "enum": [1, 2] }, { "enum": [2, 3] }] }), "2"),
        (json!({ "oneOf": [{ "enum": [1, 2] }, { "enum": [2, 3] }] }), "one of 1, 3"),
        (
            json!({ "type": ["string", "null"], "not": { "type": "null" } }),
            "a string, but is a boolean",
        ),
    ] {
        assert_says(&schema, &[(json!(true), &format!("(root): must be {expected}"))]);
    }
}

#[test]
fn no_branch_is_hidden() {
    let schema = json!({ "anyOf": [{ "type": "integer", "maximum": 9 }, { "enum": ["all"] }] });
    let quoted = "but is a string that holds it as JSON; send the value itself, without quotes";
    assert_says(
        &schema,
        &[
            (json!("5"), &format!(r#"(root): must be "all", or must be an integer, {quoted}"#)),
            (json!("some"), r#"(root): must be "all", or must be an integer"#),
            (json!(10), r#"(root): must be at most 9, or must be "all""#),
            (json!(true), r#"(root): must be an integer or "all", but is a boolean"#),
        ],
    );
    let expected = format!("(root): must match the pattern ^all$, or must be an integer, {quoted}");
    assert_says(
        &json!({ "type": ["integer", "string"], "pattern": "^all$" }),
        &[(json!("5"), &expected)],
    );
}

#[test]
fn variants_are_named_by_their_keys() {
    let variant = |key: &str| json!({ "type": "object", "properties": { key: true }, "required": [key], "additionalProperties": false });
    let schema = json!({ "oneOf": [{ "const": "nobody" }, variant("channel"), variant("users")] });
    assert_says(
        &schema,
        &[
            (
                json!("all"),
                r#"(root): must be "nobody", or must be an object with "channel" or with "users""#,
            ),
            (
                json!({ "team": 1 }),
                "(root): must have property \"channel\", or must have property \"users\", or must be \"nobody\"\n\
                 /team: unknown property",
            ),
            (
                json!({ "user": 1 }),
                "(root): missing required property \"users\"; found \"user\" instead\n\
                 /user: unknown property; did you mean \"users\"?",
            ),
        ],
    );
    let both = r#"(root): must have either "channel" or "users", not both"#;
    assert_says(&schema, &[(json!({ "channel": 1, "users": 1 }), both)]);
    let tagged =
        |kind: &str| json!({ "type": "object", "properties": { "kind": { "const": kind } } });
    assert_says(
        &json!({ "oneOf": [{ "const": "none" }, tagged("a"), tagged("b")] }),
        &[
            (
                json!("a"),
                r#"(root): must be "none", or must be an object whose "kind" is one of "a", "b""#,
            ),
            (
                json!({}),
                r#"(root): missing required property "kind", which must be one of "a", "b""#,
            ),
        ],
    );
    let one_of = json!({ "oneOf": [{ "required": ["id"] }, { "required": ["slug"] }, { "required": ["owner", "repo"] }] });
    assert_says(
        &one_of,
        &[
            (json!({ "id": 1, "slug": 1 }), r#"(root): must have either "id" or "slug", not both"#),
            (
                json!({ "id": 1, "slug": 1, "owner": 1, "repo": 1 }),
                r#"(root): must have only one of "id", or "slug", or "owner" and "repo""#,
            ),
            (
                json!({}),
                r#"(root): must have property "id", or must have property "slug", or must have properties "owner" and "repo""#,
            ),
        ],
    );
}

#[test]
fn a_stranger_stands_only_for_the_absent_name_that_is_nearest() {
    for (names, sent) in
        [(["min_value", "max_value"], "minValue"), (["user_id", "user_ids"], "userId")]
    {
        let [meant, other] = names.map(|it| format!(r#"(root): missing required property "{it}""#));
        let expected = format!("{meant}; found \"{sent}\" instead\n{other}");
        assert_says(&json!({ "required": names }), &[(json!({ sent: 1 }), &expected)]);
    }
}

#[test]
fn quotes_are_blamed_only_if_the_value_within_would_pass() {
    let page = json!({ "type": "integer", "maximum": 100 });
    let too_large = "must be an integer, but is a string; as a number, it must be at most 100";
    for (schema, sent, expected) in [
        (page.clone(), "500", too_large),
        (page.clone(), "1.5", "must be an integer, but is a string"),
        (json!({ "allOf": [{ "type": "integer" }, { "maximum": 100 }] }), "500", too_large),
        (
            json!({ "anyOf": [page, { "const": "all" }] }),
            "500",
            r#"must be "all", or must be an integer"#,
        ),
        (
            json!({ "type": ["integer", "string"], "maxLength": 2, "maximum": 100 }),
            "500",
            "must be at most 2 characters long, or must be an integer",
        ),
        (
            json!({ "type": "array", "items": string() }),
            "[1.5]",
            "must be an array, but is a string",
        ),
    ] {
        let schema = json!({ "properties": { "a": schema } });
        assert_says(&schema, &[(json!({ "a": sent }), &format!("/a: {expected}"))]);
    }
}

#[test]
fn a_wrapper_is_named_although_what_it_holds_is_misspelled() {
    let expected = r#"(root): missing required property "query"; the arguments are wrapped in "args", so send that object itself"#;
    assert_says(
        &json!({ "required": ["query"] }),
        &[
            (json!({ "args": { "Query": 1 } }), expected),
            (json!({ "args": { "qeury": 1 } }), expected),
        ],
    );
}

#[test]
fn an_object_that_shows_no_intent_is_told_of_the_other_branches() {
    let object = json!({ "type": "object", "properties": { "x": string() }, "required": ["x"] });
    let both = r#"(root): missing required property "x", or must be "all""#;
    assert_says(
        &json!({ "anyOf": [object, { "enum": ["all"] }] }),
        &[
            (json!({}), both),
            (json!({ "other": 1 }), both),
            (json!({ "X": "a" }), r#"(root): missing required property "x"; found "X" instead"#),
            (json!({ "x": 1 }), "/x: must be a string, but is a number"),
        ],
    );
}
