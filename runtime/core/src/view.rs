//! A borrowed instance, whichever way it was parsed.

use std::sync::LazyLock;

use serde_json::{Map, Number, Value};

use crate::types::Types;

/// A parsed JSON value: `serde_json`'s, or the compact one that text is read into.
pub trait Json: Sized + Sync + From<Value> {
    /// What an object holds.
    type Members: Members<Self>;

    /// What this is.
    fn view(&self) -> View<'_, Self>;

    /// Whether `types` holds every value of this one's kind.
    #[inline]
    fn is_covered_by(&self, types: Types) -> bool {
        // The bits of a set follow the order of the variants, so this is a shift and not a jump.
        let bit = match self.view() {
            View::Null => 0,
            View::Bool(_) => 1,
            View::Number(_) => 2,
            View::String(_) => 3,
            View::Array(_) => 4,
            View::Object(_) => 5,
        };
        u32::from(types.0) >> bit & 1 != 0
    }
}

/// The members of an object.
pub trait Members<J>: Sync {
    /// Each name with its value, in the order of `serde_json`'s map.
    fn each<'v>(&'v self) -> impl ExactSizeIterator<Item = (&'v str, &'v J)>
    where
        J: 'v;

    /// The value of the member called `name`.
    fn member(&self, name: &str) -> Option<&J>;

    /// How many there are.
    #[inline]
    fn count(&self) -> usize {
        self.each().len()
    }

    /// Whether one is called `name`.
    #[inline]
    fn has(&self, name: &str) -> bool {
        self.member(name).is_some()
    }
}

impl Json for Value {
    type Members = Map<String, Value>;

    #[inline]
    fn view(&self) -> View<'_> {
        match self {
            Self::Null => View::Null,
            Self::Bool(flag) => View::Bool(*flag),
            Self::Number(number) => View::Number(number),
            Self::String(text) => View::String(text),
            Self::Array(items) => View::Array(items),
            Self::Object(members) => View::Object(members),
        }
    }
}

impl Members<Value> for Map<String, Value> {
    #[inline]
    fn each<'v>(&'v self) -> impl ExactSizeIterator<Item = (&'v str, &'v Value)>
    where
        Value: 'v,
    {
        self.iter().map(|(name, value)| (name.as_str(), value))
    }

    fn member(&self, name: &str) -> Option<&Value> {
        // Lengths settle most of these comparisons, where the map would hash or order the names.
        const CHEAPER_THAN_A_LOOK_UP: usize = 12;
        if self.len() > CHEAPER_THAN_A_LOOK_UP {
            return self.get(name);
        }
        self.iter().find_map(|(other, value)| (other == name).then_some(value))
    }
}

/// Whether a [`Map`] keeps its members in the order written, as it does under `preserve_order`.
pub(crate) fn maps_keep_order() -> bool {
    static KEEPS_ORDER: LazyLock<bool> = LazyLock::new(|| {
        let map = Map::from_iter(["b", "a"].map(|name| (name.to_owned(), Value::Null)));
        !map.keys().is_sorted()
    });
    *KEEPS_ORDER
}

/// A JSON value that need not live in a [`Json`]: a member's name is validated as a string, and a
/// call's arguments as an object, without copying either.
#[expect(missing_docs, reason = "each variant is the JSON type of its name")]
pub enum View<'v, J: Json = Value> {
    Null,
    Bool(bool),
    Number(&'v Number),
    String(&'v str),
    Array(&'v [J]),
    Object(&'v J::Members),
}

impl<J: Json> Clone for View<'_, J> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<J: Json> Copy for View<'_, J> {}

/// What tells one part of an instance from the others while it is borrowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// An array and its first item can share an address.
    pub(crate) kind: Types,
    address: usize,
}

impl Place {
    /// The place of `value`.
    #[inline]
    pub fn of<'v>(value: impl Into<View<'v>>) -> Self {
        value.into().place()
    }
}

impl<J: Json> View<'_, J> {
    /// Which of the six kinds of value this is.
    #[inline]
    #[must_use]
    pub fn kind(self) -> Types {
        match self {
            Self::Null => Types::NULL,
            Self::Bool(_) => Types::BOOLEAN,
            Self::Number(_) => Types::NUMBER,
            Self::String(_) => Types::STRING,
            Self::Array(_) => Types::ARRAY,
            Self::Object(_) => Types::OBJECT,
        }
    }

    #[inline]
    pub(crate) fn place(self) -> Place {
        let address = match self {
            // An empty string may start where another one does.
            Self::Null | Self::String("") => 0,
            Self::Bool(flag) => flag.into(),
            Self::Number(number) => std::ptr::from_ref(number).addr(),
            Self::String(text) => text.as_ptr().addr(),
            Self::Array(items) => items.as_ptr().addr(),
            Self::Object(members) => std::ptr::from_ref(members).addr(),
        };
        Place { kind: self.kind(), address }
    }
}

impl<'v> From<&'v Value> for View<'v> {
    #[inline]
    fn from(value: &'v Value) -> Self {
        value.view()
    }
}

impl<'v> From<&'v Number> for View<'v> {
    #[inline]
    fn from(number: &'v Number) -> Self {
        Self::Number(number)
    }
}

impl<'v> From<&'v [Value]> for View<'v> {
    #[inline]
    fn from(items: &'v [Value]) -> Self {
        Self::Array(items)
    }
}

impl<'v> From<&'v str> for View<'v> {
    #[inline]
    fn from(text: &'v str) -> Self {
        Self::String(text)
    }
}

impl<'v> From<&'v Map<String, Value>> for View<'v> {
    #[inline]
    fn from(members: &'v Map<String, Value>) -> Self {
        Self::Object(members)
    }
}
