//! The user's own serde types.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use serde::Deserialize;
use toolgate::Validator;
use toolgate::serde_json::{Value, json};

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Query {
    limit: u32,
    ratio: f64,
    pair: (i8, Option<u8>),
    by_port: BTreeMap<u16, Mode>,
    id: Option<Id>,
    address: Option<Ipv4Addr>,
    nested: Vec<Flattened>,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Off,
    Retry(u8),
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(untagged)]
enum Id {
    Whole(u32),
    Other(f64),
}

#[derive(Debug, Deserialize, PartialEq)]
struct Flattened {
    name: String,
    #[serde(flatten)]
    rest: BTreeMap<String, u8>,
}

/// The outcome for text, which must be that for its value too.
fn parse(text: &str) -> Result<Query, String> {
    let validator =
        Validator::compile(&json!({ "properties": { "limit": { "minimum": 1 } } })).unwrap();
    let parsed = validator.parse(text.as_bytes());
    assert_eq!(parsed, validator.parse_value(&text.parse::<Value>().unwrap()));
    parsed.map_err(|report| report.to_string())
}

#[test]
fn whole_floats_are_integers_wherever_they_stand() {
    let expected = Query {
        limit: 100,
        ratio: 2.0,
        pair: (0, Some(5)),
        by_port: BTreeMap::from([(80, Mode::Off), (443, Mode::Retry(3))]),
        id: Some(Id::Whole(7)),
        address: None,
        nested: vec![Flattened {
            name: "n".to_owned(),
            rest: BTreeMap::from([("a".to_owned(), 1)]),
        }],
    };
    let floats = r#"{"limit": 1e2, "ratio": 2.0, "pair": [-0, 5.0], "id": 7.0,
        "by_port": {"80": "off", "443": {"retry": 3.0}}, "nested": [{"name": "n", "a": 1.0}]}"#;
    assert_eq!(parse(floats).as_ref(), Ok(&expected));
    assert_eq!(
        parse(&floats.replace(".0", "").replace("1e2", "100").replace("-0", "0")),
        Ok(expected)
    );
    assert_eq!(parse(r#"{"id": 7.5}"#).unwrap().id, Some(Id::Other(7.5)));
}

#[test]
fn a_number_too_large_for_an_f32_is_reported() {
    let validator = Validator::compile(&json!({})).unwrap();
    assert_eq!(validator.parse::<Vec<f32>>(b"[3.4028235e38]"), Ok(vec![f32::MAX]));
    for text in ["[-1e300]".to_owned(), format!("[1{}]", "0".repeat(40))] {
        let report = validator.parse::<Vec<f32>>(text.as_bytes()).unwrap_err();
        assert_eq!(report.to_string(), "/0: must be from -3.4028235e38 to 3.4028235e38");
    }
}

#[test]
fn what_is_invalid_or_does_not_fit_is_reported_without_its_value() {
    for (text, report) in [
        (r#"{"limit": 0}"#, "/limit: must be at least 1"),
        (r#"{"limit": 5000000000}"#, "/limit: must be an integer from 0 to 4294967295"),
        (r#"{"limit": 1.5}"#, "/limit: must be an integer from 0 to 4294967295"),
        (r#"{"nested": "secret"}"#, "/nested: must be a sequence"),
        (r#"{"nested": [{"a": 1}]}"#, r#"/nested/0: missing required property "name""#),
        (r#"{"pair": [1, 2, 3]}"#, "/pair: must have at most 2 items"),
        (r#"{"by_port": {"1": "secret"}}"#, r#"/by_port/1: must be one of "off", "retry""#),
        (r#"{"by_port": {"x": "off"}}"#, "/by_port/x: its name must be u16"),
        (r#"{"other": "secret"}"#, "/other: unknown property"),
        (
            r#"{"address": "secret"}"#,
            "/address: matches the schema, but is not a value that the tool can take",
        ),
    ] {
        assert_eq!(parse(text).unwrap_err(), report);
    }
}
