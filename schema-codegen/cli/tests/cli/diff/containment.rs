//! `--exact` against the JSON Schema containment test suite.

use std::fs;

use serde_json::Value;

use super::{Verdict, compare, worst};

/// Labelled as true, but both branches of `a` refuse `{"prop1": 0}`, and `b` is `true`.
const MISLABELLED: &str = r#""universal/ref#14" b_in_a"#;

#[test]
#[cfg_attr(not(outside_data), ignore = "needs ../shared/data or TOOLGATE_DATA")]
fn no_answer_is_wrong_and_nearly_all_are_given() {
    let file = toolgate_corpus::data_directory().unwrap().join("containment.jsonl");
    let cases: Vec<Value> =
        fs::read_to_string(file).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    let (mut pairs, mut labels) = (Vec::new(), Vec::new());
    for case in &cases {
        for (label, sides) in [("a_in_b", ["a", "b"]), ("b_in_a", ["b", "a"])] {
            let Some(is_contained) = case[label].as_bool() else { continue };
            pairs.push(sides.map(|side| &case[side]));
            let id = format!("{} {label}", case["id"]);
            let is_contained = is_contained && id != MISLABELLED;
            labels.push((id, is_contained));
        }
    }
    let mut undecided = Vec::new();
    for (changes, (id, is_contained)) in compare(&pairs, "--exact").iter().zip(&labels) {
        match worst(changes) {
            Verdict::Unknown => {
                undecided.push(format!("{id}: {}: {}", changes[0].pointer, changes[0].message));
            }
            Verdict::Compatible => assert!(is_contained, "{id}"),
            Verdict::Breaking => assert!(!is_contained && changes[0].example.is_some(), "{id}"),
        }
    }
    println!("{} of {} are undecided: {undecided:#?}", undecided.len(), labels.len());
    assert!(undecided.len() * 100 <= labels.len() * 3);
}
