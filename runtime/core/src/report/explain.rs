//! Walks a schema as it was written and finds every fault of an instance.
//!
//! The walk has two uses. Normally it fills the report. As a *trial* it only adds up how far the
//! instance is from a schema, which lets a union choose the branch to report.

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};
use smallvec::SmallVec;

use super::fault::Fault;
use super::location::{Step, Trail};
use super::outline::{Outline, Rules};
use super::union::Distance;
use super::violation::{Violation, Violations};
use super::wording;
use crate::context::{Context, Limit, MAX_DEPTH, MAX_OPEN_GUARDS, with_stack};
use crate::equality::first_repeat;
use crate::interpret::Interpreter;
use crate::number::Num;
use crate::program::{ArrayRule, Logic, Node, NodeId, ObjectRule, Program, Types, Unevaluated};
use crate::view::{Place, View};

/// A value, and where it and its schema are.
#[derive(Clone, Copy)]
pub(super) struct Site<'a, 't> {
    pub value: View<'a>,
    pub path: &'t Trail<'t>,
    pub schema: &'t Trail<'t>,
    pub depth: u32,
    /// Tells this value from an equal one elsewhere in the instance.
    pub address: usize,
    /// Whether `value` is the name of the member at `path`.
    pub is_name: bool,
}

pub(super) struct Explainer<'a> {
    pub interpreter: Interpreter<'a>,
    pub cx: Context,
    report: Violations,
    /// The running total, during a trial.
    pub trial: Option<Distance<'a>>,
    /// What each guard has cost in trials, so that none is tried twice on one value.
    tried: HashMap<(NodeId, Place), Distance<'a>>,
    reported: HashSet<(NodeId, usize)>,
    /// Set once a limit has been reported: verdicts mean nothing after that.
    is_over: bool,
}

impl<'a> Explainer<'a> {
    pub fn report(program: &Program<'a>, value: View<'a>) -> Violations {
        let mut explainer = Self {
            interpreter: Interpreter { nodes: program.nodes },
            cx: Context::default(),
            report: Violations::default(),
            trial: None,
            tried: HashMap::default(),
            reported: HashSet::default(),
            is_over: false,
        };
        let site = Site {
            value,
            path: &Trail::ROOT,
            schema: &Trail::ROOT,
            depth: 0,
            address: 0,
            is_name: false,
        };
        explainer.node(program.roots.written, site);
        explainer.check_limit(site);
        explainer.report
    }

