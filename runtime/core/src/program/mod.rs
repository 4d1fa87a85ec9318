//! The compiled form of a schema, which every engine reads.
//!
//! A program is a table of [`Node`]s. A node sorts its keywords by the type of instance that they
//! apply to, so an engine looks at the type once and then runs only what is relevant.
//!
//! Everything here is plain data behind shared references. Generated code holds it in a `static`,
//! and the fallback holds it in an arena.
//!
//! Nodes do not record where they stood in their schema: a report works that out from the keywords
//! that it follows. Identical subschemas can therefore be one node, even across a catalog.

mod constant;
mod logic;
mod rules;
mod table;
mod types;

pub use constant::{Const, Values};
pub use logic::{Claim, Dependency, Logic, Tagged, Unevaluated};
pub use rules::{
    ArrayRule, Contains, Member, NumberCheck, ObjectRule, StringCheck, count_is_within,
};
pub(crate) use table::Words;
pub use table::{Entry, Table};
pub use types::Types;

use crate::number::Num;

/// The position of a node in its program, with the types that the node accepts unconditionally.
/// Most members and items are of such a type, so most checks never read the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// Every program starts with [`Node::ANY`].
    pub const ANY: Self = Self::new(0, Types::ALL);
    /// [`Node::NEVER`] comes second.
    pub const NEVER: Self = Self::at(1);

    /// The node at `index`, which accepts every value of the `plain` types.
    ///
    /// # Panics
    /// Past 16 million nodes, which is over a hundred times the limit for one schema.
    #[must_use]
    #[expect(clippy::cast_possible_truncation, reason = "checked")]
    pub const fn new(index: usize, plain: Types) -> Self {
        assert!(index < 1 << 24, "the catalog has too many subschemas");
        Self((index as u32) << 8 | plain.0 as u32)
    }

    /// The node at `index`, which must be read for any value.
    #[must_use]
    pub const fn at(index: usize) -> Self {
        Self::new(index, Types::NONE)
    }

    /// The position.
    #[inline]
    #[must_use]
    pub const fn index(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// The types that need no further check.
    #[inline]
    #[must_use]
    pub const fn plain(self) -> Types {
        Types(self.0.to_le_bytes()[0])
    }
}

/// One schema within a table of nodes.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// The nodes, which other schemas may share.
    pub nodes: &'a [Node<'a>],
    /// Where this schema starts.
    pub roots: Roots,
}

/// The two forms of one schema. They accept the same instances, and often are the same node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roots {
    /// Simplified, for verdicts.
    pub verdict: NodeId,
    /// As written, for reports.
    pub written: NodeId,
    /// False if a pattern can run out of steps. Whether it does may depend on the order in which
    /// members are visited, so text must then be judged in the order of a parsed value.
    pub scannable: bool,
}

/// A subschema. An instance must satisfy every part that applies to its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node<'a> {
    /// The types that are allowed.
    pub types: Types,
    /// `enum` or `const`.
    pub values: Option<&'a Values<'a>>,
    /// What a string must satisfy.
    pub string: &'a [StringCheck<'a>],
    /// What a number must satisfy.
    pub number: &'a [NumberCheck],
    /// What an array must satisfy.
    pub array: Option<&'a ArrayRule<'a>>,
    /// What an object must satisfy.
    pub object: Option<&'a ObjectRule<'a>>,
    /// Other nodes that apply to the same instance.
    pub logic: &'a [Logic<'a>],
    /// In the written form of a schema, a simpler node that gives the same verdicts.
    pub simplified: Option<NodeId>,
}

impl Node<'_> {
    /// The schema `true`.
    pub const ANY: Self = Self::of_type(Types::ALL);
    /// The schema `false`.
    pub const NEVER: Self = Self::of_type(Types::NONE);

    /// A node that checks nothing but the type.
    #[must_use]
    pub const fn of_type(types: Types) -> Self {
        Self {
            types,
            values: None,
            string: &[],
            number: &[],
            array: None,
            object: None,
            logic: &[],
            simplified: None,
        }
    }

    /// The allowed types that nothing else constrains.
    #[must_use]
    pub fn unconstrained(&self) -> Types {
        let rules = [
            (Types::STRING, !self.string.is_empty()),
            (Types::NUMBER, !self.number.is_empty()),
            (Types::ARRAY, self.array.is_some()),
            (Types::OBJECT, self.object.is_some()),
        ];
        let checked = rules.into_iter().filter_map(|(kind, has_rule)| has_rule.then_some(kind));
        let listed = self.values.map(|values| values.scope);
        checked
            .chain(listed)
            .chain(self.logic.iter().map(Logic::scope))
            .fold(self.types, Types::without)
    }

    /// The types that the node may accept, going by `type` and the listed values.
    #[must_use]
    pub fn possible(&self) -> Types {
        self.values.map_or(self.types, |values| self.types.and(values.kinds()))
    }

    /// Whether `number` has an allowed type and passes the number checks.
    #[inline]
    pub(crate) fn accepts_number(&self, number: Num) -> bool {
        (self.types.contains(Types::NUMBER)
            || self.types.contains(Types::INTEGER) && number.is_integer())
            && self.number.iter().all(|check| check.accepts(number))
    }
}
