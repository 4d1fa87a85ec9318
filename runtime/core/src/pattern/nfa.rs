//! Follows every path through a pattern at once, reading each character one time per pass.
//!
//! Three ideas keep that linear for patterns that are far too large to write out:
//!
//! - A lookahead is answered for every position beforehand, by one backward pass that notes where
//!   its body could start. A lookbehind is the mirror image.
//! - The turns of a loop are counted, in [`Turns`].
//! - Paths in the required turns of a repeated class live or die together, so they wait in a queue.

use std::collections::VecDeque;

use super::instruction::{Instruction, UNBOUNDED};
use super::listing::{Listing, Pass};
use super::steps::{OutOfSteps, Steps, check_waiting};
use super::text::Direction::Forward;
use super::turns::Turns;

/// The paths that are at one instruction.
#[derive(Default)]
struct Station {
    /// Those that came at the current position. None covers another.
    arrived: Vec<Turns>,
    /// Those inside a `TakeMany`, with the number of characters read when they leave it.
    queue: VecDeque<(usize, Turns)>,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Memory {
    stations: Vec<Station>,
    /// The addresses whose stations hold a path.
    occupied: Vec<u32>,
    /// Paths on their way to an address.
    moving: Vec<(u32, Turns)>,
    /// For each lookaround, a bit for each position.
    answers: Vec<u64>,
}

struct Search<'s> {
    listing: &'s Listing<'s>,
    text: &'s str,
    steps: &'s mut Steps,
    memory: &'s mut Memory,
    /// How many paths are in queues.
    queued: usize,
}

pub(super) fn is_match(
    listing: &Listing<'_>,
    text: &str,
    steps: &mut Steps,
    memory: &mut Memory,
) -> Result<bool, OutOfSteps> {
    if memory.stations.len() < listing.instructions.len() {
        memory.stations.resize_with(listing.instructions.len(), Station::default);
    }
    memory.answers.clear();
    let mut search = Search { listing, text, steps, memory, queued: 0 };
    let (looks, mut found) = (listing.passes().len() - 1, false);
    for (number, pass) in listing.passes().enumerate() {
        found = search.scan(pass, (number < looks).then_some(number))?;
    }
    Ok(found)
}

/// Paths are compared only where they wait or branch. Every loop has a branch.
fn is_station(instruction: Instruction) -> bool {
    use Instruction::{Fork, Take, TakeMany, Turn};
    matches!(instruction, Take { .. } | TakeMany { .. } | Fork { .. } | Turn { .. })
}

