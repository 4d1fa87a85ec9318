//! A pattern with its spelling and flags taken out. The constructors simplify.

use std::ops::Range;

use toolgate_core::pattern::{Direction, Peek};

use super::set::{ANY, Sets};

/// A parsed pattern.
pub(super) struct Tree {
    pub(super) root: Node,
    /// The sets that nodes refer to by number.
    pub(super) sets: Sets,
    /// How many registers its groups and their names have, if a backreference reads any.
    pub(super) registers: Option<u32>,
    /// How many ranges of characters were handled to make it.
    pub(super) ranges: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Node {
    /// One character of a set.
    Take(u32),
    Peek(Peek),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat(Box<Repeat>),
    Look {
        body: Box<Node>,
        direction: Direction,
        negated: bool,
    },
    /// A group with its first register, and the register of its name.
    Capture {
        register: u32,
        name: Option<u32>,
        body: Box<Node>,
    },
    Reference {
        register: u32,
        by_name: bool,
        ignore_case: bool,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Repeat {
    pub(super) body: Node,
    pub(super) min: u32,
    pub(super) max: u32,
    pub(super) greedy: bool,
    /// Those of the groups inside, which each turn unsets.
    pub(super) registers: Range<u32>,
}

impl Node {
    pub(super) const EMPTY: Self = Self::Sequence(Vec::new());

    /// The place with no character on one side: `^` backward, `$` forward.
    pub(super) const fn edge(direction: Direction) -> Self {
        Self::Peek(Peek { set: ANY, direction, negated: true })
    }

    pub(super) fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Sequence(inner) => flat.extend(inner),
                other => flat.push(other),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Sequence(flat) }
    }

    pub(super) fn repeat(repeat: Repeat) -> Self {
        match repeat {
            Repeat { max: 0, .. } => Self::EMPTY,
            Repeat { min: 1, max: 1, body, .. } => body,
            _ if repeat.body == Self::EMPTY => Self::EMPTY,
            _ => Self::Repeat(Box::new(repeat)),
        }
    }

    pub(super) fn look(body: Self, direction: Direction, negated: bool) -> Self {
        match body {
            Self::Take(set) => Self::Peek(Peek { set, direction, negated }),
            _ => Self::Look { body: Box::new(body), direction, negated },
        }
    }

    /// The node as a sequence.
    pub(super) fn parts(&self) -> &[Self] {
        match self {
            Self::Sequence(parts) => parts,
            other => std::slice::from_ref(other),
        }
    }

    /// Whether every match touches the edge of the text on `side`.
    pub(super) fn is_anchored(&self, side: Direction) -> bool {
        match self {
            Self::Sequence(parts) => parts.iter().any(|part| part.is_anchored(side)),
            Self::Choice(options) => options.iter().all(|option| option.is_anchored(side)),
            Self::Capture { body, .. } => body.is_anchored(side),
            Self::Repeat(repeat) => repeat.min > 0 && repeat.body.is_anchored(side),
            other => *other == Self::edge(side),
        }
    }

    /// Whether it matches the empty text wherever it stands.
    pub(super) fn matches_empty(&self) -> bool {
        match self {
            Self::Sequence(parts) => parts.iter().all(Self::matches_empty),
            Self::Choice(options) => options.iter().any(Self::matches_empty),
            Self::Repeat(repeat) => repeat.min == 0,
            _ => false,
        }
    }

    /// Drops the optional turns at the end on `side`, for a search that may stop anywhere there:
    /// a text holds `ab+c*` exactly if it holds `ab`. Captures would notice the difference.
    pub(super) fn trim(&mut self, side: Direction) {
        match self {
            Self::Repeat(repeat) if repeat.min > 1 => repeat.max = repeat.min,
            Self::Repeat(repeat) if repeat.min == 1 => {
                *self = std::mem::replace(&mut repeat.body, Self::EMPTY);
                self.trim(side);
            }
            Self::Repeat(_) => *self = Self::EMPTY,
            Self::Choice(options) => options.iter_mut().for_each(|option| option.trim(side)),
            Self::Sequence(parts) => {
                let mut inwards = parts.iter_mut();
                while let Some(part) = match side {
                    Direction::Forward => inwards.next_back(),
                    Direction::Backward => inwards.next(),
                } {
                    part.trim(side);
                    if *part != Self::EMPTY {
                        break;
                    }
                }
                *self = Self::sequence(std::mem::take(parts));
            }
            _ => {}
        }
    }
}
