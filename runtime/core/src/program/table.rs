//! A fixed map from names to values.

use super::record::{Record, record};
use super::{At, List, Program, Text, Writer, read};

record! {
    /// A hash table whose multiplier was chosen so that most names are in the first slot tried.
    ///
    /// A name that found no room within a few slots is left to bisection, so no choice of names
    /// makes a look-up worse than logarithmic.
    pub struct Table<T> {
        multiplier: u64,
        /// Each slot holds the place of an entry, or zero.
        slots: At<u32>,
        /// What brings a product down to the number of a slot.
        shift: u8,
        /// Sorted by name.
        pub entries: List<Entry<T>>,
    }
}

record! {
    /// A name and its value.
    pub struct Entry<T> {
        words: Words,
        /// The name.
        pub name: Text,
        /// The value.
        pub value: T,
    }
}

record! {
    /// The two ends of a name. With its length they decide equality for up to 16 bytes.
    pub(crate) struct Words {
        /// The first eight bytes, padded with zeros.
        pub head: u64,
        /// The last eight bytes, or zero if `head` holds the whole name.
        pub tail: u64,
    }
}

const MOST_PROBES: usize = 4;

impl Words {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(name: &[u8]) -> Self {
        let length = name.len();
        if let (Some(head), Some(tail)) = (name.first_chunk(), name.last_chunk()) {
            let tail = if length > 8 { u64::from_le_bytes(*tail) } else { 0 };
            return Self { head: u64::from_le_bytes(*head), tail };
        }
        // The pieces overlap, which does no harm: they agree where they do.
        let head = if let (Some(low), Some(high)) = (name.first_chunk(), name.last_chunk()) {
            u64::from(u32::from_le_bytes(*low))
                | u64::from(u32::from_le_bytes(*high)) << (8 * (length - 4))
        } else if let [first, ..] = name {
            let (middle, last) = (length / 2, length - 1);
            u64::from(*first)
                | u64::from(name[middle]) << (8 * middle)
                | u64::from(name[last]) << (8 * last)
        } else {
            0
        };
        Self { head, tail: 0 }
    }

    /// The top bits of a product are the well-mixed ones.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::cast_possible_truncation, reason = "a table has fewer than 2^32 slots")]
    fn slot(self, multiplier: u64, shift: u8) -> usize {
        self.head.wrapping_add(self.tail).wrapping_mul(multiplier).wrapping_shr(shift.into()) as u32
            as usize
    }
}

impl<T> Entry<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is(&self, program: &Program, name: &[u8], words: Words) -> bool {
        self.words == words
            && self.name.length as usize == name.len()
            && (name.len() <= 16 || is_long_name(program, self.name, name))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn is_long_name(program: &Program, own: Text, name: &[u8]) -> bool {
    let own = &program.pool.as_bytes()[own.range()];
    if name.len() > 32 {
        return own == name;
    }
    own.first_chunk::<16>() == name.first_chunk() && own.last_chunk::<16>() == name.last_chunk()
}

impl<T: Record> Table<T> {
    /// Writes the table of `pairs`. Where a name repeats, its first value is kept.
    pub fn new(writer: &mut Writer, mut pairs: Vec<(Text, T)>) -> Self {
        const MULTIPLIERS_TRIED: usize = 8;
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

        let name = |text| writer.program().text(text);
        pairs.sort_by_key(|&(text, _)| name(text));
        pairs.dedup_by_key(|&mut (text, _)| text);
        let entry =
            |&(text, value)| Entry { words: Words::of(name(text).as_bytes()), name: text, value };
        let entries: Vec<_> = pairs.iter().map(entry).collect();
        let list = writer.list(entries.iter().copied());

        let count = (entries.len() * 4).next_power_of_two().max(2);
        let shift = (u64::BITS - count.ilog2()).to_le_bytes()[0];
        let mut slots = vec![0; count + MOST_PROBES];
        let mut fill = |multiplier| {
            slots.fill(0);
            let places = (list.start.offset()..).step_by(Entry::<T>::SIZE);
            let is_displaced = |(entry, place): &(&Entry<T>, usize)| {
                let probes = &mut slots[entry.words.slot(multiplier, shift)..][..MOST_PROBES];
                let free = probes.iter().position(|&slot| slot == 0);
                free.inspect(|&free| probes[free] = Writer::narrow(*place)) != Some(0)
            };
            entries.iter().zip(places).filter(is_displaced).count()
        };
        let multipliers =
            std::iter::successors(Some(GOLDEN_RATIO), |last| Some(last.wrapping_mul(GOLDEN_RATIO)));
        let mut best = (usize::MAX, GOLDEN_RATIO);
        for multiplier in multipliers.take(MULTIPLIERS_TRIED) {
            best = best.min((fill(multiplier), multiplier));
            if best.0 == 0 {
                break;
            }
        }
        let (displaced, multiplier) = best;
        if displaced > 0 {
            fill(multiplier);
        }
        Self { multiplier, slots: writer.list(slots).start, shift, entries: list }
    }

