//! Tries one path after another, in the order that ECMA-262 prescribes.
//!
//! Untried paths wait on a stack of their own, so only nested lookarounds recurse, and admission
//! bounds those. Every write to a register is logged, and undone when its path is given up.
//!
//! A group has two registers, for its ends. A loop has three: the fewest and the most turns that
//! are left, and where the current turn began if it is optional.

use super::instruction::{Instruction, UNBOUNDED};
use super::listing::Listing;
use super::steps::{OutOfSteps, Steps, check_waiting};
use super::text::Direction::{self, Forward};

const UNSET: usize = usize::MAX;

/// An address, and a position in the text.
type Path = (u32, usize);

/// A path that has not been tried yet.
#[derive(Clone, Copy)]
struct Untried {
    address: u32,
    at: usize,
    /// How long the log of writes was.
    writes: usize,
    /// How many characters a `TakeMany` can still give back.
    spare: u32,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Memory {
    registers: Vec<usize>,
    /// Each register that was written, with the value that it had.
    writes: Vec<(u32, usize)>,
    untried: Vec<Untried>,
}

struct Search<'s> {
    listing: &'s Listing<'s>,
    text: &'s str,
    steps: &'s mut Steps,
    memory: &'s mut Memory,
}

pub(super) fn is_match(
    listing: &Listing<'_>,
    text: &str,
    steps: &mut Steps,
    memory: &mut Memory,
) -> Result<bool, OutOfSteps> {
    steps.spend(listing.registers() / 8)?;
    memory.registers.clear();
    memory.registers.resize(listing.registers(), UNSET);
    memory.writes.clear();
    memory.untried.clear();
    Search { listing, text, steps, memory }.matches((0, 0), Forward)
}

