//! Walks a schema as it was written and finds every fault of an instance.
//!
//! The walk has two uses. Normally it fills the report. As a *trial* it only adds up how far the
//! instance is from a schema, which lets a union choose the branch to report.

use foldhash::{HashMap, HashSet};

use super::fault::{Fault, Negated};
use super::location::{Step, Trail};
use super::outline::Outline;
use super::union::Distance;
use super::violation::{Violation, Violations};
use super::wording;
use crate::context::{Context, Limit, MAX_DEPTH, MAX_OPEN_GUARDS, with_stack};
use crate::interpret::Interpreter;
use crate::number::Num;
use crate::program::{Logic, Node, NodeId, Program, Types};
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
    faults_tried: u32,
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
            faults_tried: 0,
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

    /// A trial needs only a rough distance, and takes an ever rougher one once it has cost much.
    fn is_done(&self) -> bool {
        let enough = match self.faults_tried {
            ..200 => 20,
            200..2000 => 4,
            _ => 1,
        };
        self.is_over
            || self.report.has_more()
            || self.trial.is_some_and(|distance| distance.faults >= enough)
    }

    /// Records a fault of a keyword of the current schema.
    pub fn fault(&mut self, site: Site<'a, '_>, fault: Fault<'a>) {
        match (&mut self.trial, fault.keyword()) {
            (Some(distance), _) => {
                self.faults_tried += 1;
                distance.add(Distance::of(fault));
            }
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
            self.faults_tried += 1;
            return distance.add(Distance::weight_of(fault));
        }
        if self.is_done() {
            return;
        }
        // A keyword that reached a limit has not really failed.
        let limit = self.cx.limit().map(Fault::Limit);
        let fault = limit.as_ref().unwrap_or(fault);
        self.is_over = limit.is_some();

        let write_schema_path = |text: &mut String| site.schema.write(text, SCHEMA_PATH_BYTES);
        let write_path = |text: &mut String| site.path.write(text, PATH_BYTES);
        let write_message = |text: &mut String| {
            let most = text.len() + MESSAGE_BYTES;
            if site.is_name {
                text.push_str("property name ");
            }
            wording::describe(text, fault, site.value);
            if text.len() > most {
                text.truncate(text.floor_char_boundary(most));
                text.push('…');
            }
        };
        let keyword =
            if self.is_over { "limit" } else { site.schema.last_keyword().unwrap_or("false") };
        self.report.push(Violation::new(keyword, write_schema_path, write_path, write_message));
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
                node.array.into_iter().for_each(|rule| self.array(rule, items, site));
            }
            View::Object(members) => {
                node.object.into_iter().for_each(|rule| self.object(rule, members, site));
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
                self.beneath(node, Site { schema: &site.schema.then(*step), ..site }, rest);
            }
        }
    }

    /// Like `beneath`, for a node that may well hold. Its simplified form can tell more cheaply.
    fn part(&mut self, node: NodeId, site: Site<'a, '_>, steps: &[Step<'_>]) {
        if self.interpreter.nodes[node.index()].simplified.is_none() || !self.holds(node, site) {
            self.beneath(node, site, steps);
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
                    self.part(node, site, &[Step::Keyword("allOf"), Step::Index(index)]);
                }
            }
            Logic::Any(branches) => self.union(branches, false, site),
            Logic::One(branches) => self.union(branches, true, site),
            Logic::Not(node) => {
                if self.holds(node, site) {
                    let negated = match self.outline().negated(node) {
                        Negated::Members(_) if site.value.kind() != Types::OBJECT => Negated::Other,
                        negated => negated,
                    };
                    self.fault(site, Fault::Negated(negated));
                }
            }
            Logic::If(condition, then, otherwise) => {
                let (node, keyword) =
                    if self.holds(condition, site) { (then, "then") } else { (otherwise, "else") };
                self.part(node, site, &[Step::Keyword(keyword)]);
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
                    self.part(dependency.node, site, &[]);
                }
            }
            Logic::UnevaluatedProperties(rule) | Logic::UnevaluatedItems(rule) => {
                self.unevaluated(owner, rule, site);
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
        Some(values) if !values.allows(value) => Some(Fault::Unlisted {
            values: values.listed,
            types: node.types,
            is_const: values.is_const,
        }),
        _ => (!has_type).then_some(Fault::Type(node.types)),
    }
}
