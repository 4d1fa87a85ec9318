//! The faults of arrays and objects, and the way down to their items and members.

use smallvec::SmallVec;

use super::explain::{Explainer, Site};
use super::fault::Fault;
use super::location::Segment;
use super::outline::Rules;
use super::slips::is_empty_value;
use super::wording;
use crate::equality::first_repeat;
use crate::member::{Giver, Schemas};
use crate::program::{
    ArrayRule, At, Logic, Member, NodeId, ObjectRule, Program, Unevaluated, Words,
};
use crate::view::{Json, Members, View};

/// A member or item, with the way to it from its container.
type Child<'a, 's, J> = (Segment<'s>, &'a J);

impl<'a> Explainer<'a> {
    #[inline(never)]
    pub fn array<J: Json>(&mut self, place: At<ArrayRule>, items: &'a [J], site: &Site<'a, '_, J>) {
        let (program, rule) = (self.program, self.program.get(place));
        let passed = self.cx.passed(items.iter(), place, site.depth);
        if (items.len() as u64) < rule.length.min {
            self.fault(site, Fault::MinItems(rule.length.min));
        }
        if items.len() as u64 > rule.length.max {
            self.fault(site, Fault::MaxItems(rule.length.max));
        }
        let (prefix, rest) = if rule.is_draft7_tuple {
            ("items", "additionalItems")
        } else {
            ("prefixItems", "items")
        };
        for (index, item) in items.iter().enumerate().skip(passed) {
            let node = rule.item(program, index);
            if self.is_settled(node, item, site) {
                continue;
            }
            let child = (Segment::Index(index), item);
            if index < rule.prefix.len() {
                self.child(node, child, site, &[Segment::Keyword(prefix), Segment::Index(index)]);
            } else if node == NodeId::NEVER {
                let site = &Site { schema: &site.schema.then(Segment::Keyword(rest)), ..*site };
                self.state(site, &Fault::MaxItems(index as u64));
                break;
            } else {
                self.child(node, child, site, &[Segment::Keyword(rest)]);
            }
            if self.check_limit(site) {
                return;
            }
        }
        if let Some(contains) = rule.contains {
            let is_match = |&item: &&J| {
                self.interpreter().child_holds(contains.node, item, self.cx, site.depth)
            };
            let count = items.iter().filter(is_match).count() as u64;
            if count < contains.count.min {
                self.fault(site, Fault::MinContains(contains.count.min));
            } else if count > contains.count.max {
                self.fault(site, Fault::MaxContains(contains.count.max));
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

    #[inline(never)]
    pub fn object<J: Json>(
        &mut self,
        place: At<ObjectRule>,
        members: &'a J::Members,
        site: &Site<'a, '_, J>,
    ) {
        let (program, rule) = (self.program, self.program.reader(place));
        // One quick pass sets aside the members that may be at fault.
        let (mut suspects, mut found) = (SmallVec::<[_; 8]>::new(), 0);
        let mut has_strangers = false;
        let passed = self.cx.passed(members.each().map(|(_, value)| value), place, site.depth);
        for (position, (name, value)) in members.each().enumerate() {
            let glanced = rule().glance(program, name.as_bytes(), Words::of(name.as_bytes()));
            found |= glanced.required_bit;
            has_strangers |= glanced.declared().is_none();
            if glanced.only == NodeId::BY_NAME
                || position >= passed && !self.is_settled(glanced.only, value, site)
            {
                let member = if glanced.only == NodeId::BY_NAME {
                    search(program, place, name)
                } else {
                    glanced
                };
                found |= member.required_bit;
                if position < passed
                    || glanced.only != member.only && self.is_settled(member.only, value, site)
                {
                    continue;
                }
                if self.cx.limit().is_some() {
                    return self.member(place, (name, (value, member)), site);
                }
                suspects.push((name, (value, member)));
            }
        }
        if found != rule().required_mask || rule().needs_more_than_a_pass {
            self.absences(place, (found, has_strangers), members, site);
        }
        // The map's own order depends on `serde_json`'s features.
        sort_by_name(&mut suspects);
        for &suspect in &suspects {
            self.member(place, suspect, site);
            if self.check_limit(site) {
                return;
            }
        }
    }

    /// The faults of an object that has the required names whose bits were `found`.
    #[inline(never)]
    fn absences<J: Json>(
        &mut self,
        rule: At<ObjectRule>,
        (found, has_strangers): (u64, bool),
        members: &J::Members,
        site: &Site<'a, '_, J>,
    ) {
        let (program, rule) = (self.program, self.program.get(rule));
        for (position, name) in program.list(rule.required).enumerate() {
            let is_there = if position < ObjectRule::MASK_BITS {
                found & 1 << position != 0
            } else {
                members.has(program.text(name))
            };
            if !is_there && (self.trial.is_some() || self.has_heard_missing != Some(site.address)) {
                let advice = has_strangers.then(|| self.on_missing(program.text(name), site));
                self.advising(advice.flatten(), |this| this.fault(site, Fault::Missing(name)));
            }
        }
        if (members.count() as u64) < rule.length.min {
            self.fault(site, Fault::MinProperties(rule.length.min));
        }
        if members.count() as u64 > rule.length.max {
            self.fault(site, Fault::MaxProperties(rule.length.max));
        }
    }

    #[inline(never)]
    fn member<J: Json>(
        &mut self,
        place: At<ObjectRule>,
        (name, (value, member)): (&'a str, (&'a J, Member)),
        site: &Site<'a, '_, J>,
    ) {
        let rule = self.program.get(place);
        let overlaps = u32::from(rule.names != NodeId::ANY || !rule.patterns.is_empty());
        self.overlaps += overlaps;
        let may_go = is_empty_value(value.view())
            && member.declared().is_some()
            && self.trial.is_none()
            && self.may_omit(name, place, site);
        self.advising(may_go.then_some(wording::LEAVE_IT_OUT.into()), |this| {
            this.schemas_of_member(place, (name, (value, member)), site);
        });
        self.overlaps -= overlaps;
    }

    #[inline]
    fn schemas_of_member<J: Json>(
        &mut self,
        place: At<ObjectRule>,
        (name, (value, member)): (&'a str, (&'a J, Member)),
        site: &Site<'a, '_, J>,
    ) {
        let (program, rule) = (self.program, self.program.get(place));
        let child = (Segment::Name(name), value);
        if rule.names != NodeId::ANY {
            let (path, address) = (&site.path.then(child.0), name.as_ptr().addr());
            let (value, node) = (View::<J>::String(name), rule.names);
            let site = &Site { value, path, address, is_name: true, node, outer: None, ..*site };
            self.inner(rule.names, site, &[Segment::Keyword("propertyNames")]);
        }
        let mut schemas = Schemas::new(program, &rule, name, member.declared());
        while let Some((giver, node)) = schemas.next(self.cx) {
            // Where names are checked or matched, a member can be a suspect and still be valid.
            if member.only == NodeId::BY_NAME && self.is_settled(node, value, site) {
                continue;
            }
            match giver {
                Giver::Properties => {
                    self.child(node, child, site, &[Segment::Keyword("properties"), child.0]);
                }
                Giver::PatternProperties(pattern) => {
                    let source = Segment::Name(program.text(pattern.source));
                    self.child(node, child, site, &[Segment::Keyword("patternProperties"), source]);
                }
                Giver::AdditionalProperties => {
                    self.leftover("additionalProperties", node, child, site, |this, at| {
                        this.unknown(name, &[place], site, at);
                    });
                }
            }
        }
    }

    #[inline(never)]
    pub fn unevaluated<J: Json>(
        &mut self,
        owner: NodeId,
        rule: Unevaluated,
        site: &Site<'a, '_, J>,
    ) {
        let (program, interpreter) = (self.program, self.interpreter());
        // A branch that fails loses its claims, but its members are not what is wrong.
        let others_hold = program.list(program.node(owner).logic).all(|clause| {
            !matches!(clause.logic, Logic::Ref(..) | Logic::All(_) | Logic::Any(_) | Logic::One(_))
                || clause.logic.combine(program, |node| self.holds(node, site)) == Some(true)
        });
        let claims = if others_hold {
            interpreter.met_claims(rule, &site.value, self.cx, site.depth)
        } else {
            program.list(rule.claims).collect()
        };
        if let View::Object(members) = site.value {
            let mut rules = Rules::new();
            self.outline().rules(owner, true, &mut rules);
            // The properties of a branch that the object does not satisfy would be left over too.
            let mut in_play = rules.clone();
            in_play.retain(|rule| {
                let mut names = program.get(*rule).properties(program);
                self.trial.is_none()
                    && names.all(|(it, _)| interpreter.covers_member::<J>(&claims, it, self.cx))
            });
            let mut sorted: Vec<_> = members.each().collect();
            sort_by_name(&mut sorted);
            for (name, value) in sorted {
                if !interpreter.covers_member::<J>(&claims, name, self.cx)
                    && !self.is_settled(rule.rest, value, site)
                {
                    let child = (Segment::Name(name), value);
                    self.leftover("unevaluatedProperties", rule.rest, child, site, |this, at| {
                        let declares = |&rule| {
                            program.get::<ObjectRule>(rule).property(program, name).is_some()
                        };
                        if rules.iter().any(declares) {
                            this.state(at, &Fault::OfAnotherBranch);
                        } else {
                            this.unknown(name, &in_play, site, at);
                        }
                    });
                    if self.check_limit(site) {
                        return;
                    }
                }
            }
        } else if let View::Array(items) = site.value {
            for (index, item) in items.iter().enumerate() {
                if !interpreter.covers_item(&claims, index, item, self.cx, site.depth)
                    && !self.is_settled(rule.rest, item, site)
                {
                    self.leftover(
                        "unevaluatedItems",
                        rule.rest,
                        (Segment::Index(index), item),
                        site,
                        |this, at| this.state(at, &Fault::Forbidden),
                    );
                    if self.check_limit(site) {
                        return;
                    }
                }
            }
        }
    }

    /// Explains a member or item of the value at `site`, which is not known to be valid.
    #[inline]
    fn child<J: Json>(
        &mut self,
        node: NodeId,
        (segment, value): Child<'a, '_, J>,
        site: &Site<'a, '_, J>,
        segments: &[Segment<'_>],
    ) {
        let site = &Site {
            value: value.view(),
            path: &site.path.then(segment),
            depth: site.depth + 1,
            address: std::ptr::from_ref(value).addr(),
            node,
            outer: Some(site),
            ..*site
        };
        self.inner(node, site, segments);
    }

    /// Explains a value that lies within the one being tried, if any.
    fn inner<J: Json>(&mut self, node: NodeId, site: &Site<'a, '_, J>, segments: &[Segment<'_>]) {
        let Some(trial) = &mut self.trial else { return self.beneath(node, site, segments) };
        let mut outer = std::mem::take(trial);
        self.beneath(node, site, segments);
        if let Some(inner) = self.trial {
            outer.add(inner.seen_from_parent());
            self.trial = Some(outer);
        }
    }

    /// Whether a child is known to be valid. One that reaches a limit is walked to find the place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_settled<J: Json>(&mut self, node: NodeId, value: &J, site: &Site<'a, '_, J>) -> bool {
        value.is_covered_by(node.plain())
            || !self.cx.is_blamed(value, site.depth)
                && self.cx.limit().is_none()
                && self.interpreter().child_holds(node, value, self.cx, site.depth)
                && self.cx.limit().is_none()
    }

    /// Explains a child that no other keyword speaks of. If none is allowed, `refuse` says so.
    fn leftover<J: Json>(
        &mut self,
        keyword: &'static str,
        node: NodeId,
        child: Child<'a, '_, J>,
        site: &Site<'a, '_, J>,
        refuse: impl FnOnce(&mut Self, &Site<'a, '_, J>),
    ) {
        let segment = Segment::Keyword(keyword);
        if node != NodeId::NEVER {
            return self.child(node, child, site, &[segment]);
        }
        let (path, schema) = (&site.path.then(child.0), &site.schema.then(segment));
        refuse(self, &Site { path, schema, ..*site });
    }
}

#[cold]
fn search(program: &Program, rule: At<ObjectRule>, name: &str) -> Member {
    program.get(rule).member(program, name)
}

fn sort_by_name<T>(members: &mut [(&str, T)]) {
    members.sort_unstable_by_key(|&(name, _)| name);
}
