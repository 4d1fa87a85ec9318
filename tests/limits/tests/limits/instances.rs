//! Costly instances, through generated code and the fallback.

use serde_json::{Map, Value, json};
use toolgate::Validator;

use crate::{Budget, Deep, Engines, confined, only};

#[test]
fn nesting_is_followed_to_128_levels() {
    confined(Budget { steps: 80_000, megabytes: 40 }, || {
        let nested = Engines::of("nested");
        assert_eq!(nested.judge(&Deep::arrays(120).0), Ok(()));
        let bad_leaf = Deep::new(120, json!(1), |inner| Value::Array(vec![inner]));
        assert_eq!(only(nested.judge(&bad_leaf.0)), ("type", "/0".repeat(120)));
        assert_eq!(nested.on_value(&Deep::arrays(128).0), Ok(()));
        assert_eq!(only(nested.on_value(&Deep::arrays(129).0)).0, "limit");
    });
}

#[test]
fn no_keyword_turns_the_nesting_limit_into_a_pass() {
    confined(Budget { steps: 45_000, megabytes: 300 }, || {
        let (deep, text) = (Deep::arrays(100_000), "[".repeat(100_000) + &"]".repeat(100_000));
        for name in ["nested", "not-nested", "nested-or-anything"] {
            let engines = Engines::of(name);
            assert_eq!(only(engines.on_value(&deep.0)).0, "limit", "{name}");
            assert_eq!(only(engines.on_text(&text)).0, "limit", "{name}");
        }
        for others in [0, 100] {
            let twins =
                [Deep::arrays(100_000), Deep::arrays(100_000)].map(|mut deep| deep.0.take());
            let items = Deep(twins.into_iter().chain((0..others).map(Value::from)).collect());
            for name in ["unique", "not-unique"] {
                assert_eq!(only(Engines::of(name).on_value(&items.0)).0, "limit", "{name}");
            }
        }
    });
}

#[test]
fn a_schema_60_deep_is_followed_to_its_end() {
    confined(Budget { steps: 6_000, megabytes: 40 }, || {
        let engines = Engines::of("deep-schema");
        let around = |core| Deep::new(59, core, |inner| Value::Array(vec![inner]));
        assert_eq!(engines.judge(&around(json!("ab")).0), Ok(()));
        assert_eq!(only(engines.judge(&around(json!("a")).0)), ("minLength", "/0".repeat(59)));
    });
}

#[test]
fn long_chains_of_references_give_their_verdict() {
    confined(Budget { steps: 1_500_000, megabytes: 150 }, || {
        for (name, keyword) in [("chain", "minLength"), ("negations", "not")] {
            let engines = Engines::of(name);
            assert_eq!(engines.judge(&json!("ab")), Ok(()));
            assert_eq!(only(engines.judge(&json!("a"))).0, keyword);
            assert!(engines.judge(&json!({ "a": [] })).is_err());
        }
    });
}

#[test]
fn diamonds_are_not_walked_once_for_each_path() {
    confined(Budget { steps: 35_000_000, megabytes: 200 }, || {
        for name in ["any-diamond", "all-diamond", "closed-diamond"] {
            let engines = Engines::of(name);
            assert_eq!(engines.judge(&json!({ "a": "ab" })), Ok(()), "{name}");
            assert_eq!(
                only(engines.judge(&json!({ "a": "a" }))),
                ("minLength", "/a".to_owned()),
                "{name}"
            );
            assert!(engines.judge(&json!(1)).is_err());
        }
        assert_eq!(
            only(Engines::of("closed-diamond").judge(&json!({ "b": 1 }))).0,
            "unevaluatedProperties"
        );
    });
}

#[test]
fn overlapping_recursive_branches_are_not_retried() {
    confined(Budget { steps: 1_500_000, megabytes: 150 }, || {
        let around = |core| {
            Deep::new(60, core, |inner| {
                Map::from_iter([("arg".into(), inner), ("op".into(), 2.into())]).into()
            })
        };
        for name in ["overlapping-one", "overlapping-any", "twice-over"] {
            let engines = Engines::of(name);
            assert_eq!(engines.judge(&around(json!({ "op": 0 })).0), Ok(()), "{name}");
            assert_eq!(
                only(engines.judge(&around(json!("leaf")).0)).1,
                "/arg".repeat(60),
                "{name}"
            );
        }
    });
}

#[test]
fn a_million_invalid_items_give_twenty_violations() {
    confined(Budget { steps: 4_500_000, megabytes: 400 }, || {
        let report = Engines::of("words").judge(&json!(vec![0; 1_000_000])).unwrap_err();
        assert_eq!((report.len(), report.has_more()), (20, true));
    });
}

