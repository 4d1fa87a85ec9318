//! Whether a schema objects to a property's being there, or to its absence, whatever its value.
//!
//! Advice to add, rename or leave out a property is given only where nothing objects. Verdicts here
//! have a third value, `None`, since the property's value is not known.

use super::bulk::is_bulky;
use super::outline::Outline;
use crate::context::Context;
use crate::interpret::Interpreter;
use crate::program::{At, Clause, Dependency, List, Logic, NodeId, ObjectRule, Program, Types};
use crate::view::{Json, Members};

/// An object, as it would be with or without one property.
pub(super) struct Presence<'v, J: Json> {
    program: &'v Program,
    cx: &'v mut Context,
    members: &'v J::Members,
    name: &'v str,
    /// A member that would go in either case, as the one that is renamed does.
    replaced: Option<&'v str>,
    /// The nodes and members that have been looked at.
    pub spent: usize,
}

impl<'v, J: Json> Presence<'v, J> {
    pub fn new(
        program: &'v Program,
        cx: &'v mut Context,
        members: &'v J::Members,
        (name, replaced): (&'v str, Option<&'v str>),
    ) -> Self {
        Self { program, cx, members, name, replaced, spent: 0 }
    }

    fn afford(&mut self, cost: usize) -> bool {
        const MOST_SPENT: usize = 256;
        self.spent += cost;
        self.spent <= MOST_SPENT
    }

    fn is_other(&self, name: &str) -> bool {
        name != self.name && Some(name) != self.replaced
    }

    fn has(&self, name: &str, is_there: bool) -> bool {
        if name == self.name { is_there } else { self.is_other(name) && self.members.has(name) }
    }

    fn count(&self, is_there: bool) -> u64 {
        let gone = usize::from(self.members.has(self.name)) + usize::from(self.replaced.is_some());
        (self.members.count() - gone + usize::from(is_there)) as u64
    }

    /// Whether the node `id` fails because the property `is_there`, or because it is not.
    pub fn objects(&mut self, id: NodeId, is_there: bool) -> bool {
        let (program, node) = (self.program, self.program.node(id));
        self.afford(1)
            && (node.object.is_some_and(|rule| self.rule_objects(rule, is_there))
                || Clause::each_for(program, node.logic, Types::OBJECT)
                    .any(|logic| self.logic_objects(program.get(logic), is_there)))
    }

    pub fn rule_objects(&mut self, place: At<ObjectRule>, is_there: bool) -> bool {
        let (program, rule) = (self.program, self.program.get(place));
        if is_there {
            self.takes_it(place) == Some(false)
                || rule.length.max < u64::MAX && self.count(true) > rule.length.max
        } else {
            program.list(rule.required).any(|name| program.text(name) == self.name)
                || rule.length.min > 0 && self.count(false) < rule.length.min
        }
    }

    /// The verdict of a rule on the property alone.
    fn takes_it(&mut self, rule: At<ObjectRule>) -> Option<bool> {
        let (program, mut takes_anything) = (self.program, true);
        let may_hold = |node: NodeId, _: &mut Context| {
            takes_anything &= node == NodeId::ANY;
            Outline::new(program, &mut self.spent).is_possible(node)
        };
        match (Interpreter { program }).member::<J>(rule, self.name, self.cx, may_hold) {
            None => Some(false),
            Some(_) => takes_anything.then_some(true),
        }
    }

    fn logic_objects(&mut self, logic: Logic, is_there: bool) -> bool {
        let program = self.program;
        match logic {
            Logic::Ref(node, _) | Logic::Guard(node) => return self.objects(node, is_there),
            Logic::All(nodes) => return program.list(nodes).any(|it| self.objects(it, is_there)),
            Logic::Any(nodes) | Logic::One(nodes)
                if program.list(nodes).all(|branch| self.objects(branch, is_there)) =>
            {
                return true;
            }
            Logic::If(condition, then, otherwise) => {
                if let Some(holds) = self.verdict(condition, is_there)
                    && self.objects(if holds { then } else { otherwise }, is_there)
                {
                    return true;
                }
            }
            Logic::Dependency(rule) => {
                let rule = program.get(rule);
                let is_required = |name| !is_there && program.text(name) == self.name;
                return self.has(program.text(rule.trigger), is_there)
                    && (program.list(rule.required).any(is_required)
                        || self.objects(rule.node, is_there)
                        || program.text(rule.trigger) == self.name
                            && self.forbids_more(rule.node));
            }
            _ => {}
        }
        self.logic(logic, is_there) == Some(false) && self.logic(logic, !is_there) != Some(false)
    }

