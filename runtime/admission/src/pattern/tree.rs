//! A pattern with its spelling and flags taken out. The constructors simplify.

use std::ops::Range;

use toolgate_core::pattern::{Direction, Peek, UNBOUNDED, Units};

use super::set::Set;

/// The index of the set of all characters.
pub(super) const ANY: u32 = 0;

/// A lowered pattern.
pub(super) struct Tree {
    pub(super) root: Node,
    /// The distinct sets that nodes refer to by index.
    pub(super) sets: Vec<Set>,
    pub(super) units: Units,
    /// How many groups capture. It is 0 unless there is a backreference to read them.
    pub(super) groups: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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
    Capture {
        group: u32,
        body: Box<Node>,
    },
    Reference {
        group: u32,
        ignore_case: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Repeat {
    pub(super) body: Node,
    pub(super) min: u32,
    pub(super) max: u32,
    pub(super) greedy: bool,
    /// The groups inside, which each turn unsets.
    pub(super) groups: Range<u32>,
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

    /// Makes endless every repeat whose upper bound is `least` or more, and returns the lowest such
    /// bound. A text with no more characters than that cannot tell the difference.
    pub(super) fn lift_bounds(&mut self, least: u32) -> Option<u32> {
        match self {
            Self::Sequence(nodes) | Self::Choice(nodes) => {
                nodes.iter_mut().filter_map(|node| node.lift_bounds(least)).min()
            }
            Self::Look { body, .. } | Self::Capture { body, .. } => body.lift_bounds(least),
            Self::Repeat(repeat) => {
                let is_long = (least..UNBOUNDED).contains(&repeat.max);
                let lifted = is_long.then(|| std::mem::replace(&mut repeat.max, UNBOUNDED));
                lifted.into_iter().chain(repeat.body.lift_bounds(least)).min()
            }
            Self::Take(_) | Self::Peek(_) | Self::Reference { .. } => None,
        }
    }

    /// Drops the optional turns at the end on `side`, for a search that may stop anywhere there:
    /// a text holds `ab+c*` exactly if it holds `ab`. Captures would notice the difference.
    pub(super) fn trimmed(self, side: Direction) -> Self {
        match self {
            Self::Repeat(repeat) if repeat.min == 1 => repeat.body.trimmed(side),
            Self::Repeat(repeat) => Self::repeat(Repeat { max: repeat.min, ..*repeat }),
            Self::Choice(options) => {
                Self::Choice(options.into_iter().map(|option| option.trimmed(side)).collect())
            }
            Self::Sequence(mut parts) => {
                let mut inwards = parts.iter_mut();
                while let Some(part) = match side {
                    Direction::Forward => inwards.next_back(),
                    Direction::Backward => inwards.next(),
                } {
                    *part = std::mem::replace(part, Self::EMPTY).trimmed(side);
                    if *part != Self::EMPTY {
                        break;
                    }
                }
                Self::sequence(parts)
            }
            other => other,
        }
    }
}

impl Repeat {
    /// How many turns may follow the required ones.
    pub(super) fn optional(&self) -> u32 {
        if self.max == UNBOUNDED { UNBOUNDED } else { self.max - self.min }
    }
}
