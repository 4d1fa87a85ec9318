//! Sorts the branches of `anyOf` and `oneOf` by the kind of instance that they accept.
//!
//! A kind that only one branch accepts needs no choice at run time: its rules move into the union's
//! own node. That is the whole of a nullable field, and of most other unions in tool schemas.

use foldhash::{HashMap, HashSet};
use toolgate_core::program::Const;

use super::Simplifier;
use crate::ir::{Constant, Logic, Node, NodeId, Types, Values};

/// The union's node, while its kinds are filled in.
struct Sorted<'a> {
    node: Node<'a>,
    listed_kinds: Types,
    listed: Vec<Constant<'a>>,
    /// The kinds that are left to other nodes.
    delegated: Vec<(Types, Logic<'a>)>,
}

impl<'a> Simplifier<'a> {
    /// A node that accepts what one of the simplified `branches` does: exactly one if `is_exclusive`.
    pub(super) fn union(&mut self, branches: &[NodeId], is_exclusive: bool) -> NodeId {
        let listed = |&branch: &NodeId| self.drafts[branch].values.map_or(0, |values| values.bulk);
        match *branches {
            [] => return NodeId::NEVER,
            [only] => return only,
            _ if !self.spend(branches.iter().map(listed).sum::<usize>() + branches.len() / 4) => {
                return self.unsorted(branches, is_exclusive);
            }
            _ => {}
        }
        let mut sorted = Sorted {
            node: Node::NEVER,
            listed_kinds: Types::NONE,
            listed: Vec::new(),
            delegated: Vec::new(),
        };
        let kinds: Vec<_> = branches.iter().map(|&branch| self.drafts[branch].possible()).collect();
        for kind in Types::KINDS {
            let accepting = branches.iter().zip(&kinds).filter(|(_, kinds)| kinds.intersects(kind));
            let candidates: Vec<_> = accepting.map(|(&branch, _)| branch).collect();
            self.sort_kind(kind, &candidates, is_exclusive, &mut sorted);
        }
        let arena = self.drafts.arena;
        if sorted.listed_kinds != Types::NONE {
            sorted.node.values =
                Some(arena.alloc(Values::new(arena, &sorted.listed, sorted.listed_kinds)));
        }
        let types = sorted.node.types;
        let logic =
            arena.alloc_slice_fill_iter(sorted.delegated.into_iter().map(|(kinds, logic)| {
                match logic {
                    Logic::Ref { node, .. } => Logic::For(kinds, node),
                    _ if kinds.contains(types.and(logic.scope())) => logic,
                    _ => Logic::For(kinds, self.drafts.add_logic(logic)),
                }
            }));
        self.drafts.add(Node { logic, ..sorted.node })
    }

    pub(super) fn unsorted(&mut self, branches: &[NodeId], is_exclusive: bool) -> NodeId {
        match *branches {
            [] => NodeId::NEVER,
            [only] => only,
            _ => self.drafts.add_logic(self.choice(branches, is_exclusive)),
        }
    }

    fn choice(&self, branches: &[NodeId], is_exclusive: bool) -> Logic<'a> {
        let branches = self.drafts.list(branches);
        if is_exclusive { Logic::One(branches) } else { Logic::Any(branches) }
    }

    fn sort_kind(
        &mut self,
        kind: Types,
        candidates: &[NodeId],
        is_exclusive: bool,
        sorted: &mut Sorted<'a>,
    ) {
        let nodes = || candidates.iter().map(|&candidate| &self.drafts[candidate]);
        let unconditional = nodes().filter(|node| node.unconstrained().contains(kind)).count();
        if candidates.is_empty() || is_exclusive && unconditional > 1 {
            return;
        }
        let types = nodes().fold(Types::NONE, |types, node| types.or(node.types)).and(kind);
        sorted.node.types = sorted.node.types.or(types);
        if unconditional > 0 && !is_exclusive {
            return;
        }
        let is_only_a_list = |node: &Node<'_>| {
            node.values.is_some_and(|values| values.scope.contains(kind))
                && Node { values: None, ..*node }.unconstrained().intersects(kind)
        };
        let logic = match *candidates {
            [only]
                if !self.drafts[only].logic.iter().any(|logic| logic.scope().intersects(kind)) =>
            {
                return sorted.adopt(kind, &self.drafts[only]);
            }
            [only] => Logic::Ref { node: only, location: "" },
            _ if nodes().all(is_only_a_list) => return sorted.list(kind, nodes(), is_exclusive),
            _ if kind == Types::OBJECT => {
                self.tagged(candidates, is_exclusive).unwrap_or_else(|| {
                    let is_exclusive = is_exclusive && !self.are_disjoint_objects(candidates);
                    self.choice(candidates, is_exclusive)
                })
            }
            _ => self.choice(candidates, is_exclusive),
        };
        match sorted.delegated.iter_mut().find(|(_, known)| *known == logic) {
            Some((kinds, _)) => *kinds = kinds.or(kind),
            None => sorted.delegated.push((kind, logic)),
        }
    }
}

impl<'a> Sorted<'a> {
    /// Takes over what `branch` asks of one kind.
    fn adopt(&mut self, kind: Types, branch: &Node<'a>) {
        match kind {
            Types::OBJECT => self.node.object = branch.object,
            Types::ARRAY => self.node.array = branch.array,
            Types::STRING => self.node.string = branch.string,
            Types::NUMBER => self.node.number = branch.number,
            _ => {}
        }
        if branch.values.is_some_and(|values| values.scope.contains(kind)) {
            self.list(kind, [branch].into_iter(), false);
        }
    }

    /// Joins the values of one kind that `branches` list.
    fn list<'n>(
        &mut self,
        kind: Types,
        branches: impl Iterator<Item = &'n Node<'a>>,
        is_exclusive: bool,
    ) where
        'a: 'n,
    {
        let mut listers = HashMap::<Constant<'a>, usize>::default();
        let mut in_order = Vec::new();
        for branch in branches {
            let has_type = |value: &Constant<'_>| match value.packed {
                Const::Number(number) => {
                    kind == Types::NUMBER && (branch.types.contains(kind) || number.is_integer())
                }
                _ => value.kind() == kind,
            };
            let mut seen = HashSet::default();
            let values = branch.values.iter().flat_map(|values| values.listed);
            for &value in values.filter(|&value| has_type(value) && seen.insert(*value)) {
                listers.entry(value).and_modify(|count| *count += 1).or_insert_with(|| {
                    in_order.push(value);
                    1
                });
            }
        }
        self.listed_kinds = self.listed_kinds.or(kind);
        self.listed
            .extend(in_order.into_iter().filter(|value| !is_exclusive || listers[value] == 1));
    }
}
