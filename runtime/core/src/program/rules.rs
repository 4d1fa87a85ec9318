//! The keywords that apply to one type of instance.

use super::record::{Record, record};
use super::{Glance, List, NodeId, Program, Table, Text, Words};
use crate::number::Num;

record! {
    /// A compiled regular expression.
    pub struct Pattern {
        /// What the matchers run.
        pub code: List<u8>,
        /// As the schema spells it.
        pub source: Text,
        /// Whether it can run out of steps.
        pub is_budgeted: bool,
    }
}

record! {
    /// One of a program's formats.
    pub struct FormatId {
        pub(super) index: u32,
    }
}

record! {
    /// The least and the most of something that is counted.
    pub struct Bounds {
        /// The least.
        pub min: u64,
        /// The most.
        pub max: u64,
    }
}

impl Bounds {
    /// Allows any count.
    pub const ANY: Self = Self { min: 0, max: u64::MAX };

    /// Whether `count` is within the bounds.
    #[inline]
    #[must_use]
    pub fn allows(self, count: usize) -> bool {
        (self.min..=self.max).contains(&(count as u64))
    }

    /// The counts that both allow.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Whether the number of `items` that match is allowed. Stops as soon as the answer is known.
    pub fn allows_matches<T>(self, items: &[T], mut is_match: impl FnMut(&T) -> bool) -> bool {
        let enough = if self.max < items.len() as u64 { self.max + 1 } else { self.min };
        let matches = items.iter().filter(|item| is_match(item));
        self.allows(matches.take(enough.try_into().unwrap_or(usize::MAX)).count())
    }
}

record! {
    /// A keyword about strings.
    pub enum StringCheck {
        /// `minLength`.
        MinLength(least: u64),
        /// `maxLength`.
        MaxLength(most: u64),
        /// `pattern`.
        Pattern(pattern: Pattern),
        /// An asserted `format`.
        Format(format: FormatId),
    }
}

record! {
    /// A keyword about numbers.
    pub enum NumberCheck {
        /// `minimum`.
        Minimum(bound: Num),
        /// `exclusiveMinimum`.
        ExclusiveMinimum(bound: Num),
        /// `maximum`.
        Maximum(bound: Num),
        /// `exclusiveMaximum`.
        ExclusiveMaximum(bound: Num),
        /// `multipleOf`.
        MultipleOf(divisor: Num),
        /// An asserted `format` that names a numeric width.
        Format(format: FormatId),
    }
}

impl NumberCheck {
    /// Whether `number` passes.
    #[inline]
    #[must_use]
    pub fn accepts(self, program: &Program, number: Num) -> bool {
        match self {
            Self::Minimum(bound) => number >= bound,
            Self::ExclusiveMinimum(bound) => number > bound,
            Self::Maximum(bound) => number <= bound,
            Self::ExclusiveMaximum(bound) => number < bound,
            Self::MultipleOf(divisor) => number.is_multiple_of(divisor),
            Self::Format(format) => program.format(format).accepts_number(number),
        }
    }
}

record! {
    /// Numbers that are sure to pass a node. It need not hold them all.
    pub struct NumberRange {
        /// The least integer.
        pub min: i64,
        /// The greatest integer.
        pub max: i64,
        /// Whether every number between those two passes too.
        pub has_fractions: bool,
    }
}

impl NumberRange {
    /// Whether it has every number whose digits before the point make `whole`.
    #[inline]
    pub(crate) fn has_all_from(self, whole: i64, is_negative: bool) -> bool {
        self.has_fractions
            && self.has_integer(whole)
            && self.has_integer(if is_negative { whole - 1 } else { whole + 1 })
    }

    #[inline]
    pub(crate) fn has_integer(self, integer: i64) -> bool {
        (self.min..=self.max).contains(&integer)
    }

    #[inline]
    #[expect(
        clippy::cast_precision_loss,
        reason = "rounding keeps order, and the ends are left out"
    )]
    pub(crate) fn has_float(self, float: f64) -> bool {
        self.has_fractions && float > self.min as f64 && float < self.max as f64
    }
}

record! {
    /// The keywords about arrays.
    pub struct ArrayRule {
        /// The schema of every item past the prefix.
        pub rest: NodeId,
        /// `minItems` and `maxItems`.
        pub length: Bounds,
        /// Whether there is nothing else to check.
        pub is_a_list: bool,
        /// The schemas of the first items.
        pub prefix: List<NodeId>,
        /// `uniqueItems`.
        pub unique: bool,
        /// `contains`, with its bounds.
        pub contains: Option<Contains>,
        /// Whether `prefix` and `rest` were written as draft-07's `items` and `additionalItems`.
        pub is_draft7_tuple: bool,
    }
}

