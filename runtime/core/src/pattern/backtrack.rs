//! Tries one path after another, in the order that ECMA-262 prescribes.
//!
//! Untried paths wait on a stack of their own, so only nested lookarounds recurse, and admission
//! bounds those. Every write to a register is logged, and undone when its path is given up.

use smallvec::{SmallVec, smallvec};

use super::OutOfSteps;
use super::characters::{CharSet, Peek};
use super::text::{Direction, Text};

/// How many steps one match may take: a step is an operation, a character or a register cleared.
pub const STEP_BUDGET: u32 = 4_000_000;

const UNSET: usize = usize::MAX;

/// A program for patterns with backreferences, or with too many required turns to write out.
#[derive(Clone, Copy, Debug)]
pub struct Backtracker<'a> {
    /// The operations, which run in order from the first.
    pub ops: &'a [Op],
    /// The sets that operations refer to.
    pub sets: &'a [CharSet<'a>],
    /// How many registers there are: two for each group and each loop.
    pub registers: u32,
    /// Whether a match can only begin at the start of the text.
    pub anchored: bool,
    /// The pairs of characters that differ only in case, in ascending order, if a backreference
    /// ignores case.
    pub case_pairs: &'a [u8],
}

/// One operation of a [`Backtracker`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Op {
    /// Reads from `min` to `max` characters of `set`, as many as it can first.
    Take { set: u32, min: u32, max: u32, direction: Direction },
    /// Goes on if `peek` holds.
    Peek { peek: Peek },
    /// Goes on at `exit` if the operations that follow match here or, if `negated`, do not.
    Look { negated: bool, exit: u32 },
    /// Goes on, and failing that, tries `other`.
    Fork { other: u32 },
    /// Goes on at `to`.
    Jump { to: u32 },
    /// Writes the position to `register`.
    Mark { register: u32 },
    /// Unsets the registers from `from` up to `to`.
    Clear { from: u32, to: u32 },
    /// Reads again the text between the positions in `register` and the one after it.
    Reference { register: u32, ignore_case: bool, direction: Direction },
    /// Starts a loop, whose turns `register` counts.
    Enter { register: u32 },
    /// Chooses between another turn of the loop and `exit`.
    Turn { register: u32, min: u32, max: u32, greedy: bool, exit: u32 },
    /// Ends a turn, which began at the position in the register after `register`, and goes back
    /// to `head`. Past `min` turns, an empty one fails.
    Again { register: u32, min: u32, head: u32 },
    /// The end of the pattern or of a lookaround.
    Match,
}

/// A path that has not been tried yet.
#[derive(Clone, Copy)]
struct Untried {
    op: u32,
    at: usize,
    /// How long the log of writes was.
    writes: usize,
    /// How many characters an [`Op::Take`] can still give back, and which way that is.
    spare: u32,
    retreat: Direction,
}

struct Search<'s> {
    program: &'s Backtracker<'s>,
    text: Text<'s>,
    steps_left: u32,
    registers: SmallVec<[usize; 16]>,
    /// Each register that was written, with the value that it had.
    writes: SmallVec<[(u32, usize); 32]>,
    untried: SmallVec<[Untried; 32]>,
}

