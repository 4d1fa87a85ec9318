//! The values of `enum` and `const`.

use std::hash::{Hash, Hasher};

use bumpalo::Bump;
use toolgate_core::equality::Digest;
use toolgate_core::program::{Const, Types, Writer};
use toolgate_core::view::View;

/// A value that has been written to the program.
#[derive(Clone, Copy)]
pub(crate) struct Constant<'a> {
    pub packed: Const,
    /// What it holds, if it is a string.
    pub text: Option<&'a str>,
    /// Its stable digest, if it is not.
    pub digest: u64,
}

impl<'a> Constant<'a> {
    pub fn new(value: View<'a>, writer: &mut Writer) -> Self {
        let (text, digest) = match value {
            View::String(text) => (Some(text), 0),
            // An admitted schema is shallow enough to digest.
            _ => (None, Digest::STABLE.of(value, 0).unwrap_or_default()),
        };
        Self { packed: writer.constant(value), text, digest }
    }

    pub fn kind(&self) -> Types {
        self.packed.kind()
    }
}

impl PartialEq for Constant<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.packed == other.packed
    }
}

impl Eq for Constant<'_> {}

impl Hash for Constant<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.packed.hash(state);
    }
}

/// The values that `enum` or `const` allows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Values<'a> {
    /// The kinds of instance that must be listed. All of them, until a union is sorted by type.
    pub scope: Types,
    /// The kinds of instance that can pass.
    pub kinds: Types,
    /// Whether this was written as `const`.
    pub is_const: bool,
    /// What it costs to copy them all into another list.
    pub bulk: usize,
    /// In the order written.
    pub listed: &'a [Constant<'a>],
}

impl<'a> Values<'a> {
    pub fn new(arena: &'a Bump, listed: &[Constant<'a>], scope: Types) -> Self {
        Self {
            scope,
            kinds: listed.iter().map(Constant::kind).fold(Types::ALL.without(scope), Types::or),
            is_const: false,
            bulk: listed.iter().map(|value| value.text.map_or(1, super::bulk)).sum(),
            listed: arena.alloc_slice_copy(listed),
        }
    }
}
