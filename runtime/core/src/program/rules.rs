//! The keywords that apply to one type of instance.

use super::{NodeId, Table};
use crate::context::Context;
use crate::format::Format;
use crate::length;
use crate::number::Num;
use crate::pattern::Pattern;

/// A keyword about strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StringCheck<'a> {
    /// `minLength`.
    MinLength(u64),
    /// `maxLength`.
    MaxLength(u64),
    /// `pattern`.
    Pattern(&'a Pattern<'a>),
    /// An asserted `format`.
    Format(&'static Format),
}

impl StringCheck<'_> {
    #[inline]
    pub(crate) fn accepts(&self, text: &str, context: &mut Context) -> bool {
        match *self {
            Self::MinLength(least) => length::at_least(text, least),
            Self::MaxLength(most) => length::at_most(text, most),
            Self::Pattern(pattern) => context.matches(pattern.code, text),
            Self::Format(format) => format.accepts_string(text),
        }
    }
}

/// A keyword about numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NumberCheck {
    /// `minimum`.
    Minimum(Num),
    /// `exclusiveMinimum`.
    ExclusiveMinimum(Num),
    /// `maximum`.
    Maximum(Num),
    /// `exclusiveMaximum`.
    ExclusiveMaximum(Num),
    /// `multipleOf`.
    MultipleOf(Num),
    /// An asserted `format` that names a numeric width.
    Format(&'static Format),
}

impl NumberCheck {
    #[inline]
    pub(crate) fn accepts(&self, number: Num) -> bool {
        match *self {
            Self::Minimum(bound) => number >= bound,
            Self::ExclusiveMinimum(bound) => number > bound,
            Self::Maximum(bound) => number <= bound,
            Self::ExclusiveMaximum(bound) => number < bound,
            Self::MultipleOf(divisor) => number.is_multiple_of(divisor),
            Self::Format(format) => format.accepts_number(number),
        }
    }
}

/// The keywords about arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayRule<'a> {
    /// The schemas of the first items.
    pub prefix: &'a [NodeId],
    /// The schema of every other item.
    pub rest: NodeId,
    /// Whether those two were written as draft-07's `items` and `additionalItems`.
    pub is_draft7_tuple: bool,
    /// `minItems`.
    pub min: u64,
    /// `maxItems`.
    pub max: u64,
    /// `uniqueItems`.
    pub unique: bool,
    /// `contains`, with its bounds.
    pub contains: Option<Contains>,
}

impl ArrayRule<'_> {
    /// Accepts every array.
    pub const ANY: Self = Self {
        prefix: &[],
        rest: NodeId::ANY,
        is_draft7_tuple: false,
        min: 0,
        max: u64::MAX,
        unique: false,
        contains: None,
    };

    /// The schema of the item at `index`.
    #[inline]
    #[must_use]
    pub fn item(&self, index: usize) -> NodeId {
        self.prefix.get(index).copied().unwrap_or(self.rest)
    }

    #[inline]
    pub(crate) fn allows_length(&self, length: usize) -> bool {
        (self.min..=self.max).contains(&(length as u64))
    }
}

/// `contains`, with its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Contains {
    /// What an item must match to be counted.
    pub node: NodeId,
    /// `minContains`.
    pub min: u64,
    /// `maxContains`.
    pub max: u64,
}

/// Whether `min` to `max` of `items` match. Stops as soon as the answer is known.
pub fn count_is_within<T>(
    items: &[T],
    min: u64,
    max: u64,
    mut is_match: impl FnMut(&T) -> bool,
) -> bool {
    let enough = if max < items.len() as u64 { max + 1 } else { min };
    let matches = items.iter().filter(|item| is_match(item));
    let count = matches.take(enough.try_into().unwrap_or(usize::MAX)).count();
    (min..=max).contains(&(count as u64))
}

/// The keywords about objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectRule<'a> {
    /// Every name in `properties` or `required`.
    pub members: Table<'a, Member>,
    /// `required`, in the order written.
    pub required: &'a [&'a str],
    /// `patternProperties`.
    pub patterns: &'a [(&'a Pattern<'a>, NodeId)],
    /// `additionalProperties`.
    pub additional: NodeId,
    /// `propertyNames`.
    pub names: NodeId,
    /// `minProperties`.
    pub min: u64,
    /// `maxProperties`.
    pub max: u64,
}

/// What an object's rule knows about one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The schema, unless the name stands only in `required`.
    pub node: Option<NodeId>,
    /// This name's bit in [`ObjectRule::required_mask`], or zero.
    pub required_bit: u64,
}

impl Member {
    pub(crate) const UNKNOWN: Self = Self { node: None, required_bit: 0 };

    /// A name of `properties` that has no bit.
    #[must_use]
    pub const fn optional(node: NodeId) -> Self {
        Self { node: Some(node), required_bit: 0 }
    }

    /// A name of `properties` that stands at `position` in `required`.
    #[must_use]
    pub const fn required(node: NodeId, position: u32) -> Self {
        Self { node: Some(node), required_bit: 1 << position }
    }
}

impl<'a> ObjectRule<'a> {
    /// Accepts every object.
    pub const ANY: Self = Self {
        members: Table::EMPTY,
        required: &[],
        patterns: &[],
        additional: NodeId::ANY,
        names: NodeId::ANY,
        min: 0,
        max: u64::MAX,
    };

    /// How many required names have a bit.
    pub const MASK_BITS: usize = u64::BITS as usize;

    /// The bits that one pass over the members must collect.
    #[inline]
    #[must_use]
    pub fn required_mask(&self) -> u64 {
        if self.required.len() < Self::MASK_BITS {
            (1 << self.required.len()) - 1
        } else {
            u64::MAX
        }
    }

    /// The required names that did not get a bit.
    #[inline]
    #[must_use]
    pub fn required_beyond_mask(&self) -> &'a [&'a str] {
        self.required.get(Self::MASK_BITS..).unwrap_or_default()
    }

    /// The names and schemas of `properties`.
    pub fn properties(&self) -> impl Iterator<Item = (&'a str, NodeId)> + use<'a> {
        self.members.entries.iter().filter_map(|entry| Some((entry.name, entry.value.node?)))
    }

    /// The schema that `properties` gives `name`.
    #[must_use]
    pub fn property(&self, name: &str) -> Option<NodeId> {
        self.members.get(name)?.node
    }

    /// The members that need no pattern to find their schema.
    #[inline]
    pub(crate) fn by_name(&self) -> ByName {
        let is_any_name = self.names == NodeId::ANY;
        ByName {
            settles_declared: is_any_name
                && self.patterns.iter().all(|&(_, node)| node == NodeId::ANY),
            undeclared: (is_any_name && self.patterns.is_empty()).then_some(self.additional),
        }
    }

    #[inline]
    pub(crate) fn allows_length(&self, length: usize) -> bool {
        (self.min..=self.max).contains(&(length as u64))
    }
}

/// Gives the one schema of a member, where neither a pattern nor `propertyNames` has a say.
#[derive(Clone, Copy)]
pub(crate) struct ByName {
    settles_declared: bool,
    undeclared: Option<NodeId>,
}

impl ByName {
    #[inline]
    pub fn schema_of(self, member: &Member) -> Option<NodeId> {
        match member.node {
            Some(node) if self.settles_declared => Some(node),
            Some(_) => None,
            None => self.undeclared,
        }
    }
}
