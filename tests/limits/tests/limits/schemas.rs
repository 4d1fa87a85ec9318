//! Costly schemas, at admission.

use serde_json::{Map, Value, json};
use toolgate::{Catalog, Registry, Validator};
use toolgate_limits::schemas::chain;

use crate::{Budget, Deep, confined, only};

fn nested(levels: usize, keyword: &str, core: Value) -> Deep {
    Deep::new(levels - 1, core, |inner| Map::from_iter([(keyword.to_owned(), inner)]).into())
}

#[track_caller]
fn assert_past_a_limit(schema: &Value) {
    assert_eq!(Validator::compile(schema).unwrap_err().code(), "limit");
    assert_eq!(
        Registry::new(&toolgate_limits::CATALOG, 4).resolve(schema).unwrap_err().code(),
        "limit"
    );
    assert!(Catalog::EMPTY.find(schema).is_none());
}

#[test]
fn a_schema_may_be_64_levels_deep() {
    confined(Budget { steps: 4_000, megabytes: 300 }, || {
        assert!(Validator::compile(&nested(64, "not", json!({})).0).is_ok());
        let invalid = Validator::compile(&nested(64, "items", json!({ "type": 1 })).0).unwrap_err();
        assert_eq!(invalid.pointer(), "/items".repeat(63) + "/type");
        assert_eq!(
            Validator::compile(&nested(65, "not", json!({})).0).unwrap_err().pointer(),
            "/not".repeat(64)
        );
        for keyword in ["not", "default"] {
            assert_past_a_limit(&nested(100_000, keyword, json!({})).0);
        }
    });
}

#[test]
fn a_schema_may_be_8_mib_and_have_100_000_subschemas() {
    confined(Budget { steps: 450_000, megabytes: 400 }, || {
        assert!(Validator::compile(&json!({ "title": "a".repeat((8 << 20) - 12) })).is_ok());
        assert_past_a_limit(&json!({ "title": "a".repeat((8 << 20) - 11) }));
        assert!(Validator::compile(&json!({ "prefixItems": vec![true; 99_999] })).is_ok());
        assert_past_a_limit(&json!({ "prefixItems": vec![true; 100_000] }));
    });
}

