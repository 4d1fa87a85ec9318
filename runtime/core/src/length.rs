//! String lengths in code points. The length in bytes usually settles a bound without counting.

use crate::program::Bounds;

/// `minLength` and `maxLength`.
#[inline]
pub(crate) fn is_within(text: &str, bounds: Bounds) -> bool {
    let bytes = text.len() as u64;
    bytes.div_ceil(4) >= bounds.min && bytes <= bounds.max || is_count_within(text, bounds)
}

#[inline(never)]
fn is_count_within(text: &str, bounds: Bounds) -> bool {
    bounds.allows(text.chars().count())
}

/// `minLength`.
#[inline]
#[must_use]
pub fn at_least(text: &str, least: u64) -> bool {
    (text.len() as u64).div_ceil(4) >= least || count(text) >= least
}

/// `maxLength`.
#[inline]
#[must_use]
pub fn at_most(text: &str, most: u64) -> bool {
    text.len() as u64 <= most || count(text) <= most
}

fn count(text: &str) -> u64 {
    text.chars().count() as u64
}
