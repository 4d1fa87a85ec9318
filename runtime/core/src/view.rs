//! A borrowed instance.

use serde_json::{Map, Number, Value};

use crate::program::Types;

/// A JSON value that need not live in a [`Value`]: a member's name is validated as a string, and a
/// call's arguments as an object, without copying either.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each variant is the JSON type of its name")]
pub enum View<'v> {
    Null,
    Bool(bool),
    Number(&'v Number),
    String(&'v str),
    Array(&'v [Value]),
    Object(&'v Map<String, Value>),
}

/// What tells one part of an instance from the others while it is borrowed.
pub(crate) type Place = (Types, usize);

impl View<'_> {
    #[inline]
    pub(crate) fn kind(self) -> Types {
        match self {
            Self::Null => Types::NULL,
            Self::Bool(_) => Types::BOOLEAN,
            Self::Number(_) => Types::NUMBER,
            Self::String(_) => Types::STRING,
            Self::Array(_) => Types::ARRAY,
            Self::Object(_) => Types::OBJECT,
        }
    }

    pub(crate) fn place(self) -> Place {
        let address = match self {
            Self::Null => 0,
            Self::Bool(flag) => flag.into(),
            Self::Number(number) => std::ptr::from_ref(number).addr(),
            Self::String(text) => text.as_ptr().addr(),
            Self::Array(items) => items.as_ptr().addr(),
            Self::Object(members) => std::ptr::from_ref(members).addr(),
        };
        // An array and its first item can share an address.
        (self.kind(), address)
    }
}

impl<'v> From<&'v Value> for View<'v> {
    #[inline]
    fn from(value: &'v Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(number),
            Value::String(text) => Self::String(text),
            Value::Array(items) => Self::Array(items),
            Value::Object(members) => Self::Object(members),
        }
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
