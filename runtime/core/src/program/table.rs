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
        /// Brings a hash down to the distance of its slot from the first.
        mask: u32,
        /// The offset of the first slot. Each holds the place of an entry, or zero.
        slots: u32,
        /// Sorted by name.
        pub entries: List<Entry<T>>,
    }
}

record! {
    /// A name and its value.
    pub struct Entry<T> {
        pub(crate) words: Words,
        /// The name.
        pub name: Text,
        /// The value.
        pub value: T,
        /// Whether no other name's search passes through this one's slot.
        is_alone: bool,
    }
}

record! {
    /// The two ends of a name. With its length they decide equality for up to 16 bytes.
    pub(crate) struct Words {
        /// The first eight bytes, or four of a shorter name, or all of a shorter one still.
        pub head: u64,
        /// The last eight, or four, or none.
        pub tail: u64,
    }
}

const MOST_PROBES: usize = 4;

/// A multiplier that mixes well.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

impl Words {
    /// Stands for a name in text that must be decoded first. No name has these, as they are not UTF-8.
    pub const UNUSUAL: Self = Self { head: u64::MAX - 1, tail: 0 };

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(name: &[u8]) -> Self {
        if let (Some(head), Some(tail)) = (name.first_chunk(), name.last_chunk()) {
            return Self { head: u64::from_le_bytes(*head), tail: u64::from_le_bytes(*tail) };
        }
        if let (Some(&head), Some(&tail)) = (name.first_chunk(), name.last_chunk()) {
            return Self {
                head: u32::from_le_bytes(head).into(),
                tail: u32::from_le_bytes(tail).into(),
            };
        }
        let head = match *name {
            [first, second, third] => [first, second, third, 0],
            [first, second] => [first, second, 0, 0],
            [first] => [first, 0, 0, 0],
            _ => [0; 4],
        };
        Self { head: u32::from_le_bytes(head).into(), tail: 0 }
    }

    /// The words of the first `length` bytes of `block`, at most 16, read without branching.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_start(block: &[u8; 24], length: usize) -> Self {
        /// For each length: what to keep of the head and of the tail, and where the tail starts.
        static SHAPES: [(u64, u64, u8); 17] = {
            let (mut shapes, mut length) = ([(0, 0, 0); 17], 0);
            while length <= 16 {
                shapes[length as usize] = match length {
                    0..4 => ((1 << (8 * length)) - 1, 0, 0),
                    4..8 => (0xffff_ffff, 0xffff_ffff, length - 4),
                    _ => (u64::MAX, u64::MAX, length - 8),
                };
                length += 1;
            }
            shapes
        };
        let ((head, tail, tail_start), word) = (SHAPES[length], |at| read::<u64>(block, at));
        Self { head: word(0) & head, tail: word(usize::from(tail_start % 16)) & tail }
    }

    /// One of 64 bits. Names that have different ones are different.
    #[inline]
    pub fn bit(self) -> u64 {
        1 << (self.hash(GOLDEN_RATIO) % u64::BITS)
    }

    /// The middle bits of a full product depend on every bit of the words.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::cast_possible_truncation, reason = "only those bits are wanted")]
    fn hash(self, multiplier: u64) -> u32 {
        ((u128::from(self.head.wrapping_add(self.tail)) * u128::from(multiplier)) >> 64) as u32
    }
}

/// What the first slot says about a name.
pub(crate) enum Glance<T> {
    Found(T),
    Absent,
    /// It takes a search.
    Unsure,
}

impl<T: Record> Table<T> {
    /// Writes the table of `pairs`. Where a name repeats, its first value is kept.
    pub fn new(writer: &mut Writer, mut pairs: Vec<(Text, T)>) -> Self {
        /// A larger table has some collisions whatever its multiplier is.
        const MOST_SLOTS_TO_TUNE: usize = 256;

        let name = |text| writer.program().text(text);
        pairs.sort_by_key(|&(text, _)| name(text));
        pairs.dedup_by_key(|&mut (text, _)| text);
        let entry = |&(text, value)| Entry {
            words: Words::of(name(text).as_bytes()),
            name: text,
            value,
            is_alone: true,
        };
        let mut entries: Vec<_> = pairs.iter().map(entry).collect();

        let count = (entries.len() * if entries.len() > 12 { 8 } else { 4 }).next_power_of_two();
        let mask = Writer::narrow((count - 1) * u32::SIZE);
        let mut slots = vec![None; count + MOST_PROBES];
        let mut fill =
            |multiplier| fill(&mut slots, &mut entries, |words| words.hash(multiplier) & mask);
        let multipliers =
            std::iter::successors(Some(GOLDEN_RATIO), |last| Some(last.wrapping_mul(GOLDEN_RATIO)));
        let mut best = (usize::MAX, GOLDEN_RATIO);
        for multiplier in multipliers.take(if count <= MOST_SLOTS_TO_TUNE { 16 } else { 2 }) {
            best = best.min((fill(multiplier), multiplier));
            if best.0 == 0 {
                break;
            }
        }
        let (collisions, multiplier) = best;
        if collisions > 0 {
            fill(multiplier);
        }
        let entries = writer.list(entries);
        let place = |position: u32| {
            Writer::narrow(entries.start.offset() + position as usize * Entry::<T>::SIZE)
        };
        let slots = writer.list(slots.into_iter().map(|slot| slot.map_or(0, place)));
        Self { multiplier, mask, slots: Writer::narrow(slots.start.offset()), entries }
    }

