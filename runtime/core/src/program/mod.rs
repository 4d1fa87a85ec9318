//! The compiled form of a schema, which every engine reads.
//!
//! A [`Program`] is three flat arrays: its nodes, the parts that they point at, and one pool of
//! strings. It holds no pointer, so generated code spells it as three literals that rustc need not
//! check and the loader need not relocate, and the fallback keeps it in three allocations.
//!
//! The types here are *records*, which are read from those bytes when they are needed. A [`NodeId`]
//! settles the usual member or item, alone or with one part. The nodes and the strings are cold:
//! only unusual keywords and reports read them.
//!
//! Nodes do not record where they stood in their schema: a report works that out from the keywords
//! that it follows. Identical subschemas can therefore be one node, even across a catalog.

mod constant;
mod handle;
mod logic;
mod moves;
mod node;
mod record;
mod rules;
mod table;
mod writer;

use std::borrow::Cow;

pub use constant::{Const, Digested, Named, Values};
pub use handle::{At, List, Text};
pub use logic::{Claim, Clause, Dependency, DependencyKeyword, Logic, Tagged, Unevaluated};
pub use moves::Move;
pub use node::{Node, NodeId, Roots, Shortcut};
pub use record::Record;
pub use rules::{
    ArrayRule, Bounds, Contains, FormatId, Member, NumberCheck, NumberRange, ObjectRule, Pattern,
    PatternProperty, StringCheck,
};
pub use table::{Entry, Table};
pub(crate) use table::{Glance, Words};
pub use writer::Writer;

use crate::format::Format;
use crate::meter;
pub use crate::types::Types;
use crate::view::View;

/// The nodes of one schema or of a catalog, with all that they refer to.
#[derive(Debug)]
pub struct Program {
    /// The [`Node`]s, one after another.
    pub nodes: Cow<'static, [u8]>,
    /// Every other record.
    pub parts: Cow<'static, [u8]>,
    /// The strings.
    pub pool: Cow<'static, str>,
    /// The formats that are asserted.
    pub formats: Cow<'static, [Format]>,
}

impl Program {
    /// Names the layout of every record, and of a pattern's code. It goes up when one changes.
    pub const LAYOUT: u32 = 1;

    /// The program of these arrays, as a [`Writer`] made them.
    ///
    /// # Panics
    /// If they have another `layout`. That fails the build of a file which was generated earlier.
    #[must_use]
    pub const fn new(
        layout: u32,
        nodes: &'static [u8],
        parts: &'static [u8],
        pool: &'static str,
        formats: &'static [Format],
    ) -> Self {
        assert!(
            layout == Self::LAYOUT,
            "another version of toolgate generated this code; generate it again"
        );
        Self {
            nodes: Cow::Borrowed(nodes),
            parts: Cow::Borrowed(parts),
            pool: Cow::Borrowed(pool),
            formats: Cow::Borrowed(formats),
        }
    }

    /// The node that `id` names.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn node(&self, id: NodeId) -> Node {
        read(&self.nodes, id.index() * Node::SIZE)
    }

    /// The record `at` a place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn get<T: Record>(&self, at: At<T>) -> T {
        read(&self.parts, at.offset())
    }

    /// A way to read the record `at` a place again and again. A loop that does so finds each field
    /// in place, where it would otherwise copy them all to its stack first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn reader<T: Record>(&self, at: At<T>) -> impl Fn() -> T + Copy {
        let bytes = &self.parts[at.offset()..at.offset() + T::SIZE];
        #[cfg_attr(not(debug_assertions), inline(always))]
        move || T::read(bytes)
    }

    /// The record at `index` in `list`, if it is that long.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn item<T: Record>(&self, list: List<T>, index: usize) -> Option<T> {
        (index < list.len()).then(|| read(&self.parts, list.start.offset() + index * T::SIZE))
    }

    /// The records of `list`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn list<T: Record>(&self, list: List<T>) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..list.len()).map(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |index| read(&self.parts, list.start.offset() + index * T::SIZE),
        )
    }

    /// The first position in `list` from which no record `is_before` what is sought.
    fn bisect<T: Record>(&self, list: List<T>, is_before: impl Fn(T) -> bool) -> usize {
        let (mut low, mut high) = (0, list.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.item(list, middle).is_some_and(&is_before) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// A string of the pool.
    #[inline]
    #[must_use]
    pub fn text(&self, text: Text) -> &str {
        &self.pool[text.range()]
    }

    /// The compiled form of `pattern`.
    #[inline]
    #[must_use]
    pub fn code(&self, pattern: Pattern) -> &[u8] {
        &self.parts[pattern.code.start.offset()..][..pattern.code.len()]
    }

    /// Where `value` stands among the `values`, for generated code.
    #[must_use]
    pub fn position_of_value(&self, values: At<Values>, value: View<'_>) -> Option<u32> {
        self.get(values).position(self, value)
    }

    /// Where `name` stands among the members of `rule`, for generated code.
    #[must_use]
    pub fn position_of_name(&self, rule: At<ObjectRule>, name: &str) -> Option<usize> {
        self.get(rule).members.position(self, name)
    }

    /// An asserted format.
    #[inline]
    #[must_use]
    pub fn format(&self, id: FormatId) -> &Format {
        &self.formats[id.index as usize]
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read<T: Record>(bytes: &[u8], offset: usize) -> T {
    meter::count(1);
    T::read(&bytes[offset..offset + T::SIZE])
}
