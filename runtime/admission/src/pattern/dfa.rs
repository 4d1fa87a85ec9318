//! Builds a table from instructions, by the subset construction.
//!
//! A state is a set of paths. A path that passes a lookahead takes on a *duty*: the lookahead's
//! own state, which reads the following characters along with it and must end up accepting or, if
//! negated, rejecting. So a lookahead anywhere in a pattern, `$` included, costs a match nothing.

use std::hash::Hash;

use bumpalo::Bump;
use foldhash::{HashMap, HashMapExt, HashSet};
use toolgate_core::pattern::dfa::Row;
use toolgate_core::pattern::{Direction, Instruction, Peek};

use super::alphabet::Partition;
use super::assemble::Assembly;
use super::set::{Set, narrow};

/// The states that reject and accept whatever follows.
pub(super) const REJECT: u32 = 0;
pub(super) const ACCEPT: u32 = 1;
const UNKNOWN: u32 = u32::MAX;
/// The empty list of duties.
const FREE: u32 = 0;

/// Stands for the address of every `Match`, and is sorted last.
const MATCH: u32 = u32::MAX;
const MATCHED: Path = Path { address: MATCH, duties: FREE };

/// What making a state costs, in units of one path moved by one instruction.
const WORK_PER_STATE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Path {
    address: u32,
    duties: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Duty {
    state: u32,
    negated: bool,
}

/// Numbers distinct lists in the order in which they are first seen.
struct Lists<'b, T> {
    lists: Vec<&'b [T]>,
    numbers: HashMap<&'b [T], u32>,
}

impl<'b, T: Copy + Eq + Hash> Lists<'b, T> {
    fn new(first: &[&'b [T]]) -> Self {
        Self { lists: first.to_vec(), numbers: first.iter().copied().zip(0..).collect() }
    }

    fn number(&mut self, list: &[T], scratch: &'b Bump) -> u32 {
        if let Some(&known) = self.numbers.get(list) {
            return known;
        }
        let (list, number) = (&*scratch.alloc_slice_copy(list), narrow(self.lists.len()));
        self.lists.push(list);
        self.numbers.insert(list, number);
        number
    }
}

/// A deterministic automaton.
pub(super) struct Table {
    pub(super) partition: Partition,
    pub(super) rows: Vec<Row>,
    pub(super) start: u32,
}

impl Table {
    /// Gives up past `most_cells`, or if it takes more than the `work` that is left.
    pub(super) fn new(
        assembly: &Assembly,
        sets: &[&Set],
        most_cells: usize,
        work: &mut usize,
    ) -> Option<Self> {
        // Each set may touch every interval.
        let ranges: usize = sets.iter().map(|set| set.ranges().len()).sum();
        *work = work.checked_sub(ranges.saturating_mul(4 + sets.len() / 8))?;
        let partition = Partition::new(sets)?;
        *work = work.checked_sub(sets.len() * partition.examples.len())?;
        let scratch = Bump::new();
        let mut builder = Builder::new(assembly, sets, &partition, work, &scratch);
        let start = builder.begin(0, None)?;
        let (start, rows) = builder.explore(start, most_cells / (partition.examples.len() + 1))?;
        Some(Self { partition, rows, start })
    }

