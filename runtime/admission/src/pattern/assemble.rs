//! Turns a tree into instructions.
//!
//! Nothing is copied except for a table, so the code of a pattern is in proportion to its source.

use foldhash::HashMap;
use toolgate_core::pattern::Direction::{self, Backward, Forward};
use toolgate_core::pattern::listing::Pass;
use toolgate_core::pattern::{COUNTERS, FIRST_CLASS, Instruction, Peek, UNBOUNDED};

use super::set::{ANY, narrow};
use super::tree::{Node, Repeat};

/// The builder of a table recurses over lookaheads within each other.
const MOST_TABLE_LOOKS: u32 = 8;

/// Who will follow the instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// The builder of a table. It has no counters, and looks only one character back. Every set,
    /// single characters included, is an index into [`Assembly::sets`].
    Table { most_words: usize },
    /// The matcher of every path at once, for which a lookaround is a search the other way.
    Nfa,
    /// The backtracker. The groups of the pattern have its first `registers`.
    Backtracker { registers: u32 },
}

/// Instructions, with what they refer to.
#[derive(Default)]
pub(super) struct Assembly {
    pub(super) words: Vec<[u8; 4]>,
    /// The tree's number for each set that is in use.
    pub(super) sets: Vec<u32>,
    /// The sets that are looked for behind a position, for a table.
    pub(super) peeked_behind: Vec<u32>,
    pub(super) passes: Vec<Pass>,
    pub(super) registers: u32,
    /// Whether a backreference ignores case.
    pub(super) needs_folds: bool,
}

impl Assembly {
    /// Gives up on what `target` cannot do. The backtracker can do everything.
    pub(super) fn new(root: &Node, target: Target) -> Option<Self> {
        let mut assembler =
            Assembler { target, out: Self::default(), sets: HashMap::default(), open_looks: 0 };
        if let Target::Backtracker { registers } = target {
            assembler.out.registers = registers;
        }
        let is_better_backward =
            target == Target::Nfa && root.is_anchored(Forward) && !root.is_anchored(Backward);
        assembler.search(root, if is_better_backward { Backward } else { Forward })?;
        assembler.out.peeked_behind.sort_unstable();
        assembler.out.peeked_behind.dedup();
        Some(assembler.out)
    }
}

struct Assembler {
    target: Target,
    out: Assembly,
    /// The inverse of [`Assembly::sets`].
    sets: HashMap<u32, u32>,
    open_looks: u32,
}

/// The surroundings of a node.
#[derive(Clone, Copy)]
struct Place {
    direction: Direction,
    /// How many counted loops are around it in its pass.
    counters: u32,
}

impl Assembler {
    fn here(&self) -> u32 {
        narrow(self.out.words.len())
    }

    /// Appends an instruction, and returns its address.
    fn push(&mut self, instruction: Instruction) -> u32 {
        let address = self.here();
        self.out.words.extend(instruction.encode());
        address
    }

    /// Rewrites an instruction that was pushed before its target was known.
    fn patch(&mut self, address: u32, instruction: Instruction) {
        for (word, new) in self.out.words[address as usize..].iter_mut().zip(instruction.encode()) {
            *word = new;
        }
    }

    fn fork(&mut self) -> u32 {
        self.push(Instruction::Fork { other: 0 })
    }

    fn join(&mut self, fork: u32) {
        self.patch(fork, Instruction::Fork { other: self.here() });
    }

    fn set(&mut self, set: u32) -> u32 {
        let first = match self.target {
            Target::Table { .. } => 0,
            _ if set < FIRST_CLASS => return set,
            _ => FIRST_CLASS,
        };
        *self.sets.entry(set).or_insert_with(|| {
            self.out.sets.push(set);
            first + narrow(self.out.sets.len() - 1)
        })
    }

    /// A pass in which `node` may begin anywhere, at the earliest place first.
    fn search(&mut self, node: &Node, direction: Direction) -> Option<()> {
        let (start, place) = (self.here(), Place { direction, counters: 0 });
        let later = (!node.is_anchored(direction.reversed())).then(|| self.fork());
        self.node(node, place)?;
        self.push(Instruction::Match);
        if let Some(later) = later {
            self.join(later);
            self.node(&Node::Take(ANY), place)?;
            self.push(Instruction::Jump { to: start });
        }
        self.out.passes.push(Pass { start, direction });
        Some(())
    }

    fn node(&mut self, node: &Node, place: Place) -> Option<()> {
        match *node {
            Node::Sequence(ref parts) => {
                for index in 0..parts.len() {
                    let is_forward = place.direction == Forward;
                    self.node(
                        &parts[if is_forward { index } else { parts.len() - 1 - index }],
                        place,
                    )?;
                }
            }
            Node::Choice(ref options) => self.choice(options, place)?,
            Node::Repeat(ref repeat) => self.repeat(repeat, place)?,
            Node::Look { ref body, direction, negated } => self.look(body, direction, negated)?,
            Node::Capture { register, name, ref body } => {
                self.capture(register, name, body, place)?;
            }
            Node::Take(_) | Node::Peek(_) | Node::Reference { .. } => self.leaf(node),
        }
        match self.target {
            Target::Table { most_words } if self.out.words.len() > most_words => None,
            _ => Some(()),
        }
    }

