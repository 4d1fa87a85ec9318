//! Splits the characters into the fewest classes that no set cuts across.

use super::set::{END, Set};

/// Classes of characters, numbered in the order of their first members.
pub(super) struct Partition {
    /// The first character of each interval. The last entry is [`END`].
    starts: Vec<u32>,
    /// The class of each interval.
    intervals: Vec<u8>,
    /// The first character of each class.
    pub(super) examples: Vec<u32>,
}

impl Partition {
    /// Gives up if there would be more classes than a byte can count.
    pub(super) fn new(sets: &[&Set]) -> Option<Self> {
        let ranges = sets.iter().flat_map(|set| set.ranges());
        let edges = ranges.flat_map(|&(first, last)| [first, last + 1]);
        let mut starts: Vec<u32> = edges.chain([0, END]).collect();
        starts.sort_unstable();
        starts.dedup();

        // Each set moves its part of every class that it touches to a new label.
        let mut labels = vec![0; starts.len() - 1];
        let mut moves = vec![None];
        for (mover, set) in sets.iter().enumerate() {
            let mut interval = 0;
            for &(first, last) in set.ranges() {
                interval += starts[interval..].partition_point(|&start| start < first);
                while starts[interval] <= last {
                    let old = labels[interval];
                    labels[interval] = match moves[old] {
                        Some((by, new)) if by == mover => new,
                        _ => {
                            moves[old] = Some((mover, moves.len()));
                            moves.push(None);
                            moves.len() - 1
                        }
                    };
                    interval += 1;
                }
            }
        }

        let (mut classes, mut examples) = (vec![None; moves.len()], Vec::new());
        let mut intervals = Vec::with_capacity(labels.len());
        for (label, &start) in labels.into_iter().zip(&starts) {
            if classes[label].is_none() {
                examples.push(start);
                classes[label] = Some(u8::try_from(examples.len()).ok()? - 1);
            }
            intervals.push(classes[label]?);
        }
        Some(Self { starts, intervals, examples })
    }

    /// The partition in which class 0 is `set` and class 1 is the rest.
    pub(super) fn inside_and_outside(set: &Set) -> Option<Self> {
        let mut partition = Self::new(&[set])?;
        if !set.contains(0) {
            partition.intervals.iter_mut().for_each(|class| *class ^= 1);
            partition.examples.reverse();
        }
        Some(partition)
    }

    /// The first character and the class of each interval.
    pub(super) fn ranges(&self) -> Vec<(u32, u8)> {
        self.starts.iter().copied().zip(self.intervals.iter().copied()).collect()
    }
}
