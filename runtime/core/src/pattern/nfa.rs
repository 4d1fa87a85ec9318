//! Follows every path through a pattern at once, reading each character one time per scan.
//!
//! Three ideas keep that linear for patterns that are far too large to write out:
//!
//! - A lookahead is answered for every position beforehand, by one backward scan that notes where
//!   its body could start. A lookbehind is the mirror image.
//! - The optional turns of a repeat are counted. Of two paths at one step, the one that has used
//!   fewer turns can do all that the other can, so the other is dropped.
//! - Paths in the required turns of a repeated class live or die together, so they wait in a queue.

use std::cell::Cell;
use std::collections::VecDeque;

use super::characters::{CharSet, Peek};
use super::text::{Direction, Text};

/// A nondeterministic automaton with counters.
#[derive(Clone, Copy, Debug)]
pub struct Nfa<'a> {
    /// The steps of all scans.
    pub steps: &'a [Step],
    /// The sets that steps refer to.
    pub sets: &'a [CharSet<'a>],
    /// A scan for each lookaround, inner ones first.
    pub looks: &'a [Scan],
    /// The scan for the pattern itself.
    pub main: Scan,
}

/// One pass over the text.
#[derive(Clone, Copy, Debug)]
pub struct Scan {
    /// The index of its first step.
    pub start: u32,
    /// Which way it reads.
    pub direction: Direction,
}

/// What a path does next. `next` is always the index of the step that follows.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Step {
    /// Reads a character of `set`.
    Take { set: u32, next: u32 },
    /// Reads `count` characters of `set`.
    TakeMany { set: u32, count: u32, next: u32 },
    /// Goes on if `peek` holds.
    Peek { peek: Peek, next: u32 },
    /// Goes on if lookaround number `look` matches here or, if `negated`, does not.
    Look { look: u32, negated: bool, next: u32 },
    /// Goes on at both `next` and `other`.
    Fork { next: u32, other: u32 },
    /// Goes on at `exit`, and at `next` for another turn if `counter` is below `most`.
    Turn { counter: u8, most: u32, next: u32, exit: u32 },
    /// The end of a match.
    Match,
}

/// How many optional turns a path has used in each of the counted repeats around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counts([u32; Self::COUNTERS as usize]);

impl Counts {
    /// How deep counted repeats can nest.
    pub const COUNTERS: u8 = 3;

    /// Whether a path with these counts can do all that one with `other` can.
    #[inline]
    #[must_use]
    pub fn covers(self, other: Self) -> bool {
        let (Self([outer, middle, inner]), Self(other)) = (self, other);
        outer <= other[0] && middle <= other[1] && inner <= other[2]
    }

    /// The counts in the next turn, unless `most` are used up.
    #[inline]
    #[must_use]
    pub fn turned(mut self, counter: u8, most: u32) -> Option<Self> {
        let count = &mut self.0[usize::from(counter)];
        *count += 1;
        (*count <= most).then_some(self)
    }

    /// The counts after the repeat.
    #[inline]
    #[must_use]
    pub fn exited(mut self, counter: u8) -> Self {
        self.0[usize::from(counter)] = 0;
        self
    }
}

/// The paths that are at one step.
#[derive(Default)]
struct Station {
    /// Those that came at the current position. None covers another.
    arrived: Vec<Counts>,
    /// Those inside a [`Step::TakeMany`], with the number of characters read when they leave it.
    queue: VecDeque<(usize, Counts)>,
}

/// Working memory. Between scans it holds no paths.
#[derive(Default)]
struct Paths {
    stations: Vec<Station>,
    /// The steps whose stations hold a path.
    occupied: Vec<u32>,
    /// Paths on their way to a step.
    moving: Vec<(u32, Counts)>,
    /// A bit for each position and lookaround.
    answers: Vec<u64>,
}

thread_local! {
    /// Kept between matches, so that they do not allocate.
    static SPARE: Cell<Option<Paths>> = const { Cell::new(None) };
}

/// The memory that a longer text needed is given back.
const LONGEST_TEXT_TO_KEEP_MEMORY: usize = 1 << 14;

