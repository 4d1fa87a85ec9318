//! Turns a tree without backreferences into the steps of a nondeterministic automaton.
//!
//! Steps are made last to first, so each one knows its successor and none is a mere jump.

use bumpalo::Bump;
use toolgate_core::pattern::Direction::{self, Backward, Forward};
use toolgate_core::pattern::{Counts, Nfa, Peek, Scan, Step, UNBOUNDED};

use super::narrow;
use super::set::Set;
use super::tree::{ANY, Node, Repeat};

/// A match keeps a bit for each lookaround and byte of text.
const MOST_LOOKS: usize = 256;

/// The index of the one [`Step::Match`], which all scans share.
pub(super) const MATCH: u32 = 0;

static ANY_CHARACTER: Node = Node::Take(ANY);

/// Who will read the steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// [`Nfa`], for which a lookaround is a search in the opposite direction.
    Simulation,
    /// The builder of a table, which follows a lookahead from where it stands, sees one character
    /// back and none ahead.
    Table,
}

/// An automaton whose sets are still those of the tree.
pub(super) struct Automaton {
    pub(super) steps: Vec<Step>,
    pub(super) looks: Vec<Scan>,
    pub(super) main: Scan,
}

impl Automaton {
    /// Gives up past `most_steps`, or on what `purpose` cannot do.
    pub(super) fn new(root: &Node, purpose: Purpose, most_steps: usize) -> Option<Self> {
        let mut assembler = Assembler {
            purpose,
            most_steps,
            steps: vec![Step::Match],
            looks: Vec::new(),
            look_nodes: Vec::new(),
        };
        let is_better_backward = purpose == Purpose::Simulation
            && root.is_anchored(Forward)
            && !root.is_anchored(Backward);
        let main = assembler.search(root, if is_better_backward { Backward } else { Forward })?;
        Some(Self { steps: assembler.steps, looks: assembler.looks, main })
    }

    /// Renumbers the sets so that only those in use are left, and returns them.
    pub(super) fn adopt<'s>(&mut self, sets: &'s [Set]) -> Vec<&'s Set> {
        let mut indices: Vec<&mut u32> = self.steps.iter_mut().filter_map(set_of).collect();
        let mut used: Vec<u32> = indices.iter().map(|index| **index).collect();
        used.sort_unstable();
        used.dedup();
        for index in &mut indices {
            **index = narrow(used.partition_point(|other| other < index));
        }
        used.iter().map(|&index| &sets[index as usize]).collect()
    }

    pub(super) fn into_nfa<'a>(mut self, sets: &[Set], arena: &'a Bump) -> Nfa<'a> {
        let sets = self.adopt(sets).into_iter().map(|set| set.to_char_set(arena));
        Nfa {
            steps: arena.alloc_slice_copy(&self.steps),
            sets: arena.alloc_slice_fill_iter(sets),
            looks: arena.alloc_slice_copy(&self.looks),
            main: self.main,
        }
    }
}

fn set_of(step: &mut Step) -> Option<&mut u32> {
    match step {
        Step::Take { set, .. }
        | Step::TakeMany { set, .. }
        | Step::Peek { peek: Peek { set, .. }, .. } => Some(set),
        Step::Look { .. } | Step::Fork { .. } | Step::Turn { .. } | Step::Match => None,
    }
}

struct Assembler<'t> {
    purpose: Purpose,
    most_steps: usize,
    steps: Vec<Step>,
    looks: Vec<Scan>,
    /// The node behind each of `looks`, so that the copies in a repeat share one scan.
    look_nodes: Vec<&'t Node>,
}

/// The surroundings of a node.
#[derive(Clone, Copy)]
struct Place {
    direction: Direction,
    /// The first counter that no repeat around the node uses.
    counter: u8,
}

impl<'t> Assembler<'t> {
    fn push(&mut self, step: Step) -> Option<u32> {
        self.steps.push(step);
        (self.steps.len() <= self.most_steps).then(|| narrow(self.steps.len() - 1))
    }

    /// A scan in which `node` may begin anywhere.
    fn search(&mut self, node: &'t Node, direction: Direction) -> Option<Scan> {
        let place = Place { direction, counter: 0 };
        let mut start = self.node(node, MATCH, place)?;
        if !node.is_anchored(direction.reversed()) {
            (start, _) = self.endless(&ANY_CHARACTER, start, place)?;
        }
        Some(Scan { start, direction })
    }

