//! What a schema is about, at a glance: enough to tell which branch of a union a caller meant.
//!
//! Nothing here decides a verdict. Each question looks at a bounded number of nodes, and a schema
//! that is too tangled to answer it simply gets a less exact report.

use smallvec::SmallVec;

use super::fault::Negated;
use crate::program::{Const, Logic, Node, NodeId, ObjectRule, StringCheck, Types};

pub(super) type Rules<'a> = SmallVec<[&'a ObjectRule<'a>; 2]>;

const MOST_NODES: u32 = 128;

pub(super) struct Outline<'a> {
    nodes: &'a [Node<'a>],
    fuel: u32,
}

impl<'a> Outline<'a> {
    pub fn new(nodes: &'a [Node<'a>]) -> Self {
        Self { nodes, fuel: MOST_NODES }
    }

    fn visit(&mut self, id: NodeId) -> Option<&'a Node<'a>> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(&self.nodes[id.index()])
    }

    /// The nodes that `logic` applies whatever the instance is.
    fn parts(logic: &'a Logic<'a>) -> &'a [NodeId] {
        match logic {
            Logic::Ref { node, .. } | Logic::Guard(node) => std::slice::from_ref(node),
            Logic::All(nodes) => nodes,
            _ => &[],
        }
    }

    /// The types that `id` may accept.
    pub fn types(&mut self, id: NodeId) -> Types {
        let Some(node) = self.visit(id) else { return Types::ALL };
        let mut types = node.possible();
        for logic in node.logic {
            if let Logic::Any(branches) | Logic::One(branches) = logic {
                types = types.and(
                    branches.iter().fold(Types::NONE, |all, &branch| all.or(self.types(branch))),
                );
            }
            if let Logic::Not(inner) = logic
                && inner.plain().and(Types::NUMBER) != Types::INTEGER
            {
                types = types.without(inner.plain());
            }
            types =
                Self::parts(logic).iter().fold(types, |types, &part| types.and(self.types(part)));
        }
        types
    }

    /// Adds the values that `id` lists to `values`. False if it may accept others too.
    pub fn list(&mut self, id: NodeId, values: &mut Vec<Const<'a>>) -> bool {
        let Some(node) = self.visit(id) else { return false };
        if let Some(own) = node.values {
            values.extend(own.listed.iter().filter(|value| node.types.intersects(value.kind())));
            return true;
        }
        if node.types == Types::NONE || node.logic.contains(&Logic::Not(NodeId::ANY)) {
            return true;
        }
        if node.types == Types::NULL {
            values.push(Const::Null);
            return true;
        }
        let before = values.len();
        node.logic.iter().any(|logic| {
            values.truncate(before);
            match logic {
                Logic::Any(branches) | Logic::One(branches) => {
                    branches.iter().all(|&branch| self.list(branch, values))
                }
                _ => Self::parts(logic).iter().any(|&part| {
                    values.truncate(before);
                    self.list(part, values)
                }),
            }
        })
    }

    /// Adds the object rules of `id` to `rules`: those that always apply, or with `optional` all.
    pub fn rules(&mut self, id: NodeId, optional: bool, rules: &mut Rules<'a>) {
        if let Some(node) = self.visit(id) {
            self.rules_of(node, optional, rules);
        }
    }

    pub fn rules_of(&mut self, node: &'a Node<'a>, optional: bool, rules: &mut Rules<'a>) {
        rules.extend(node.object);
        for logic in node.logic {
            let parts = match logic {
                Logic::Any(branches) | Logic::One(branches) if optional => branches,
                _ => Self::parts(logic),
            };
            for &part in parts {
                self.rules(part, optional, rules);
            }
        }
    }

    /// What `id` describes, if a few words can say it.
    pub fn negated(&mut self, id: NodeId) -> Negated<'a> {
        let Some(node) = self.visit(id) else { return Negated::Other };
        let bare = Node { simplified: node.simplified, ..Node::of_type(node.types) };
        match (node.values, node.string, node.object, node.logic) {
            _ if *node == bare && node.types != Types::ALL => Negated::Types(node.types),
            (Some(values), ..) if *node == (Node { values: node.values, ..bare }) => {
                Negated::Values(values.listed)
            }
            (_, [StringCheck::Pattern(pattern)], ..)
                if node.types == Types::STRING
                    && *node == (Node { string: node.string, ..bare }) =>
            {
                Negated::Pattern(pattern.source)
            }
            (None, _, Some(rule), [])
                if node.types.without(Types::OBJECT) == node.unconstrained()
                    && rule.properties().next().is_none()
                    && *rule
                        == (ObjectRule {
                            members: rule.members,
                            required: rule.required,
                            ..ObjectRule::ANY
                        }) =>
            {
                Negated::Members(rule.required)
            }
            (.., [Logic::Ref { node: target, .. }])
                if *node == (Node { logic: node.logic, ..bare }) =>
            {
                self.negated(*target)
            }
            _ => Negated::Other,
        }
    }
}
