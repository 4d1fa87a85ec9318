//! Sets of characters. They hold numbers, since a pattern without the `u` flag can name surrogates.

use bumpalo::Bump;
use toolgate_core::pattern::{CharSet, RangeMap};

/// One past the last code point.
pub(super) const END: u32 = 0x11_0000;

/// Ranges `(first, last)` in ascending order, which neither overlap nor touch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Set(Vec<(u32, u32)>);

impl Set {
    pub(super) fn new(mut ranges: Vec<(u32, u32)>) -> Self {
        // A stable sort merges the runs that are already in order.
        ranges.sort_by_key(|&(first, _)| first);
        ranges.dedup_by(|later, earlier| {
            let joins = later.0 <= earlier.1 + 1;
            if joins {
                earlier.1 = earlier.1.max(later.1);
            }
            joins
        });
        Self(ranges)
    }

    pub(super) fn everything() -> Self {
        Self(vec![(0, END - 1)])
    }

    pub(super) fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub(super) fn contains(&self, character: u32) -> bool {
        let index = self.0.partition_point(|&(_, last)| last < character);
        self.0.get(index).is_some_and(|&(first, _)| first <= character)
    }

    pub(super) fn complement(&self) -> Self {
        let starts = [0].into_iter().chain(self.0.iter().map(|&(_, last)| last + 1));
        let ends = self.0.iter().map(|&(first, _)| first).chain([END]);
        let gaps = starts.zip(ends).filter(|(start, end)| start < end);
        Self(gaps.map(|(start, end)| (start, end - 1)).collect())
    }

    /// The one character that the set holds, if that is all.
    pub(super) fn only_char(&self) -> Option<char> {
        match self.0[..] {
            [(first, last)] if first == last => char::from_u32(first),
            _ => None,
        }
    }

    pub(super) fn to_char_set<'a>(&self, arena: &'a Bump) -> CharSet<'a> {
        let (mut ascii, mut wide) = (0_u128, Vec::new());
        for &(first, last) in &self.0 {
            ascii |= (first..=last.min(127)).fold(0, |bits, character| bits | 1 << character);
            if last >= 128 {
                wide.extend(RangeMap::entry(first, 1));
                wide.extend(RangeMap::entry(last + 1, 0));
            }
        }
        CharSet {
            ascii: arena.alloc(ascii.to_le_bytes()),
            wide: RangeMap(arena.alloc_slice_copy(&wide)),
        }
    }
}
