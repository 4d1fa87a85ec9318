//! What a schema is about, at a glance: enough to tell which branch of a union a caller meant.
//!
//! Nothing here decides a verdict. Each question looks at a bounded number of nodes, and a schema
//! that is too tangled to answer it simply gets a less exact report.

use smallvec::SmallVec;

use super::fault::Negated;
use crate::program::{
    At, Bounds, Clause, Const, List, Logic, Node, NodeId, ObjectRule, Program, StringCheck, Types,
};

pub(super) type Rules = SmallVec<[At<ObjectRule>; 4]>;

const MOST_NODES: usize = 128;

pub(crate) struct Outline<'a> {
    program: &'a Program,
    /// The nodes that this question may still visit.
    fuel: usize,
    /// How many more of them may lie within each other.
    levels: usize,
    /// The nodes and values that all questions have looked at.
    spent: &'a mut usize,
}

impl<'a> Outline<'a> {
    pub fn new(program: &'a Program, spent: &'a mut usize) -> Self {
        Self { program, fuel: MOST_NODES, levels: MOST_NODES, spent }
    }

    /// For the types of a wide union, where a rough answer would be of no use.
    pub fn thorough(self) -> Self {
        Self { fuel: 32 * MOST_NODES, ..self }
    }

    fn visit(&mut self, id: NodeId) -> Option<Node> {
        *self.spent += 1;
        self.fuel = self.fuel.checked_sub(1)?;
        Some(self.program.node(id))
    }

    fn logic(&self, node: &Node) -> impl Iterator<Item = Logic> + use<'a> {
        self.program.list(node.logic).map(|Clause { logic, .. }| logic)
    }

    /// The nodes that `logic` applies whatever the instance is, or with `optional` may apply.
    fn parts(&self, logic: Logic, optional: bool) -> impl Iterator<Item = NodeId> + use<'a> {
        let (one, many) = match logic {
            Logic::Ref(node, _) | Logic::Guard(node) => (Some(node), List::EMPTY),
            Logic::All(nodes) => (None, nodes),
            Logic::Any(nodes) | Logic::One(nodes) if optional => (None, nodes),
            _ => (None, List::EMPTY),
        };
        one.into_iter().chain(self.program.list(many))
    }

    /// The types that `id` may accept.
    #[inline]
    pub fn types(&mut self, id: NodeId) -> Types {
        let node = self.program.node(id);
        if node.logic.is_empty() {
            *self.spent += 1;
            return node.possible;
        }
        self.accepted(id, true)
    }

    /// Whether `id` may accept anything at all.
    #[inline]
    pub fn is_possible(&mut self, id: NodeId) -> bool {
        id.plain() != Types::NONE || self.types(id) != Types::NONE
    }

    /// The types of which `id` may accept values that it does not list.
    pub fn unlisted_types(&mut self, id: NodeId) -> Types {
        self.accepted(id, false)
    }

    fn accepted(&mut self, id: NodeId, with_listed: bool) -> Types {
        let Some(node) = self.visit(id).filter(|_| self.levels > 0) else { return Types::ALL };
        self.levels -= 1;
        let own = if with_listed || node.values.is_none() { node.possible } else { Types::NONE };
        let types = self.logic(&node).fold(own, |types, logic| match logic {
            Logic::Any(_) | Logic::One(_) => types.and(
                self.parts(logic, true)
                    .fold(Types::NONE, |all, branch| all.or(self.accepted(branch, with_listed))),
            ),
            Logic::Not(inner) if inner.plain().and(Types::NUMBER) != Types::INTEGER => {
                types.without(inner.plain())
            }
            _ => self
                .parts(logic, false)
                .fold(types, |types, part| types.and(self.accepted(part, with_listed))),
        });
        self.levels += 1;
        types
    }

    /// Adds the values that `id` lists to `values`. False if it may accept others too.
    pub fn list(&mut self, id: NodeId, values: &mut Vec<Const>) -> bool {
        let Some(node) = self.visit(id) else { return false };
        if let Some(own) = node.values {
            let listed = self.program.list(self.program.get(own).listed);
            *self.spent += listed.len();
            values.extend(listed.filter(|value| node.types.intersects(value.kind())));
            return true;
        }
        if node.types == Types::NONE
            || self.logic(&node).any(|logic| logic == Logic::Not(NodeId::ANY))
        {
            return true;
        }
        if node.types == Types::NULL {
            values.push(Const::Null);
            return true;
        }
        let before = values.len();
        self.logic(&node).any(|logic| {
            values.truncate(before);
            match logic {
                Logic::Any(_) | Logic::One(_) => {
                    self.parts(logic, true).all(|branch| self.list(branch, values))
                }
                _ => self.parts(logic, false).any(|part| {
                    values.truncate(before);
                    self.list(part, values)
                }),
            }
        })
    }

    /// Adds the object rules of `id` to `rules`: those that always apply, or with `optional` all.
    pub fn rules(&mut self, id: NodeId, optional: bool, rules: &mut Rules) {
        let Some(node) = self.visit(id) else { return };
        rules.extend(node.object);
        for logic in self.logic(&node) {
            for part in self.parts(logic, optional) {
                self.rules(part, optional, rules);
            }
        }
    }

    /// What `id` describes, if a few words can say it.
    pub(super) fn negated(&mut self, id: NodeId) -> Negated {
        let (program, Some(node)) = (self.program, self.visit(id)) else { return Negated::Other };
        let keywords = usize::from(node.values.is_some())
            + node.string.len()
            + node.number.len()
            + usize::from(node.array.is_some())
            + usize::from(node.object.is_some())
            + node.logic.len();
        match keywords {
            0 if node.types != Types::ALL => return Negated::Types(node.types),
            1 => {}
            _ => return Negated::Other,
        }
        let only_requires = |rule: &ObjectRule| {
            rule.properties(program).next().is_none()
                && rule.unlisted == NodeId::ANY
                && rule.length == Bounds::ANY
        };
        if let Some(values) = node.values {
            Negated::Values(program.get(values).listed)
        } else if let Some(StringCheck::Pattern(pattern)) = program.item(node.string, 0)
            && node.types == Types::STRING
        {
            Negated::Pattern(pattern.source)
        } else if let Some(rule) = node.object.map(|rule| program.get(rule)).filter(only_requires) {
            Negated::Members(rule.required)
        } else if let Some(Logic::Ref(target, _)) = self.logic(&node).next() {
            self.negated(target)
        } else {
            Negated::Other
        }
    }
}