impl Search<'_> {
    /// Notes every position where `look` matches or, without one, says whether there is a match.
    fn scan(&mut self, pass: Pass, look: Option<usize>) -> Result<bool, OutOfSteps> {
        let length = self.text.len();
        if let Some(look) = look {
            // The bits are paid for even if the pass ends at once, which bounds their memory.
            self.steps.spend(length / 2)?;
            self.memory.answers.resize(self.answer_place(look + 1, 0).0, 0);
        }
        while let Some(address) = self.memory.occupied.pop() {
            let station = &mut self.memory.stations[address as usize];
            station.arrived.clear();
            station.queue.clear();
        }
        self.queued = 0;
        self.memory.moving.clear();
        self.memory.moving.push((pass.start, Turns::FREE));

        let (mut at, mut read) = (if pass.direction == Forward { 0 } else { length }, 0);
        loop {
            if self.spread(at, if pass.direction == Forward { length - at } else { at })? {
                let Some(look) = look else { return Ok(true) };
                let (word, bit) = self.answer_place(look, at);
                self.memory.answers[word] |= bit;
            }
            let Some((character, beyond)) = pass.direction.read(self.text, at) else { break };
            (at, read) = (beyond, read + 1);
            self.take(character, read)?;
            if self.memory.moving.is_empty() && self.memory.occupied.is_empty() {
                break;
            }
        }
        Ok(false)
    }

    fn answer_place(&self, look: usize, at: usize) -> (usize, u64) {
        (look * (self.text.len() / 64 + 1) + at / 64, 1 << (at % 64))
    }

    /// Moves every path as far as it gets without reading, and says whether one has matched.
    fn spread(&mut self, at: usize, unread: usize) -> Result<bool, OutOfSteps> {
        let mut matched = false;
        while let Some((mut address, mut turns)) = self.memory.moving.pop() {
            loop {
                self.steps.spend(1)?;
                let (instruction, next) = Instruction::decode(self.listing.instructions, address);
                if is_station(instruction) && !self.arrive(address, &mut turns)? {
                    break;
                }
                address = match instruction {
                    Instruction::Peek(peek) if self.listing.holds(peek, self.text, at) => next,
                    Instruction::Look { number, negated, exit, .. } => {
                        let (word, bit) = self.answer_place(number as usize, at);
                        if (self.memory.answers[word] & bit != 0) == negated {
                            break;
                        }
                        exit
                    }
                    Instruction::Fork { other } => {
                        self.memory.moving.push((other, turns));
                        next
                    }
                    Instruction::Jump { to } => to,
                    Instruction::Enter { counter, min, max } => {
                        turns.set(counter, (min, max), unread);
                        next
                    }
                    Instruction::Turn { counter, exit, .. } => {
                        let (fewest, most) = turns.of(counter);
                        if most > 0 {
                            self.memory.moving.push((next, turns));
                        }
                        if fewest > 0 {
                            break;
                        }
                        turns.set(counter, (0, UNBOUNDED), unread);
                        exit
                    }
                    Instruction::Again { counter, head } => {
                        let (fewest, most) = turns.of(counter);
                        let most = most - u32::from(most != UNBOUNDED);
                        turns.set(counter, (fewest.saturating_sub(1), most), unread);
                        head
                    }
                    last => {
                        matched |= matches!(last, Instruction::Match);
                        break;
                    }
                };
            }
        }
        Ok(matched)
    }

    /// Records a path at its station, unless one that covers it has been there.
    fn arrive(&mut self, address: u32, turns: &mut Turns) -> Result<bool, OutOfSteps> {
        let Memory { stations, occupied, moving, .. } = self.memory;
        let Station { arrived, queue } = &mut stations[address as usize];
        self.steps.spend(arrived.len())?;
        check_waiting(moving.len())?;
        if arrived.is_empty() && queue.is_empty() {
            occupied.push(address);
        }
        if arrived.iter().any(|earlier| earlier.covers(turns)) {
            return Ok(false);
        }
        for index in (0..arrived.len()).rev() {
            if turns.absorb(&arrived[index]) {
                arrived.swap_remove(index);
            }
        }
        arrived.push(*turns);
        Ok(true)
    }

    /// Ends the paths that cannot read `character`, which is the pass's character number `read`.
    fn take(&mut self, character: u32, read: usize) -> Result<(), OutOfSteps> {
        let Memory { stations, occupied, moving, .. } = self.memory;
        let mut kept = 0;
        for index in 0..occupied.len() {
            let address = occupied[index];
            let Station { arrived, queue } = &mut stations[address as usize];
            self.queued -= queue.len();
            match Instruction::decode(self.listing.instructions, address) {
                (Instruction::Take { set }, next) if self.listing.contains(set, character) => {
                    while let Some(turns) = arrived.pop() {
                        moving.push((next, turns));
                    }
                }
                (Instruction::TakeMany { set, min, .. }, next)
                    if self.listing.contains(set, character) =>
                {
                    while let Some(turns) = arrived.pop() {
                        queue.push_back(((read - 1).saturating_add(min as usize), turns));
                    }
                    while let Some((_, turns)) = queue.pop_front_if(|path| path.0 == read) {
                        moving.push((next, turns));
                    }
                }
                _ => {
                    arrived.clear();
                    queue.clear();
                }
            }
            self.queued += queue.len();
            if !queue.is_empty() {
                occupied[kept] = address;
                kept += 1;
            }
        }
        occupied.truncate(kept);
        self.steps.spend(kept)?;
        check_waiting(self.queued)
    }
}
