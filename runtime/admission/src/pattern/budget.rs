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

const LISTING_BYTES: Share = Share { base: 1 << 20, per_byte: 32, most: 8 << 20 };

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

/// What compiling a pattern takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) ranges: usize,
    /// The size of the pattern as instructions, which does not depend on whether it got a table.
    pub(super) listing_bytes: usize,
    pub(super) table_work: usize,
}

fn table_bytes(code: &[u8]) -> usize {
    if matches!(Matcher::of(code), Matcher::Run | Matcher::Dfa) { code.len() } else { 0 }
}

/// What one pattern may take.
pub(super) struct Allowance {
    pub(super) ranges: usize,
    pub(super) table_work: usize,
    pub(super) table_bytes: usize,
}

/// What a whole catalog may spend on tables that are out of proportion to their source. A bound
/// as in `^https?://.{1,2048}$` needs a row for each character, and matching is then some fifty
/// times as fast. Real catalogs have few such patterns, so the first to ask are served.
pub(super) struct Reserve {
    table_work: usize,
    table_bytes: usize,
}

impl Reserve {
    pub(super) const FULL: Self = Self { table_work: 600_000, table_bytes: 96 << 10 };

    pub(super) fn add_to(&self, own: &Allowance) -> Allowance {
        // Room without the work to fill it would only make failing attempts longer.
        let table_bytes = if self.table_work == 0 { 0 } else { self.table_bytes };
        Allowance {
            ranges: own.ranges,
            table_work: own.table_work + self.table_work,
            table_bytes: own.table_bytes + table_bytes,
        }
    }

    /// Pays for what `code` took beyond its `own` allowance.
    pub(super) fn pay(&mut self, own: &Allowance, code: &[u8], cost: Cost) {
        let extra_bytes = table_bytes(code).saturating_sub(own.table_bytes);
        let extra_work = cost.table_work.saturating_sub(own.table_work);
        self.table_work = self.table_work.saturating_sub(extra_work);
        self.table_bytes = self.table_bytes.saturating_sub(extra_bytes);
    }
}

/// What the patterns of one schema have cost so far.
#[derive(Default)]
pub struct Budget {
    /// The addresses of those that are paid for.
    paid: HashSet<usize>,
    source_bytes: usize,
    cost: Cost,
    table_bytes: usize,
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
        self.cost.listing_bytes += cost.listing_bytes;
        self.table_bytes += table_bytes(pattern.code);
        let is_within = self.cost.ranges <= MOST_RANGES
            && self.cost.listing_bytes <= LISTING_BYTES.of(self.source_bytes);
        if is_within { Ok(()) } else { Err(PatternError::OverBudget) }
    }
}