impl Nfa<'_> {
    pub(super) fn is_match(&self, text: Text<'_>) -> bool {
        let length = text.as_str().len();
        let mut paths = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        if paths.stations.len() < self.steps.len() {
            paths.stations.resize_with(self.steps.len(), Station::default);
        }
        paths.answers.clear();
        paths.answers.resize((length / 64 + 1) * self.looks.len(), 0);

        for (look, &scan) in self.looks.iter().enumerate() {
            self.scan(scan, Some(look), text, &mut paths);
        }
        let found = self.scan(self.main, None, text, &mut paths);
        if length <= LONGEST_TEXT_TO_KEEP_MEMORY {
            // This fails only while the thread ends, when there is nothing to keep memory for.
            let _ = SPARE.try_with(|spare| spare.set(Some(paths)));
        }
        found
    }

    /// Notes every position where `look` matches or, without one, says whether there is a match.
    fn scan(&self, scan: Scan, look: Option<usize>, text: Text<'_>, paths: &mut Paths) -> bool {
        let mut at = if scan.direction == Direction::Forward { 0 } else { text.as_str().len() };
        let mut read = 0;
        paths.moving.push((scan.start, Counts::default()));
        let found = loop {
            if self.spread(text, at, paths) {
                let Some(look) = look else { break true };
                let (word, bit) = self.answer_place(look, at);
                paths.answers[word] |= bit;
            }
            let Some((character, beyond)) = text.read(at, scan.direction) else { break false };
            (at, read) = (beyond, read + 1);
            self.take(character, read, paths);
            if paths.moving.is_empty() && paths.occupied.is_empty() {
                break false;
            }
        };
        while let Some(step) = paths.occupied.pop() {
            let station = &mut paths.stations[step as usize];
            station.arrived.clear();
            station.queue.clear();
        }
        found
    }

    fn answer_place(&self, look: usize, at: usize) -> (usize, u64) {
        (at / 64 * self.looks.len() + look, 1 << (at % 64))
    }

    /// Moves every path as far as it gets without reading, and says whether one has matched.
    fn spread(&self, text: Text<'_>, at: usize, paths: &mut Paths) -> bool {
        let Paths { stations, occupied, moving, answers } = paths;
        let mut matched = false;
        while let Some((step, counts)) = moving.pop() {
            let Station { arrived, queue } = &mut stations[step as usize];
            if arrived.is_empty() {
                if queue.is_empty() {
                    occupied.push(step);
                }
            } else if arrived.iter().any(|earlier| earlier.covers(counts)) {
                continue;
            } else {
                arrived.retain(|&earlier| !counts.covers(earlier));
            }
            arrived.push(counts);

            match self.steps[step as usize] {
                Step::Take { .. } | Step::TakeMany { .. } => {}
                Step::Peek { peek, next } => {
                    if peek.holds(self.sets, text, at) {
                        moving.push((next, counts));
                    }
                }
                Step::Look { look, negated, next } => {
                    let (word, bit) = self.answer_place(look as usize, at);
                    if (answers[word] & bit == 0) == negated {
                        moving.push((next, counts));
                    }
                }
                Step::Fork { next, other } => {
                    moving.push((next, counts));
                    moving.push((other, counts));
                }
                Step::Turn { counter, most, next, exit } => {
                    if let Some(turned) = counts.turned(counter, most) {
                        moving.push((next, turned));
                    }
                    moving.push((exit, counts.exited(counter)));
                }
                Step::Match => matched = true,
            }
        }
        matched
    }

    /// Ends the paths that cannot read `character`, which is the scan's character number `read`.
    fn take(&self, character: u32, read: usize, paths: &mut Paths) {
        let Paths { stations, occupied, moving, .. } = paths;
        occupied.retain(|&step| {
            let Station { arrived, queue } = &mut stations[step as usize];
            match self.steps[step as usize] {
                Step::Take { set, next } if self.sets[set as usize].contains(character) => {
                    while let Some(counts) = arrived.pop() {
                        moving.push((next, counts));
                    }
                }
                Step::TakeMany { set, count, next } => {
                    if self.sets[set as usize].contains(character) {
                        while let Some(counts) = arrived.pop() {
                            queue.push_back(((read - 1).saturating_add(count as usize), counts));
                        }
                        while let Some((_, counts)) = queue.pop_front_if(|path| path.0 == read) {
                            moving.push((next, counts));
                        }
                    } else {
                        queue.clear();
                    }
                }
                _ => {}
            }
            arrived.clear();
            !queue.is_empty()
        });
    }
}
