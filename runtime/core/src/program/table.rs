//! A fixed map from names to values.

use bumpalo::Bump;

/// A fixed map whose look-up takes the same few steps whichever name is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table<'a, T> {
    /// Sorted by name.
    pub entries: &'a [Entry<'a, T>],
    /// A hash index into `entries`. Empty where a byte cannot hold the positions: such a table is
    /// searched by bisection, so no choice of names makes it slow.
    pub slots: &'a [u8],
}

/// A name and its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry<'a, T> {
    /// The name.
    pub name: &'a str,
    words: Words,
    /// The value.
    pub value: T,
}

/// The two ends of a name. With its length they decide equality for up to 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Words {
    /// The first eight bytes, padded with zeros.
    pub head: u64,
    /// The last eight bytes, or zero if `head` holds the whole name.
    pub tail: u64,
}

const VACANT: u8 = u8::MAX;

impl Words {
    #[inline]
    pub const fn of(name: &[u8]) -> Self {
        let length = name.len();
        if let (Some(head), Some(tail)) = (name.first_chunk(), name.last_chunk()) {
            let tail = if length > 8 { u64::from_le_bytes(*tail) } else { 0 };
            return Self { head: u64::from_le_bytes(*head), tail };
        }
        // The pieces overlap, which does no harm: they agree where they do.
        let head = if let (Some(low), Some(high)) = (name.first_chunk(), name.last_chunk()) {
            u32::from_le_bytes(*low) as u64
                | (u32::from_le_bytes(*high) as u64) << (8 * (length - 4))
        } else if let [first, ..] = name {
            let (middle, last) = (length / 2, length - 1);
            *first as u64
                | (name[middle] as u64) << (8 * middle)
                | (name[last] as u64) << (8 * last)
        } else {
            0
        };
        Self { head, tail: 0 }
    }

    #[inline]
    fn hash(self) -> usize {
        // The top bits of a product are the well-mixed ones, and ten are enough for any index.
        (self.head.wrapping_add(self.tail).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize
    }
}

impl<'a, T> Entry<'a, T> {
    /// Pairs `name` with `value`.
    pub const fn new(name: &'a str, value: T) -> Self {
        Self { name, words: Words::of(name.as_bytes()), value }
    }

    #[inline]
    fn is(&self, name: &[u8], words: Words) -> bool {
        let own = self.name.as_bytes();
        own.len() == name.len() && self.words == words && (name.len() <= 16 || own == name)
    }
}

impl<'a, T: Copy> Table<'a, T> {
    /// The table with no names.
    pub const EMPTY: Self = Self { entries: &[], slots: &[] };

    /// Builds a table. Where a name repeats, its first value is kept.
    pub fn new(arena: &'a Bump, pairs: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let mut entries: Vec<_> =
            pairs.into_iter().map(|(name, value)| Entry::new(name, value)).collect();
        entries.sort_by_key(|entry| entry.name);
        entries.dedup_by_key(|entry| entry.name);
        let entries = arena.alloc_slice_copy(&entries);
        if entries.is_empty() || entries.len() > VACANT.into() {
            return Self { entries, slots: &[] };
        }
        let slots = arena.alloc_slice_fill_copy((entries.len() * 4).next_power_of_two(), VACANT);
        for (entry, position) in entries.iter().zip(0..VACANT) {
            let mut slot = entry.words.hash();
            while slots[slot % slots.len()] != VACANT {
                slot += 1;
            }
            slots[slot % slots.len()] = position;
        }
        Self { entries, slots }
    }

    /// The same names with other values.
    #[must_use]
    pub fn map(&self, arena: &'a Bump, mut convert: impl FnMut(T) -> T) -> Self {
        let entries =
            self.entries.iter().map(|entry| Entry { value: convert(entry.value), ..*entry });
        Self { entries: arena.alloc_slice_fill_iter(entries), slots: self.slots }
    }

    /// The value of `name`.
    #[inline]
    #[must_use]
    pub fn get(&self, name: &str) -> Option<&'a T> {
        self.get_bytes(name.as_bytes())
    }

    #[inline]
    pub(crate) fn get_bytes(&self, name: &[u8]) -> Option<&'a T> {
        self.find(name, Words::of(name))
    }

    /// The position of `name` among the entries.
    #[inline]
    #[must_use]
    pub fn position(&self, name: &str) -> Option<usize> {
        self.locate(name.as_bytes(), Words::of(name.as_bytes())).map(|(position, _)| position)
    }

    /// The value of `name`, when names are asked for in sorted order. `next` is the entry after
    /// the last one found, which is tried before anything is hashed.
    #[inline]
    pub(crate) fn get_in_order(&self, name: &str, next: &mut usize) -> Option<&'a T> {
        let (name, words) = (name.as_bytes(), Words::of(name.as_bytes()));
        let (position, value) = match self.entries.get(*next) {
            Some(entry) if entry.is(name, words) => (*next, &entry.value),
            _ => self.locate(name, words)?,
        };
        *next = position + 1;
        Some(value)
    }

    /// Looks up a name whose `words` the caller could read more cheaply.
    #[inline]
    pub(crate) fn find(&self, name: &[u8], words: Words) -> Option<&'a T> {
        self.locate(name, words).map(|(_, value)| value)
    }

    #[inline]
    fn locate(&self, name: &[u8], words: Words) -> Option<(usize, &'a T)> {
        let Some(mask) = self.slots.len().checked_sub(1) else {
            return if self.entries.is_empty() { None } else { self.bisect(name) };
        };
        let mut slot = words.hash();
        loop {
            let position = usize::from(self.slots[slot & mask]);
            let entry = self.entries.get(position)?;
            if entry.is(name, words) {
                return Some((position, &entry.value));
            }
            slot += 1;
        }
    }

    #[inline(never)]
    fn bisect(&self, name: &[u8]) -> Option<(usize, &'a T)> {
        let position =
            self.entries.binary_search_by_key(&name, |entry| entry.name.as_bytes()).ok()?;
        Some((position, &self.entries[position].value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_exactly_its_own_names_at_every_size() {
        let arena = Bump::new();
        let names: Vec<String> = (0..600)
            .map(|n| match n % 3 {
                0 => "\0".repeat(n / 3),
                1 => format!("same head {n:03} same tail"),
                _ => n.to_string(),
            })
            .collect();
        for size in [0, 1, 2, 40, 254, 255, 256, 500] {
            let table = Table::new(&arena, names[..size].iter().map(String::as_str).zip(0..));
            for (position, name) in names.iter().enumerate() {
                assert_eq!(table.get(name).copied(), (position < size).then_some(position));
            }
        }
    }
}
