//! The kinds of repair.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};

/// A set of the kinds of slip that a repair may mend. The default is [`NONE`](Self::NONE).
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Repairs(u16);

impl Repairs {
    /// No repair.
    pub const NONE: Self = Self(0);
    /// A string that holds the JSON of the wanted array, object, number or boolean is read.
    pub const JSON_TEXT: Self = Self(1);
    /// `"True"` or `"False"` becomes the wanted boolean.
    pub const CAPITALIZED_BOOLEAN: Self = Self(1 << 1);
    /// `null` or `""` is dropped from an optional property that does not allow it.
    pub const EMPTY_OPTIONAL: Self = Self(1 << 2);
    /// Arguments are taken out of a wrapper such as `{"arguments": ..}`.
    pub const WRAPPER: Self = Self(1 << 3);
    /// `null` or `""` in place of all the arguments becomes `{}`.
    pub const NO_ARGUMENTS: Self = Self(1 << 4);
    /// A lone value is put in the array that is wanted.
    pub const LONE_VALUE: Self = Self(1 << 5);
    /// An integer becomes the string of its digits.
    pub const INTEGER_FOR_STRING: Self = Self(1 << 6);
    /// A listed value gets its letter case and separators right.
    pub const ENUM_SPELLING: Self = Self(1 << 7);
    /// A property's name gets its letter case and separators right.
    pub const PROPERTY_NAME: Self = Self(1 << 8);
    /// Every kind.
    pub const ALL: Self = Self((1 << NAMES.len()) - 1);

    /// Whether it has no kind.
    #[must_use]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has every kind of `other`.
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// This set without the kinds of `other`.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The name of each kind, such as `json-text`.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        (0..).zip(NAMES).filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, name)| name)
    }
}

/// In the order of the bits.
const NAMES: [&str; 9] = [
    "json-text",
    "capitalized-boolean",
    "empty-optional",
    "wrapper",
    "no-arguments",
    "lone-value",
    "integer-for-string",
    "enum-spelling",
    "property-name",
];

impl BitOr for Repairs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Repairs {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl fmt::Debug for Repairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
