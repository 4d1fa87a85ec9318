//! What points from one part of a program to another.

#![expect(clippy::inline_always, reason = "only then are the fields that go unused never loaded")]

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::record::{Record, put, record, take};

/// Where a record is among a program's parts. Equal records are stored once, so equal places mean
/// equal contents.
pub struct At<T>(u32, PhantomData<fn() -> T>);

impl<T> At<T> {
    /// The record that starts at `offset`.
    #[inline]
    #[must_use]
    pub const fn new(offset: u32) -> Self {
        Self(offset, PhantomData)
    }

    /// The record that starts so many `bytes` after this one does.
    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a part of a program is shorter than the whole"
    )]
    pub(crate) const fn after<U>(self, bytes: usize) -> At<U> {
        At::new(self.0.wrapping_add(bytes as u32))
    }

    /// Where the record starts.
    #[inline]
    #[must_use]
    pub const fn offset(self) -> usize {
        self.0 as usize
    }
}

// Deriving these would ask the same of `T`.
impl<T> Clone for At<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for At<T> {}

impl<T> PartialEq for At<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for At<T> {}

impl<T> Hash for At<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for At<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "At({})", self.0)
    }
}

impl<T> Record for At<T> {
    const SIZE: usize = u32::SIZE;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self::new(u32::read(bytes))
    }

    #[inline]
    fn write(self, out: &mut [u8]) {
        self.0.write(out);
    }
}

/// Records that follow one another among a program's parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List<T> {
    /// The first.
    pub start: At<T>,
    pub(super) length: u32,
}

impl<T> List<T> {
    /// The list of nothing.
    pub const EMPTY: Self = Self { start: At::new(0), length: 0 };

    /// Where each record is.
    #[inline(always)]
    pub(crate) fn places(self) -> impl Iterator<Item = At<T>>
    where
        T: Record,
    {
        (0..self.length).map(move |index| self.start.after(index as usize * T::SIZE))
    }

    /// How many records there are.
    #[inline]
    #[must_use]
    pub const fn len(&self) -> usize {
        self.length as usize
    }

    /// Whether there are none.
    #[inline]
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.length == 0
    }
}

// By hand, since a list's size must not depend on its records: they may hold lists.
impl<T: Copy> Record for List<T> {
    const SIZE: usize = 2 * u32::SIZE;

    #[inline(always)]
    fn read(mut bytes: &[u8]) -> Self {
        Self { start: take(&mut bytes), length: take(&mut bytes) }
    }

    #[inline]
    fn write(self, mut out: &mut [u8]) {
        put(self.start, &mut out);
        put(self.length, &mut out);
    }
}

record! {
    /// A string in a program's pool. Equal strings are stored once.
    pub struct Text {
        pub(super) start: u32,
        pub(super) length: u32,
    }
}

impl Text {
    /// The string of `length` bytes at `start`.
    #[must_use]
    pub const fn new(start: u32, length: u32) -> Self {
        Self { start, length }
    }

    /// Its bytes within the pool.
    #[inline]
    #[must_use]
    pub const fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}
