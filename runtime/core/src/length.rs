//! String lengths in code points. The length in bytes usually settles a bound without counting.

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
