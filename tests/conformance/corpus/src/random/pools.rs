//! The few names and values that random schemas and instances share.

use std::sync::LazyLock;

use fastrand::Rng;
use serde_json::{Value, json};

pub(super) const TYPES: [&str; 7] =
    ["null", "boolean", "integer", "number", "string", "array", "object"];

const COMMON_NAMES: [&str; 4] = ["a", "b", "c", "x-1"];

/// Names that defeat a look-up by length, by first bytes or by both ends, and names that need
/// escapes in JSON or in a pointer.
const AWKWARD_NAMES: [&str; 14] = [
    "",
    "ab",
    "ba",
    "é",
    "kind",
    "x-2",
    "a/b~",
    "q\"\\\n",
    "abcdefgh",
    "abcdefgh1",
    "abcdefgh2",
    "configuration_of_alpha_as_a_setting_value",
    "configuration_of_omega_as_a_setting_value",
    "configuration_of_alpha_as_a_setting_valve",
];

pub(super) const PATTERNS: [&str; 10] = [
    "^x-",
    "^[a-c]$",
    "^[a-z]+$",
    "b",
    "^a",
    "[0-9]$",
    "^.{2}$",
    "^(ab|é)*$",
    "^configuration_.*value$",
    "",
];

pub(super) const STRINGS: [&str; 15] = [
    "",
    "a",
    "b",
    "ab",
    "abc",
    "abab",
    "x-1",
    "1",
    "é",
    "éé",
    "😀",
    "a\"\\/\u{1}😀",
    "2027-03-04",
    "192.0.2.1",
    "configuration_of_alpha_as_a_setting_value",
];

/// No two are equal, as the items of an `enum` must not be.
pub(super) static NUMBERS: LazyLock<Value> = LazyLock::new(|| {
    json!([-1, 0, 1, 2, 3, 4, 6, 10, 0.5, 1.5, -2.5, 5.0, 1e20, i64::MIN, u64::MAX])
});

/// Values of every type, no two of them equal.
pub(super) static CONSTANTS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let others =
        json!([null, true, false, [], [1], [1, "a"], [[]], {}, {"a": 1}, {"a": 1, "b": null}]);
    let listed = crate::source::items(&NUMBERS).chain(crate::source::items(&others)).cloned();
    listed.chain(STRINGS.map(Value::from)).collect()
});

pub(crate) fn pick<T: Clone>(rng: &mut Rng, pool: &[T]) -> T {
    pool[rng.usize(..pool.len())].clone()
}

pub(super) fn one_in(rng: &mut Rng, odds: u32) -> bool {
    rng.u32(..odds) == 0
}

/// Between one and `most` different items of the pool, in any order.
pub(super) fn several<T: Clone>(rng: &mut Rng, pool: &[T], most: usize) -> Vec<T> {
    let mut chosen = pool.to_vec();
    rng.shuffle(&mut chosen);
    chosen.truncate(rng.usize(1..=most));
    chosen
}

pub(super) fn name(rng: &mut Rng) -> &'static str {
    if one_in(rng, 4) { pick(rng, &AWKWARD_NAMES) } else { pick(rng, &COMMON_NAMES) }
}

/// Between one and `most` different names.
pub(super) fn names(rng: &mut Rng, most: usize) -> Vec<&'static str> {
    if one_in(rng, 6) {
        several(rng, &AWKWARD_NAMES, 2 * most)
    } else {
        several(rng, &COMMON_NAMES, most)
    }
}

pub(super) fn number(rng: &mut Rng) -> Value {
    pick(rng, NUMBERS.as_array().map_or(&[], Vec::as_slice))
}

pub(crate) fn any_value(rng: &mut Rng) -> Value {
    pick(rng, &CONSTANTS)
}
