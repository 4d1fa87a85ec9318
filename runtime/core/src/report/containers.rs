//! The faults of arrays and objects, and the way down to their items and members.

use serde_json::{Map, Value};
use smallvec::SmallVec;

use super::explain::{Explainer, Site};
use super::fault::Fault;
use super::location::Step;
use super::outline::Rules;
use crate::equality::first_repeat;
use crate::program::{ArrayRule, Logic, Member, Node, NodeId, ObjectRule, Unevaluated};
use crate::view::View;

impl<'a> Explainer<'a> {
    pub fn array(&mut self, rule: &'a ArrayRule<'a>, items: &'a [Value], site: Site<'a, '_>) {
        if (items.len() as u64) < rule.min {
            self.fault(site, Fault::MinItems(rule.min));
        }
        if items.len() as u64 > rule.max {
            self.fault(site, Fault::MaxItems(rule.max));
        }
        let (prefix, rest) = if rule.is_draft7_tuple {
            ("items", "additionalItems")
        } else {
            ("prefixItems", "items")
        };
        for (index, item) in items.iter().enumerate() {
            if self.is_settled(rule.item(index), item, site) {
                continue;
            }
            let child = (Step::Index(index), item);
            if let Some(&node) = rule.prefix.get(index) {
                self.child(node, child, site, &[Step::Keyword(prefix), Step::Index(index)]);
            } else if rule.rest == NodeId::NEVER {
                let site = Site { schema: &site.schema.then(Step::Keyword(rest)), ..site };
                self.state(site, &Fault::MaxItems(index as u64));
                break;
            } else {
                self.child(rule.rest, child, site, &[Step::Keyword(rest)]);
            }
            if self.check_limit(site) {
                return;
            }
        }
        if let Some(contains) = rule.contains {
            let is_match = |item: &&Value| {
                self.interpreter.child_holds(contains.node, item, &mut self.cx, site.depth)
            };
            let count = items.iter().filter(is_match).count() as u64;
            if count < contains.min {
                self.fault(site, Fault::MinContains(contains.min));
            } else if count > contains.max {
                self.fault(site, Fault::MaxContains(contains.max));
            }
        }
        if rule.unique {
            match first_repeat(items, site.depth) {
                Ok(None) => {}
                Ok(Some((first, second))) => self.fault(site, Fault::Repeated(first, second)),
                Err(limit) => _ = self.cx.reach(limit),
            }
        }
    }

    pub fn object(
        &mut self,
        rule: &'a ObjectRule<'a>,
        members: &'a Map<String, Value>,
        site: Site<'a, '_>,
    ) {
        // One quick pass sets aside the members that may be at fault.
        let mut suspects = SmallVec::<[_; 8]>::new();
        let (by_name, mut found) = (rule.by_name(), 0);
        for (name, value) in members {
            let member = rule.members.get(name).unwrap_or(&Member::UNKNOWN);
            found |= member.required_bit;
            let schema = by_name.schema_of(member);
            if !schema.is_some_and(|node| self.is_settled(node, value, site)) {
                if self.cx.limit().is_some() {
                    return self.member(rule, (name, value), members, site);
                }
                suspects.push((name, value));
            }
        }
        for (position, name) in rule.required.iter().enumerate() {
            let is_there = if position < ObjectRule::MASK_BITS {
                found & 1 << position != 0
            } else {
                members.contains_key(*name)
            };
            if !is_there {
                self.fault(site, Fault::Missing(name));
            }
        }
        if (members.len() as u64) < rule.min {
            self.fault(site, Fault::MinProperties(rule.min));
        }
        if members.len() as u64 > rule.max {
            self.fault(site, Fault::MaxProperties(rule.max));
        }
        // The map's own order depends on `serde_json`'s features.
        suspects.sort_unstable_by_key(|&(name, _): &(&String, _)| name);
        for (name, value) in suspects {
            self.member(rule, (name, value), members, site);
            if self.check_limit(site) {
                return;
            }
        }
    }