    /// The first step of `node` followed by `next`.
    fn node(&mut self, node: &'t Node, next: u32, place: Place) -> Option<u32> {
        match *node {
            Node::Take(set) => self.push(Step::Take { set, next }),
            Node::Peek(Peek { direction: Forward, negated, .. })
                if self.purpose == Purpose::Table =>
            {
                let look = self.look(node)?;
                self.push(Step::Look { look, negated, next })
            }
            Node::Peek(peek) => self.push(Step::Peek { peek, next }),
            Node::Look { negated, .. } => {
                let look = self.look(node)?;
                self.push(Step::Look { look, negated, next })
            }
            Node::Sequence(ref parts) => {
                let precede = |next, part| self.node(part, next, place);
                match place.direction {
                    Forward => parts.iter().try_rfold(next, precede),
                    Backward => parts.iter().try_fold(next, precede),
                }
            }
            Node::Choice(ref options) => {
                let (first, others) = options.split_first()?;
                let first = self.node(first, next, place)?;
                others.iter().try_fold(first, |other, option| {
                    let next = self.node(option, next, place)?;
                    self.push(Step::Fork { next, other })
                })
            }
            Node::Repeat(ref repeat) => self.repeat(repeat, next, place),
            Node::Capture { .. } | Node::Reference { .. } => None,
        }
    }

    /// The number of the scan for a lookaround.
    fn look(&mut self, node: &'t Node) -> Option<u32> {
        let is_same = |&known: &&Node| {
            std::ptr::eq(known, node) || (matches!(node, Node::Peek(_)) && known == node)
        };
        if let Some(known) = self.look_nodes.iter().position(is_same) {
            return Some(narrow(known));
        }
        let ahead = |start| Scan { start, direction: Forward };
        let scan = match (node, self.purpose) {
            (Node::Look { body, direction, .. }, Purpose::Simulation) => {
                self.search(body, direction.reversed())?
            }
            (Node::Look { body, direction: Forward, .. }, Purpose::Table) => {
                ahead(self.node(body, MATCH, Place { direction: Forward, counter: 0 })?)
            }
            (&Node::Peek(Peek { set, .. }), _) => {
                ahead(self.push(Step::Take { set, next: MATCH })?)
            }
            _ => return None,
        };
        self.looks.push(scan);
        self.look_nodes.push(node);
        (self.looks.len() <= MOST_LOOKS).then(|| narrow(self.looks.len() - 1))
    }

    fn repeat(&mut self, repeat: &'t Repeat, exit: u32, place: Place) -> Option<u32> {
        let (body, mut required) = (&repeat.body, repeat.min);
        let next = match repeat.optional() {
            UNBOUNDED => {
                let (head, first_turn) = self.endless(body, exit, place)?;
                // Entering at the body saves a copy of it, or 2^n copies in n nested loops.
                required = required.saturating_sub(1);
                if repeat.min == 0 { head } else { first_turn }
            }
            most @ 2.. if place.counter < Counts::COUNTERS => {
                let (head, counter) = (self.push(Step::Match)?, place.counter);
                let next = self.node(body, head, Place { counter: counter + 1, ..place })?;
                self.steps[head as usize] = Step::Turn { counter, most, next, exit };
                head
            }
            optional => (0..optional).try_fold(exit, |next, _| {
                let next = self.node(body, next, place)?;
                self.push(Step::Fork { next, other: exit })
            })?,
        };
        match *body {
            Node::Take(set) if required > 1 => {
                self.push(Step::TakeMany { set, count: required, next })
            }
            _ => (0..required).try_fold(next, |next, _| self.node(body, next, place)),
        }
    }

    /// A loop over `body`: the step that chooses between it and `exit`, and its own first step.
    fn endless(&mut self, body: &'t Node, exit: u32, place: Place) -> Option<(u32, u32)> {
        let head = self.push(Step::Match)?;
        let next = self.node(body, head, place)?;
        self.steps[head as usize] = Step::Fork { next, other: exit };
        Some((head, next))
    }
}
