//! Turns a tree into the operations of a backtracker. Nothing is copied, so any tree fits.

use bumpalo::Bump;
use toolgate_core::pattern::Direction::{self, Backward, Forward};
use toolgate_core::pattern::{Backtracker, Op};

use super::tree::{Node, Repeat, Tree};
use super::{narrow, unicode};

pub(super) fn build<'a>(tree: &Tree, arena: &'a Bump) -> Backtracker<'a> {
    let mut assembler = Assembler { ops: Vec::new(), registers: 2 * tree.groups };
    assembler.node(&tree.root, Forward);
    assembler.ops.push(Op::Match);

    let needs_cases =
        assembler.ops.iter().any(|op| matches!(op, Op::Reference { ignore_case: true, .. }));
    let pairs = if needs_cases { unicode::case_pairs(tree.units) } else { &[] };
    let pairs = pairs.iter().map(|&(one, other)| Backtracker::case_pair(one, other));
    Backtracker {
        ops: arena.alloc_slice_copy(&assembler.ops),
        sets: arena.alloc_slice_fill_iter(tree.sets.iter().map(|set| set.to_char_set(arena))),
        registers: assembler.registers,
        anchored: tree.root.is_anchored(Backward),
        case_pairs: arena.alloc_slice_fill_iter(pairs).as_flattened(),
    }
}

struct Assembler {
    ops: Vec<Op>,
    /// Groups have the first registers, and loops take theirs from here.
    registers: u32,
}

impl Assembler {
    fn here(&self) -> u32 {
        narrow(self.ops.len())
    }

    /// Keeps a place for an operation whose target is not known yet.
    fn reserve(&mut self) -> usize {
        self.ops.push(Op::Match);
        self.ops.len() - 1
    }

    fn node(&mut self, node: &Node, direction: Direction) {
        match *node {
            Node::Take(set) => self.ops.push(Op::Take { set, min: 1, max: 1, direction }),
            Node::Peek(peek) => self.ops.push(Op::Peek { peek }),
            Node::Sequence(ref parts) => match direction {
                Forward => parts.iter().for_each(|part| self.node(part, direction)),
                Backward => parts.iter().rev().for_each(|part| self.node(part, direction)),
            },
            Node::Choice(ref options) => self.choice(options, direction),
            Node::Repeat(ref repeat) => self.repeat(repeat, direction),
            Node::Look { ref body, direction, negated } => {
                let look = self.reserve();
                self.node(body, direction);
                self.ops.push(Op::Match);
                self.ops[look] = Op::Look { negated, exit: self.here() };
            }
            Node::Capture { group, ref body } => {
                let entry = 2 * group + u32::from(direction == Backward);
                self.ops.push(Op::Mark { register: entry });
                self.node(body, direction);
                self.ops.push(Op::Mark { register: entry ^ 1 });
            }
            Node::Reference { group, ignore_case } => {
                self.ops.push(Op::Reference { register: 2 * group, ignore_case, direction });
            }
        }
    }

    fn choice(&mut self, options: &[Node], direction: Direction) {
        let Some((last, others)) = options.split_last() else { return };
        let mut jumps = Vec::new();
        for option in others {
            let fork = self.reserve();
            self.node(option, direction);
            jumps.push(self.reserve());
            self.ops[fork] = Op::Fork { other: self.here() };
        }
        self.node(last, direction);
        for jump in jumps {
            self.ops[jump] = Op::Jump { to: self.here() };
        }
    }

    fn repeat(&mut self, repeat: &Repeat, direction: Direction) {
        let Repeat { ref body, min, max, greedy, ref groups } = *repeat;
        if let Node::Take(set) = *body
            && (greedy || min == max)
        {
            return self.ops.push(Op::Take { set, min, max, direction });
        }
        let register = self.registers;
        self.registers += 2;
        self.ops.push(Op::Enter { register });
        let head = self.reserve();
        self.ops.push(Op::Mark { register: register + 1 });
        if !groups.is_empty() {
            self.ops.push(Op::Clear { from: 2 * groups.start, to: 2 * groups.end });
        }
        self.node(body, direction);
        self.ops.push(Op::Again { register, min, head: narrow(head) });
        self.ops[head] = Op::Turn { register, min, max, greedy, exit: self.here() };
    }
}
