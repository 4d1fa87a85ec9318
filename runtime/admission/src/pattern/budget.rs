//! What the patterns of one schema may cost to compile.
//!
//! Tables are a matter of speed: when a schema has had its share of them, its other patterns run
//! as instructions. Only the ranges of classes and the size of those instructions can refuse it.

use foldhash::HashSet;
use toolgate_core::pattern::{Matcher, Pattern};

use super::error::PatternError;

/// A few bytes such as `\p{L}` stand for hundreds of ranges of characters.
const MOST_RANGES: usize = 4_000_000;

/// The work of building tables, in units of one path moved by one instruction.
const TABLE_WORK: Share = Share { base: 4_000_000, per_byte: 0, most: 4_000_000 };
const TABLE_WORK_OF_ONE: Share = Share { base: 40_000, per_byte: 200, most: 1_000_000 };

const TABLE_BYTES: Share = Share { base: 256 << 10, per_byte: 32, most: 2 << 20 };
const TABLE_BYTES_OF_ONE: Share = Share { base: 4 << 10, per_byte: 128, most: 128 << 10 };

const OTHER_BYTES: Share = Share { base: 1 << 20, per_byte: 32, most: 8 << 20 };

/// An amount that grows with the length of the source.
struct Share {
    base: usize,
    per_byte: usize,
    most: usize,
}

impl Share {
    fn of(&self, source_bytes: usize) -> usize {
        source_bytes.saturating_mul(self.per_byte).saturating_add(self.base).min(self.most)
    }
}

/// What compiling takes, beside the bytes of the code.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) ranges: usize,
    pub(super) table_work: usize,
}

/// What one pattern may take.
pub(super) struct Allowance {
    pub(super) ranges: usize,
    pub(super) table_work: usize,
    pub(super) table_bytes: usize,
}

/// What the patterns of one schema have cost so far.
#[derive(Default)]
pub struct Budget {
    /// The addresses of those that are paid for.
    paid: HashSet<usize>,
    source_bytes: usize,
    cost: Cost,
    table_bytes: usize,
    other_bytes: usize,
}

impl Budget {
    pub(super) fn allowance(&self, source: &str) -> Allowance {
        let left = |all: Share, used: usize, one: Share| {
            all.of(self.source_bytes + source.len()).saturating_sub(used).min(one.of(source.len()))
        };
        Allowance {
            ranges: MOST_RANGES.saturating_sub(self.cost.ranges),
            table_work: left(TABLE_WORK, self.cost.table_work, TABLE_WORK_OF_ONE),
            table_bytes: left(TABLE_BYTES, self.table_bytes, TABLE_BYTES_OF_ONE),
        }
    }

    /// A schema pays once for each pattern, even for one that an earlier schema had compiled, so
    /// that it fares the same in a catalog and alone.
    pub(super) fn pay(&mut self, pattern: &Pattern<'_>, cost: Cost) -> Result<(), PatternError> {
        if !self.paid.insert(std::ptr::from_ref(pattern).addr()) {
            return Ok(());
        }
        self.source_bytes += pattern.source.len();
        self.cost.ranges += cost.ranges;
        self.cost.table_work += cost.table_work;
        match Matcher::of(pattern.code) {
            Matcher::Run | Matcher::Dfa => self.table_bytes += pattern.code.len(),
            _ => self.other_bytes += pattern.code.len(),
        }
        let is_within = self.cost.ranges <= MOST_RANGES
            && self.other_bytes <= OTHER_BYTES.of(self.source_bytes);
        if is_within { Ok(()) } else { Err(PatternError::OverBudget) }
    }
}
