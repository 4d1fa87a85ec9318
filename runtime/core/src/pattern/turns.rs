//! How many more turns a path may make in each of the counted loops around it.
//!
//! For each loop that is a range of numbers, so that one path can stand for many. A path whose
//! ranges lie within another's is dropped, and two that differ in one loop, where their ranges
//! touch, are joined. That is why the cost of `(?:\w+\W*){400,900}` does not grow with its bounds.

use super::instruction::UNBOUNDED;

/// How deep counted loops can nest without backtracking.
pub const COUNTERS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Turns {
    fewest: [u32; COUNTERS],
    most: [u32; COUNTERS],
}

#[expect(
    clippy::needless_bitwise_bool,
    reason = "without branches, a loop is a few vector instructions"
)]
impl Turns {
    /// Outside every loop.
    pub(super) const FREE: Self = Self { fewest: [0; COUNTERS], most: [UNBOUNDED; COUNTERS] };

    pub(super) fn of(&self, counter: u32) -> (u32, u32) {
        (self.fewest[counter as usize], self.most[counter as usize])
    }

    /// Sets the range of one loop. A bound that the `unread` bytes cannot reach is no bound, which
    /// makes more paths alike.
    pub(super) fn set(&mut self, counter: u32, (fewest, most): (u32, u32), unread: usize) {
        self.fewest[counter as usize] = fewest;
        self.most[counter as usize] = if most as usize >= unread { UNBOUNDED } else { most };
    }

    /// Whether this path can do all that `other` can.
    pub(super) fn covers(&self, other: &Self) -> bool {
        (0..COUNTERS).fold(true, |covers, counter| {
            covers
                & (self.fewest[counter] <= other.fewest[counter])
                & (self.most[counter] >= other.most[counter])
        })
    }

    /// Makes this path do all that `other` can, unless it would then do more than the two did.
    pub(super) fn absorb(&mut self, other: &Self) -> bool {
        if self.covers(other) {
            return true;
        }
        let differing = (0..COUNTERS).fold(0_u32, |differing, counter| {
            let differs = (self.fewest[counter] != other.fewest[counter])
                | (self.most[counter] != other.most[counter]);
            differing | u32::from(differs) << counter
        });
        if !differing.is_power_of_two() {
            return false;
        }
        let counter = differing.trailing_zeros();
        let (ours, theirs) = (self.of(counter), other.of(counter));
        let touch = ours.0.max(theirs.0) <= ours.1.min(theirs.1).saturating_add(1);
        if touch {
            self.set(counter, (ours.0.min(theirs.0), ours.1.max(theirs.1)), usize::MAX);
        }
        touch
    }
}
