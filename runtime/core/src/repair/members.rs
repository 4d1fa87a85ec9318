//! The way down to items and members, and the members that are renamed or dropped.

use serde_json::{Map, Value};
use smallvec::SmallVec;

use super::edit::{Action, Edit};
use super::kinds::Repairs;
use super::mender::{Mender, Outcome, Role, Site, is_container};
use crate::applicable::Nodes;
use crate::interpret::Interpreter;
use crate::member::Schemas;
use crate::program::{At, Claim, Dependency, NodeId, ObjectRule, Types, Unevaluated};
use crate::report::bulk::VALUES_TO_A_NODE;
use crate::report::location::Segment;
use crate::report::strays::{Search, Sought};
use crate::report::{is_empty_value, sole_respelling};
use crate::respelling::is_respelling;
use crate::view::{Json, Members};

impl Mender<'_, '_> {
    /// Mends each of the `items` under the schema that `schema_of` gives it.
    pub fn items(
        &mut self,
        items: &mut [Value],
        site: &Site<'_>,
        schema_of: &mut dyn FnMut(&mut Self, usize, &Value) -> NodeId,
    ) -> Outcome {
        self.spent += items.len() / VALUES_TO_A_NODE;
        let role = Role::Item { is_beside_an_array: items.iter().any(Value::is_array) };
        Outcome::Mended.and_each(items.iter_mut().enumerate(), |(index, item)| {
            let schema = schema_of(self, index, item);
            self.child(schema, item, (Segment::Index(index), role), site)
        })
    }

    #[inline(never)]
    pub fn object(&mut self, place: At<ObjectRule>, value: &mut Value, site: &Site<'_>) -> Outcome {
        let (program, rule) = (self.program, self.program.get(place));
        let (mut found, mut has_strangers) = (0, false);
        for name in value.as_object().into_iter().flat_map(Map::keys) {
            match rule.members.get(program, name) {
                Some(member) => found |= member.required_bit,
                None => has_strangers = true,
            }
        }
        let mut outcome = Outcome::Mended;
        let is_complete = found == rule.required_mask && !rule.needs_more_than_a_pass;
        if has_strangers && !(is_complete && rule.unlisted == NodeId::ANY) {
            outcome = self.rename(value, site, &mut |mender, name, member, meant| {
                let is_required =
                    || program.list(rule.required).any(|it| program.text(it) == meant);
                is_required() || !mender.member_holds(place, name, member, site)
            });
        }
        let has = |name| value.get(program.text(name)).is_some();
        if outcome == Outcome::Mended && !is_complete && !program.list(rule.required).all(has) {
            return Outcome::Stuck;
        }
        // A trial is soonest over at a tag. Otherwise containers go first, while it is still known
        // which of them failed.
        let order = if self.trials > 0 { [false, true] } else { [true, false] };
        outcome.and_each(order, |containers| self.members(&rule, containers, value, site))
    }

    fn member_holds(
        &mut self,
        rule: At<ObjectRule>,
        name: &str,
        value: &Value,
        site: &Site<'_>,
    ) -> bool {
        let interpreter = Interpreter { program: self.program };
        let holds = |node, cx: &mut _| interpreter.child_holds(node, value, cx, site.depth);
        interpreter.member::<Value>(rule, name, self.cx, holds).is_some()
    }

    /// Mends the members that are `containers`, or those that are not.
    fn members(
        &mut self,
        rule: &ObjectRule,
        containers: bool,
        value: &mut Value,
        site: &Site<'_>,
    ) -> Outcome {
        let (program, Value::Object(members)) = (self.program, &mut *value) else {
            return Outcome::Stuck;
        };
        self.spent += members.len() / VALUES_TO_A_NODE;
        let mut empty = SmallVec::<[&str; 4]>::new();
        let chosen = members.iter_mut().filter(|(_, value)| is_container(value) == containers);
        let outcome = Outcome::Mended.and_each(chosen, |(name, value)| {
            let member = rule.member(program, name);
            if value.is_covered_by(member.only.plain()) {
                return Outcome::Mended;
            }
            let mut nodes = Nodes::new();
            let mut schemas = Schemas::new(program, rule, name, member.declared());
            while let Some((_, node)) = schemas.next(self.cx) {
                nodes.push(node);
            }
            if member.required_bit == 0
                && is_empty_value(value.view())
                && self.repairs.contains(Repairs::EMPTY_OPTIONAL)
                && !nodes.iter().all(|&node| self.is_settled(node, value, site))
                && let Some(declared) = rule.members.name(program, name)
            {
                empty.push(declared);
                return Outcome::Mended;
            }
            Outcome::Mended.and_each(nodes, |node| self.member(node, name, value, site))
        });
        for name in empty {
            self.edit(Repairs::EMPTY_OPTIONAL, Action::Drop { name, held: None }, value, site);
        }
        outcome
    }

    #[inline]
    fn member(&mut self, node: NodeId, name: &str, value: &mut Value, site: &Site<'_>) -> Outcome {
        let role = Role::Member { name, of: site.schema };
        self.child(node, value, (Segment::Name(name), role), site)
    }

