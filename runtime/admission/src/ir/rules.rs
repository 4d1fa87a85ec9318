//! The keywords about arrays and objects.

use bumpalo::Bump;
use toolgate_core::program::{Bounds, Pattern};

use super::{NodeId, bulk};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ArrayRule<'a> {
    /// The schemas of the first items.
    pub prefix: &'a [NodeId],
    /// The schema of every other item.
    pub rest: NodeId,
    /// Whether those two were written as draft-07's `items` and `additionalItems`.
    pub is_draft7_tuple: bool,
    pub length: Bounds,
    pub unique: bool,
    pub contains: Option<Contains>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Contains {
    /// What an item must match to be counted.
    pub node: NodeId,
    pub count: Bounds,
}

impl ArrayRule<'_> {
    /// Accepts every array.
    pub const ANY: Self = Self {
        prefix: &[],
        rest: NodeId::ANY,
        is_draft7_tuple: false,
        length: Bounds::ANY,
        unique: false,
        contains: None,
    };

    /// The schema of the item at `index`.
    pub fn item(&self, index: usize) -> NodeId {
        self.prefix.get(index).copied().unwrap_or(self.rest)
    }

    /// Every node that this points at.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let contains = self.contains.map(|contains| contains.node);
        self.prefix.iter().copied().chain([self.rest]).chain(contains)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ObjectRule<'a> {
    /// Sorted by name.
    pub properties: &'a [(&'a str, NodeId)],
    /// In the order written.
    pub required: &'a [&'a str],
    /// `patternProperties`.
    pub patterns: &'a [(Pattern, NodeId)],
    /// `additionalProperties`.
    pub additional: NodeId,
    /// `propertyNames`.
    pub names: NodeId,
    pub length: Bounds,
}

impl<'a> ObjectRule<'a> {
    /// Accepts every object.
    pub const ANY: Self = Self {
        properties: &[],
        required: &[],
        patterns: &[],
        additional: NodeId::ANY,
        names: NodeId::ANY,
        length: Bounds::ANY,
    };

    /// The rule that has these `properties` and `required` names, and nothing else. Where a
    /// property repeats, its first schema is kept.
    pub fn new(
        arena: &'a Bump,
        mut properties: Vec<(&'a str, NodeId)>,
        required: &[&'a str],
    ) -> Self {
        properties.sort_by_key(|&(name, _)| name);
        properties.dedup_by_key(|&mut (name, _)| name);
        Self {
            properties: arena.alloc_slice_copy(&properties),
            required: arena.alloc_slice_copy(required),
            ..Self::ANY
        }
    }

    /// The schema that `properties` gives `name`.
    pub fn property(&self, name: &str) -> Option<NodeId> {
        let position = self.properties.binary_search_by_key(&name, |&(name, _)| name).ok()?;
        Some(self.properties[position].1)
    }

    /// How many names and patterns this lists.
    pub fn width(&self) -> usize {
        self.properties.len().max(self.required.len()) + self.patterns.len()
    }

    /// What it costs to copy them into another rule.
    pub fn bulk(&self) -> usize {
        let declared: usize = self.properties.iter().map(|(name, _)| bulk(name)).sum();
        declared.max(self.required.iter().copied().map(bulk).sum()) + self.patterns.len()
    }

    /// Every node that this points at.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let declared = self.properties.iter().map(|&(_, node)| node);
        declared
            .chain(self.patterns.iter().map(|&(_, node)| node))
            .chain([self.additional, self.names])
    }
}