#[test]
fn unique_items_are_not_compared_in_pairs() {
    confined(Budget { steps: 25_000_000, megabytes: 800 }, || {
        let engines = Engines::of("unique");
        let mut items: Vec<_> = (0..100_000).map(|id| json!({ "id": id })).collect();
        assert_eq!(engines.on_value(&items.clone().into()), Ok(()));
        items.push(json!({ "id": 99_998.0 }));
        let report = engines.judge(&items.into()).unwrap_err();
        assert_eq!(
            report.to_string(),
            "(root): must have unique items, but items 99998 and 100000 are equal"
        );
    });
}

#[test]
fn a_ten_megabyte_string_is_read_in_linear_time() {
    confined(Budget { steps: 2_000_000, megabytes: 450 }, || {
        let engines = Engines::of("text");
        let text = "aaaaaaaaé".repeat(1_000_000);
        assert_eq!(engines.on_value(&text.clone().into()), Ok(()));
        assert_eq!(only(engines.judge(&(text + "\n").into())).0, "pattern");
    });
}

#[test]
fn an_object_of_100_000_keys_is_read_once() {
    confined(Budget { steps: 8_000_000, megabytes: 350 }, || {
        let wide: Value = (0..100_000).map(|index| (format!("key {index}"), "ab")).collect();
        assert_eq!(Engines::of("words").judge(&wide), Ok(()));
        assert!(Engines::of("closed").judge(&wide).unwrap_err().has_more());
    });
}

#[test]
fn a_schema_too_large_for_functions_gives_the_same_verdicts() {
    confined(Budget { steps: 500_000, megabytes: 150 }, || {
        let engines = Engines::of("wide");
        assert_eq!(engines.judge(&json!({ "9999": 9999 })), Ok(()));
        assert_eq!(engines.judge(&json!("no object")), Ok(()));
        assert_eq!(only(engines.judge(&json!({ "9999": 9998 }))), ("minimum", "/9999".to_owned()));
        let code = include_str!(concat!(env!("OUT_DIR"), "/toolgate/catalog.rs"));
        assert!(code.matches("fn ").count() < 10_000);
    });
}

#[test]
fn no_keyword_turns_the_step_limit_into_a_pass() {
    confined(Budget { steps: 400_000, megabytes: 90 }, || {
        let hopeless = json!(vec!["a".repeat(10_000) + "!"; 100]);
        for (name, accepted) in [("backtracking", "aaaa"), ("not-backtracking", "a!")] {
            let engines = Engines::of(name);
            assert_eq!(engines.judge(&json!([accepted])), Ok(()));
            assert_eq!(only(engines.judge(&hopeless)), ("limit", "/0".to_owned()), "{name}");
        }
    });
}

#[test]
fn a_repeated_key_passes_only_if_every_reading_does() {
    confined(Budget { steps: 15_000_000, megabytes: 650 }, || {
        for (name, text) in [
            ("limit", r#"{"limit": 500, "limit": 1}"#),
            ("limit", r#"{"limit": 1, "l\u0069mit": 500}"#),
            ("two-members", r#"{"a": 1, "a": 1}"#),
            ("not-large", r#"{"limit": 500, "limit": 1}"#),
            ("not-large", r#"{"limit": 1, "limit": 500}"#),
            ("unique", r#"[{"a": 1, "a": 2}, {"a": 1}]"#),
            ("overlapping-one", r#"{"op": 7, "op": 1}"#),
        ] {
            assert_eq!(only(Engines::of(name).on_text(text)).0, "json", "{text}");
        }
        let repeats = format!("{{{}\"limit\": 1}}", r#""limit": 1,"#.repeat(100_000));
        assert_eq!(Engines::of("limit").on_text(&repeats), Ok(()));
        assert_eq!(only(Engines::of("not-large").on_text(&repeats)).0, "json");
    });
}

#[test]
fn a_fraction_too_long_for_a_float_is_rounded_in_text_as_in_a_value() {
    confined(Budget { steps: 1_000, megabytes: 5 }, || {
        for (schema, text) in [
            (json!({ "minimum": 100_000_000_000_000_001_i64 }), "100000000000000001.5"),
            (json!({ "maximum": -100_000_000_000_000_001_i64 }), "-100000000000000001.5"),
        ] {
            let validator = Validator::compile(&schema).unwrap();
            assert!(!validator.is_valid(&text.parse().unwrap()));
            assert!(!validator.is_valid_json(text.as_bytes()));
        }
    });
}