impl ArrayRule {
    /// The schema of the item at `index`.
    #[inline]
    #[must_use]
    pub fn item(&self, program: &Program, index: usize) -> NodeId {
        program.item(self.prefix, index).unwrap_or(self.rest)
    }
}

record! {
    /// `contains`, with its bounds.
    pub struct Contains {
        /// What an item must match to be counted.
        pub node: NodeId,
        /// `minContains` and `maxContains`.
        pub count: Bounds,
    }
}

record! {
    /// The keywords about objects. What a verdict needs of an ordinary rule comes first.
    pub struct ObjectRule {
        /// Every name in `properties` or `required`.
        pub members: Table<Member>,
        /// The bits that one pass over the members must collect.
        pub required_mask: u64,
        /// The one schema of any other member, or [`NodeId::BY_NAME`].
        pub unlisted: NodeId,
        /// Whether `length` or a required name without a bit must be checked too.
        pub needs_more_than_a_pass: bool,
        /// Whether it says nothing of other members, lists few, and cannot reach a limit. Seeking those
        /// few then gives the verdict of a pass.
        pub is_sparse: bool,
        /// `minProperties` and `maxProperties`.
        pub length: Bounds,
        /// `required`, in the order written.
        pub required: List<Text>,
        /// `patternProperties`.
        pub patterns: List<PatternProperty>,
        /// `additionalProperties`.
        pub additional: NodeId,
        /// `propertyNames`.
        pub names: NodeId,
    }
}

record! {
    /// What an object's rule knows about one name.
    pub struct Member {
        /// Its one schema, or [`NodeId::BY_NAME`].
        pub only: NodeId,
        /// Its bit in [`ObjectRule::required_mask`], or zero.
        pub required_bit: u64,
        /// Its schema in `properties`, or [`NodeId::BY_NAME`] if it stands only in `required`. An
        /// `Option` here would cost every look-up a test.
        pub property: NodeId,
    }
}

impl Member {
    /// Its schema in `properties`, if it has one.
    #[inline]
    #[must_use]
    pub fn declared(self) -> Option<NodeId> {
        (self.property != NodeId::BY_NAME).then_some(self.property)
    }
}

record! {
    /// One entry of `patternProperties`.
    pub struct PatternProperty {
        /// What a name must match.
        pub pattern: Pattern,
        /// The schema of the members whose names do.
        pub node: NodeId,
    }
}

impl ObjectRule {
    /// How many required names have a bit.
    pub const MASK_BITS: usize = u64::BITS as usize;

    /// What the rule knows about `name`. If that takes a search, it is left to [`NodeId::BY_NAME`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn glance(&self, program: &Program, name: &[u8], words: Words) -> Member {
        match self.members.glance(program, name, words) {
            Glance::Found(member) => member,
            Glance::Absent if words != Words::UNUSUAL => self.stranger(),
            Glance::Absent | Glance::Unsure => Member { only: NodeId::BY_NAME, ..self.stranger() },
        }
    }

    /// What the rule knows about `name`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn member(&self, program: &Program, name: &str) -> Member {
        self.members.get(program, name).unwrap_or(self.stranger())
    }

    /// What the rule knows about a name that it does not list.
    #[inline]
    pub(crate) fn stranger(&self) -> Member {
        Member { only: self.unlisted, required_bit: 0, property: NodeId::BY_NAME }
    }

    /// The required names that did not get a bit.
    pub fn required_beyond_mask<'p>(
        &self,
        program: &'p Program,
    ) -> impl Iterator<Item = Text> + use<'p> {
        program.list(self.required).skip(Self::MASK_BITS)
    }

    /// The names and schemas of `properties`.
    pub(crate) fn properties<'p>(
        &self,
        program: &'p Program,
    ) -> impl Iterator<Item = (&'p str, NodeId)> + use<'p> {
        let entries = program.list(self.members.entries);
        entries.filter_map(|entry| Some((program.text(entry.name), entry.value.declared()?)))
    }

    /// The schema that `properties` gives `name`.
    pub(crate) fn property(&self, program: &Program, name: &str) -> Option<NodeId> {
        self.members.get(program, name)?.declared()
    }
}
