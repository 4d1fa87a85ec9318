//! What a repair, and the search for misspellings, may cost.

use serde_json::{Map, Value, json};
use toolgate::{Repairs, Validator};
use toolgate_limits::schemas::chain;

use crate::{Budget, Deep, Engines, confined, only};

fn nested(levels: usize, core: Value, beside: &Value) -> Value {
    (0..levels).fold(core, |inner, _| {
        let mut object = beside.clone();
        object["a"] = inner;
        object
    })
}

/// How many changes a repair makes, if it can.
#[track_caller]
fn changes(validator: &Validator, mut call: Value) -> Option<usize> {
    let outcome = validator.repair(&mut call, Repairs::ALL);
    assert_eq!(validator.is_valid(&call), outcome.is_ok());
    outcome.ok().map(|changes| changes.len())
}

#[test]
fn the_way_down_to_a_slip_is_not_judged_again_at_each_level() {
    confined(Budget { steps: 1_600_000, megabytes: 10 }, || {
        let schema = json!({ "properties": { "a": { "$ref": "#" }, "n": { "type": "integer" } }, "items": { "type": "integer", "minimum": 0 } });
        let items: Value = (0..100_000).map(Value::from).chain([json!("1")]).collect();
        let call = nested(120, items, &json!({ "n": "1" }));
        assert_eq!(changes(&Validator::compile(&schema).unwrap(), call), Some(121));
    });
}

#[test]
fn many_slips_are_mended_in_proportion_and_too_many_are_refused() {
    confined(Budget { steps: 1_800_000, megabytes: 340 }, || {
        let schema = json!({ "additionalProperties": { "items": { "type": "integer" } } });
        let validator = Validator::compile(&schema).unwrap();
        assert_eq!(changes(&validator, json!({ "a": vec!["1"; 50_000] })), Some(50_000));
        assert_eq!(changes(&validator, json!({ "a": vec!["1"; 300_000] })), None);
        assert_eq!(changes(&validator, json!({ "a".repeat(100_000): vec!["1"; 50_000] })), None);
    });
}

#[test]
fn tangled_unions_end_within_the_budget() {
    confined(Budget { steps: 8_000_000, megabytes: 290 }, || {
        let expression =
            (0..100).fold(json!({ "op": "1" }), |arg, _| json!({ "arg": arg, "op": 2 }));
        assert_eq!(changes(&Engines::of("overlapping-one").0[0], expression), Some(1));
        assert_eq!(changes(&Engines::of("all-diamond").0[0], json!({ "a": 1 })), None);
        assert_eq!(changes(&Engines::of("any-diamond").0[0], json!({ "a": 1 })), None);
        assert_eq!(
            changes(
                &Engines::of("twice-over").0[0],
                (0..100).fold(json!(1), |arg, _| json!({ "arg": arg }))
            ),
            None
        );
    });
}

#[test]
fn a_long_chain_and_a_deep_value_do_not_use_up_the_stack() {
    confined(Budget { steps: 500_000, megabytes: 290 }, || {
        let last = json!({ "properties": { "tags": { "type": "array" } } });
        let validator = Validator::compile(&chain(10_000, |next| next, last)).unwrap();
        let mut call = Deep::new(100_000, json!(1), |inner| {
            Map::from_iter([("tags".to_owned(), inner)]).into()
        });
        assert_eq!(validator.repair_strictly(&mut call.0, Repairs::ALL).unwrap().len(), 1);

        let (nested, deep) = (&Engines::of("nested").0[0], &mut Deep::arrays(100_000).0);
        assert_eq!(only(nested.repair(deep, Repairs::ALL).map(drop)).0, "limit");
        assert_eq!(only(nested.misspellings(deep)).0, "limit");
        assert_eq!(
            only(nested.parse_value_repaired::<Value>(deep, Repairs::ALL).map(drop)).0,
            "limit"
        );
    });
}

#[test]
fn many_names_are_not_compared_with_many_others() {
    confined(Budget { steps: 24_000_000, megabytes: 280 }, || {
        let wide = &Engines::of("wide").0[0];
        let call: Value = (0..20_000).map(|n| (format!("stranger{n}"), json!(1))).collect();
        assert_eq!(only(wide.misspellings(&call)).0, "limit");
        assert_eq!(only(wide.case_variants_json(call.to_string().as_bytes())).0, "limit");

        let records =
            Validator::compile(&json!({ "items": { "properties": { "name": true } } })).unwrap();
        assert_eq!(
            records.misspellings(&json!(vec![json!({ "name": 1, "other": 1 }); 50_000])),
            Ok(())
        );
    });
}
