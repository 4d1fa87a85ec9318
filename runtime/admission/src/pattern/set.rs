//! Sets of characters. They hold numbers, since a pattern can name surrogates.

use std::borrow::Cow;

use foldhash::HashMap;
use toolgate_core::pattern::FIRST_CLASS;

/// One past the last code point.
pub(super) const END: u32 = char::MAX as u32 + 1;

/// The number of the set of all characters.
pub(super) const ANY: u32 = FIRST_CLASS;

/// The first and the last character.
pub(super) type Range = (u32, u32);

/// Ranges in ascending order, which neither overlap nor touch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Set(Vec<Range>);

impl Set {
    pub(super) fn new(mut ranges: Vec<Range>) -> Self {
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

    pub(super) fn ranges(&self) -> &[Range] {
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

    pub(super) fn complement_if(self, negated: bool) -> Self {
        if negated { self.complement() } else { self }
    }
}

/// Numbers the sets of a pattern as instructions do: one character by its code, and the distinct
/// classes from [`FIRST_CLASS`] on.
pub(super) struct Sets {
    classes: Vec<Set>,
    numbers: HashMap<Set, u32>,
}

impl Sets {
    pub(super) fn new() -> Self {
        let mut sets = Self { classes: Vec::new(), numbers: HashMap::default() };
        sets.intern(Set::everything());
        sets
    }

    pub(super) fn intern(&mut self, set: Set) -> u32 {
        if let [(first, last)] = set.0[..]
            && first == last
        {
            return first;
        }
        *self.numbers.entry(set).or_insert_with_key(|set| {
            self.classes.push(set.clone());
            FIRST_CLASS + narrow(self.classes.len() - 1)
        })
    }

    pub(super) fn get(&self, number: u32) -> Cow<'_, Set> {
        match number.checked_sub(FIRST_CLASS) {
            Some(class) => Cow::Borrowed(&self.classes[class as usize]),
            None => Cow::Owned(Set(vec![(number, number)])),
        }
    }
}

/// A count or an index as code holds it. The limits on a pattern keep it far below 2^32.
pub(super) fn narrow(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}
