//! Large schemas are decided, and those that would take too long are "unknown".

use serde_json::{Map, Value, json};

use super::{Verdict, compare, worst};

fn verdict(old: &Value, new: &Value) -> Verdict {
    worst(&compare(&[[old, new]], "")[0])
}

/// A root, and `count` definitions that each refer to the next. The last is `end`.
fn chain(count: usize, link: impl Fn(Value) -> Value, end: &Value) -> Value {
    let next = |index: usize| json!({ "$ref": format!("#/$defs/{index}") });
    let mut links: Map<_, _> = (0..count).map(|it| (it.to_string(), link(next(it + 1)))).collect();
    links.insert(count.to_string(), end.clone());
    json!({ "$ref": "#/$defs/0", "$defs": links })
}

#[test]
fn references_that_double_at_each_level_are_compared_once() {
    let link = |next: Value| json!({ "type": "object", "properties": { "a": next, "b": next } });
    let [narrow, wide] = ["integer", "number"].map(|it| chain(60, link, &json!({ "type": it })));
    assert_eq!(
        [verdict(&narrow, &wide), verdict(&wide, &narrow)],
        [Verdict::Compatible, Verdict::Breaking]
    );
}

#[test]
fn wide_unions_objects_and_lists_are_decided() {
    let schema = |most: usize| {
        let variant = |tag| {
            let properties = json!({ "kind": { "const": tag }, "n": { "maximum": most } });
            json!({ "type": "object", "properties": properties, "required": ["kind"] })
        };
        let mut properties: Map<_, _> =
            (0..300).map(|it| (format!("p{it}"), json!({ "maxLength": most }))).collect();
        properties
            .insert("union".into(), json!({ "oneOf": (0..50).map(variant).collect::<Value>() }));
        properties.insert("list".into(), json!({ "enum": (0..most * 1000).collect::<Value>() }));
        json!({ "type": "object", "properties": properties })
    };
    let (narrow, wide) = (schema(4), schema(5));
    let found = compare(&[[&narrow, &wide], [&wide, &narrow]], "");
    for (changes, expected) in found.iter().zip([Verdict::Compatible, Verdict::Breaking]) {
        assert_eq!(changes.iter().filter(|change| change.verdict == expected).count(), 351);
    }
}

/// Its branches overlap, so each one matters to every other, at every depth.
#[test]
fn a_tangled_recursive_union_is_compatible_with_its_copy() {
    let schema = |description: &str| {
        let refer = |index: usize| json!({ "$ref": format!("#/$defs/{}", index % 12) });
        let union = |index: usize| {
            let list = |step: usize| json!({ "minItems": step, "items": refer(index + step) });
            (index.to_string(), json!({ "oneOf": (1..8).map(list).collect::<Value>() }))
        };
        json!({ "description": description, "items": refer(0), "$defs": (0..12).map(union).collect::<Value>() })
    };
    assert_eq!(verdict(&schema("before"), &schema("after")), Verdict::Compatible);
}

#[test]
fn an_example_that_would_be_huge_is_not_built() {
    let link = |next: Value| json!({ "type": "object", "properties": { "a": next, "b": next }, "required": ["a", "b"] });
    let [wide, narrow] = ["number", "integer"].map(|it| chain(60, link, &json!({ "type": it })));
    assert_eq!(verdict(&wide, &narrow), Verdict::Unknown);
    let long = [json!({ "type": "string" }), json!({ "maxLength": 1u64 << 40 })];
    assert_eq!(verdict(&long[0], &long[1]), Verdict::Unknown);
}

/// No object puts each pigeon in a hole of its own, but every proof of that is exponential.
#[test]
fn a_search_that_would_not_end_is_given_up() {
    const HOLES: usize = 12;
    let sits = |pigeon: usize, hole: usize| format!("{pigeon} in {hole}");
    let mut rules = Vec::new();
    for pigeon in 0..=HOLES {
        let options = (0..HOLES).map(|hole| json!({ "required": [sits(pigeon, hole)] }));
        rules.push(json!({ "anyOf": options.collect::<Value>() }));
        for (other, hole) in (0..pigeon).flat_map(|it| (0..HOLES).map(move |hole| (it, hole))) {
            rules.push(json!({ "not": { "required": [sits(pigeon, hole), sits(other, hole)] } }));
        }
    }
    let old = json!({ "type": "object", "allOf": rules });
    assert_eq!(worst(&compare(&[[&old, &json!(false)]], "--exact")[0]), Verdict::Unknown);
}