    /// Gives each undeclared member the absent name that it respells, if it `is_at_fault`.
    fn rename(
        &mut self,
        value: &mut Value,
        site: &Site<'_>,
        is_at_fault: &mut dyn FnMut(&mut Self, &str, &Value, &str) -> bool,
    ) -> Outcome {
        let (Value::Object(members), true) =
            (&*value, self.repairs.contains(Repairs::PROPERTY_NAME))
        else {
            return Outcome::Mended;
        };
        let known = self.applicable(&[site.schema], Types::OBJECT);
        let cost = known.names().count().div_ceil(4);
        let mut renames = SmallVec::<[_; 2]>::new();
        for (name, member) in members {
            self.spent += cost;
            if self.is_spent() {
                return Outcome::Stuck;
            }
            if !known.declares(name)
                && let Some(to) = sole_respelling(name, known.names())
                && !members.has(to)
                && is_at_fault(self, name, member, to)
            {
                self.spent += members.len() / VALUES_TO_A_NODE;
                if has_rival(members, name, to) {
                    return Outcome::Ambiguous;
                }
                renames.push(Action::Rename { from: name.clone(), to });
            }
        }
        for rename in renames {
            self.edit(Repairs::PROPERTY_NAME, rename, value, site);
        }
        Outcome::Mended
    }

    pub fn dependency(
        &mut self,
        rule: At<Dependency>,
        value: &mut Value,
        site: &Site<'_>,
    ) -> Outcome {
        let (program, rule) = (self.program, self.program.get(rule));
        if value.get(program.text(rule.trigger)).is_none() {
            return Outcome::Mended;
        }
        let required = || program.list(rule.required).map(|name| program.text(name));
        let mut outcome = Outcome::Mended;
        if required().any(|name| value.get(name).is_none()) {
            outcome = self.rename(value, site, &mut |_, _, _, to| required().any(|it| it == to));
        }
        outcome.and_each([rule.node], |node| self.within(node, value, site))
    }

    #[inline(never)]
    pub fn unevaluated(
        &mut self,
        rule: Unevaluated,
        value: &mut Value,
        site: &Site<'_>,
    ) -> Outcome {
        let (program, interpreter) = (self.program, Interpreter { program: self.program });
        let is_met = |claim: &Claim| self.holds(claim.when, value, site.depth);
        let claims: Vec<_> = program.list(rule.claims).filter(is_met).collect();
        if let Value::Array(items) = value {
            return self.items(items, site, &mut |mender, index, item| {
                let is_covered =
                    interpreter.covers_item(&claims, index, item, mender.cx, site.depth);
                if is_covered { NodeId::ANY } else { rule.rest }
            });
        }
        let is_left_over = |mender: &mut Self, name: &str| {
            mender.spent += claims.len().div_ceil(VALUES_TO_A_NODE);
            !interpreter.covers_member::<Value>(&claims, name, mender.cx)
        };
        let before = self.edits.len();
        let outcome = self.rename(value, site, &mut |mender, name, member, _| {
            is_left_over(mender, name) && !mender.holds(rule.rest, member, site.depth + 1)
        });
        if self.edits.len() > before {
            // The claims may have changed, so the rest is for the next round.
            return outcome;
        }
        outcome.and_each(value.as_object_mut().into_iter().flatten(), |(name, member)| {
            let node = if is_left_over(self, name) { rule.rest } else { NodeId::ANY };
            self.member(node, name, member, site)
        })
    }

    /// Renames the misspelled members of a valid instance, if each only respells what it means.
    pub fn misspelled(&mut self, root: NodeId, value: &mut Value) -> Outcome {
        let may_rename = self.repairs.contains(Repairs::PROPERTY_NAME);
        let mut search = Search::new(self.program, Sought::Misspellings, self.cx);
        search.most = if may_rename { usize::MAX } else { 1 };
        let Ok(strays) = search.run(root, value.view()) else { return Outcome::Stuck };
        // Members come before what they hold, so this way every pointer still leads somewhere.
        Outcome::Mended.and_each(strays.into_iter().rev(), |stray| {
            let target = value.pointer_mut(&stray.object).filter(|_| stray.is_sole_respelling);
            let Some(target) = target.filter(|_| may_rename && !self.is_spent()) else {
                return Outcome::Stuck;
            };
            if target.as_object().is_none_or(|all| has_rival(all, &stray.name, stray.meant)) {
                return Outcome::Ambiguous;
            }
            let action = Action::Rename { from: stray.name, to: stray.meant };
            self.make(Edit { kind: Repairs::PROPERTY_NAME, pointer: stray.object, action }, target);
            Outcome::Mended
        })
    }
}

/// Whether another member than `name` respells the one that is `meant`.
fn has_rival(members: &Map<String, Value>, name: &str, meant: &str) -> bool {
    members.keys().any(|other| other != name && is_respelling(other, meant))
}
