//! Generated types as a user meets them.

use std::collections::BTreeMap;

use toolgate::serde_json::{self, Value, json};

toolgate::validated_tool! {
    #[types]
    static EDIT = {
        "name": "edit",
        "inputSchema": {
            "type": "object",
            "properties": {
                "blockId": { "type": "string", "minLength": 1 },
                "archived": { "type": "boolean", "default": true },
                "limit": { "type": "integer", "minimum": 1, "default": 30 },
                "offset": { "type": "integer" },
                "ratio": { "type": "number" },
                "state": { "enum": ["open", "not-planned"], "default": "open" },
                "cursor": { "type": ["string", "null"], "default": null },
                "assignee": { "type": ["string", "null"] },
                "labels": { "type": "array", "items": { "type": "string" }, "default": ["new"] },
                "counts": { "type": "object", "additionalProperties": { "type": "integer" } },
                "at": { "type": "array", "prefixItems": [{ "type": "number" }, { "type": "string" }], "minItems": 1, "items": false },
                "shape": { "$ref": "#/$defs/Shape" },
            },
            "required": ["blockId"],
            "$defs": {
                "Shape": { "oneOf": [
                    { "type": "object", "properties": { "type": { "const": "circle" }, "radius": { "type": "number" } }, "required": ["type", "radius"], "additionalProperties": false },
                    { "type": "object", "properties": { "type": { "const": "moved" }, "inner": { "$ref": "#/$defs/Shape" } }, "required": ["type", "inner"], "additionalProperties": false },
                ] },
            },
        },
        "outputSchema": {
            "type": "object",
            "properties": { "total": { "type": "integer", "minimum": 0, "maximum": 9 } },
            "required": ["total"],
            "additionalProperties": false,
        },
    };

    #[types]
    #[formats(assertion)]
    static TYPE = {
        "name": "type",
        "inputSchema": { "type": "object", "properties": { "byte": { "type": "integer", "format": "uint8" } } },
    };

    #[types]
    #[cfg(any())]
    static ABSENT = { "name": "absent", "inputSchema": { "type": "object" } };
}

fn read(text: &str) -> edit::Input {
    edit::Input::from_json(text.as_bytes()).unwrap()
}

fn written(value: &impl serde::Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

#[test]
fn fields_have_the_types_that_a_person_would_give_them() {
    let input = read(
        r#"{"blockId": "b", "limit": 5.0, "offset": -1e2, "ratio": 2, "state": "not-planned", "other": [1],
            "counts": {"a": 1}, "at": [0.5], "shape": {"inner": {"radius": 1, "type": "circle"}, "type": "moved"}}"#,
    );
    let inner = Box::new(edit::Shape::Circle(edit::Circle { radius: 1.0 }));
    let expected = edit::Input {
        limit: Some(5_u64),
        offset: Some(-100_i64),
        ratio: Some(2.0),
        state: Some(edit::State::NotPlanned),
        counts: Some(BTreeMap::from([("a".to_owned(), 1)])),
        at: Some(edit::At(0.5, None)),
        shape: Some(edit::Shape::Moved(edit::Moved { inner })),
        extra: [("other".to_owned(), json!([1]))].into_iter().collect(),
        ..edit::Input::new("b")
    };
    assert_eq!(input, expected);
    assert_eq!(edit::State::NotPlanned.to_string(), "not-planned");
    assert_eq!(type_tool::Input::from_json(br#"{"byte": 255}"#).unwrap().byte, Some(u8::MAX));
}

#[test]
fn a_default_is_there_for_the_asking_and_is_never_written() {
    let input = read(r#"{"blockId": "b"}"#);
    assert_eq!((input.archived, input.archived()), (None, true));
    assert_eq!((input.limit(), input.state(), input.cursor()), (30, edit::State::Open, None));
    assert_eq!(input.labels(), ["new"]);
    assert_eq!(written(&input), json!({ "blockId": "b" }));

    let input = read(r#"{"blockId": "b", "archived": false, "labels": [], "cursor": "c"}"#);
    assert_eq!((input.archived(), input.labels().len(), input.cursor()), (false, 0, Some("c")));
}

#[test]
fn null_differs_from_absence_unless_it_is_the_default() {
    let input = read(r#"{"blockId": "b", "cursor": null, "assignee": null}"#);
    assert_eq!((&input.cursor, &input.assignee), (&None::<String>, &Some(None)));
    assert_eq!(written(&input), json!({ "blockId": "b", "assignee": null }));
}

#[test]
fn an_integer_that_would_change_is_told_its_range() {
    let refusal = |member: &str| {
        let text = format!(r#"{{"blockId": "b", {member}}}"#);
        assert!(EDIT.input().is_valid_json(text.as_bytes()));
        edit::Input::from_json(text.as_bytes()).unwrap_err().to_string()
    };
    let signed = "/counts/a: must be an integer from -9223372036854775808 to 9223372036854775807, ";
    assert!(refusal(r#""counts": {"a": 9223372036854775808}"#).starts_with(signed));
    assert!(
        refusal(r#""limit": 9007199254740992.0"#)
            .starts_with("/limit: must be an integer from 0 to")
    );
    assert!(refusal(r#""ratio": 9007199254740993"#).starts_with("/ratio: must be a number that"));
    assert_eq!(read(r#"{"blockId": "b", "limit": 9007199254740991.0}"#).limit, Some((1 << 53) - 1));
}

#[test]
fn a_value_built_by_hand_can_be_validated() {
    assert_eq!(edit::Output { total: 9 }.validate(), Ok(()));
    let report = edit::Output { total: 10 }.validate().unwrap_err();
    assert_eq!(report.to_string(), "/total: must be at most 9");
}

#[test]
fn deserializing_makes_the_same_checks() {
    assert_eq!(serde_json::from_str::<edit::Output>(r#"{"total": 2.0}"#).unwrap().total, 2);
    let error = serde_json::from_value::<edit::Output>(json!({ "total": 10 })).unwrap_err();
    assert_eq!(error.to_string(), "/total: must be at most 9");
}

#[test]
fn the_deepest_text_is_read_and_deeper_text_is_refused_as_the_validator_does() {
    for (levels, is_valid) in [(125, true), (126, false), (100_000, false)] {
        let (open, close) = (r#"{"type":"moved","inner":"#.repeat(levels), "}".repeat(levels));
        let text =
            format!(r#"{{"blockId":"b","shape":{open}{{"type":"circle","radius":1}}{close}}}"#);
        let outcome = edit::Input::from_json(text.as_bytes()).map(drop);
        assert_eq!(outcome, EDIT.input().validate_json(text.as_bytes()));
        assert_eq!(outcome.is_ok(), is_valid, "{levels}");
    }
}

#[test]
fn types_can_be_declared_within_a_function() {
    toolgate::validated_tool! {
        #[types]
        static PING = { "name": "ping", "inputSchema": { "type": "object", "additionalProperties": false } };
    }
    assert_eq!(ping::Input::from_json(b""), Ok(ping::Input {}));
}