impl Backtracker<'_> {
    /// An entry of [`case_pairs`](Self::case_pairs).
    #[must_use]
    pub fn case_pair(one: u32, other: u32) -> [u8; 8] {
        (u64::from(one) << 32 | u64::from(other)).to_be_bytes()
    }

    pub(super) fn is_match(&self, text: Text<'_>) -> Result<bool, OutOfSteps> {
        let mut search = Search {
            program: self,
            text,
            steps_left: STEP_BUDGET,
            registers: smallvec![UNSET; self.registers as usize],
            writes: SmallVec::new(),
            untried: SmallVec::new(),
        };
        let mut at = 0;
        while !search.matches(0, at)? {
            match text.read(at, Direction::Forward) {
                Some((_, after)) if !self.anchored => at = after,
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn differ_only_in_case(&self, one: u32, other: u32) -> bool {
        self.case_pairs.as_chunks().0.binary_search(&Self::case_pair(one, other)).is_ok()
    }
}

impl Search<'_> {
    /// Whether some path leads from `op` to an [`Op::Match`]. The first one keeps its captures,
    /// and the others are forgotten.
    fn matches(&mut self, mut op: u32, mut at: usize) -> Result<bool, OutOfSteps> {
        let (untried, writes) = (self.untried.len(), self.writes.len());
        loop {
            self.spend(1)?;
            if let Op::Match = self.program.ops[op as usize] {
                self.untried.truncate(untried);
                return Ok(true);
            }
            let Some(next) = self.execute(op, at)?.or_else(|| self.resume(untried)) else {
                self.undo(writes);
                return Ok(false);
            };
            (op, at) = next;
        }
    }

    /// The operation and position that follow `op`, unless it fails.
    fn execute(&mut self, op: u32, mut at: usize) -> Result<Option<(u32, usize)>, OutOfSteps> {
        let mut next = op + 1;
        match self.program.ops[op as usize] {
            Op::Take { set, min, max, direction } => {
                let taken = self.take(set, max, direction, &mut at)?;
                if taken < min {
                    return Ok(None);
                }
                if taken > min {
                    self.postpone(next, at, taken - min, direction.reversed());
                }
            }
            Op::Peek { peek } if peek.holds(self.program.sets, self.text, at) => {}
            Op::Peek { .. } | Op::Match => return Ok(None),
            Op::Look { negated, exit } => {
                if self.matches(next, at)? == negated {
                    return Ok(None);
                }
                next = exit;
            }
            Op::Fork { other } => self.postpone(other, at, 0, Direction::Backward),
            Op::Jump { to } => next = to,
            Op::Mark { register } => self.write(register, at),
            Op::Clear { from, to } => {
                self.spend(to - from)?;
                (from..to).for_each(|register| self.write(register, UNSET));
            }
            Op::Reference { register, ignore_case, direction } => {
                let after = self.read_again(register as usize, ignore_case, direction, at)?;
                return Ok(after.map(|after| (next, after)));
            }
            Op::Enter { register } => self.write(register, 0),
            Op::Turn { register, min, max, greedy, exit } => {
                let turns = self.registers[register as usize];
                if turns == max as usize {
                    next = exit;
                } else if turns >= min as usize {
                    let other = if greedy { exit } else { std::mem::replace(&mut next, exit) };
                    self.postpone(other, at, 0, Direction::Backward);
                }
            }
            Op::Again { register, min, head } => {
                let turns = self.registers[register as usize];
                if turns >= min as usize && at == self.registers[register as usize + 1] {
                    return Ok(None);
                }
                self.write(register, turns + 1);
                next = head;
            }
        }
        Ok(Some((next, at)))
    }

    /// Moves `at` over up to `max` characters of `set`, and counts them.
    fn take(
        &mut self,
        set: u32,
        max: u32,
        direction: Direction,
        at: &mut usize,
    ) -> Result<u32, OutOfSteps> {
        let mut taken = 0;
        while taken < max
            && let Some((character, beyond)) = self.text.read(*at, direction)
            && self.program.sets[set as usize].contains(character)
        {
            self.spend(1)?;
            (*at, taken) = (beyond, taken + 1);
        }
        Ok(taken)
    }

    /// The position beyond a copy of a capture. A group that has captured nothing matches empty.
    fn read_again(
        &mut self,
        register: usize,
        ignore_case: bool,
        direction: Direction,
        mut at: usize,
    ) -> Result<Option<usize>, OutOfSteps> {
        let (start, end) = (self.registers[register], self.registers[register + 1]);
        if start == UNSET || end == UNSET {
            return Ok(Some(at));
        }
        let (mut from, to) =
            if direction == Direction::Forward { (start, end) } else { (end, start) };
        while from != to
            && let Some((wanted, next)) = self.text.read(from, direction)
        {
            self.spend(1)?;
            let Some((found, beyond)) = self.text.read(at, direction) else { return Ok(None) };
            if found != wanted && !(ignore_case && self.program.differ_only_in_case(found, wanted))
            {
                return Ok(None);
            }
            (from, at) = (next, beyond);
        }
        Ok(Some(at))
    }

    fn postpone(&mut self, op: u32, at: usize, spare: u32, retreat: Direction) {
        self.untried.push(Untried { op, at, writes: self.writes.len(), spare, retreat });
    }

    /// Takes up the latest untried path, leaving the first `floor` alone.
    fn resume(&mut self, floor: usize) -> Option<(u32, usize)> {
        let path = self.untried[floor..].last_mut()?;
        if path.spare > 0 {
            path.spare -= 1;
            (_, path.at) = self.text.read(path.at, path.retreat)?;
        }
        let Untried { op, at, writes, spare, .. } = *path;
        if spare == 0 {
            self.untried.pop();
        }
        self.undo(writes);
        Some((op, at))
    }

    fn write(&mut self, register: u32, value: usize) {
        let old = std::mem::replace(&mut self.registers[register as usize], value);
        if old != value {
            self.writes.push((register, old));
        }
    }

    fn undo(&mut self, writes: usize) {
        while self.writes.len() > writes
            && let Some((register, old)) = self.writes.pop()
        {
            self.registers[register as usize] = old;
        }
    }

    fn spend(&mut self, steps: u32) -> Result<(), OutOfSteps> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(OutOfSteps)?;
        Ok(())
    }
}