    pub fn outline(&self) -> Outline<'a> {
        Outline::new(self.interpreter.nodes)
    }

    pub fn holds(&mut self, node: NodeId, site: Site<'a, '_>) -> bool {
        self.interpreter.holds(node, site.value, &mut self.cx, site.depth)
    }

    fn is_done(&self) -> bool {
        self.is_over || self.report.has_more()
    }

    /// Records a fault of a keyword of the current schema.
    fn fault(&mut self, site: Site<'a, '_>, fault: Fault<'a>) {
        match (&mut self.trial, fault.keyword()) {
            (Some(distance), _) => distance.add(Distance::of(fault)),
            (None, Some(keyword)) => self
                .state(Site { schema: &site.schema.then(Step::Keyword(keyword)), ..site }, &fault),
            (None, None) => self.state(site, &fault),
        }
    }

    /// Records a fault at exactly this place in the schema.
    pub fn state(&mut self, site: Site<'_, '_>, fault: &Fault<'_>) {
        // With their escapes these fit a report, whatever else does.
        const PATH_BYTES: usize = 800;
        const SCHEMA_PATH_BYTES: usize = 500;
        const MESSAGE_BYTES: usize = 640;

        if let Some(distance) = &mut self.trial {
            return distance.add(Distance::weight_of(fault));
        }
        if self.is_done() {
            return;
        }
        // A keyword that reached a limit has not really failed.
        let limit = self.cx.limit().map(Fault::Limit);
        let fault = limit.as_ref().unwrap_or(fault);
        self.is_over = limit.is_some();

        let mut text = String::with_capacity(192);
        site.path.write(&mut text, PATH_BYTES);
        let path_end = text.len();
        site.schema.write(&mut text, SCHEMA_PATH_BYTES);
        let schema_path_end = text.len();
        if site.is_name {
            text.push_str("property name ");
        }
        wording::describe(&mut text, fault, site.value);
        if text.len() > schema_path_end + MESSAGE_BYTES {
            text.truncate(text.floor_char_boundary(schema_path_end + MESSAGE_BYTES));
            text.push('…');
        }
        let keyword =
            if self.is_over { "limit" } else { site.schema.last_keyword().unwrap_or("false") };
        self.report.push(Violation { text, path_end, schema_path_end, keyword });
    }

    /// Reports a limit if one has been reached. True if the walk should stop.
    pub fn check_limit(&mut self, site: Site<'a, '_>) -> bool {
        if let Some(limit) = self.cx.limit() {
            self.state(site, &Fault::Limit(limit));
        }
        self.cx.limit().is_some() || self.is_done()
    }

    pub fn node(&mut self, id: NodeId, site: Site<'a, '_>) {
        let node = &self.interpreter.nodes[id.index()];
        if self.check_limit(site) {
            return;
        }
        // What a value of the wrong type breaks besides is of no use to anyone.
        if let Some(fault) = wrong_kind(node, site.value) {
            return self.fault(site, fault);
        }
        match site.value {
            View::Null | View::Bool(_) => {}
            View::Number(number) => {
                for &check in node.number.iter().filter(|check| !check.accepts(Num::of(number))) {
                    self.fault(site, Fault::Number(check));
                }
            }
            View::String(text) => {
                for &check in node.string {
                    if !check.accepts(text, &mut self.cx) {
                        self.fault(site, Fault::String(check));
                    }
                }
            }
            View::Array(items) => {
                node.array.into_iter().for_each(|rule| self.array(rule, items, site))
            }
            View::Object(members) => {
                node.object.into_iter().for_each(|rule| self.object(rule, members, site))
            }
        }
        for logic in node.logic {
            self.logic(node, logic, site);
        }
    }

    /// Explains the same value under the schema that `steps` lead to.
    pub fn beneath(&mut self, node: NodeId, site: Site<'a, '_>, steps: &[Step<'_>]) {
        match steps {
            [] => self.node(node, site),
            [step, rest @ ..] => {
                self.beneath(node, Site { schema: &site.schema.then(*step), ..site }, rest)
            }
        }
    }

    /// Explains a member or item of the value at `site`.
    fn child(
        &mut self,
        node: NodeId,
        (step, value): (Step<'_>, &'a Value),
        site: Site<'a, '_>,
        steps: &[Step<'_>],
    ) {
        if self.is_settled(node, value, site) {
            return;
        }
        let path = &site.path.then(step);
        let site = Site {
            value: value.into(),
            path,
            depth: site.depth + 1,
            address: std::ptr::from_ref(value).addr(),
            ..site
        };
        let outer = self.trial.as_mut().map(std::mem::take);
        self.beneath(node, site, steps);
        if let (Some(mut outer), Some(inner)) = (outer, self.trial) {
            outer.add(inner.seen_from_parent());
            self.trial = Some(outer);
        }
    }

    /// Whether a child is known to be valid. One that reaches a limit is walked to find the place.
    fn is_settled(&mut self, node: NodeId, value: &Value, site: Site<'a, '_>) -> bool {
        if self.cx.limit().is_some() {
            return false;
        }
        let holds = self.interpreter.child_holds(node, value, &mut self.cx, site.depth);
        holds && self.cx.limit().is_none()
    }

    fn array(&mut self, rule: &'a ArrayRule<'a>, items: &'a [Value], site: Site<'a, '_>) {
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

    fn object(
        &mut self,
        rule: &'a ObjectRule<'a>,
        members: &'a Map<String, Value>,
        site: Site<'a, '_>,
    ) {
        for name in rule.required.iter().filter(|name| !members.contains_key(**name)) {
            self.fault(site, Fault::Missing(name));
        }
        if (members.len() as u64) < rule.min {
            self.fault(site, Fault::MinProperties(rule.min));
        }
        if members.len() as u64 > rule.max {
            self.fault(site, Fault::MaxProperties(rule.max));
        }
        for (name, value) in by_name(members) {
            let child = (Step::Name(name), value);
            if rule.names != NodeId::ANY {
                let path = &site.path.then(Step::Name(name));
                let site = Site {
                    value: View::String(name),
                    path,
                    address: name.as_ptr().addr(),
                    is_name: true,
                    ..site
                };
                self.beneath(rule.names, site, &[Step::Keyword("propertyNames")]);
            }
            let declared = rule.property(name);
            if let Some(node) = declared {
                self.child(node, child, site, &[Step::Keyword("properties"), Step::Name(name)]);
            }
            let mut is_additional = declared.is_none();
            for &(pattern, node) in rule.patterns {
                if self.cx.matches(pattern, name) {
                    is_additional = false;
                    self.child(
                        node,
                        child,
                        site,
                        &[Step::Keyword("patternProperties"), Step::Name(pattern.source)],
                    );
                }
            }
            if is_additional {
                let unknown = Fault::Unknown { name, rules: &[rule], siblings: members };
                self.leftover("additionalProperties", rule.additional, child, site, &unknown);
            }
            if self.check_limit(site) {
                return;
            }
        }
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

    fn logic(&mut self, owner: &'a Node<'a>, logic: &'a Logic<'a>, site: Site<'a, '_>) {
        if !logic.scope().intersects(site.value.kind()) || self.check_limit(site) {
            return;
        }
        match *logic {
            Logic::Ref { node, location } => self.beneath(node, site, &[Step::Reference(location)]),
            Logic::Guard(node) => self.guard(node, site),
            Logic::All(nodes) => {
                for (index, &node) in nodes.iter().enumerate() {
                    self.beneath(node, site, &[Step::Keyword("allOf"), Step::Index(index)]);
                }
            }
            Logic::Any(branches) => self.union(branches, false, site),
            Logic::One(branches) => self.union(branches, true, site),
            Logic::Not(node) => {
                if self.holds(node, site) {
                    self.fault(site, Fault::Negated(self.outline().negated(node)));
                }
            }
            Logic::If(condition, then, otherwise) => {
                let (node, keyword) =
                    if self.holds(condition, site) { (then, "then") } else { (otherwise, "else") };
                self.beneath(node, site, &[Step::Keyword(keyword)]);
            }
            Logic::Dependency(dependency) => {
                let View::Object(members) = site.value else { return };
                let trigger = dependency.trigger;
                if members.contains_key(trigger) {
                    let keyword = site.schema.then(Step::Keyword(dependency.keyword));
                    let site = Site { schema: &keyword.then(Step::Name(trigger)), ..site };
                    for name in
                        dependency.required.iter().filter(|name| !members.contains_key(**name))
                    {
                        self.fault(site, Fault::MissingDependent { name, trigger });
                    }
                    self.node(dependency.node, site);
                }
            }
            Logic::UnevaluatedProperties(rule) | Logic::UnevaluatedItems(rule) => {
                self.unevaluated(owner, rule, site)
            }
            // Only the simplified form of a schema has these.
            Logic::For(..) | Logic::Tagged(_) => {}
        }
    }

    fn guard(&mut self, node: NodeId, site: Site<'a, '_>) {
        if site.depth > MAX_DEPTH || self.cx.open_guards >= MAX_OPEN_GUARDS {
            self.cx.reach(if site.depth > MAX_DEPTH { Limit::Depth } else { Limit::Nesting });
            return;
        }
        let key = (node, site.value.place());
        self.cx.open_guards += 1;
        if let Some(mut outer) = self.trial {
            let distance = self
                .tried
                .get(&key)
                .copied()
                .unwrap_or_else(|| with_stack(|| self.distance(node, site)));
            self.tried.insert(key, distance);
            outer.add(distance);
            self.trial = Some(outer);
        } else if self.reported.insert((node, site.address)) {
            with_stack(|| self.node(node, site));
        }
        self.cx.open_guards -= 1;
    }

    fn unevaluated(&mut self, owner: &'a Node<'a>, rule: &'a Unevaluated<'a>, site: Site<'a, '_>) {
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
            for (name, value) in by_name(members) {
                if !interpreter.covers_member(&claims, name, &mut self.cx) {
                    let unknown = Fault::Unknown { name, rules: &rules, siblings: members };
                    self.leftover(
                        "unevaluatedProperties",
                        rule.rest,
                        (Step::Name(name), value),
                        site,
                        &unknown,
                    );
                }
            }
        } else if let View::Array(items) = site.value {
            for (index, item) in items.iter().enumerate() {
                if !interpreter.covers_item(&claims, index, item, &mut self.cx, site.depth) {
                    self.leftover(
                        "unevaluatedItems",
                        rule.rest,
                        (Step::Index(index), item),
                        site,
                        &Fault::Forbidden,
                    );
                }
            }
        }
    }
}

/// The fault of a value that is of the wrong type or not among those listed.
fn wrong_kind<'a>(node: &Node<'a>, value: View<'_>) -> Option<Fault<'a>> {
    let has_type = match value {
        View::Number(number) => Node::of_type(node.types).accepts_number(Num::of(number)),
        _ => node.types.intersects(value.kind()),
    };
    match node.values {
        _ if node.types == Types::NONE => Some(Fault::Forbidden),
        // The list says more than the type would.
        Some(values) if !values.allows(value) => {
            Some(Fault::Unlisted { values: values.listed, is_const: values.is_const })
        }
        _ => (!has_type).then_some(Fault::Type(node.types)),
    }
}

/// The members in an order that does not depend on `serde_json`'s features.
fn by_name(members: &Map<String, Value>) -> SmallVec<[(&str, &Value); 16]> {
    let mut members: SmallVec<_> =
        members.iter().map(|(name, value)| (name.as_str(), value)).collect();
    members.sort_unstable_by_key(|&(name, _): &(&str, _)| name);
    members
}
