//! What a report may cost beside its verdict.

use serde_json::{Map, Value, json};
use toolgate::Validator;
use toolgate_limits::schemas::chain;

use crate::{Budget, HEAP, confined, only};

fn wrapped(levels: usize, core: Value) -> Value {
    (0..levels).fold(core, |inner, _| Map::from_iter([("a".to_owned(), inner)]).into())
}

#[test]
fn text_is_explained_in_a_few_times_its_size() {
    confined(Budget { steps: 15_000_000, megabytes: 900 }, || {
        let rows = vec![r#"{"a":1}"#; 250_000].join(",");
        let limited = json!({ "properties": { "limit": { "maximum": 100 } } });
        let closed = json!({ "anyOf": [{ "properties": { "ids": true } }, true], "unevaluatedProperties": false });
        for (schema, ending, keyword) in [
            (&limited, r#"],"limit":500}"#, "maximum"),
            (&limited, ",", "json"),
            (&limited, r#"],"limit":500,"limit":1}"#, "json"),
            (&closed, r#"],"limit":500}"#, "unevaluatedProperties"),
        ] {
            let (validator, text) =
                (Validator::compile(schema).unwrap(), format!(r#"{{"ids":[{rows}{ending}"#));
            // Allocating past this ends the process. A `Value` would take over 80 times the text.
            let most = HEAP.limit();
            HEAP.set_limit(HEAP.allocated() + 16 * text.len()).unwrap();
            let outcome = validator.validate_json(text.as_bytes());
            HEAP.set_limit(most).unwrap();
            assert_eq!(only(outcome).0, keyword);
        }
    });
}

#[test]
fn a_chain_of_unions_is_not_walked_again_from_each_link() {
    confined(Budget { steps: 9_000_000, megabytes: 10 }, || {
        let link = |next: Value| json!({ "anyOf": [next, { "type": "object", "required": [next["$ref"]] }] });
        let last = json!({ "type": ["array", "object"], "items": { "$ref": "#" }, "additionalProperties": { "$ref": "#" } });
        let validator = Validator::compile(&chain(40, link, last)).unwrap();
        let report = validator.validate(&vec![wrapped(120, json!(1)); 10].into()).unwrap_err();
        assert!(report.iter().all(|violation| violation.keyword() != "limit"), "{report}");
        assert!(report.to_string().starts_with("/0"), "{report}");
    });
}

#[test]
fn the_way_down_to_a_fault_is_not_judged_again_at_each_level() {
    confined(Budget { steps: 2_500_000, megabytes: 20 }, || {
        let leaf = json!({ "items": { "minimum": 0 } });
        let nested = (0..30).fold(leaf.clone(), |inner, _| json!({ "properties": { "a": inner } }));
        let recursive = json!({ "properties": { "a": { "$ref": "#" } }, "items": leaf["items"] });
        let items: Value = (0..100_000).chain([-1]).collect();
        for (schema, levels) in [(nested, 30), (recursive, 120)] {
            let outcome =
                Validator::compile(&schema).unwrap().validate(&wrapped(levels, items.clone()));
            assert_eq!(only(outcome), ("minimum", "/a".repeat(levels) + "/100000"));
        }
    });
}

/// A union of `count` objects that have the same list, and the `properties` for their number.
fn union_of(count: usize, properties: impl Fn(usize) -> Value, required: &[&str]) -> Validator {
    let branch = |number| {
        let mut branch = json!({ "properties": properties(number), "required": required });
        branch["properties"]["items"] = json!({ "items": { "minimum": 0 } });
        branch
    };
    Validator::compile(&json!({ "anyOf": (0..count).map(branch).collect::<Value>() })).unwrap()
}

#[test]
fn a_bulky_member_is_not_read_for_each_branch_of_a_tagged_union() {
    confined(Budget { steps: 700_000, megabytes: 40 }, || {
        let tagged = |number| json!({ "kind": { "const": number }, "name": { "type": "string" } });
        let (validator, items) = (union_of(300, tagged, &["kind"]), vec![1; 100_000]);
        for (call, keyword, path) in [
            (json!({ "items": items, "kind": 5, "name": 1 }), "type", "/name"),
            (json!({ "items": items, "kind": items }), "anyOf", "/kind"),
            (json!({ "items": items }), "anyOf", ""),
        ] {
            assert_eq!(only(validator.validate(&call)), (keyword, path.to_owned()));
        }
    });
}

#[test]
fn a_bulky_value_is_not_tried_against_each_branch_of_a_wide_union() {
    confined(Budget { steps: 220_000, megabytes: 20 }, || {
        let validator = union_of(300, |number| json!({ "count": { "minimum": number } }), &[]);
        let call = |length| json!({ "count": -1, "items": vec![1; length] });
        assert_eq!(only(validator.validate(&call(200))), ("minimum", "/count".to_owned()));
        assert_eq!(only(validator.validate(&call(100_000))), ("anyOf", String::new()));
    });
}

#[test]
fn faults_that_read_the_same_end_a_report() {
    confined(Budget { steps: 2_500_000, megabytes: 20 }, || {
        let schema = json!({ "additionalProperties": { "enum": (0..2000).collect::<Value>() } });
        let long = "x".repeat(200);
        let call: Map<_, _> = (0..10_000).map(|n| (format!("{long}{n}"), json!(-1))).collect();
        let report = Validator::compile(&schema).unwrap().validate(&call.into()).unwrap_err();
        assert_eq!((report.len(), report.has_more()), (1, true));
    });
}

#[test]
fn a_report_does_not_remember_every_branch_that_an_item_fails() {
    confined(Budget { steps: 6_500_000, megabytes: 32 }, || {
        let schema = json!({
            "properties": { "a": { "$ref": "#" }, "items": { "items": { "not": { "$ref": "#" } } } },
            "required": ["items"],
            "maxProperties": 2,
        });
        let items = vec![json!({}); 400_000];
        let mut call = json!({ "items": [], "a": { "items": [], "b": 1, "c": 1 } });
        call["a"]["items"] = items.into();
        let outcome = Validator::compile(&schema).unwrap().validate(&call);
        assert_eq!(only(outcome), ("maxProperties", "/a".to_owned()));
    });
}
