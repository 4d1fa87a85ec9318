//! A schema while it is being compiled: a graph of nodes that is easy to rewrite.
//!
//! It borrows its names from the schema and lives only until `pack` has written it out. Patterns,
//! formats and constants are never rewritten, so they go into the program at once, and comparing or
//! copying one here costs the same whatever its size.

mod drafts;
mod logic;
mod rewrite;
mod rules;
mod values;

pub(crate) use drafts::Drafts;
pub(crate) use logic::{Claim, Dependency, Logic, Tagged, Unevaluated};
pub(crate) use rewrite::MapNodes;
pub(crate) use rules::{ArrayRule, Contains, ObjectRule};
pub(crate) use toolgate_core::program::{Bounds, NumberCheck, StringCheck, Types};
pub(crate) use values::{Constant, Values};

/// The position of a node among its drafts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(usize);

impl NodeId {
    /// The drafts start with [`Node::ANY`].
    pub const ANY: Self = Self(0);
    /// [`Node::NEVER`] comes second.
    pub const NEVER: Self = Self(1);

    pub const fn index(self) -> usize {
        self.0
    }
}

/// A subschema. An instance must satisfy every part that applies to its type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Node<'a> {
    pub types: Types,
    /// `enum` or `const`.
    pub values: Option<&'a Values<'a>>,
    pub string: &'a [StringCheck],
    pub number: &'a [NumberCheck],
    pub array: Option<&'a ArrayRule<'a>>,
    pub object: Option<&'a ObjectRule<'a>>,
    /// Other nodes that apply to the same instance.
    pub logic: &'a [Logic<'a>],
}

impl Node<'_> {
    /// The schema `true`.
    pub const ANY: Self = Self::of_type(Types::ALL);
    /// The schema `false`.
    pub const NEVER: Self = Self::of_type(Types::NONE);

    /// A node that checks nothing but the type.
    pub const fn of_type(types: Types) -> Self {
        Self {
            types,
            values: None,
            string: &[],
            number: &[],
            array: None,
            object: None,
            logic: &[],
        }
    }

    /// The allowed types that nothing else constrains.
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
    pub fn possible(&self) -> Types {
        self.values.map_or(self.types, |values| self.types.and(values.kinds))
    }
}

/// What it costs to hash or compare `text`, where a short name costs 1.
pub(crate) fn bulk(text: &str) -> usize {
    1 + text.len() / 64
}
