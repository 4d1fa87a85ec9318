//! A subschema, and the way that others name it.

#![expect(clippy::inline_always, reason = "an engine takes an id apart for every member")]

use super::record::{Record, record};
use super::{
    ArrayRule, At, Bounds, Clause, List, NumberCheck, NumberRange, ObjectRule, StringCheck, Table,
    Types, Values,
};

record! {
    /// A subschema. An instance must satisfy every part that applies to its type.
    pub struct Node {
        /// The types that are allowed.
        pub types: Types,
        /// Those that some listed value has, if there is a list.
        pub possible: Types,
        /// Those that nothing but the logic constrains.
        pub unchecked: Types,
        /// The kinds of instance that the logic can refuse.
        pub with_logic: Types,
        /// The kinds for which the node, without its logic, can reach a limit.
        pub limited: Types,
        /// Whether its logic can.
        pub is_logic_limited: bool,
        /// `enum` or `const`.
        pub values: Option<At<Values>>,
        /// What a string must satisfy.
        pub string: List<StringCheck>,
        /// What a number must satisfy.
        pub number: List<NumberCheck>,
        /// What an array must satisfy.
        pub array: Option<At<ArrayRule>>,
        /// What an object must satisfy.
        pub object: Option<At<ObjectRule>>,
        /// Other nodes that apply to the same instance.
        pub logic: List<Clause>,
        /// In the written form of a schema, a simpler node that gives the same verdicts.
        pub simplified: Option<NodeId>,
    }
}

impl Node {
    /// A node that checks nothing but the type.
    #[must_use]
    pub const fn of_type(types: Types) -> Self {
        Self {
            types,
            possible: types,
            unchecked: types,
            with_logic: Types::NONE,
            limited: Types::NONE,
            is_logic_limited: false,
            values: None,
            string: List::EMPTY,
            number: List::EMPTY,
            array: None,
            object: None,
            logic: List::EMPTY,
            simplified: None,
        }
    }
}

/// The one part that decides a node's verdict on one kind of value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    /// The node must be read.
    None,
    /// An object need only satisfy this.
    Object(At<ObjectRule>),
    /// An array need only satisfy this.
    Array(At<ArrayRule>),
    /// A string need only be one of these.
    Choice(At<Table<u32>>),
    /// A string need only have this length.
    Length(At<Bounds>),
    /// A number in this range passes. For any other, the node must be read.
    Range(At<NumberRange>),
}

/// Names a node, and says enough about it that most checks never read it.
///
/// From the lowest bits: 8 for the types that it accepts unconditionally, 24 for its position, and
/// 4 and 28 for a [`Shortcut`] and the offset of its part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u64);

impl NodeId {
    /// Every program starts with the schema `true`.
    pub const ANY: Self = Self(Types::ALL.0 as u64);
    /// The schema `false` comes second.
    pub const NEVER: Self = Self(1 << 8);
    /// No node: it marks a member whose name must be checked or matched to find its schemas.
    pub const BY_NAME: Self = Self(0);

    /// The node at `index`, which accepts every value of the `plain` types.
    ///
    /// # Panics
    /// Past 16 million nodes, which is over a hundred times the limit for one schema.
    #[must_use]
    pub fn new(index: usize, plain: Types, shortcut: Shortcut) -> Self {
        assert!(index < 1 << 24, "the catalog has too many subschemas");
        let (tag, offset) = match shortcut {
            Shortcut::None => (0, 0),
            Shortcut::Object(part) => (1, part.offset()),
            Shortcut::Array(part) => (2, part.offset()),
            Shortcut::Choice(part) => (3, part.offset()),
            Shortcut::Length(part) => (4, part.offset()),
            Shortcut::Range(part) => (5, part.offset()),
        };
        let shortcut = if offset < 1 << 28 { (offset as u64) << 4 | tag } else { 0 };
        Self(shortcut << 32 | (index as u64) << 8 | u64::from(plain.0))
    }

    /// The position.
    #[inline(always)]
    #[must_use]
    pub const fn index(self) -> usize {
        (self.0 >> 8 & 0xff_ffff) as usize
    }

    /// The types that need no further check.
    #[inline(always)]
    #[must_use]
    pub const fn plain(self) -> Types {
        Types(self.0.to_le_bytes()[0])
    }

    #[inline(always)]
    pub(crate) const fn shortcut(self) -> Shortcut {
        let offset = (self.0 >> 36) as u32;
        match self.0 >> 32 & 0xf {
            1 => Shortcut::Object(At::new(offset)),
            2 => Shortcut::Array(At::new(offset)),
            3 => Shortcut::Choice(At::new(offset)),
            4 => Shortcut::Length(At::new(offset)),
            5 => Shortcut::Range(At::new(offset)),
            _ => Shortcut::None,
        }
    }
}

impl Record for NodeId {
    const SIZE: usize = u64::SIZE;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self(u64::read(bytes))
    }

    #[inline]
    fn write(self, out: &mut Vec<u8>) {
        self.0.write(out);
    }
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