#[test]
fn chains_that_cannot_be_collapsed_need_no_deep_stack() {
    confined(Budget { steps: 15_000_000, megabytes: 900 }, || {
        let links: [fn(Value) -> Value; 3] = [
            |next| json!({ "not": { "not": next } }),
            |next| json!({ "anyOf": [{ "required": ["other"], "type": "object" }, next] }),
            |next| json!({ "allOf": [next], "properties": { next["$ref"].as_str().unwrap(): false }, "unevaluatedProperties": true }),
        ];
        for link in links {
            let validator =
                Validator::compile(&chain(10_000, link, json!({ "required": ["a"] }))).unwrap();
            assert!(
                validator.is_valid(&json!({ "a": 1 })) && validator.is_valid_json(br#"{"a": 1}"#)
            );
            assert_ne!(only(validator.validate_json(b"{}")).0, "limit");
        }
    });
}

#[test]
fn a_long_cycle_is_refused() {
    confined(Budget { steps: 45_000, megabytes: 60 }, || {
        let cycle = chain(10_000, |next| next, json!({ "$ref": "#/$defs/0" }));
        assert_eq!(Validator::compile(&cycle).unwrap_err().code(), "reference-cycle");
    });
}

#[test]
fn a_long_chain_on_every_level_of_an_instance_reaches_a_limit() {
    confined(Budget { steps: 5_500_000, megabytes: 100 }, || {
        let schema =
            chain(5000, |next| json!({ "not": next }), json!({ "items": { "$ref": "#" } }));
        let validator = Validator::compile(&schema).unwrap();
        assert!(validator.is_valid(&Deep::arrays(3).0));
        assert_eq!(only(validator.validate(&Deep::arrays(120).0)).0, "limit");
    });
}

#[test]
fn dynamic_references_that_would_explode_are_refused() {
    confined(Budget { steps: 3_500, megabytes: 600 }, || {
        // Each level binds its own anchor one way or the other, so there are 2^30 scopes at the end.
        let mut definitions = Map::new();
        for level in 0..30 {
            for side in ["left", "right"] {
                let next =
                    ["left", "right"].map(|side| json!({ "$ref": format!("{side}{}", level + 1) }));
                let anchor = json!({ "$dynamicAnchor": format!("a{level}"), "const": side });
                let uses = json!({ "$dynamicRef": format!("#a{level}") });
                let id = format!("{side}{level}");
                definitions.insert(
                    id.clone(),
                    json!({ "$id": id, "anyOf": next, "items": uses, "$defs": { "a": anchor } }),
                );
            }
        }
        definitions.extend(["left30", "right30"].map(|id| (id.to_owned(), json!({ "$id": id }))));
        assert_past_a_limit(&json!({ "$ref": "left0", "$defs": definitions }));
    });
}

#[test]
fn large_enums_and_objects_are_not_quadratic() {
    confined(Budget { steps: 20_000_000, megabytes: 400 }, || {
        let values: Vec<_> = (0..50_000)
            .flat_map(|index| [json!(index), json!(format!("same head {index} same tail"))])
            .collect();
        let validator = Validator::compile(
            &json!({ "items": { "anyOf": [{ "enum": values }, { "type": "null" }] } }),
        )
        .unwrap();
        assert!(validator.is_valid(&values.into()));

        let names: Vec<_> =
            (0..30_000).map(|index| format!("same head {index} same tail")).collect();
        let properties: Value =
            names.iter().map(|name| (name.clone(), json!({ "type": "null" }))).collect();
        let validator =
            Validator::compile(&json!({ "properties": properties, "required": names })).unwrap();
        let mut instance: Map<_, _> = names.into_iter().map(|name| (name, Value::Null)).collect();
        assert!(validator.is_valid_json(&serde_json::to_vec(&instance).unwrap()));
        instance.remove("same head 29999 same tail");
        assert_eq!(
            only(validator.validate_json(&serde_json::to_vec(&instance).unwrap())).0,
            "required"
        );
    });
}

#[test]
fn a_wide_union_is_not_copied_into_each_of_its_users() {
    confined(Budget { steps: 3_500_000, megabytes: 400 }, || {
        let branches: Vec<_> =
            (1..=20_000).map(|least| json!({ "type": "string", "minLength": least })).collect();
        let user = |index: usize| {
            (index.to_string(), json!({ "$ref": "#/$defs/wide", "maxLength": index }))
        };
        let properties: Value = (0..20_000).map(user).collect();
        let validator = Validator::compile(
            &json!({ "properties": properties, "$defs": { "wide": { "anyOf": branches } } }),
        )
        .unwrap();
        assert!(
            validator.is_valid(&json!({ "19999": "a" }))
                && !validator.is_valid(&json!({ "19999": "" }))
        );
    });
}

#[test]
fn a_large_constant_or_name_is_not_copied_for_each_of_its_users() {
    confined(Budget { steps: 2_000_000, megabytes: 350 }, || {
        let (numbers, name) = ((0..40_000).collect::<Value>(), "n".repeat(200_000));
        for (shared, valid) in [
            (json!({ "const": numbers }), numbers.clone()),
            (json!({ "enum": [name, "other"] }), json!(name)),
            (json!({ "type": "object", "dependentRequired": { &name: ["other"] } }), json!({})),
        ] {
            let user = |index: usize| {
                (
                    index.to_string(),
                    json!({ "anyOf": [{ "$ref": "#/$defs/shared" }, { "const": index }] }),
                )
            };
            let properties: Value = (0..4000).map(user).collect();
            let validator = Validator::compile(
                &json!({ "properties": properties, "$defs": { "shared": shared } }),
            )
            .unwrap();
            assert!(validator.is_valid(&json!({ "7": 7, "3999": valid })));
            assert!(!validator.is_valid(&json!({ "7": 8 })));
        }
    });
}

#[test]
fn a_wide_rule_that_its_own_members_share_is_packed_once() {
    confined(Budget { steps: 650_000, megabytes: 150 }, || {
        let user = |index: usize| (index.to_string(), json!({ "$ref": "#", "maxLength": index }));
        let validator =
            Validator::compile(&json!({ "properties": (0..10_000).map(user).collect::<Value>() }))
                .unwrap();
        assert!(validator.is_valid(&json!({ "9999": { "2": "ab" } })));
        assert_eq!(
            only(validator.validate(&json!({ "9999": { "1": "ab" } }))),
            ("maxLength", "/9999/1".to_owned())
        );
    });
}

#[test]
fn a_report_does_not_cost_the_schema_once_for_each_item() {
    confined(Budget { steps: 15_000_000, megabytes: 550 }, || {
        let names: Vec<_> = (0..10_000).map(|index| index.to_string()).collect();
        let nullable = json!({ "anyOf": [{ "enum": names }, { "type": "null" }] });
        let lists = json!({ "anyOf": [{ "items": nullable }, { "items": { "type": "integer" } }] });
        assert!(
            Validator::compile(&lists)
                .unwrap()
                .validate(&json!(vec!["x"; 200_000]))
                .unwrap_err()
                .has_more()
        );

        let branch = |name: &String| json!({ "type": "object", "properties": { "kind": { "const": name } }, "required": ["kind"] });
        let tagged = json!({ "items": { "oneOf": names.iter().map(branch).collect::<Vec<_>>() } });
        let items: Value =
            std::iter::repeat_n(json!({ "kind": "9999" }), 100_000).chain([json!(5)]).collect();
        assert_eq!(only(Validator::compile(&tagged).unwrap().validate(&items)).1, "/100000");
    });
}

#[test]
fn a_large_invalid_schema_is_refused_in_little_memory() {
    confined(Budget { steps: 1_000, megabytes: 9_500 }, || {
        let numbers = nested(61, "not", json!({ "required": vec![1; 200_000] }));
        assert_eq!(
            Validator::compile(&numbers.0).unwrap_err().pointer(),
            "/not".repeat(60) + "/required"
        );

        let schema = json!({ "title": "a".repeat(100_000), "properties": { "a": {}, "b": { "items": { "type": ["string", "str"] } } } });
        let error = Validator::compile(&schema).unwrap_err();
        assert_eq!(
            (error.pointer(), error.help()),
            ("/properties/b/items/type/1", r#"did you mean "string"?"#)
        );
        assert_eq!(
            Validator::compile(&json!("a".repeat(100_000))).unwrap_err().code(),
            "invalid-schema"
        );
    });
}
