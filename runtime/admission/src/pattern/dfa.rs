//! Builds a table from an automaton, by the subset construction.
//!
//! A state is a set of paths. A path that passes a lookahead takes on a *duty*: the lookahead's
//! own state, which reads the following characters along with it and must end up accepting or, if
//! negated, rejecting. So a lookahead anywhere in a pattern, `$` included, costs a match nothing.

use std::hash::Hash;

use bumpalo::Bump;
use foldhash::{HashMap, HashMapExt};
use toolgate_core::pattern::{Counts, Engine, Step};

use super::alphabet::Partition;
use super::narrow;
use super::nfa::{Automaton, MATCH};
use super::set::Set;
use super::table::{self, Row};

/// The states that reject and accept whatever follows.
const REJECT: u32 = 0;
const ACCEPT: u32 = 1;
const UNKNOWN: u32 = u32::MAX;
/// The empty list of duties.
const FREE: u32 = 0;

/// What making a state costs, in units of one path moved by one step.
const WORK_PER_STATE: usize = 16;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Path {
    step: u32,
    /// How many characters of a [`Step::TakeMany`] it has read.
    taken: u32,
    duties: u32,
    counts: Counts,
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

/// Builds the table, unless it is too large or that takes more than the `work` that is left.
pub(super) fn build<'a>(
    mut automaton: Automaton,
    sets: &[Set],
    work: &mut usize,
    arena: &'a Bump,
) -> Option<Engine<'a>> {
    let sets = automaton.adopt(sets);
    // A repeat nearly always needs a state for each turn, so a long one is not worth trying.
    let turns = automaton.steps.iter().map(|step| match *step {
        Step::TakeMany { count: turns, .. } | Step::Turn { most: turns, .. } => turns as usize,
        _ => 0,
    });
    if sets.len() > usize::from(u8::MAX) || turns.max()?.saturating_mul(4 * WORK_PER_STATE) > *work
    {
        return None;
    }
    let partition = Partition::new(&sets)?;
    let scratch = Bump::new();
    let mut builder = Builder::new(&automaton, &sets, &partition, work, &scratch);
    let start = builder.begin(automaton.main.start, None)?;
    if start == ACCEPT {
        return Some(Engine::Prefix(""));
    }
    let (start, rows) = builder.explore(start)?;

    table::lay_out(&rows, start, &partition, arena).map(Engine::Dfa)
}

/// The class of the character before a position, if there is one.
type Before = Option<usize>;

struct Builder<'b> {
    automaton: &'b Automaton,
    scratch: &'b Bump,
    work: &'b mut usize,
    classes: usize,
    /// For each set and class, whether the set holds the class.
    members: Vec<bool>,
    /// For each class, the first one that no [`Step::Peek`] tells from it.
    lookalikes: Vec<usize>,
    states: Lists<'b, Path>,
    duties: Lists<'b, Duty>,
    /// For each state and class, the next state.
    transitions: Vec<u32>,
    /// What [`Self::spread`] has made of each list of paths.
    spreads: HashMap<(&'b [Path], Before), u32>,
    /// What [`Self::carry`] has made of each list of duties.
    carried: HashMap<(u32, usize), Option<u32>>,
    /// For each step, the paths that have branched there, and in which spread.
    branched: Vec<(usize, Vec<Path>)>,
    spreads_begun: usize,
}

impl<'b> Builder<'b> {
    fn new(
        automaton: &'b Automaton,
        sets: &[&Set],
        partition: &Partition,
        work: &'b mut usize,
        scratch: &'b Bump,
    ) -> Self {
        let examples = &partition.examples;
        let holds = |set: u32, class: usize| sets[set as usize].contains(examples[class]);
        let mut peeked: Vec<u32> = (automaton.steps.iter())
            .filter_map(
                |step| if let Step::Peek { peek, .. } = step { Some(peek.set) } else { None },
            )
            .collect();
        peeked.sort_unstable();
        peeked.dedup();
        let are_alike = |one, other| peeked.iter().all(|&set| holds(set, one) == holds(set, other));
        let lookalike = |class| (0..class).find(|&other| are_alike(class, other)).unwrap_or(class);
        Self {
            automaton,
            scratch,
            work,
            classes: examples.len(),
            members: sets
                .iter()
                .flat_map(|set| examples.iter().map(|&c| set.contains(c)))
                .collect(),
            lookalikes: (0..examples.len()).map(lookalike).collect(),
            states: Lists::new(&[&[], scratch.alloc([Path::default()])]),
            duties: Lists::new(&[&[]]),
            transitions: [REJECT, ACCEPT].map(|state| vec![state; examples.len()]).concat(),
            spreads: HashMap::new(),
            carried: HashMap::new(),
            branched: vec![(0, Vec::new()); automaton.steps.len()],
            spreads_begun: 0,
        }
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        *self.work = self.work.saturating_sub(work);
        (*self.work > 0).then_some(())
    }

