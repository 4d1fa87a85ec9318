//! What repair makes of a slip, and what it refuses to guess.

use serde_json::{Value, json};
use toolgate::{Changes, Repairs, Validator};

type Repaired = Option<(Value, Changes)>;

/// What comes of `sent`, on which the value and its text must agree.
#[track_caller]
fn repaired(schema: &Value, sent: &Value, repairs: Repairs) -> Repaired {
    let (validator, mut value) = (Validator::compile(schema).unwrap(), sent.clone());
    let (outcome, text) = (validator.repair(&mut value, repairs), format!("{sent:#}"));
    let of_text = validator.repair_json(text.as_bytes(), repairs);
    let of_text = of_text.map(|(text, changes)| (serde_json::from_slice(&text).unwrap(), changes));
    assert_eq!(of_text, outcome.clone().map(|changes| (value.clone(), changes)));
    match outcome {
        Ok(changes) => {
            assert_eq!(validator.validate(&value), Ok(()));
            Some((value, changes))
        }
        Err(report) => {
            assert_eq!(
                (value.to_string(), Err(report)),
                (sent.to_string(), validator.validate(sent))
            );
            None
        }
    }
}

#[track_caller]
fn assert_cases(fixture: &str) {
    let cases: Vec<Value> = serde_json::from_str(fixture).unwrap();
    let is_wrong = |case: &&Value| {
        let outcome = repaired(&case["schema"], &case["sent"], Repairs::ALL);
        outcome.as_ref().map(|(value, _)| value) != case.get("meant")
    };
    let wrong: Vec<_> = cases.iter().filter(is_wrong).map(|case| &case["description"]).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_usual_slips_are_mended_or_refused() {
    assert_cases(include_str!("../../../tests/fixtures/slips.json"));
}

#[test]
fn slips_under_logic_are_mended_or_refused() {
    assert_cases(include_str!("../../../tests/fixtures/repair-cases.json"));
}

fn search() -> Value {
    json!({
        "type": "object",
        "properties": {
            "exact": { "type": "boolean" },
            "id": { "type": "string" },
            "per_page": { "type": "integer" },
            "state": { "enum": ["open", "closed"] },
            "tags": { "type": "array", "items": { "type": "string" } },
        },
        "additionalProperties": false,
    })
}

#[test]
fn each_kind_is_chosen_by_itself_and_says_what_it_did() {
    for (kind, sent, line) in [
        (Repairs::JSON_TEXT, json!({ "per_page": "5" }), "/per_page: read the JSON in a string"),
        (
            Repairs::CAPITALIZED_BOOLEAN,
            json!({ "exact": "True" }),
            "/exact: read a word as a boolean",
        ),
        (Repairs::EMPTY_OPTIONAL, json!({ "id": null }), "/id: left out an empty optional"),
        (Repairs::WRAPPER, json!({ "input": {} }), "(root): took the arguments out of \"input\""),
        (Repairs::NO_ARGUMENTS, json!(""), "(root): read an empty value as no arguments"),
        (Repairs::LONE_VALUE, json!({ "tags": "a" }), "/tags: put a lone value in an array"),
        (Repairs::INTEGER_FOR_STRING, json!({ "id": 7 }), "/id: wrote an integer as a string"),
        (Repairs::ENUM_SPELLING, json!({ "state": "OPEN" }), "/state: respelled a listed value"),
        (Repairs::PROPERTY_NAME, json!({ "perPage": 1 }), "/per_page: renamed from \"perPage\""),
    ] {
        let (_, changes) = repaired(&search(), &sent, kind).expect(line);
        assert_eq!(
            (changes.to_string().as_str(), changes.iter().next().unwrap().kind()),
            (line, kind)
        );
        assert_eq!(repaired(&search(), &sent, Repairs::ALL.without(kind)), None, "{line}");
    }
}

#[test]
fn changes_are_data_without_values() {
    let sent = json!({ "Per Page": "86753", "id": 86_753 });
    let (_, changes) = repaired(&search(), &sent, Repairs::ALL).unwrap();
    assert_eq!(
        serde_json::to_value(&changes).unwrap(),
        json!([
            { "path": "/id", "repair": "integer-for-string" },
            { "path": "/per_page", "repair": "property-name", "from": "Per Page" },
            { "path": "/per_page", "repair": "json-text" },
        ])
    );
    assert!(!format!("{changes} {changes:?}").contains("86753"));
}

#[test]
fn many_changes_under_hostile_names_display_on_one_short_line() {
    let schema = json!({ "additionalProperties": { "items": { "type": "integer" } } });
    let sent = json!({ "\u{1b}[2J\n/~".repeat(100): vec!["1"; 500] });
    let (_, changes) = repaired(&schema, &sent, Repairs::ALL).unwrap();
    let line = changes.to_string();
    assert_eq!(changes.len(), 500);
    assert!(line.len() < 4096 && line.ends_with("(480 more)") && !line.contains(['\u{1b}', '\n']));
}

#[test]
fn text_keeps_the_order_and_digits_that_were_not_touched() {
    let schema = json!({ "properties": { "b_c": { "type": "object" }, "n": { "type": "integer" } }, "required": ["b_c"] });
    let validator = Validator::compile(&schema).unwrap();
    let sent = r#"{"z": 1.50, "n": null, "bC": "{\"y\": 1e2,\n \"x\": 0}", "a": [12345678901234567890123, "\u00e9"]}"#;
    let meant = r#"{"z":1.50,"b_c":{"y":1e2,"x":0},"a":[12345678901234567890123,"\u00e9"]}"#;
    let (text, _) = validator.repair_json(sent.as_bytes(), Repairs::ALL).unwrap();
    assert_eq!(str::from_utf8(&text), Ok(meant));

    let valid = b" {\"b_c\": {}}\n";
    assert_eq!(validator.repair_json(valid, Repairs::ALL), Ok((valid.into(), Changes::default())));
    for text in [&br#"{"bC": {}, "bC": {}}"#[..], br#"{"bC": "#] {
        let report = validator.repair_json(text, Repairs::ALL).unwrap_err();
        assert_eq!(Err(report), validator.validate_json(text));
    }
}

#[test]
fn a_wide_union_is_no_obstacle() {
    let branch = |n| json!({ "type": "object", "properties": { "kind": { "const": n }, "n": { "type": "integer" } } });
    let schema = json!({ "oneOf": (0..300).map(branch).collect::<Value>() });
    let (meant, _) = repaired(&schema, &json!(r#"{"kind": 299, "n": "1"}"#), Repairs::ALL).unwrap();
    assert_eq!(meant, json!({ "kind": 299, "n": 1 }));
}

#[test]
fn quoted_json_counts_toward_the_nesting_limit() {
    let schema = json!({ "properties": { "a": { "type": "array" } } });
    let sent = |levels| json!({ "a": "[".repeat(levels) + &"]".repeat(levels) });
    assert!(repaired(&schema, &sent(126), Repairs::ALL).is_some());
    assert!(repaired(&schema, &sent(127), Repairs::ALL).is_none());
}

/// What `sent` becomes, as a member whose schema is `schema`.
#[track_caller]
fn meant(schema: &Value, sent: &Value) -> Option<Value> {
    let schema = json!({ "properties": { "a": schema }, "required": ["a"] });
    repaired(&schema, &json!({ "a": sent }), Repairs::ALL).map(|(mut call, _)| call["a"].take())
}

#[test]
fn a_condition_is_judged_after_its_tag_is_repaired() {
    let list = json!({ "properties": { "v": { "type": "array" } } });
    let tagged = json!({ "allOf": [
        { "if": { "properties": { "m": { "const": "a" } } }, "else": list },
        { "properties": { "m": { "enum": ["a", "b"] } } },
    ] });
    let in_a_union = json!({ "anyOf": [tagged, { "required": ["other"] }] });
    let in_a_condition = json!({ "if": { "required": ["v"] }, "then": tagged });
    for schema in [&tagged, &in_a_union, &in_a_condition] {
        let of = |tag| meant(schema, &json!({ "m": tag, "v": "x" }));
        assert_eq!(of("A"), Some(json!({ "m": "a", "v": "x" })));
        assert_eq!(of("B"), Some(json!({ "m": "b", "v": ["x"] })));
    }
    let dependent = json!({ "allOf": [
        { "dependentSchemas": { "m": list } },
        { "properties": { "m": { "type": "string" } } },
    ] });
    assert_eq!(meant(&dependent, &json!({ "m": null, "v": "x" })), Some(json!({ "v": "x" })));
}

#[test]
fn a_lone_object_must_look_like_an_item() {
    let schema = json!({ "type": "array", "items": { "properties": { "user_id": true } } });
    for sent in [json!({ "user_id": 1, "more": 2 }), json!({ "userId": 1 })] {
        assert_eq!(meant(&schema, &sent), Some(json!([sent])));
    }
    for sent in [json!({ "0": { "user_id": 1 } }), json!({ "item": [{ "user_id": 1 }] })] {
        assert_eq!(meant(&schema, &sent), None);
        assert_eq!(meant(&json!({ "type": "array" }), &sent), Some(json!([sent])));
    }
}

#[test]
fn a_string_does_not_get_round_its_constraint_as_another_type() {
    for schema in [
        json!({ "type": ["string", "integer", "boolean"], "maxLength": 3 }),
        json!({ "anyOf": [{ "type": "string", "pattern": "^x" }, { "type": ["number", "boolean"] }] }),
    ] {
        for sent in ["12345", "true", "True"] {
            assert_eq!(meant(&schema, &json!(sent)), None, "{sent}");
        }
    }
    let listed = json!({ "anyOf": [{ "type": "integer" }, { "const": "all" }] });
    assert_eq!(meant(&listed, &json!("5")), Some(json!(5)));
}

#[test]
fn a_lone_row_may_have_slips_if_it_cannot_be_several() {
    let rows = |least| json!({ "type": "array", "items": { "type": "array", "items": { "type": "integer" }, "minItems": least } });
    assert_eq!(meant(&rows(2), &json!(["1", "2"])), Some(json!([[1, 2]])));
    assert_eq!(meant(&rows(1), &json!(["1", "2"])), None);
}

#[test]
fn a_name_is_respelled_as_property_names_lists_it() {
    let schema = json!({ "propertyNames": { "enum": ["red", "blue"] } });
    assert_eq!(
        meant(&schema, &json!({ "Red": 1, "blue": 2 })),
        Some(json!({ "red": 1, "blue": 2 }))
    );
    assert_eq!(meant(&schema, &json!({ "Red": 1, "red": 2 })), None);
}