    /// Whether the schema that the property brings with it rules out the object, or a member of it.
    fn forbids_more(&mut self, id: NodeId) -> bool {
        let (program, node) = (self.program, self.program.node(id));
        let is_forbidden = |rule: ObjectRule| {
            rule.properties(program)
                .any(|(name, node)| node == NodeId::NEVER && self.has(name, true))
        };
        id == NodeId::NEVER
            || node.object.map(|rule| program.get(rule)).is_some_and(is_forbidden)
            || program.list(node.logic).any(|Clause { logic, .. }| {
                matches!(logic, Logic::Not(_)) && self.logic(logic, true) == Some(false)
            })
    }

    fn verdict(&mut self, id: NodeId, is_there: bool) -> Option<bool> {
        let (program, node) = (self.program, self.program.node(id));
        if !node.possible.contains(Types::OBJECT) {
            return Some(false);
        }
        if !self.afford(1) || node.values.is_some() {
            return None;
        }
        let own = node.object.map_or(Some(true), |rule| self.rule(rule, is_there));
        let clauses = Clause::each_for(program, node.logic, Types::OBJECT);
        all([own].into_iter().chain(clauses.map(|it| self.logic(program.get(it), is_there))))
    }

    fn rule(&mut self, place: At<ObjectRule>, is_there: bool) -> Option<bool> {
        let (program, rule, members) = (self.program, self.program.get(place), self.members);
        if !program.list(rule.required).all(|name| self.has(program.text(name), is_there))
            || !(rule.length.min..=rule.length.max).contains(&self.count(is_there))
        {
            return Some(false);
        }
        let own = if is_there { self.takes_it(place) } else { Some(true) };
        if rule.unlisted == NodeId::ANY && rule.properties(program).next().is_none() {
            return own;
        }
        if !self.afford(members.count() / 4) {
            return all([own, None]);
        }
        let interpreter = Interpreter { program };
        let others = members.each().map(|(name, value)| {
            let mut is_sure = true;
            let is_other = self.is_other(name);
            let holds = |node: NodeId, cx: &mut Context| {
                let is_cheap = value.is_covered_by(node.plain()) || !is_bulky(value.view());
                is_sure &= is_cheap;
                !is_cheap || interpreter.child_holds(node, value, cx, 0)
            };
            let fails = is_other && interpreter.member::<J>(place, name, self.cx, holds).is_none();
            if fails { Some(false) } else { is_sure.then_some(true) }
        });
        all([own].into_iter().chain(others))
    }

    fn logic(&mut self, logic: Logic, is_there: bool) -> Option<bool> {
        let program = self.program;
        match logic {
            Logic::Ref(node, _) | Logic::Guard(node) => self.verdict(node, is_there),
            Logic::All(nodes) => all(program.list(nodes).map(|it| self.verdict(it, is_there))),
            Logic::Any(nodes) => match self.matches(nodes, is_there) {
                (0, doubtful) => (doubtful == 0).then_some(false),
                _ => Some(true),
            },
            Logic::One(nodes) => match self.matches(nodes, is_there) {
                (sure, 0) => Some(sure == 1),
                (sure, _) => (sure > 1).then_some(false),
            },
            Logic::Not(node) => self.verdict(node, is_there).map(|holds| !holds),
            Logic::If(condition, then, otherwise) => {
                let node = if self.verdict(condition, is_there)? { then } else { otherwise };
                self.verdict(node, is_there)
            }
            Logic::Dependency(rule) => self.dependency(&program.get(rule), is_there),
            Logic::Unevaluated(_) | Logic::Tagged(_) => None,
        }
    }

    fn dependency(&mut self, rule: &Dependency, is_there: bool) -> Option<bool> {
        let (program, has) = (self.program, |name| self.has(self.program.text(name), is_there));
        match has(rule.trigger) {
            true if program.list(rule.required).all(has) => self.verdict(rule.node, is_there),
            is_triggered => Some(!is_triggered),
        }
    }

    /// How many of the `nodes` surely hold, and how many may.
    fn matches(&mut self, nodes: List<NodeId>, is_there: bool) -> (usize, usize) {
        if !self.afford(nodes.len() / 4) {
            return (0, 1);
        }
        self.program.list(nodes).fold((0, 0), |(sure, doubtful), node| {
            let verdict = self.verdict(node, is_there);
            (sure + usize::from(verdict == Some(true)), doubtful + usize::from(verdict.is_none()))
        })
    }
}

fn all(verdicts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut is_sure = true;
    for verdict in verdicts {
        match verdict {
            Some(false) => return verdict,
            _ => is_sure &= verdict.is_some(),
        }
    }
    is_sure.then_some(true)
}
