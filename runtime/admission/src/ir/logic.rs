//! The keywords that apply other nodes to the same instance.

use toolgate_core::program::DependencyKeyword;

use super::{NodeId, Types, Values};

/// A keyword that applies other nodes to the same instance.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Logic<'a> {
    /// `$ref` or `$dynamicRef`.
    Ref {
        /// The target.
        node: NodeId,
        /// What a report appends to its schema location on the way there. If it starts with `#`,
        /// the rest replaces that location.
        location: &'a str,
    },
    /// `allOf`.
    All(&'a [NodeId]),
    /// `anyOf`.
    Any(&'a [NodeId]),
    /// `oneOf`.
    One(&'a [NodeId]),
    /// `not`.
    Not(NodeId),
    /// `if`, `then` and `else`.
    If(NodeId, NodeId, NodeId),
    /// One entry of `dependencies`, `dependentRequired` or `dependentSchemas`.
    Dependency(&'a Dependency<'a>),
    /// `unevaluatedProperties`.
    UnevaluatedProperties(&'a Unevaluated<'a>),
    /// `unevaluatedItems`.
    UnevaluatedItems(&'a Unevaluated<'a>),
    /// A node that applies only to some kinds of instance: what is left of a union sorted by type.
    For(Types, NodeId),
    /// A union of objects in which one member chooses the branch.
    Tagged(&'a Tagged<'a>),
}

/// What an object must satisfy if it has a certain member.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Dependency<'a> {
    /// The keyword that this was written under.
    pub keyword: DependencyKeyword,
    /// The member.
    pub trigger: &'a str,
    /// The members that must then be there too.
    pub required: &'a [&'a str],
    /// The schema that then applies.
    pub node: NodeId,
}

/// `unevaluatedProperties` or `unevaluatedItems`, with the annotations worked out ahead.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Unevaluated<'a> {
    /// What the neighbouring keywords evaluate.
    pub claims: &'a [Claim],
    /// The schema of every member or item that no claim covers.
    pub rest: NodeId,
}

/// Members or items that count as evaluated under a condition.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Claim {
    /// The claim stands if the whole object or array matches this.
    pub when: NodeId,
    /// How many leading items it covers.
    pub prefix: u32,
    /// It covers the members whose name matches this, or the items that do.
    pub covers: NodeId,
}

/// A union of objects in which the value of one member chooses the branch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tagged<'a> {
    /// The member's name.
    pub tag: &'a str,
    /// The values that have a branch of their own. None is an array or an object.
    pub values: &'a Values<'a>,
    /// The branch for each of those, in the order listed.
    pub cases: &'a [NodeId],
    /// The branch for any other value.
    pub other: NodeId,
    /// The branch for an object without the member.
    pub absent: NodeId,
}

impl Logic<'_> {
    /// The kinds of instance that this can refuse.
    pub fn scope(&self) -> Types {
        match *self {
            Self::For(types, _) => types,
            Self::Dependency(_) | Self::UnevaluatedProperties(_) | Self::Tagged(_) => Types::OBJECT,
            Self::UnevaluatedItems(_) => Types::ARRAY,
            Self::Ref { .. }
            | Self::All(_)
            | Self::Any(_)
            | Self::One(_)
            | Self::Not(_)
            | Self::If(..) => Types::ALL,
        }
    }

    /// How many nodes and names this lists.
    pub fn width(&self) -> usize {
        match *self {
            Self::Ref { .. } | Self::Not(_) | Self::If(..) | Self::For(..) => 1,
            Self::All(nodes) | Self::Any(nodes) | Self::One(nodes) => nodes.len(),
            Self::Dependency(rule) => rule.required.len() + 1,
            Self::UnevaluatedProperties(rule) | Self::UnevaluatedItems(rule) => {
                rule.claims.len() + 1
            }
            Self::Tagged(rule) => rule.cases.len() + 1,
        }
    }

    /// Visits every node that this points at.
    pub fn for_each_node(&self, mut visit: impl FnMut(NodeId)) {
        match *self {
            Self::Ref { node, .. } | Self::Not(node) | Self::For(_, node) => {
                visit(node);
            }
            Self::All(nodes) | Self::Any(nodes) | Self::One(nodes) => {
                nodes.iter().copied().for_each(visit);
            }
            Self::If(condition, then, otherwise) => {
                [condition, then, otherwise].into_iter().for_each(visit);
            }
            Self::Dependency(rule) => visit(rule.node),
            Self::UnevaluatedProperties(rule) | Self::UnevaluatedItems(rule) => {
                rule.claims
                    .iter()
                    .flat_map(|claim| [claim.when, claim.covers])
                    .chain([rule.rest])
                    .for_each(visit);
            }
            Self::Tagged(rule) => {
                rule.cases.iter().copied().chain([rule.other, rule.absent]).for_each(visit);
            }
        }
    }
}