    /// The value of `name`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get(&self, program: &Program, name: &str) -> Option<T> {
        self.find(program, name.as_bytes(), Words::of(name.as_bytes()))
    }

    /// Looks up a name whose `words` the caller could read more cheaply.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn find(&self, program: &Program, name: &[u8], words: Words) -> Option<T> {
        match self.glance(program, name, words) {
            Glance::Found(value) => Some(value),
            Glance::Absent => None,
            Glance::Unsure => Some(
                program.get(search(program, self.entries, self.first_slot(words), name)?).value,
            ),
        }
    }

    /// Settles most names without a call, which keeps a loop's variables in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn glance(&self, program: &Program, name: &[u8], words: Words) -> Glance<T> {
        // A vacant slot leads to bytes that are no name's, which saves the usual case a test.
        let place = read::<u32>(&program.parts, self.first_slot(words));
        let entry = program.reader(At::<Entry<T>>::new(place));
        if entry().words != words {
            if entry().is_alone { Glance::Absent } else { Glance::Unsure }
        } else if entry().name.length as usize == name.len()
            && (name.len() <= 16 || has_same_middle(program, entry().name, name))
        {
            Glance::Found(entry().value)
        } else {
            Glance::Unsure
        }
    }

    /// The offset of the slot where the search for a name starts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn first_slot(&self, words: Words) -> usize {
        self.slots.wrapping_add(words.hash(self.multiplier) & self.mask) as usize
    }

    /// The program's own copy of `name`.
    pub(crate) fn name<'p>(&self, program: &'p Program, name: &str) -> Option<&'p str> {
        Some(program.text(program.item(self.entries, self.position(program, name)?)?.name))
    }

    /// The position of `name` among the entries.
    pub(super) fn position(&self, program: &Program, name: &str) -> Option<usize> {
        let slot = self.first_slot(Words::of(name.as_bytes()));
        let place = search(program, self.entries, slot, name.as_bytes())?;
        Some((place.offset() - self.entries.start.offset()) / Entry::<T>::SIZE)
    }
}

/// Gives each entry the first free slot from the one at its `offset`, and counts the collisions.
fn fill<T>(
    slots: &mut [Option<u32>],
    entries: &mut [Entry<T>],
    offset: impl Fn(Words) -> u32,
) -> usize {
    slots.fill(None);
    let mut collisions = 0;
    for position in 0..entries.len() {
        entries[position].is_alone = true;
        let first = offset(entries[position].words) as usize / u32::SIZE;
        for slot in &mut slots[first..first + MOST_PROBES] {
            let Some(other) = *slot else {
                *slot = Some(Writer::narrow(position));
                break;
            };
            entries[other as usize].is_alone = false;
            collisions += 1;
        }
    }
    collisions
}

/// Compares what the words leave out of two names of one length, unless they are too long for that.
#[cfg_attr(not(debug_assertions), inline(always))]
fn has_same_middle(program: &Program, own: Text, name: &[u8]) -> bool {
    let ends = |name: &[u8]| {
        Some([*name.first_chunk::<16>()?, *name.last_chunk()?].map(u128::from_le_bytes))
    };
    name.len() <= 32 && program.pool.as_bytes().get(own.range()).and_then(ends) == ends(name)
}

/// The whole search for `name`, from its first slot, which is at the offset `first`.
#[inline(never)]
fn search<T: Record>(
    program: &Program,
    entries: List<Entry<T>>,
    first: usize,
    name: &[u8],
) -> Option<At<Entry<T>>> {
    let words = Words::of(name);
    let is_wanted = |place: &At<Entry<T>>| {
        let entry = program.get(*place);
        entry.words == words && &program.pool.as_bytes()[entry.name.range()] == name
    };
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