    fn holds(&self, set: u32, class: usize) -> bool {
        self.members[set as usize * self.classes + class]
    }

    /// The row of `start`, and a row for each state that can be reached from it.
    fn explore(&mut self, start: u32) -> Option<(u32, Vec<Row>)> {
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
        'paths: for path in paths.iter().take_while(|path| path.step == MATCH) {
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
        self.spend(paths.len())?;
        for &path in paths {
            let (step, taken) = match self.automaton.steps[path.step as usize] {
                Step::Take { set, next } if self.holds(set, class) => (next, 0),
                Step::TakeMany { set, count, next } if self.holds(set, class) => {
                    if path.taken + 1 == count { (next, 0) } else { (path.step, path.taken + 1) }
                }
                Step::Match => (path.step, 0),
                _ => continue,
            };
            if let Some(duties) = self.carry(path.duties, class)? {
                moved.push(Path { step, taken, duties, ..path });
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

    fn begin(&mut self, step: u32, before: Before) -> Option<u32> {
        self.spread(vec![Path { step, ..Path::default() }], before)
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
        while let Some(path) = moving.pop() {
            self.spend(1)?;
            match self.automaton.steps[path.step as usize] {
                Step::Take { .. } | Step::TakeMany { .. } | Step::Match => waiting.push(path),
                Step::Peek { peek, next } => {
                    if before.is_some_and(|class| self.holds(peek.set, class)) != peek.negated {
                        moving.push(Path { step: next, ..path });
                    }
                }
                Step::Look { look, negated, next } => {
                    let state = self.begin(self.automaton.looks[look as usize].start, before)?;
                    let duties = self.duties.lists[path.duties as usize];
                    self.spend(duties.len())?;
                    let duties = self.open_duties([duties, &[Duty { state, negated }]].concat());
                    moving.extend(duties.map(|duties| Path { step: next, duties, ..path }));
                }
                _ if self.has_branched(path, this_spread)? => {}
                Step::Fork { next, other } => {
                    moving.extend([next, other].map(|step| Path { step, ..path }));
                }
                Step::Turn { counter, most, next, exit } => {
                    let turned = path.counts.turned(counter, most);
                    moving.extend(turned.map(|counts| Path { step: next, counts, ..path }));
                    moving.push(Path { step: exit, counts: path.counts.exited(counter), ..path });
                }
            }
        }
        let state = self.state(waiting)?;
        self.spreads.insert(key, state);
        Some(state)
    }

    /// Whether a path that covers `path` has been here in this spread. Every loop has a branch.
    fn has_branched(&mut self, path: Path, this_spread: usize) -> Option<bool> {
        let (spread, earlier) = &mut self.branched[path.step as usize];
        if std::mem::replace(spread, this_spread) != this_spread {
            earlier.clear();
        }
        let (compared, is_covered) =
            (earlier.len(), earlier.iter().any(|other| other.covers(path)));
        if !is_covered {
            earlier.push(path);
        }
        self.spend(compared).map(|()| is_covered)
    }

    fn state(&mut self, mut paths: Vec<Path>) -> Option<u32> {
        paths.sort_unstable();
        paths.dedup_by(|later, earlier| earlier.covers(*later));
        if paths.first() == Some(&Path::default()) {
            return Some(ACCEPT);
        }
        let state = self.states.number(&paths, self.scratch);
        if self.transitions.len() == state as usize * self.classes {
            self.transitions.resize(self.transitions.len() + self.classes, UNKNOWN);
            self.spend(WORK_PER_STATE)?;
        }
        Some(state)
    }
}

impl Path {
    fn covers(self, other: Self) -> bool {
        (self.step, self.taken, self.duties) == (other.step, other.taken, other.duties)
            && self.counts.covers(other.counts)
    }
}
