//! The values of `enum` and `const`.

use bumpalo::Bump;
use serde_json::Value;

use super::{Table, Types};
use crate::equality::Digest;
use crate::number::Num;
use crate::view::View;

/// A JSON value that can stand in a `static`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant is the JSON type of its name")]
pub enum Const<'a> {
    Null,
    Bool(bool),
    Number(Num),
    String(&'a str),
    Array(&'a [Const<'a>]),
    /// Sorted by name.
    Object(&'a [(&'a str, Const<'a>)]),
}

impl<'a> Const<'a> {
    /// Copies `value`, whose depth the caller has bounded.
    pub fn new(arena: &'a Bump, value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(Num::of(number)),
            Value::String(text) => Self::String(arena.alloc_str(text)),
            Value::Array(items) => Self::Array(
                arena.alloc_slice_fill_iter(items.iter().map(|item| Self::new(arena, item))),
            ),
            Value::Object(members) => {
                let members = arena.alloc_slice_fill_iter(
                    members
                        .iter()
                        .map(|(name, value)| (&*arena.alloc_str(name), Self::new(arena, value))),
                );
                members.sort_unstable_by_key(|&(name, _)| name);
                Self::Object(members)
            }
        }
    }

    /// The kind of value that this is.
    #[must_use]
    pub fn kind(&self) -> Types {
        match self {
            Self::Null => Types::NULL,
            Self::Bool(_) => Types::BOOLEAN,
            Self::Number(_) => Types::NUMBER,
            Self::String(_) => Types::STRING,
            Self::Array(_) => Types::ARRAY,
            Self::Object(_) => Types::OBJECT,
        }
    }

    pub(crate) fn equals(&self, value: View<'_>) -> bool {
        match (*self, value) {
            (Self::Null, View::Null) => true,
            (Self::Bool(own), View::Bool(flag)) => own == flag,
            (Self::Number(own), View::Number(number)) => own == Num::of(number),
            (Self::String(own), View::String(text)) => own == text,
            (Self::Array(own), View::Array(items)) => {
                own.len() == items.len()
                    && own.iter().zip(items).all(|(own, item)| own.equals(item.into()))
            }
            (Self::Object(own), View::Object(members)) => {
                own.len() == members.len()
                    && own.iter().all(|(name, own)| {
                        members.get(*name).is_some_and(|value| own.equals(value.into()))
                    })
            }
            _ => false,
        }
    }

    fn digest(&self) -> u64 {
        let digest = Digest::STABLE;
        match *self {
            Self::Null => digest.null(),
            Self::Bool(flag) => digest.bool(flag),
            Self::Number(number) => digest.number(number),
            Self::String(text) => digest.string(text),
            Self::Array(items) => {
                items.iter().fold(digest.array(), |sum, item| digest.item(sum, item.digest()))
            }
            Self::Object(members) => members.iter().fold(digest.object(), |sum, (name, value)| {
                digest.member(sum, name, value.digest())
            }),
        }
    }
}

/// The values that `enum` or `const` allows, indexed so that a long list is not a slow one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Values<'a> {
    /// The kinds of instance that must be listed. All of them, until a union is sorted by type.
    pub scope: Types,
    /// Whether this was written as `const`.
    pub is_const: bool,
    /// Every value, in the order written.
    pub listed: &'a [Const<'a>],
    /// The position of each string.
    pub strings: Table<'a, usize>,
    /// The digest and position of each other value, sorted.
    pub others: &'a [(u64, usize)],
}

impl<'a> Values<'a> {
    /// Indexes `listed`.
    pub fn new(arena: &'a Bump, listed: &[Const<'a>], scope: Types) -> Self {
        let (mut strings, mut others) = (Vec::new(), Vec::new());
        for (position, value) in listed.iter().enumerate() {
            match *value {
                Const::String(text) => strings.push((text, position)),
                _ => others.push((value.digest(), position)),
            }
        }
        others.sort_unstable();
        Self {
            scope,
            is_const: false,
            listed: arena.alloc_slice_copy(listed),
            strings: Table::new(arena, strings),
            others: arena.alloc_slice_copy(&others),
        }
    }

    /// The kinds of instance that can pass.
    #[must_use]
    pub fn kinds(&self) -> Types {
        let strings = if self.strings.entries.is_empty() { Types::NONE } else { Types::STRING };
        let others = self.others.iter().map(|&(_, position)| self.listed[position].kind());
        others.fold(strings.or(Types::ALL.without(self.scope)), Types::or)
    }

    /// Whether `value` is listed, or of a kind that need not be.
    #[inline]
    pub fn allows<'v>(&self, value: impl Into<View<'v>>) -> bool {
        let value = value.into();
        !self.scope.intersects(value.kind()) || self.position(value).is_some()
    }

    /// Where `value` is listed.
    #[inline]
    pub fn position<'v>(&self, value: impl Into<View<'v>>) -> Option<usize> {
        match value.into() {
            View::String(text) => self.strings.get(text).copied(),
            value => self.position_of_other(value),
        }
    }

    fn position_of_other(&self, value: View<'_>) -> Option<usize> {
        const CHEAPER_THAN_A_DIGEST: usize = 8;
        let mut candidates = self.others;
        if candidates.len() > CHEAPER_THAN_A_DIGEST {
            // A value too deep to digest is deeper than any schema, and so than anything listed.
            let digest = Digest::STABLE.of(value, 0).ok()?;
            candidates = &candidates[candidates.partition_point(|&(other, _)| other < digest)..];
            candidates = &candidates[..candidates.partition_point(|&(other, _)| other == digest)];
        }
        candidates
            .iter()
            .map(|&(_, position)| position)
            .find(|&position| self.listed[position].equals(value))
    }
}