    fn leaf(&mut self, node: &Node) {
        let instruction = match *node {
            Node::Take(set) => Instruction::Take { set: self.set(set) },
            Node::Peek(peek) => {
                let set = self.set(peek.set);
                self.out.peeked_behind.extend((peek.direction == Backward).then_some(set));
                Instruction::Peek(Peek { set, ..peek })
            }
            Node::Reference { register, by_name, ignore_case } => {
                self.out.needs_folds |= ignore_case;
                Instruction::Reference { register, by_name, ignore_case }
            }
            _ => return,
        };
        self.push(instruction);
    }

    fn choice(&mut self, options: &[Node], place: Place) -> Option<()> {
        let (last, others) = options.split_last()?;
        let mut jumps = Vec::new();
        for option in others {
            let fork = self.fork();
            self.node(option, place)?;
            jumps.push(self.push(Instruction::Jump { to: 0 }));
            self.join(fork);
        }
        self.node(last, place)?;
        for jump in jumps {
            self.patch(jump, Instruction::Jump { to: self.here() });
        }
        Some(())
    }

    fn look(&mut self, body: &Node, direction: Direction, negated: bool) -> Option<()> {
        let look = self.push(Instruction::Look { number: 0, direction, negated, exit: 0 });
        self.open_looks += 1;
        match self.target {
            Target::Nfa => self.search(body, direction.reversed())?,
            Target::Table { .. } if direction == Backward || self.open_looks > MOST_TABLE_LOOKS => {
                return None;
            }
            _ => {
                self.node(body, Place { direction, counters: 0 })?;
                self.push(Instruction::Match);
            }
        }
        self.open_looks -= 1;
        let number = narrow(self.out.passes.len().saturating_sub(1));
        self.patch(look, Instruction::Look { number, direction, negated, exit: self.here() });
        Some(())
    }

    fn capture(&mut self, group: u32, name: Option<u32>, body: &Node, place: Place) -> Option<()> {
        let entry = group + u32::from(place.direction == Backward);
        self.push(Instruction::Mark { register: entry });
        self.node(body, place)?;
        self.push(Instruction::Mark { register: entry ^ 1 });
        if let Some(register) = name {
            self.push(Instruction::Name { register, group });
        }
        Some(())
    }

    fn repeat(&mut self, repeat: &Repeat, place: Place) -> Option<()> {
        let Repeat { ref body, mut min, mut max, greedy, .. } = *repeat;
        match (self.target, body) {
            (Target::Backtracker { .. }, &Node::Take(set)) if greedy || min == max => {
                let set = self.set(set);
                self.push(Instruction::TakeMany { set, min, max });
                return Some(());
            }
            (Target::Backtracker { .. }, _) => {
                self.out.registers += 3;
                return self.counted(repeat, (min, max), self.out.registers - 3, place);
            }
            (Target::Nfa, &Node::Take(set)) if min > 1 => {
                let set = self.set(set);
                self.push(Instruction::TakeMany { set, min, max: min });
                (min, max) = (0, if max == UNBOUNDED { max } else { max - min });
            }
            _ => {}
        }
        if self.target == Target::Nfa && (min > 1 || (2..UNBOUNDED).contains(&max)) {
            let counter = Some(place.counters).filter(|&used| (used as usize) < COUNTERS)?;
            self.counted(repeat, (min, max), counter, Place { counters: counter + 1, ..place })
        } else {
            self.written_out(body, (min, max), place)
        }
    }

    fn counted(
        &mut self,
        repeat: &Repeat,
        (min, max): (u32, u32),
        counter: u32,
        place: Place,
    ) -> Option<()> {
        let Repeat { ref body, greedy, ref registers, .. } = *repeat;
        self.push(Instruction::Enter { counter, min, max });
        let head = self.push(Instruction::Turn { counter, greedy, exit: 0 });
        if !registers.is_empty() {
            self.push(Instruction::Clear { from: registers.start, to: registers.end });
        }
        self.node(body, place)?;
        self.push(Instruction::Again { counter, head });
        self.patch(head, Instruction::Turn { counter, greedy, exit: self.here() });
        Some(())
    }

    /// A copy of `body` for each turn, the last of which loops if there is no bound.
    fn written_out(&mut self, body: &Node, (min, max): (u32, u32), place: Place) -> Option<()> {
        let (mut skips, mut last) = (Vec::new(), 0);
        for turn in 0..if max == UNBOUNDED { min.max(1) } else { max } {
            if turn >= min {
                skips.push(self.fork());
            }
            last = self.here();
            self.node(body, place)?;
        }
        if max == UNBOUNDED {
            self.push(Instruction::Fork { other: last });
        }
        for skip in skips {
            self.join(skip);
        }
        Some(())
    }
}
