//! Patterns that are costly to match or to compile.
//!
//! The steps and the bytes of code are counted in `runtime/admission/tests/patterns`. These tests
//! show the outcome through a validator, and the heap that a compiled schema keeps.

use serde_json::{Value, json};
use toolgate::{Code, Validator};

use crate::{Budget, Engines, HEAP, confined, only};

fn properties(count: usize, pattern: impl Fn(usize) -> String) -> Value {
    let member = |index| (format!("p{index}"), json!({ "pattern": pattern(index) }));
    json!({ "properties": (0..count).map(member).collect::<Value>() })
}

/// The keyword of the only violation, which must be the same for the value and for its text.
#[track_caller]
fn refusing_keyword(schema: &Value, instance: &Value) -> Option<&'static str> {
    let validator = Validator::compile(schema).unwrap();
    let outcome = validator.validate(instance);
    assert_eq!(validator.validate_json(instance.to_string().as_bytes()), outcome);
    outcome.is_err().then(|| only(outcome).0)
}

#[test]
fn counted_groups_get_verdicts() {
    confined(Budget { steps: 2_300, megabytes: 55 }, || {
        let short = json!({ "not": { "pattern": r"(?:\b\w+\b\W*){400,}" } });
        assert_eq!(refusing_keyword(&short, &"ordinary, ".repeat(399).into()), None);
        assert_eq!(refusing_keyword(&short, &"ordinary, ".repeat(400).into()), Some("not"));
        for (pattern, letter, length) in [
            ("^(?:(?:(?:a{0,3000}b?){0,2}c?){0,2}d?){0,2}$|x", "a", 4000),
            ("^(?:.|<(?:.|<.{0,200}>){0,9999}>){0,9999}$", "<", 201),
            ("^(?:.|<[^>]{0,1000}>){0,100000}$", "<", 10_000),
        ] {
            let (schema, text) = (json!({ "pattern": pattern }), letter.repeat(length));
            assert_eq!(refusing_keyword(&schema, &text.clone().into()), None);
            assert_eq!(refusing_keyword(&schema, &(text + "\n").into()), Some("pattern"));
        }
    });
}

#[test]
fn strings_that_each_fit_the_budget_do_not_fit_it_together() {
    confined(Budget { steps: 9_000, megabytes: 40 }, || {
        let engines = Engines::of("not-backtracking");
        let texts = |count| (0..count).map(|index| format!("{}{index}", "a".repeat(15))).collect();
        assert_eq!(engines.judge(&texts(3)), Ok(()));
        let many: Value = texts(300);
        assert_eq!(only(engines.on_value(&many)).0, "limit");
        assert!(!engines.0[0].is_valid_json(many.to_string().as_bytes()));
    });
}

#[test]
fn a_compiled_schema_is_in_proportion_to_its_text() {
    let names = format!("(?:{}){}", ["(?<a>x)"; 1000].join("|"), r"\k<a>".repeat(1900));
    confined(Budget { steps: 250_000, megabytes: 400 }, || {
        for (count, stem, text) in [
            (30, &*names, "x".repeat(1901)),
            (3000, "(ab){2000}", "ab".repeat(2000)),
            (3000, "a.{20}", "a".repeat(21)),
        ] {
            let schema = properties(count, |index| format!("{stem}{index}"));
            let before = HEAP.allocated();
            let validator = Validator::compile(&schema).unwrap();
            let (kept, written) = (HEAP.allocated() - before, schema.to_string().len());
            assert!(kept < 100 * written, "{stem:.20}: {written} bytes became {kept}");
            assert!(validator.is_valid(&json!({ "p7": format!("{text}7") })));
            assert!(!validator.is_valid(&json!({ "p7": format!("{}7", &text[1..]) })));
        }
    });
}

#[test]
fn a_schema_with_too_many_large_classes_is_refused() {
    confined(Budget { steps: 40_000, megabytes: 65 }, || {
        let schema = properties(5000, |index| format!(r"\p{{L}}{index}"));
        assert_eq!(Validator::compile(&schema).unwrap_err().code(), Code::Limit);
    });
}