    /// The value of `name`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get(&self, program: &Program, name: &str) -> Option<T> {
        self.find(program, name.as_bytes(), Words::of(name.as_bytes()))
    }

    /// Looks up a name whose `words` the caller could read more cheaply.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn find(&self, program: &Program, name: &[u8], words: Words) -> Option<T> {
        let slot = self.slots.offset() + words.slot(self.multiplier, self.shift) * u32::SIZE;
        let place = read::<u32>(&program.parts, slot);
        if place == 0 {
            return None;
        }
        let entry = program.get(At::<Entry<T>>::new(place));
        if entry.is(program, name, words) {
            return Some(entry.value);
        }
        Some(program.get(find_displaced(program, self.entries, slot, name)?).value)
    }

    /// The position of `name` among the entries.
    pub(super) fn position(&self, program: &Program, name: &str) -> Option<usize> {
        let slot = Words::of(name.as_bytes()).slot(self.multiplier, self.shift);
        let place = find_displaced(
            program,
            self.entries,
            self.slots.offset() + slot * u32::SIZE,
            name.as_bytes(),
        )?;
        Some((place.offset() - self.entries.start.offset()) / Entry::<T>::SIZE)
    }
}

/// The whole search for `name`, from its first slot, which is at the offset `first`.
#[inline(never)]
fn find_displaced<T: Record>(
    program: &Program,
    entries: List<Entry<T>>,
    first: usize,
    name: &[u8],
) -> Option<At<Entry<T>>> {
    let words = Words::of(name);
    let is_wanted = |place: &At<Entry<T>>| program.get(*place).is(program, name, words);
    for probe in 0..MOST_PROBES {
        match read::<u32>(&program.parts, first + probe * u32::SIZE) {
            0 => return None,
            place if is_wanted(&At::new(place)) => return Some(At::new(place)),
            _ => {}
        }
    }
    let position = program.bisect(entries, |entry| program.text(entry.name).as_bytes() < name);
    let place = Writer::narrow(entries.start.offset() + position * Entry::<T>::SIZE);
    (position < entries.len()).then_some(At::new(place)).filter(is_wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_exactly_its_own_names_at_every_size() {
        let names: Vec<String> = (0..600)
            .map(|n| match n % 3 {
                0 => "\0".repeat(n / 3),
                1 => format!("same head {n:03} same tail"),
                _ => n.to_string(),
            })
            .collect();
        for size in [0, 1, 2, 40, 254, 255, 256, 500] {
            let mut writer = Writer::default();
            let pairs = names[..size].iter().map(|name| writer.text(name)).zip(0_u32..).collect();
            let (table, program) = (Table::new(&mut writer, pairs), writer.finish());
            for (name, position) in names.iter().zip(0..) {
                let expected = ((position as usize) < size).then_some(position);
                assert_eq!(table.get(&program, name), expected);
                let entry =
                    table.position(&program, name).and_then(|at| program.item(table.entries, at));
                assert_eq!(entry.map(|entry| entry.value), expected);
            }
        }
    }
}
