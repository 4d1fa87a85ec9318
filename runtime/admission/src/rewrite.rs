//! Builds rules, and copies of rules that point at other nodes.

use bumpalo::Bump;
use toolgate_core::program::{
    ArrayRule, Claim, Contains, Dependency, Logic, Member, NodeId, ObjectRule, Table, Tagged,
    Unevaluated,
};

/// The rule that has these `properties` and `required` names, and nothing else.
pub(crate) fn object_with<'a>(
    arena: &'a Bump,
    properties: impl IntoIterator<Item = (&'a str, NodeId)>,
    required: &[&'a str],
) -> ObjectRule<'a> {
    let masked = &required[..required.len().min(ObjectRule::MASK_BITS)];
    let bit =
        |name| masked.iter().position(|&known| known == name).map_or(0, |position| 1 << position);
    let declared = properties.into_iter().map(|(name, node)| (name, Some(node)));
    let members = declared.chain(required.iter().map(|&name| (name, None)));
    ObjectRule {
        members: Table::new(
            arena,
            members.map(|(name, node)| (name, Member { node, required_bit: bit(name) })),
        ),
        required: arena.alloc_slice_copy(required),
        ..ObjectRule::ANY
    }
}

/// A part of a node that points at other nodes.
pub(crate) trait MapNodes<'a>: Sized {
    /// A copy in which each node is replaced by what `map` gives for it.
    fn map_nodes(&self, arena: &'a Bump, map: &mut dyn FnMut(NodeId) -> NodeId) -> Self;
}

impl<'a> MapNodes<'a> for &'a [NodeId] {
    fn map_nodes(&self, arena: &'a Bump, map: &mut dyn FnMut(NodeId) -> NodeId) -> Self {
        arena.alloc_slice_fill_iter(self.iter().map(|&node| map(node)))
    }
}

impl<'a> MapNodes<'a> for ArrayRule<'a> {
    fn map_nodes(&self, arena: &'a Bump, map: &mut dyn FnMut(NodeId) -> NodeId) -> Self {
        Self {
            prefix: self.prefix.map_nodes(arena, map),
            rest: map(self.rest),
            contains: self
                .contains
                .map(|contains| Contains { node: map(contains.node), ..contains }),
            ..*self
        }
    }
}

impl<'a> MapNodes<'a> for ObjectRule<'a> {
    fn map_nodes(&self, arena: &'a Bump, map: &mut dyn FnMut(NodeId) -> NodeId) -> Self {
        Self {
            members: self
                .members
                .map(arena, |member| Member { node: member.node.map(&mut *map), ..member }),
            patterns: arena.alloc_slice_fill_iter(
                self.patterns.iter().map(|&(pattern, node)| (pattern, map(node))),
            ),
            additional: map(self.additional),
            names: map(self.names),
            ..*self
        }
    }
}

impl<'a> MapNodes<'a> for &'a Unevaluated<'a> {
    fn map_nodes(&self, arena: &'a Bump, map: &mut dyn FnMut(NodeId) -> NodeId) -> Self {
        let claims = self.claims.iter().map(|claim| Claim {
            when: map(claim.when),
            covers: map(claim.covers),
            ..*claim
        });
        arena.alloc(Unevaluated {
            claims: arena.alloc_slice_fill_iter(claims),
            rest: map(self.rest),
        })
    }
}

impl<'a> MapNodes<'a> for Logic<'a> {
    fn map_nodes(&self, arena: &'a Bump, map: &mut dyn FnMut(NodeId) -> NodeId) -> Self {
        match *self {
            Self::Ref { node, location } => Self::Ref { node: map(node), location },
            Self::All(nodes) => Self::All(nodes.map_nodes(arena, map)),
            Self::Any(nodes) => Self::Any(nodes.map_nodes(arena, map)),
            Self::One(nodes) => Self::One(nodes.map_nodes(arena, map)),
            Self::Not(node) => Self::Not(map(node)),
            Self::If(condition, then, otherwise) => {
                Self::If(map(condition), map(then), map(otherwise))
            }
            Self::Dependency(rule) => {
                Self::Dependency(arena.alloc(Dependency { node: map(rule.node), ..*rule }))
            }
            Self::UnevaluatedProperties(rule) => {
                Self::UnevaluatedProperties(rule.map_nodes(arena, map))
            }
            Self::UnevaluatedItems(rule) => Self::UnevaluatedItems(rule.map_nodes(arena, map)),
            Self::For(types, node) => Self::For(types, map(node)),
            Self::Tagged(rule) => Self::Tagged(arena.alloc(Tagged {
                cases: rule.cases.map_nodes(arena, map),
                other: map(rule.other),
                absent: map(rule.absent),
                ..*rule
            })),
            Self::Guard(node) => Self::Guard(map(node)),
        }
    }
}
