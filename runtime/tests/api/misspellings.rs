//! The undeclared properties that an open schema lets by.

use serde_json::{Value, json};
use toolgate::{Repairs, Validator, Violations};

fn validator() -> Validator {
    let shape = |kind: &str, field: &str| json!({ "properties": { "kind": { "const": kind }, field: { "type": "number" } } });
    let schema = json!({
        "properties": {
            "limit": { "type": "integer" },
            "perPage": { "type": "integer" },
            "legacy": false,
            "notes": true,
            "filter": { "anyOf": [{ "$ref": "#" }, { "type": "null" }] },
            "shapes": { "items": { "oneOf": [shape("circle", "radius"), shape("box", "width")] } },
        },
        "patternProperties": { "^limit.$": { "properties": { "since": true } } },
        "not": { "required": ["secret"] },
        "if": { "required": ["notes"] },
        "then": { "properties": { "skip": { "maximum": 9 } } },
        "dependentRequired": { "after": ["cursor"] },
    });
    Validator::compile(&schema).unwrap()
}

fn paths(outcome: Result<(), Violations>) -> String {
    let report = outcome.err().unwrap_or_default();
    report.iter().map(toolgate::Violation::path).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_near_miss_of_an_absent_property_is_refused_at_any_depth() {
    let report = validator().misspellings(&json!({ "limt": 5 })).unwrap_err();
    assert_eq!(report.to_string(), r#"/limt: unknown property; did you mean "limit"?"#);
    for (call, expected) in [
        (json!({ "limit": 5, "colour": 1 }), ""),
        (json!({ "limit": 5, "limt": 5 }), ""),
        (json!({ "limits": 5, "legac": 1, "secrt": 1 }), ""),
        (json!({ "Per Page": 5, "cursr": 1 }), "/Per Page /cursr"),
        (json!({ "filter": { "filter": { "per_page": 1 } } }), "/filter/filter/per_page"),
        (json!({ "limits": { "sinse": 1 } }), "/limits/sinse"),
        (json!({ "shapes": [{ "kind": "box", "radus": 1, "widht": 1 }] }), "/shapes/0/widht"),
    ] {
        assert_eq!(paths(validator().misspellings(&call)), expected, "for {call}");
    }
}

#[test]
fn a_strict_repair_renames_only_what_is_respelled() {
    let validator = validator();
    let mut call = json!({ "Filter": "{\"per_page\": \"5\"}", "LIMIT": 1 });
    let changes = validator.repair_strictly(&mut call, Repairs::ALL).unwrap();
    assert_eq!((call, changes.len()), (json!({ "filter": { "perPage": 5 }, "limit": 1 }), 5));

    for (sent, repairs, expected) in [
        (json!({ "per_page": 1 }), Repairs::NONE, "/per_page"),
        (json!({ "per_page": 1, "limt": 1 }), Repairs::ALL, "/limt /per_page"),
        (json!({ "per_page": 1, "PerPage": 2 }), Repairs::ALL, "/PerPage /per_page"),
        (json!({ "per_page": "many" }), Repairs::ALL, "/per_page"),
        (json!({ "perPage": "1", "limt": 1 }), Repairs::ALL, "/perPage /limt"),
    ] {
        let (mut call, text) = (sent.clone(), sent.to_string());
        let outcome = validator.repair_strictly(&mut call, repairs).map(drop);
        assert_eq!(validator.repair_json_strictly(text.as_bytes(), repairs).map(drop), outcome);
        assert_eq!((paths(outcome).as_str(), call), (expected, sent));
    }
}

#[test]
fn a_case_variant_is_refused_wherever_a_schema_may_apply() {
    let validator = validator();
    let check = |call: &Value| {
        let outcome = validator.case_variants(call);
        assert_eq!(validator.case_variants_json(call.to_string().as_bytes()), outcome);
        paths(outcome)
    };
    for (call, expected) in [
        (json!({ "limit": 1, "per_page": 1, "other": { "Limit": 1 } }), ""),
        (json!({ "limit": 1, "Limit": 2 }), "/Limit"),
        (json!({ "\u{17f}\u{212a}ip": 1, "NOTES": 1 }), "/NOTES /\u{17f}\u{212a}ip"),
        (json!({ "Secret": 1, "After": 1, "Legacy": 1 }), "/After /Legacy /Secret"),
        (json!({ "filter": { "limits": { "Since": 1 } } }), "/filter/limits/Since"),
        (json!({ "shapes": [1, { "kind": "box", "Radius": 1 }] }), "/shapes/1/Radius"),
    ] {
        assert_eq!(check(&call), expected, "for {call}");
    }
    assert_eq!(paths(validator.case_variants_json(br#"{"\u004cimit": 1}"#)), "/Limit");
}

#[test]
fn another_word_is_no_misspelling() {
    for (declared, sent, is_slip) in [
        ("min_price", "max_price", false),
        ("minPrice", "maxprice", false),
        ("include", "exclude", false),
        ("include_tags", "exclude_tags", false),
        ("start_line", "start_time", false),
        ("address1", "address2", false),
        ("limit", "limt", true),
        ("query", "qeury", true),
        ("start_line", "strat_lien", true),
        ("description", "descrption", true),
        ("description", "discripton", true),
        ("address1", "adress1", true),
    ] {
        let (open, call) = (json!({ "properties": { declared: true } }), json!({ sent: 1 }));
        let outcome = Validator::compile(&open).unwrap().misspellings(&call);
        assert_eq!(outcome.is_err(), is_slip, "{sent}");

        let closed = json!({ "properties": { declared: true }, "required": [declared], "additionalProperties": false });
        let report = Validator::compile(&closed).unwrap().validate(&call).unwrap_err().to_string();
        assert_eq!(
            ["did you mean", "found"].map(|it| report.contains(it)),
            [is_slip; 2],
            "{report}"
        );
    }
}

#[test]
fn a_misspelling_is_renamed_before_a_condition_is_judged() {
    let schema = json!({
        "properties": { "mode": { "type": "string" }, "v": {} },
        "if": { "required": ["mode"] },
        "else": { "properties": { "v": { "type": "string" } } },
    });
    let mut call = json!({ "Mode": "A", "v": null });
    Validator::compile(&schema).unwrap().repair_strictly(&mut call, Repairs::ALL).unwrap();
    assert_eq!(call, json!({ "mode": "A", "v": null }));
}

#[test]
fn a_wrapper_around_declared_names_is_a_stray() {
    let schema = json!({ "type": "object", "properties": { "owner": { "type": "string" } }, "patternProperties": { "^params$": true } });
    let validator = Validator::compile(&schema).unwrap();
    for inner in [json!({ "owner": "7" }), json!({ "Owner": 7 }), json!(r#"{"owner": "7"}"#)] {
        let mut call = json!({ "arguments": inner });
        assert_eq!(
            validator.misspellings(&call).unwrap_err().to_string(),
            r#"/arguments: unknown property; the arguments are wrapped in "arguments", so send that object itself"#
        );
        let refused = validator.repair_strictly(&mut call, Repairs::ALL.without(Repairs::WRAPPER));
        assert_eq!(paths(refused.map(drop)), "/arguments");
        let text = call.to_string();
        let (text, _) = validator.repair_json_strictly(text.as_bytes(), Repairs::ALL).unwrap();
        validator.repair_strictly(&mut call, Repairs::ALL).unwrap();
        assert_eq!((call, &*text), (json!({ "owner": "7" }), &br#"{"owner":"7"}"#[..]));
    }
    for call in [
        json!({ "arguments": { "colour": 1 } }),
        json!({ "arguments": { "owner": "o" }, "owner": "o" }),
        json!({ "params": { "owner": "o" } }),
    ] {
        assert_eq!(validator.misspellings(&call), Ok(()), "{call}");
    }
}
