//! A subschema, and the way that others name it.

#![expect(clippy::inline_always, reason = "an engine takes an id apart for every member")]

use super::record::{Record, record};
use super::{
    ArrayRule, At, Bounds, Clause, List, Logic, NumberCheck, NumberRange, ObjectRule, Program,
    StringCheck, Table, Types, Values,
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
        /// The kinds that are listed or have an `unevaluated*` keyword. Such a container cannot be
        /// judged as text.
        pub needs_parsing: Types,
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
            needs_parsing: Types::NONE,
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
    /// A string among these passes. For any other, the node must be read.
    Choice(At<Table<u32>>),
    /// A string need only have this length.
    Length(At<Bounds>),
    /// A number in this range passes. For any other, the node must be read.
    Range(At<NumberRange>),
    /// A value within its scope need only satisfy this.
    Clause(At<Clause>),
}

/// Names a node, and says enough about it that most checks never read it.
///
/// From the lowest bits: 8 for the types that it accepts unconditionally, 6 of which one may say
/// what [`Shortcut`] it has, 24 for its position, and 26 for the offset of the shortcut's part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u64);

const OBJECT: u64 = 1 << 8;
const ARRAY: u64 = 1 << 9;
const CHOICE: u64 = 1 << 10;
const LENGTH: u64 = 1 << 11;
const RANGE: u64 = 1 << 12;
const CLAUSE: u64 = 1 << 13;
const INDEX_SHIFT: u32 = 14;
const OFFSET_SHIFT: u32 = 38;

impl NodeId {
    /// Every program starts with the schema `true`.
    pub const ANY: Self = Self(Types::ALL.0 as u64);
    /// The schema `false` comes second.
    pub const NEVER: Self = Self(1 << INDEX_SHIFT);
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
            Shortcut::Object(part) => (OBJECT, part.offset()),
            Shortcut::Array(part) => (ARRAY, part.offset()),
            Shortcut::Choice(part) => (CHOICE, part.offset()),
            Shortcut::Length(part) => (LENGTH, part.offset()),
            Shortcut::Range(part) => (RANGE, part.offset()),
            Shortcut::Clause(part) => (CLAUSE, part.offset()),
        };
        let shortcut = if offset < 1 << 26 { (offset as u64) << OFFSET_SHIFT | tag } else { 0 };
        Self(shortcut | (index as u64) << INDEX_SHIFT | u64::from(plain.0))
    }

    /// The position.
    #[inline(always)]
    #[must_use]
    pub const fn index(self) -> usize {
        (self.0 >> INDEX_SHIFT & 0xff_ffff) as usize
    }

    /// The types that need no further check.
    #[inline(always)]
    #[must_use]
    pub const fn plain(self) -> Types {
        Types(self.0.to_le_bytes()[0])
    }

    #[inline(always)]
    fn part<T>(self, tag: u64) -> Option<At<T>> {
        (self.0 & tag != 0).then_some(At::new((self.0 >> OFFSET_SHIFT) as u32))
    }

    /// The part of [`Shortcut::Object`].
    #[inline(always)]
    pub(crate) fn object(self) -> Option<At<ObjectRule>> {
        self.part(OBJECT)
    }

    /// The part of [`Shortcut::Array`].
    #[inline(always)]
    pub(crate) fn array(self) -> Option<At<ArrayRule>> {
        self.part(ARRAY)
    }

    /// The part of [`Shortcut::Choice`].
    #[inline(always)]
    #[must_use]
    pub fn choice(self) -> Option<At<Table<u32>>> {
        self.part(CHOICE)
    }

    /// The part of [`Shortcut::Length`].
    #[inline(always)]
    pub(crate) fn length(self) -> Option<At<Bounds>> {
        self.part(LENGTH)
    }

    /// The part of [`Shortcut::Range`].
    #[inline(always)]
    pub(crate) fn range(self) -> Option<At<NumberRange>> {
        self.part(RANGE)
    }

    /// The logic of [`Shortcut::Clause`], if that applies to this `kind` of value.
    #[inline(always)]
    pub(crate) fn logic(self, program: &Program, kind: Types) -> Option<At<Logic>> {
        Clause::logic_for(program, self.part(CLAUSE)?, kind)
    }
}

impl Record for NodeId {
    const SIZE: usize = u64::SIZE;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self(u64::read(bytes))
    }

    #[inline]
    fn write(self, out: &mut [u8]) {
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
    /// Where the parts of a translated schema were written, if any has moved.
    pub moves: Option<At<List<super::Move>>>,
}