impl Search<'_> {
    /// Whether `path` can go on to a `Match`. The first way there keeps its captures, and the
    /// others are forgotten.
    fn matches(&mut self, mut path: Path, direction: Direction) -> Result<bool, OutOfSteps> {
        let (untried, writes) = (self.memory.untried.len(), self.memory.writes.len());
        loop {
            self.steps.spend(1)?;
            let next = match Instruction::decode(self.listing.instructions, path.0) {
                (Instruction::Match, _) => {
                    self.memory.untried.truncate(untried);
                    return Ok(true);
                }
                (Instruction::Look { direction, negated, exit, .. }, body) => {
                    (self.matches((body, path.1), direction)? != negated).then_some((exit, path.1))
                }
                (instruction, next) => self.execute(instruction, (next, path.1), direction)?,
            };
            let Some(next) = next.or_else(|| self.resume(untried, direction)) else {
                self.undo(writes);
                return Ok(false);
            };
            path = next;
        }
    }

    /// Where a path is after `instruction`, unless it fails there.
    fn execute(
        &mut self,
        instruction: Instruction,
        (mut next, mut at): Path,
        direction: Direction,
    ) -> Result<Option<Path>, OutOfSteps> {
        match instruction {
            Instruction::Take { set } => {
                return Ok(self.take(set, at, direction).map(|beyond| (next, beyond)));
            }
            Instruction::TakeMany { set, min, max } => {
                let mut taken = 0;
                while taken < max
                    && let Some(beyond) = self.take(set, at, direction)
                {
                    self.steps.spend(1)?;
                    (at, taken) = (beyond, taken + 1);
                }
                match taken.checked_sub(min) {
                    None => return Ok(None),
                    Some(0) => {}
                    Some(spare) => self.postpone((next, at), spare)?,
                }
            }
            Instruction::Peek(peek) if self.listing.holds(peek, self.text, at) => {}
            Instruction::Peek(_) | Instruction::Look { .. } | Instruction::Match => {
                return Ok(None);
            }
            Instruction::Fork { other } => self.postpone((other, at), 0)?,
            Instruction::Jump { to } => next = to,
            Instruction::Enter { counter, min, max } => {
                self.write(counter, min as usize)?;
                self.write(counter + 1, max as usize)?;
                self.write(counter + 2, UNSET)?;
            }
            Instruction::Turn { counter, exit, .. } if self.read(counter + 1) == 0 => next = exit,
            Instruction::Turn { counter, .. } if self.read(counter) > 0 => {}
            Instruction::Turn { counter, greedy, exit } => {
                self.write(counter + 2, at)?;
                let other = if greedy { exit } else { std::mem::replace(&mut next, exit) };
                self.postpone((other, at), 0)?;
            }
            // An optional turn must not be empty.
            Instruction::Again { counter, .. } if self.read(counter + 2) == at => return Ok(None),
            Instruction::Again { counter, head } => {
                let (fewest, most) = (self.read(counter), self.read(counter + 1));
                self.write(counter, fewest.saturating_sub(1))?;
                self.write(counter + 1, most - usize::from(most != UNBOUNDED as usize))?;
                next = head;
            }
            Instruction::Mark { register } => self.write(register, at)?,
            Instruction::Name { register, group } => self.write(register, group as usize)?,
            Instruction::Clear { from, to } => {
                self.steps.spend((to - from) as usize)?;
                (from..to).try_for_each(|register| self.write(register, UNSET))?;
            }
            Instruction::Reference { register, by_name, ignore_case } => {
                let group = if by_name { self.read(register) } else { register as usize };
                let beyond = self.read_again(group, ignore_case, at, direction)?;
                return Ok(beyond.map(|beyond| (next, beyond)));
            }
        }
        Ok(Some((next, at)))
    }

    /// The position beyond a character of `set`.
    fn take(&self, set: u32, at: usize, direction: Direction) -> Option<usize> {
        let (character, beyond) = direction.read(self.text, at)?;
        self.listing.contains(set, character).then_some(beyond)
    }

    /// The position beyond a copy of a capture. A group that has captured nothing matches empty.
    fn read_again(
        &mut self,
        group: usize,
        ignore_case: bool,
        mut at: usize,
        direction: Direction,
    ) -> Result<Option<usize>, OutOfSteps> {
        let (mut from, to) =
            match self.memory.registers.get(group..) {
                Some(&[start, end, ..]) if start != UNSET && end != UNSET => {
                    if direction == Forward { (start, end) } else { (end, start) }
                }
                _ => return Ok(Some(at)),
            };
        while from != to
            && let Some((wanted, next)) = direction.read(self.text, from)
        {
            self.steps.spend(if ignore_case { 4 } else { 1 })?;
            let Some((found, beyond)) = direction.read(self.text, at) else { return Ok(None) };
            let is_alike = || self.listing.folded(found) == self.listing.folded(wanted);
            if found != wanted && !(ignore_case && is_alike()) {
                return Ok(None);
            }
            (from, at) = (next, beyond);
        }
        Ok(Some(at))
    }

    fn postpone(&mut self, (address, at): Path, spare: u32) -> Result<(), OutOfSteps> {
        let Memory { untried, writes, .. } = self.memory;
        untried.push(Untried { address, at, writes: writes.len(), spare });
        check_waiting(untried.len())
    }

    /// Takes up the latest untried path, leaving the first `floor` alone.
    fn resume(&mut self, floor: usize, direction: Direction) -> Option<Path> {
        let path = self.memory.untried[floor..].last_mut()?;
        if path.spare > 0 {
            path.spare -= 1;
            (_, path.at) = direction.reversed().read(self.text, path.at)?;
        }
        let Untried { address, at, writes, spare } = *path;
        if spare == 0 {
            self.memory.untried.pop();
        }
        self.undo(writes);
        Some((address, at))
    }

    fn read(&self, register: u32) -> usize {
        self.memory.registers[register as usize]
    }

    fn write(&mut self, register: u32, value: usize) -> Result<(), OutOfSteps> {
        let old = std::mem::replace(&mut self.memory.registers[register as usize], value);
        if old != value {
            self.memory.writes.push((register, old));
        }
        // An entry of the log is small, and a turn of a loop makes several.
        check_waiting(self.memory.writes.len() / 4)
    }

    fn undo(&mut self, writes: usize) {
        while self.memory.writes.len() > writes
            && let Some((register, old)) = self.memory.writes.pop()
        {
            self.memory.registers[register as usize] = old;
        }
    }
}
