//! Lower and upper bounds with nothing between them.

use serde_json::{Map, Value};
use toolgate_core::number::Num;
use toolgate_core::program::Types;

use super::warning;
use crate::diagnostic::{Finding, Lint};

#[derive(Clone, Copy)]
struct Bound<'a> {
    key: &'a str,
    value: Num,
    is_exclusive: bool,
}

/// If `key` is a lower bound that leaves nothing below an upper one.
pub(super) fn unsatisfiable(
    key: &str,
    members: &Map<String, Value>,
    declared: Types,
) -> Option<Finding> {
    let (uppers, noun): (&[_], _) = match key {
        "minimum" | "exclusiveMinimum" => (&["maximum", "exclusiveMaximum"], "number"),
        "minLength" => (&["maxLength"], "string"),
        "minItems" => (&["maxItems"], "array"),
        "minContains" if members.contains_key("contains") => {
            (&["maxContains", "maxItems"], "array")
        }
        "minProperties" => (&["maxProperties"], "object"),
        _ => return None,
    };
    let number = |key: &str| members.get(key)?.as_number().map(Num::of);
    let bound =
        |key| Some(Bound { key, value: number(key)?, is_exclusive: key.starts_with("exclusive") });
    let lower = bound(key)?;
    let step = number("multipleOf").and_then(Num::as_integer);
    let step =
        step.or((!declared.contains(Types::NUMBER)).then_some(1)).filter(|_| noun == "number");
    uppers.iter().filter_map(|&key| bound(key)).find_map(|upper| {
        let what = match step {
            _ if are_crossed(lower, upper) => noun.to_owned(),
            Some(step) if has_multiple(step, lower, upper) != Some(false) => return None,
            Some(1) => "integer".to_owned(),
            Some(step) => format!("multiple of {step}"),
            None => return None,
        };
        let [lower, upper] = [lower, upper].map(|it| format!("\"{}\": {}", it.key, it.value));
        let message = format!("no {what} satisfies both {lower} and {upper}");
        Some(warning(Lint::UnsatisfiableBounds, message, "correct one of the two"))
    })
}

fn are_crossed(lower: Bound<'_>, upper: Bound<'_>) -> bool {
    lower.value > upper.value
        || lower.value == upper.value && (lower.is_exclusive || upper.is_exclusive)
}

/// Whether a multiple of `step` lies within the bounds, unless they are too large to tell.
fn has_multiple(step: i128, lower: Bound<'_>, upper: Bound<'_>) -> Option<bool> {
    let first = innermost_integer(lower, 1, f64::ceil)?;
    let last = innermost_integer(upper, -1, f64::floor)?;
    Some(last.checked_sub(last.checked_rem_euclid(step)?)? >= first)
}

/// The integer nearest to `bound` that satisfies it.
fn innermost_integer(bound: Bound<'_>, inward: i128, round: fn(f64) -> f64) -> Option<i128> {
    match bound.value {
        Num::Float(float) if !bound.value.is_integer() => Num::Float(round(float)).as_integer(),
        whole => whole.as_integer()?.checked_add(inward * i128::from(bound.is_exclusive)),
    }
}
