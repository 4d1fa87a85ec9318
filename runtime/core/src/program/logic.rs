//! The keywords that apply other nodes to the same instance.

use super::record::{Record, record};
use super::{At, List, NodeId, Program, Text, Types, Values};

record! {
    /// One piece of a node's logic.
    pub struct Clause {
        /// The kinds of instance that it applies to.
        pub scope: Types,
        /// What those must satisfy.
        pub logic: Logic,
    }
}

impl Clause {
    /// Where the logic of the clause `at` a place is, if it applies to this `kind` of value. Whoever
    /// acts on it reads it, so that its variant is branched on once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn logic_for(program: &Program, at: At<Self>, kind: Types) -> Option<At<Logic>> {
        program.get::<Types>(at.after(0)).intersects(kind).then_some(at.after(Types::SIZE))
    }

    /// [`logic_for`](Self::logic_for) each of the `clauses`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn each_for(
        program: &Program,
        clauses: List<Self>,
        kind: Types,
    ) -> impl Iterator<Item = At<Logic>> {
        clauses.places().filter_map(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |at| Self::logic_for(program, at, kind),
        )
    }
}

record! {
    /// A keyword that applies other nodes to the same instance.
    pub enum Logic {
        /// `$ref` or `$dynamicRef`, and what a report appends to its schema location on the way
        /// there. If that starts with `#`, the rest replaces the location.
        Ref(node: NodeId, location: Text),
        /// `allOf`.
        All(nodes: List<NodeId>),
        /// `anyOf`.
        Any(nodes: List<NodeId>),
        /// `oneOf`.
        One(nodes: List<NodeId>),
        /// `not`.
        Not(node: NodeId),
        /// `if`, `then` and `else`.
        If(condition: NodeId, then: NodeId, otherwise: NodeId),
        /// One entry of `dependencies`, `dependentRequired` or `dependentSchemas`.
        Dependency(rule: At<Dependency>),
        /// `unevaluatedProperties` or `unevaluatedItems`, as the clause's scope says.
        Unevaluated(rule: Unevaluated),
        /// A union of objects in which one member chooses the branch.
        Tagged(rule: At<Tagged>),
        /// A node that is entered through [`Context::guard`](crate::context::Context::guard). Every
        /// cycle has one, and so has every long chain or wide fan of nodes.
        Guard(node: NodeId),
    }
}

record! {
    /// What an object must satisfy if it has a certain member.
    pub struct Dependency {
        /// The member.
        pub trigger: Text,
        /// The members that must then be there too.
        pub required: List<Text>,
        /// The schema that then applies.
        pub node: NodeId,
        /// The keyword that this was written under.
        pub keyword: DependencyKeyword,
    }
}

/// The three spellings of a [`Dependency`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DependencyKeyword(u8);

impl DependencyKeyword {
    /// Draft-07 has only the first.
    pub const ALL: [Self; 3] = [Self(0), Self(1), Self(2)];

    /// The keyword.
    #[must_use]
    pub fn name(self) -> &'static str {
        ["dependencies", "dependentRequired", "dependentSchemas"][usize::from(self.0)]
    }
}

impl Record for DependencyKeyword {
    const SIZE: usize = u8::SIZE;

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        Self(u8::read(bytes))
    }

    fn write(self, out: &mut [u8]) {
        self.0.write(out);
    }
}

record! {
    /// `unevaluatedProperties` or `unevaluatedItems`, with the annotations worked out ahead.
    pub struct Unevaluated {
        /// What the neighbouring keywords evaluate.
        pub claims: List<Claim>,
        /// The schema of every member or item that no claim covers.
        pub rest: NodeId,
    }
}

record! {
    /// Members or items that count as evaluated under a condition.
    pub struct Claim {
        /// The claim is met if the whole object or array matches this.
        pub when: NodeId,
        /// How many leading items it covers.
        pub prefix: u32,
        /// It covers the members whose name matches this, or the items that do.
        pub covers: NodeId,
    }
}

record! {
    /// A union of objects in which the value of one member chooses the branch.
    pub struct Tagged {
        /// The member's name.
        pub tag: Text,
        /// The values that have a branch of their own. None is an array or an object.
        pub values: At<Values>,
        /// The branch for each of those, in the order listed.
        pub cases: List<NodeId>,
        /// The branch for any other value.
        pub other: NodeId,
        /// The branch for an object without the member.
        pub absent: NodeId,
    }
}

impl Tagged {
    /// The branch for a tag that is at `position` among the values, if anywhere.
    #[inline]
    pub(crate) fn case(&self, program: &Program, position: Option<u32>) -> NodeId {
        position
            .and_then(|position| program.item(self.cases, position as usize))
            .unwrap_or(self.other)
    }
}

/// How many of the `nodes` are counted, up to `enough`.
#[inline(never)]
fn count(
    program: &Program,
    nodes: List<NodeId>,
    enough: u32,
    mut is_counted: impl FnMut(NodeId) -> bool,
) -> u32 {
    let mut count = 0;
    for node in program.list(nodes) {
        count += u32::from(is_counted(node));
        if count == enough {
            break;
        }
    }
    count
}

impl Logic {
    /// The verdict, for the keywords that only combine the verdicts of other nodes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn combine(
        self,
        program: &Program,
        mut holds: impl FnMut(NodeId) -> bool,
    ) -> Option<bool> {
        Some(match self {
            Self::Ref(node, _) | Self::Guard(node) => holds(node),
            Self::All(nodes) => count(program, nodes, 1, |node| !holds(node)) == 0,
            Self::Any(nodes) => count(program, nodes, 1, holds) == 1,
            Self::One(nodes) => count(program, nodes, 2, holds) == 1,
            Self::Not(node) => !holds(node),
            Self::If(condition, then, otherwise) => {
                let branch = if holds(condition) { then } else { otherwise };
                branch == NodeId::ANY || holds(branch)
            }
            Self::Dependency(_) | Self::Unevaluated(_) | Self::Tagged(_) => return None,
        })
    }
}
