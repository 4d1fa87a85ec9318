//! Copies of rules that point at other nodes.

use bumpalo::Bump;

use super::{Claim, Dependency, Logic, NodeId, Tagged, Unevaluated};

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
        }
    }
}
