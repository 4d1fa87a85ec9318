//! Equality of JSON values, and a digest that agrees with it.
//!
//! Numbers are equal by value and members in any order. `uniqueItems`, `enum` and the identity of
//! schemas all rest on this.

use std::hash::{BuildHasher, RandomState};

use foldhash::{HashSet, HashSetExt};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::limit::{Limit, descend};
use crate::meter;
use crate::number::Num;
use crate::view::{Json, Members, View};

/// Whether two values, found `depth` levels down, are equal.
///
/// # Errors
/// If the answer lies past the nesting limit.
pub fn equal<J: Json>(left: View<'_, J>, right: View<'_, J>, depth: u32) -> Result<bool, Limit> {
    meter::count(1);
    match (left, right) {
        (View::Null, View::Null) => Ok(true),
        (View::Bool(left), View::Bool(right)) => Ok(left == right),
        (View::Number(left), View::Number(right)) => Ok(Num::of(left) == Num::of(right)),
        (View::String(left), View::String(right)) => Ok(left == right),
        (View::Array(left), View::Array(right)) if left.len() == right.len() => {
            all_equal(left.iter().zip(right.iter().map(Some)), descend(depth)?)
        }
        (View::Object(left), View::Object(right)) if left.count() == right.count() => {
            // Members mostly come in the same order, which saves looking them up.
            let pairs =
                left.each().zip(right.each()).map(|((name, value), (other_name, other))| {
                    (value, if name == other_name { Some(other) } else { right.member(name) })
                });
            all_equal(pairs, descend(depth)?)
        }
        _ => Ok(false),
    }
}

fn all_equal<'v, J: Json + 'v>(
    pairs: impl Iterator<Item = (&'v J, Option<&'v J>)>,
    depth: u32,
) -> Result<bool, Limit> {
    for (left, right) in pairs {
        let Some(right) = right else { return Ok(false) };
        if !equal(left.view(), right.view(), depth)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The positions of the first item that repeats an earlier one, and of that one, in order.
pub(crate) fn first_repeat<J: Json>(
    items: &[J],
    depth: u32,
) -> Result<Option<(usize, usize)>, Limit> {
    const CHEAPER_THAN_DIGESTS: usize = 20;
    let earlier_twin = |later: usize| {
        for earlier in 0..later {
            if equal(items[earlier].view(), items[later].view(), depth + 1)? {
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
        if !seen.insert(digest.of(item.view(), depth + 1)?)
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
    pub fn of<J: Json>(self, value: View<'_, J>, depth: u32) -> Result<u64, Limit> {
        meter::count(1);
        match value {
            View::Null => Ok(self.0 ^ 1),
            View::Bool(flag) => Ok(self.0 ^ (2 + u64::from(flag))),
            View::Number(number) => {
                Ok(xxh3_64_with_seed(&Num::of(number).canonical_bytes(), !self.0))
            }
            View::String(text) => Ok(self.string(text)),
            View::Array(items) => {
                let depth = descend(depth)?;
                items.iter().try_fold(self.0 ^ 4, |sum, item| {
                    Ok(self.item(sum, self.of(item.view(), depth)?))
                })
            }
            View::Object(members) => {
                let depth = descend(depth)?;
                members.each().try_fold(self.0 ^ 5, |sum, (name, value)| {
                    Ok(self.member(sum, name, self.of(value.view(), depth)?))
                })
            }
        }
    }

    /// The digest of a string.
    #[must_use]
    pub fn string(self, text: &str) -> u64 {
        xxh3_64_with_seed(text.as_bytes(), self.0)
    }

    fn item(self, sum: u64, item: u64) -> u64 {
        xxh3_64_with_seed(&(u128::from(sum) << 64 | u128::from(item)).to_le_bytes(), self.0)
    }

    /// Members are added up, so their order does not matter.
    fn member(self, sum: u64, name: &str, value: u64) -> u64 {
        sum.wrapping_add(self.item(self.string(name), value))
    }
}
