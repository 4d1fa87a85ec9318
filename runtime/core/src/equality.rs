//! Equality of JSON values, and a digest that agrees with it.
//!
//! Numbers are equal by value and members in any order. `uniqueItems`, `enum` and the identity of
//! schemas all rest on this.

use std::hash::{BuildHasher, RandomState};

use foldhash::{HashSet, HashSetExt};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::context::{Limit, descend};
use crate::number::Num;
use crate::view::View;

/// Whether two values, found `depth` levels down, are equal.
///
/// # Errors
/// If the answer lies past the nesting limit.
pub fn equal(left: View<'_>, right: View<'_>, depth: u32) -> Result<bool, Limit> {
    match (left, right) {
        (View::Null, View::Null) => Ok(true),
        (View::Bool(left), View::Bool(right)) => Ok(left == right),
        (View::Number(left), View::Number(right)) => Ok(Num::of(left) == Num::of(right)),
        (View::String(left), View::String(right)) => Ok(left == right),
        (View::Array(left), View::Array(right)) if left.len() == right.len() => {
            all_equal(left.iter().zip(right.iter().map(Some)), descend(depth)?)
        }
        (View::Object(left), View::Object(right)) if left.len() == right.len() => {
            // Members mostly come in the same order, which saves looking them up.
            let pairs = left.iter().zip(right).map(|((name, value), (other_name, other))| {
                (value, if name == other_name { Some(other) } else { right.get(name) })
            });
            all_equal(pairs, descend(depth)?)
        }
        _ => Ok(false),
    }
}

fn all_equal<'v>(
    pairs: impl Iterator<Item = (&'v Value, Option<&'v Value>)>,
    depth: u32,
) -> Result<bool, Limit> {
    for (left, right) in pairs {
        let Some(right) = right else { return Ok(false) };
        if !equal(left.into(), right.into(), depth)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The positions of the first item that repeats an earlier one, and of that one, in order.
pub(crate) fn first_repeat(items: &[Value], depth: u32) -> Result<Option<(usize, usize)>, Limit> {
    const CHEAPER_THAN_DIGESTS: usize = 20;
    let earlier_twin = |later: usize| {
        for earlier in 0..later {
            if equal((&items[earlier]).into(), (&items[later]).into(), depth + 1)? {
                return Ok(Some((earlier, later)));
            }
        }
        Ok(None)
    };
    if items.len() <= CHEAPER_THAN_DIGESTS {
        return (1..items.len()).find_map(|later| earlier_twin(later).transpose()).transpose();
    }
    // A secret seed keeps a caller from choosing items whose digests collide.
    let digest = Digest(RandomState::new().hash_one(()));
    let mut seen = HashSet::with_capacity(items.len());
    for (later, item) in items.iter().enumerate() {
        if !seen.insert(digest.of(item.into(), depth + 1)?)
            && let Some(pair) = earlier_twin(later)?
        {
            return Ok(Some(pair));
        }
    }
    Ok(None)
}

/// A hash function under which equal values have equal hashes.
#[derive(Clone, Copy, Debug)]
pub struct Digest(u64);

impl Digest {
    /// Gives the same result on every platform, so a build can compute it for its target.
    pub const STABLE: Self = Self(0);

    /// The digest of a value found `depth` levels down.
    ///
    /// # Errors
    /// If the value is nested past the limit.
    pub fn of(self, value: View<'_>, depth: u32) -> Result<u64, Limit> {
        match value {
            View::Null => Ok(self.null()),
            View::Bool(flag) => Ok(self.bool(flag)),
            View::Number(number) => Ok(self.number(Num::of(number))),
            View::String(text) => Ok(self.string(text)),
            View::Array(items) => {
                let depth = descend(depth)?;
                items.iter().try_fold(self.array(), |sum, item| {
                    Ok(self.item(sum, self.of(item.into(), depth)?))
                })
            }
            View::Object(members) => {
                let depth = descend(depth)?;
                members.iter().try_fold(self.object(), |sum, (name, value)| {
                    Ok(self.member(sum, name, self.of(value.into(), depth)?))
                })
            }
        }
    }

    /// The digest of a string.
    #[must_use]
    pub fn string(self, text: &str) -> u64 {
        xxh3_64_with_seed(text.as_bytes(), self.0)
    }

    pub(crate) fn null(self) -> u64 {
        self.0 ^ 1
    }

    pub(crate) fn bool(self, flag: bool) -> u64 {
        self.0 ^ (2 + u64::from(flag))
    }

    pub(crate) fn number(self, number: Num) -> u64 {
        xxh3_64_with_seed(&number.canonical_bytes(), !self.0)
    }

    pub(crate) fn array(self) -> u64 {
        self.0 ^ 4
    }

    pub(crate) fn item(self, sum: u64, item: u64) -> u64 {
        xxh3_64_with_seed(&(u128::from(sum) << 64 | u128::from(item)).to_le_bytes(), self.0)
    }

    pub(crate) fn object(self) -> u64 {
        self.0 ^ 5
    }

    /// Members are added up, so their order does not matter.
    pub(crate) fn member(self, sum: u64, name: &str, value: u64) -> u64 {
        sum.wrapping_add(self.item(self.string(name), value))
    }
}
