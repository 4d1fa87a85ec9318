//! The way down to items and members, and the members that are renamed or dropped.

use serde_json::{Map, Value};
use smallvec::SmallVec;

use super::edit::{Action, Edit};
use super::kinds::Repairs;
use super::mender::{Conditions, Mender, Outcome, Role, Site, is_container};
use crate::applicable::Nodes;
use crate::interpret::Interpreter;
use crate::member::Schemas;
use crate::program::{At, Claim, Dependency, Member, NodeId, ObjectRule, Types, Unevaluated};
use crate::report::bulk::VALUES_TO_A_NODE;
use crate::report::location::Segment;
use crate::report::strays::{Search, Sought};
use crate::report::{is_empty_value, sole_respelling};
use crate::respelling::is_respelling;
use crate::view::{Json, Members};

type Suspects<'v> = SmallVec<[(&'v str, &'v mut Value, Member); 4]>;
type Names<'a> = SmallVec<[&'a str; 4]>;

impl<'a> Mender<'a, '_> {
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
        let (program, rule) = (self.program, self.program.reader(place));
        let (mut empty, mut may_rename) = (Names::new(), true);
        let outcome = loop {
            let Value::Object(members) = value else { return Outcome::Stuck };
            let mut suspects = Suspects::new();
            let (is_complete, has_strangers) = self.survey(place, members, site, &mut suspects);
            if !(may_rename && has_strangers) || is_complete && rule().unlisted == NodeId::ANY {
                if !is_complete {
                    return Outcome::Stuck;
                }
                break self.suspects(place, &mut suspects, site, &mut empty);
            }
            drop(suspects);
            let before = self.edits.len();
            let is_hopeless =
                || rule().unlisted == NodeId::NEVER && site.schema.object() == Some(place);
            let outcome = self.rename(value, site, &mut |mender, name, member, meant| {
                program.list(rule().required).any(|required| program.text(required) == meant)
                    || !mender.member_holds(place, name, member, site)
            });
            if outcome != Outcome::Mended {
                return outcome;
            } else if self.edits.len() == before && (!is_complete || is_hopeless()) {
                return Outcome::Stuck;
            }
            may_rename = false;
        };
        for name in empty {
            self.edit(Repairs::EMPTY_OPTIONAL, Action::Drop { name, held: None }, value, site);
        }
        outcome
    }

    /// Finds the members that may be at fault. Tells whether the required ones are all there, and
    /// whether the rule knows nothing of some other.
    fn survey<'v>(
        &mut self,
        place: At<ObjectRule>,
        members: &'v mut Map<String, Value>,
        site: &Site<'_>,
        suspects: &mut Suspects<'v>,
    ) -> (bool, bool) {
        let (program, rule) = (self.program, self.program.reader(place));
        self.spent += members.len() / VALUES_TO_A_NODE;
        let passed = self.cx.passed(members.values(), place, site.depth);
        let is_complete = !rule().needs_more_than_a_pass
            || Interpreter { program }.has_unmasked::<Value>(place, members);
        let (mut found, mut has_strangers) = (0, false);
        for (position, (name, value)) in members.iter_mut().enumerate() {
            let known = rule().members.get(program, name);
            let member = known.unwrap_or(rule().stranger());
            (found, has_strangers) =
                (found | member.required_bit, has_strangers || known.is_none());
            let is_valid = position < passed
                || value.is_covered_by(member.only.plain())
                || member.only != NodeId::BY_NAME
                    && !is_container(value)
                    && self.holds(member.only, value, site.depth + 1);
            if !is_valid {
                suspects.push((name, value, member));
            }
        }
        (is_complete && found == rule().required_mask, has_strangers)
    }

    /// Mends the `suspects`, except those that are to go, which it adds to `empty`.
    fn suspects(
        &mut self,
        place: At<ObjectRule>,
        suspects: &mut Suspects<'_>,
        site: &Site<'_>,
        empty: &mut Names<'a>,
    ) -> Outcome {
        // A hopeless object mostly shows it in a plain member. But an edit makes the context forget
        // which containers failed, and a deep instance would be judged anew at every level.
        const DEEP: u32 = 4;
        let containers_go_first = self.trials == 0 && site.depth >= DEEP;
        let (program, rule) = (self.program, self.program.reader(place));
        let mut mend = |(name, value, member): &mut (&str, &mut Value, Member)| {
            let mut nodes = Nodes::new();
            if member.only == NodeId::BY_NAME {
                let rule = rule();
                let mut schemas = Schemas::new(program, &rule, name, member.declared());
                nodes.extend(std::iter::from_fn(|| Some(schemas.next(self.cx)?.1)));
            } else {
                nodes.push(member.only);
            }
            if member.required_bit == 0
                && is_empty_value(value.view())
                && self.repairs.contains(Repairs::EMPTY_OPTIONAL)
                && !nodes.iter().all(|&node| self.is_settled(node, value, site))
                && let Some(declared) =
                    rule().members.name(program, name).or_else(|| self.declared(name, site))
            {
                empty.push(declared);
                return Outcome::Mended;
            }
            Outcome::Mended.and_each(&nodes, |&node| self.member(node, name, value, site))
        };
        Outcome::Mended.and_each([containers_go_first, !containers_go_first], |containers| {
            let chosen = suspects.iter_mut().filter(|(_, it, _)| is_container(it) == containers);
            Outcome::Mended.and_each(chosen, &mut mend)
        })
    }

    /// The schema's own copy of `name`, if any branch of the object at `site` declares it.
    #[cold]
    fn declared(&mut self, name: &str, site: &Site<'_>) -> Option<&'a str> {
        let (program, known) = (self.program, self.applicable(&[site.schema], Types::OBJECT));
        known.object_rules().find_map(|rule| rule.members.name(program, name))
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
        let name_schemas: Nodes = known.object_rules().map(|rule| rule.names).collect();
        let listed = self.applicable(&name_schemas, Types::STRING);
        let cost = (known.name_count() + listed.strings().count()).div_ceil(4);
        let mut renames = SmallVec::<[_; 2]>::new();
        for (name, member) in members {
            let is_undeclared = !known.declares(name);
            self.spent += if is_undeclared { cost } else { known.look_up_cost() };
            if self.is_spent() {
                return Outcome::Stuck;
            }
            if is_undeclared
                && let Some(to) = sole_respelling(name, known.names().chain(listed.strings()))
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
        outcome.and_each([rule.node], |node| self.dependent(node, value, site))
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
        if self.edits.len() > before || self.conditions == Conditions::Passed {
            // The claims may have changed, or may yet, so the rest is for the next round.
            return outcome;
        }
        outcome.and_each(value.as_object_mut().into_iter().flatten(), |(name, member)| {
            let node = if is_left_over(self, name) { rule.rest } else { NodeId::ANY };
            self.member(node, name, member, site)
        })
    }

    /// Whether an invalid instance had strays, and they are mended. A condition may turn on them.
    pub fn mends_strays(&mut self, root: NodeId, value: &mut Value) -> bool {
        let before = self.edits.len();
        if self.misspelled(root, value) != Outcome::Mended {
            self.take_back(before, value, 0);
        }
        self.edits.len() > before
    }

    /// Renames the misspelled members, if each only respells what it means, or removes a wrapper.
    pub fn misspelled(&mut self, root: NodeId, value: &mut Value) -> Outcome {
        let may_rename = self.repairs.contains(Repairs::PROPERTY_NAME);
        let mut search = Search::new(self.program, Sought::Misspellings, self.cx);
        search.most = if may_rename { usize::MAX } else { 1 };
        let Ok(strays) = search.run(root, value.view()) else { return Outcome::Stuck };
        // Members come before what they hold, so this way every pointer still leads somewhere.
        Outcome::Mended.and_each(strays.into_iter().rev(), |stray| {
            let Some(meant) = stray.meant else { return self.unwrap(value, &Site::root(root)) };
            let target = value.pointer_mut(&stray.object).filter(|_| stray.is_sole_respelling);
            let Some(target) = target.filter(|_| may_rename && !self.is_spent()) else {
                return Outcome::Stuck;
            };
            if target.as_object().is_none_or(|all| has_rival(all, &stray.name, meant)) {
                return Outcome::Ambiguous;
            }
            let action = Action::Rename { from: stray.name, to: meant };
            self.make(Edit { kind: Repairs::PROPERTY_NAME, pointer: stray.object, action }, target);
            Outcome::Mended
        })
    }
}

/// Whether another member than `name` respells the one that is `meant`.
fn has_rival(members: &Map<String, Value>, name: &str, meant: &str) -> bool {
    members.keys().any(|other| other != name && is_respelling(other, meant))
}
