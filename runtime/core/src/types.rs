//! Sets of JSON types.

use crate::number::Num;

/// A set of JSON types. `integer` is a subset of `number`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Types(pub(crate) u8);

#[expect(missing_docs, reason = "each constant is the type of its name")]
impl Types {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(1 << 1);
    pub const NUMBER: Self = Self::FRACTION.or(Self::INTEGER);
    pub const STRING: Self = Self(1 << 3);
    pub const ARRAY: Self = Self(1 << 4);
    pub const OBJECT: Self = Self(1 << 5);
    pub const INTEGER: Self = Self(1 << 6);
    pub const ALL: Self = Self(0x7f);
}

impl Types {
    /// No set holds this without `INTEGER`, so it can stand for "every number".
    const FRACTION: Self = Self(1 << 2);

    /// The six kinds of JSON value.
    pub const KINDS: [Self; 6] =
        [Self::OBJECT, Self::ARRAY, Self::STRING, Self::NUMBER, Self::BOOLEAN, Self::NULL];

    const NAMES: [(&str, Self); 7] = [
        ("object", Self::OBJECT),
        ("array", Self::ARRAY),
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("null", Self::NULL),
    ];

    /// The type that the `type` keyword calls `name`.
    #[must_use]
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, types)| types)
    }

    /// The shortest list of names for this set.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let is_implied = move |types| types == Self::INTEGER && self.contains(Self::NUMBER);
        Self::NAMES
            .into_iter()
            .filter(move |&(_, types)| self.contains(types) && !is_implied(types))
            .map(|(name, _)| name)
    }

    /// The union.
    #[inline]
    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The intersection.
    #[inline]
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// This set without every kind that `other` touches.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        let removed = if other.intersects(Self::NUMBER) { other.or(Self::NUMBER) } else { other };
        Self(self.0 & !removed.0)
    }

    /// Whether every type of `other` is in this set.
    #[inline]
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether this set has a type of `number`.
    #[inline]
    #[must_use]
    pub fn allows_number(self, number: Num) -> bool {
        self.contains(Self::NUMBER) || self.contains(Self::INTEGER) && number.is_integer()
    }

    /// Whether the sets share a type.
    #[inline]
    #[must_use]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
