//! The instructions of a pattern that is neither a loop nor a table, and their encoding.
//!
//! An instruction is one to three words. The first has the opcode in 4 bits, flags in the next 4
//! and an operand in the upper 24. An *address* is the index of a word.

use super::text::Direction::{self, Backward, Forward};

/// The upper bound of a repeat that has none.
pub const UNBOUNDED: u32 = u32::MAX;

/// A `set` below this is the one character with that code. The others are classes, in order.
pub const FIRST_CLASS: u32 = 0x11_0000;

/// A little-endian 32-bit number.
pub(super) type Word = [u8; 4];

/// A lookaround of one character. `^`, `$` and `\b` are made of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peek {
    /// The set that the character is in.
    pub set: u32,
    /// The side on which the character stands.
    pub direction: Direction,
    /// Whether there must be no such character.
    pub negated: bool,
}

/// What a path does before it goes on at the next instruction.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Instruction {
    /// Reads a character of `set`.
    Take { set: u32 },
    /// Reads from `min` to `max` characters of `set`, as many as it can first. Only the
    /// backtracker is given two different bounds.
    TakeMany { set: u32, min: u32, max: u32 },
    /// Ends unless the lookaround holds.
    Peek(Peek),
    /// Goes on at `exit` if lookaround `number`, whose body follows, matches or, if `negated`,
    /// does not.
    Look { number: u32, direction: Direction, negated: bool, exit: u32 },
    /// Also tries `other`.
    Fork { other: u32 },
    /// Goes on at `to`.
    Jump { to: u32 },
    /// Starts a loop, which has from `min` to `max` turns left in `counter`.
    Enter { counter: u32, min: u32, max: u32 },
    /// Chooses between another turn of the loop and `exit`.
    Turn { counter: u32, greedy: bool, exit: u32 },
    /// Ends a turn, and goes back to `head`.
    Again { counter: u32, head: u32 },
    /// Writes the position to `register`.
    Mark { register: u32 },
    /// Writes to `register` the first register of the group that now bears a name.
    Name { register: u32, group: u32 },
    /// Unsets the registers from `from` up to `to`.
    Clear { from: u32, to: u32 },
    /// Reads again the text between the positions in `register` and the one after it. If
    /// `by_name`, `register` is one that [`Self::Name`] writes.
    Reference { register: u32, by_name: bool, ignore_case: bool },
    /// The end of the pattern or of a lookaround.
    Match,
}

impl Instruction {
    /// Its words.
    pub fn encode(self) -> impl Iterator<Item = Word> {
        let (opcode, operand, flags, more) = match self {
            Self::Take { set } => (0, set, [false; 2], [None; 2]),
            Self::TakeMany { set, min, max } => (1, set, [false; 2], [Some(min), Some(max)]),
            Self::Peek(Peek { set, direction, negated }) => {
                (2, set, [direction == Backward, negated], [None; 2])
            }
            Self::Look { number, direction, negated, exit } => {
                (3, number, [direction == Backward, negated], [Some(exit), None])
            }
            Self::Fork { other } => (4, other, [false; 2], [None; 2]),
            Self::Jump { to } => (5, to, [false; 2], [None; 2]),
            Self::Enter { counter, min, max } => (6, counter, [false; 2], [Some(min), Some(max)]),
            Self::Turn { counter, greedy, exit } => {
                (7, counter, [greedy, false], [Some(exit), None])
            }
            Self::Again { counter, head } => (8, counter, [false; 2], [Some(head), None]),
            Self::Mark { register } => (9, register, [false; 2], [None; 2]),
            Self::Name { register, group } => (10, register, [false; 2], [Some(group), None]),
            Self::Clear { from, to } => (11, from, [false; 2], [Some(to), None]),
            Self::Reference { register, by_name, ignore_case } => {
                (12, register, [by_name, ignore_case], [None; 2])
            }
            Self::Match => (13, 0, [false; 2], [None; 2]),
        };
        let first = operand << 8 | u32::from(flags[1]) << 5 | u32::from(flags[0]) << 4 | opcode;
        [first].into_iter().chain(more.into_iter().flatten()).map(u32::to_le_bytes)
    }

    /// The instruction at `address`, and the address of the next.
    #[expect(clippy::inline_always, reason = "it merges with the `match` of its caller")]
    #[inline(always)]
    #[must_use]
    pub fn decode(words: &[Word], address: u32) -> (Self, u32) {
        let mut next = address;
        let mut word = || {
            next += 1;
            u32::from_le_bytes(words[next as usize - 1])
        };
        let first = word();
        let (operand, flags) = (first >> 8, [first & 1 << 4 != 0, first & 1 << 5 != 0]);
        let direction = if flags[0] { Backward } else { Forward };
        let instruction = match first & 0xf {
            0 => Self::Take { set: operand },
            1 => Self::TakeMany { set: operand, min: word(), max: word() },
            2 => Self::Peek(Peek { set: operand, direction, negated: flags[1] }),
            3 => Self::Look { number: operand, direction, negated: flags[1], exit: word() },
            4 => Self::Fork { other: operand },
            5 => Self::Jump { to: operand },
            6 => Self::Enter { counter: operand, min: word(), max: word() },
            7 => Self::Turn { counter: operand, greedy: flags[0], exit: word() },
            8 => Self::Again { counter: operand, head: word() },
            9 => Self::Mark { register: operand },
            10 => Self::Name { register: operand, group: word() },
            11 => Self::Clear { from: operand, to: word() },
            12 => Self::Reference { register: operand, by_name: flags[0], ignore_case: flags[1] },
            _ => Self::Match,
        };
        (instruction, next)
    }
}