    pub(super) fn accepts_everything(&self) -> bool {
        self.start == ACCEPT
    }
}

/// The class of the character before a position, if there is one.
type Before = Option<usize>;

struct Builder<'b> {
    assembly: &'b Assembly,
    scratch: &'b Bump,
    work: &'b mut usize,
    classes: usize,
    /// For each set and class, whether the set holds the class.
    members: Vec<bool>,
    /// For each class, the first one that no lookbehind tells from it.
    lookalikes: Vec<usize>,
    states: Lists<'b, Path>,
    duties: Lists<'b, Duty>,
    /// For each state and class, the next state.
    transitions: Vec<u32>,
    /// What [`Self::spread`] has made of each list of paths.
    spreads: HashMap<(&'b [Path], Before), u32>,
    /// What [`Self::carry`] has made of each list of duties.
    carried: HashMap<(u32, usize), Option<u32>>,
    /// For each set, the state that reads one character of it.
    peeks: Vec<u32>,
    /// For each address, the last spread in which a path without duties branched there.
    branched: Vec<usize>,
    spreads_begun: usize,
}

impl<'b> Builder<'b> {
    fn new(
        assembly: &'b Assembly,
        sets: &[&Set],
        partition: &Partition,
        work: &'b mut usize,
        scratch: &'b Bump,
    ) -> Self {
        let examples = &partition.examples;
        let mut first_alike = HashMap::new();
        let lookalike = |(class, &example)| {
            let behind = assembly.peeked_behind.iter();
            let seen: Vec<_> = behind.map(|&set| sets[set as usize].contains(example)).collect();
            *first_alike.entry(seen).or_insert(class)
        };
        Self {
            assembly,
            scratch,
            work,
            classes: examples.len(),
            members: sets
                .iter()
                .flat_map(|set| examples.iter().map(|&c| set.contains(c)))
                .collect(),
            lookalikes: examples.iter().enumerate().map(lookalike).collect(),
            states: Lists::new(&[&[], &[MATCHED]]),
            duties: Lists::new(&[&[]]),
            transitions: [REJECT, ACCEPT].map(|state| vec![state; examples.len()]).concat(),
            spreads: HashMap::new(),
            carried: HashMap::new(),
            peeks: vec![UNKNOWN; sets.len()],
            branched: vec![0; assembly.words.len()],
            spreads_begun: 0,
        }
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        *self.work = self.work.saturating_sub(work);
        (*self.work > 0).then_some(())
    }

    fn at(&self, address: u32) -> (Instruction, u32) {
        match address {
            MATCH => (Instruction::Match, MATCH),
            _ => Instruction::decode(&self.assembly.words, address),
        }
    }

    fn holds(&self, set: u32, class: usize) -> bool {
        self.members[set as usize * self.classes + class]
    }

    /// The row of `start`, and a row for each state that can be reached from it.
    fn explore(&mut self, start: u32, most_rows: usize) -> Option<(u32, Vec<Row>)> {
        let (mut order, mut row_of) = (vec![REJECT, ACCEPT], vec![REJECT, ACCEPT]);
        let mut visit = |state: u32, order: &mut Vec<u32>| {
            row_of.resize(row_of.len().max(state as usize + 1), UNKNOWN);
            if row_of[state as usize] == UNKNOWN {
                row_of[state as usize] = narrow(order.len());
                order.push(state);
            }
            row_of[state as usize]
        };
        let (start, mut rows) = (visit(start, &mut order), Vec::new());
        while let Some(&state) = order.get(rows.len()) {
            if order.len() > most_rows {
                return None;
            }
            let mut next = Vec::with_capacity(self.classes);
            for class in 0..self.classes {
                next.push(visit(self.read(state, class)?, &mut order));
            }
            rows.push(Row { next, may_end: self.may_end(state)? });
        }
        Some((start, rows))
    }

    fn may_end(&mut self, state: u32) -> Option<bool> {
        let paths = self.states.lists[state as usize];
        'paths: for path in paths.iter().rev().take_while(|path| path.address == MATCH) {
            for duty in self.duties.lists[path.duties as usize] {
                self.spend(1)?;
                if self.may_end(duty.state)? == duty.negated {
                    continue 'paths;
                }
            }
            return Some(true);
        }
        Some(false)
    }

    /// The state after a character of `class`.
    fn read(&mut self, state: u32, class: usize) -> Option<u32> {
        let cell = state as usize * self.classes + class;
        if self.transitions[cell] != UNKNOWN {
            return Some(self.transitions[cell]);
        }
        let (paths, mut moved) = (self.states.lists[state as usize], Vec::new());
        self.spend(1 + paths.len())?;
        for &path in paths {
            let address = match self.at(path.address) {
                (Instruction::Take { set }, next) if self.holds(set, class) => next,
                (Instruction::Peek(Peek { set, .. }), _) if self.holds(set, class) => MATCH,
                (Instruction::Match, _) => MATCH,
                _ => continue,
            };
            if let Some(duties) = self.carry(path.duties, class)? {
                moved.push(Path { address, duties });
            }
        }
        self.transitions[cell] = self.spread(moved, Some(self.lookalikes[class]))?;
        Some(self.transitions[cell])
    }

