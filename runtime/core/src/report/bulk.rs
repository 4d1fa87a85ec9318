//! How large a value is, which says what it costs to try it against many branches.

use crate::limit::MAX_DEPTH;
use crate::view::{Json, Members, View};

/// How many nodes and values a report may look at to choose among branches, and a repair in all.
/// Real schemas need a few thousand.
pub(crate) const MOST_SPENT: usize = 1 << 20;

/// So many values of the instance count as one of those.
pub(crate) const VALUES_TO_A_NODE: usize = 16;

/// So many bytes of a string cost about as much as one value.
const BYTES_TO_A_VALUE: usize = 16;

/// How many values there are within `value`. Counting stops once there are `enough`.
pub(crate) fn bulk<J: Json>(value: View<'_, J>, enough: usize) -> usize {
    let mut left = enough;
    count_down(value, MAX_DEPTH, &mut left);
    enough - left
}

/// Whether `value` is larger than most whole calls.
pub(super) fn is_bulky<J: Json>(value: View<'_, J>) -> bool {
    const BULKY: usize = 128;
    bulk(value, BULKY) == BULKY
}

/// False once nothing is `left`.
fn count_down<J: Json>(value: View<'_, J>, levels: u32, left: &mut usize) -> bool {
    let text = if let View::String(text) = value { text } else { "" };
    *left = left.saturating_sub(1 + text.len() / BYTES_TO_A_VALUE);
    match value {
        _ if *left == 0 || levels == 0 => *left > 0,
        View::Array(items) => items.iter().all(|item| count_down(item.view(), levels - 1, left)),
        View::Object(members) => {
            members.each().all(|(_, value)| count_down(value.view(), levels - 1, left))
        }
        _ => true,
    }
}