    fn member(
        &mut self,
        rule: &'a ObjectRule<'a>,
        (name, value): (&'a str, &'a Value),
        siblings: &'a Map<String, Value>,
        site: Site<'a, '_>,
    ) {
        let child = (Step::Name(name), value);
        if rule.names != NodeId::ANY {
            let (path, address) = (&site.path.then(Step::Name(name)), name.as_ptr().addr());
            let site = Site { value: View::String(name), path, address, is_name: true, ..site };
            self.inner(rule.names, site, &[Step::Keyword("propertyNames")]);
        }
        // With patterns, a member can be a suspect and still be valid.
        let needs_a_look = |explainer: &mut Self, node| {
            rule.patterns.is_empty() && rule.names == NodeId::ANY
                || !explainer.is_settled(node, value, site)
        };
        let declared = rule.property(name);
        if let Some(node) = declared.filter(|&node| needs_a_look(self, node)) {
            self.child(node, child, site, &[Step::Keyword("properties"), Step::Name(name)]);
        }
        let mut is_additional = declared.is_none();
        for &(pattern, node) in rule.patterns {
            if self.cx.matches(pattern.code, name) {
                is_additional = false;
                if needs_a_look(self, node) {
                    self.child(
                        node,
                        child,
                        site,
                        &[Step::Keyword("patternProperties"), Step::Name(pattern.source)],
                    );
                }
            }
        }
        if is_additional && needs_a_look(self, rule.additional) {
            let unknown = Fault::Unknown { name, rules: &[rule], siblings };
            self.leftover("additionalProperties", rule.additional, child, site, &unknown);
        }
    }

    pub fn unevaluated(
        &mut self,
        owner: &'a Node<'a>,
        rule: &'a Unevaluated<'a>,
        site: Site<'a, '_>,
    ) {
        let interpreter = self.interpreter;
        // A branch that fails loses its claims, but its members are not what is wrong.
        let others_hold = owner.logic.iter().all(|logic| {
            !matches!(logic, Logic::Ref { .. } | Logic::All(_) | Logic::Any(_) | Logic::One(_))
                || interpreter.logic(logic, site.value, &mut self.cx, site.depth)
        });
        let claims = if others_hold {
            interpreter.standing(rule, site.value, &mut self.cx, site.depth)
        } else {
            rule.claims.into()
        };
        if let View::Object(members) = site.value {
            let mut rules = Rules::new();
            self.outline().rules_of(owner, true, &mut rules);
            let mut sorted: Vec<_> = members.iter().collect();
            sorted.sort_unstable_by_key(|&(name, _)| name);
            for (name, value) in sorted {
                if !interpreter.covers_member(&claims, name, &mut self.cx)
                    && !self.is_settled(rule.rest, value, site)
                {
                    let unknown = Fault::Unknown { name, rules: &rules, siblings: members };
                    self.leftover(
                        "unevaluatedProperties",
                        rule.rest,
                        (Step::Name(name), value),
                        site,
                        &unknown,
                    );
                    if self.check_limit(site) {
                        return;
                    }
                }
            }
        } else if let View::Array(items) = site.value {
            for (index, item) in items.iter().enumerate() {
                if !interpreter.covers_item(&claims, index, item, &mut self.cx, site.depth)
                    && !self.is_settled(rule.rest, item, site)
                {
                    self.leftover(
                        "unevaluatedItems",
                        rule.rest,
                        (Step::Index(index), item),
                        site,
                        &Fault::Forbidden,
                    );
                    if self.check_limit(site) {
                        return;
                    }
                }
            }
        }
    }

    /// Explains a member or item of the value at `site`, which is not known to be valid.
    fn child(
        &mut self,
        node: NodeId,
        (step, value): (Step<'_>, &'a Value),
        site: Site<'a, '_>,
        steps: &[Step<'_>],
    ) {
        let path = &site.path.then(step);
        let site = Site {
            value: value.into(),
            path,
            depth: site.depth + 1,
            address: std::ptr::from_ref(value).addr(),
            ..site
        };
        self.inner(node, site, steps);
    }

    /// Explains a value that lies within the one being tried, if any.
    fn inner(&mut self, node: NodeId, site: Site<'a, '_>, steps: &[Step<'_>]) {
        let outer = self.trial.as_mut().map(std::mem::take);
        self.beneath(node, site, steps);
        if let (Some(mut outer), Some(inner)) = (outer, self.trial) {
            outer.add(inner.seen_from_parent());
            self.trial = Some(outer);
        }
    }

    /// Whether a child is known to be valid. One that reaches a limit is walked to find the place.
    #[inline]
    fn is_settled(&mut self, node: NodeId, value: &Value, site: Site<'a, '_>) -> bool {
        if self.cx.limit().is_some() {
            return false;
        }
        let holds = self.interpreter.child_holds(node, value, &mut self.cx, site.depth);
        holds && self.cx.limit().is_none()
    }

    /// Explains a child that no other keyword speaks of. If none is allowed, the fault is `unknown`.
    fn leftover(
        &mut self,
        keyword: &'static str,
        node: NodeId,
        child: (Step<'_>, &'a Value),
        site: Site<'a, '_>,
        unknown: &Fault<'_>,
    ) {
        let step = Step::Keyword(keyword);
        if node == NodeId::NEVER {
            self.state(
                Site { path: &site.path.then(child.0), schema: &site.schema.then(step), ..site },
                unknown,
            );
        } else {
            self.child(node, child, site, &[step]);
        }
    }
}