    /// The duties after a character of `class`, or none if it breaks one.
    #[expect(clippy::option_option, reason = "as everywhere here, the outer one is the budget")]
    fn carry(&mut self, duties: u32, class: usize) -> Option<Option<u32>> {
        if duties == FREE {
            return Some(Some(FREE));
        }
        if let Some(&known) = self.carried.get(&(duties, class)) {
            return Some(known);
        }
        let mut later = Vec::new();
        for duty in self.duties.lists[duties as usize] {
            later.push(Duty { state: self.read(duty.state, class)?, ..*duty });
        }
        self.spend(later.len())?;
        let later = self.open_duties(later);
        self.carried.insert((duties, class), later);
        Some(later)
    }

    /// The number of the list of those `duties` that are not yet done, or none if one is broken.
    fn open_duties(&mut self, mut duties: Vec<Duty>) -> Option<u32> {
        if duties.iter().any(|duty| duty.state == if duty.negated { ACCEPT } else { REJECT }) {
            return None;
        }
        duties.retain(|duty| duty.state > ACCEPT);
        duties.sort_unstable();
        duties.dedup();
        Some(self.duties.number(&duties, self.scratch))
    }

    fn begin(&mut self, address: u32, before: Before) -> Option<u32> {
        self.spread(vec![Path { address, duties: FREE }], before)
    }

    /// The state in which the `moving` paths have gone as far as they can without reading.
    fn spread(&mut self, mut moving: Vec<Path>, before: Before) -> Option<u32> {
        if moving.is_empty() {
            return Some(REJECT);
        }
        if let Some(&known) = self.spreads.get(&(&moving[..], before)) {
            return Some(known);
        }
        let key = (&*self.scratch.alloc_slice_copy(&moving), before);
        self.spreads_begun += 1;
        let (this_spread, mut waiting) = (self.spreads_begun, Vec::new());
        let mut branched_with_duties = HashSet::default();
        while let Some(path) = moving.pop() {
            self.spend(1)?;
            let at = |address| Path { address, ..path };
            match self.at(path.address) {
                (Instruction::Match, _) => waiting.push(at(MATCH)),
                (Instruction::Jump { to }, _) => moving.push(at(to)),
                // Every loop has a fork.
                (Instruction::Fork { other }, next) => {
                    let is_new = if path.duties == FREE {
                        let last = &mut self.branched[path.address as usize];
                        std::mem::replace(last, this_spread) != this_spread
                    } else {
                        branched_with_duties.insert(path)
                    };
                    moving.extend([at(next), at(other)].into_iter().filter(|_| is_new));
                }
                (
                    Instruction::Peek(Peek { set, direction: Direction::Backward, negated }),
                    next,
                ) => {
                    if before.is_some_and(|class| self.holds(set, class)) != negated {
                        moving.push(at(next));
                    }
                }
                (Instruction::Peek(Peek { set, negated, .. }), next) => {
                    if self.peeks[set as usize] == UNKNOWN {
                        self.peeks[set as usize] =
                            self.state(vec![Path { duties: FREE, ..path }])?;
                    }
                    let duty = Duty { state: self.peeks[set as usize], negated };
                    self.take_on(duty, at(next), &mut moving)?;
                }
                (Instruction::Look { negated, exit, .. }, body) => {
                    let duty = Duty { state: self.begin(body, before)?, negated };
                    self.take_on(duty, at(exit), &mut moving)?;
                }
                _ => waiting.push(path),
            }
        }
        let state = self.state(waiting)?;
        self.spreads.insert(key, state);
        Some(state)
    }

    /// Lets `path` move on with one more duty, unless that is already broken.
    fn take_on(&mut self, duty: Duty, path: Path, moving: &mut Vec<Path>) -> Option<()> {
        let duties = self.duties.lists[path.duties as usize];
        self.spend(1 + duties.len())?;
        let duties = self.open_duties([duties, &[duty]].concat());
        moving.extend(duties.map(|duties| Path { duties, ..path }));
        Some(())
    }

    fn state(&mut self, mut paths: Vec<Path>) -> Option<u32> {
        if paths.contains(&MATCHED) {
            return Some(ACCEPT);
        }
        paths.sort_unstable();
        paths.dedup();
        let state = self.states.number(&paths, self.scratch);
        if self.transitions.len() == state as usize * self.classes {
            self.transitions.resize(self.transitions.len() + self.classes, UNKNOWN);
            self.spend(WORK_PER_STATE + self.classes / 4)?;
        }
        Some(state)
    }
}
