//! Walks a schema as it was written and finds every fault of an instance.
//!
//! The walk has two uses. Normally it fills the report. As a *trial* it only adds up how far the
//! instance is from a schema, which lets a union choose the branch to report.

use foldhash::{HashMap, HashSet};

use super::advice::Postscript;
use super::fault::{Fault, Listed, Negated};
use super::location::{PATH_BYTES, Segment, Trail};
use super::outline::Outline;
use super::union::Distance;
use super::violation::{Violation, Violations};
use super::wording::{self, Sent};
use crate::context::Context;
use crate::interpret::Interpreter;
use crate::limit::{Limit, MAX_DEPTH};
use crate::number::Num;
use crate::program::{Clause, Logic, Node, NodeId, Program, Types};
use crate::view::{Json, Members, Place, View};

/// A value, and where it and its schema are.
pub(super) struct Site<'a, 't, J: Json> {
    pub value: View<'a, J>,
    pub path: &'t Trail<'t>,
    pub schema: &'t Trail<'t>,
    pub depth: u32,
    /// Tells this value from an equal one elsewhere in the instance.
    pub address: usize,
    /// Whether `value` is the name of the member at `path`.
    pub is_name: bool,
    /// The schema that the value was given, or the branch of it that was chosen.
    pub node: NodeId,
    /// The site of its container or, within a branch, that of the union.
    pub outer: Option<&'t Self>,
}

impl<J: Json> Clone for Site<'_, '_, J> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<J: Json> Copy for Site<'_, '_, J> {}

pub(super) struct Explainer<'a> {
    pub program: &'a Program,
    pub cx: &'a mut Context,
    report: Violations,
    /// The running total, during a trial.
    pub trial: Option<Distance<'a>>,
    /// The nodes and values that choosing among branches has looked at.
    pub spent: usize,
    /// How many of the open schemas have keywords that may each constrain the same value.
    pub overlaps: u32,
    /// For trying out advice, which must not bring the report to a limit.
    pub aside: Context,
    pub postscript: Postscript,
    /// The address of the object that was last told which properties it may have.
    pub has_heard_choices: Option<usize>,
    /// That of the object whose missing properties a union has named.
    pub has_heard_missing: Option<usize>,
    faults_tried: u32,
    /// Faults that were put into words, including those that read like an earlier one.
    faults_worded: u32,
    /// Made at the first guard.
    guarded: Option<Box<Guarded<'a>>>,
    /// Set once a limit has been reported: verdicts mean nothing after that.
    is_over: bool,
}

/// What keeps the walk from passing a guard twice with one value.
#[derive(Default)]
struct Guarded<'a> {
    /// What each has cost in trials.
    tried: HashMap<(NodeId, Place), Distance<'a>>,
    reported: HashSet<(NodeId, usize)>,
}

impl<'a> Explainer<'a> {
    pub fn report<J: Json>(
        program: &'a Program,
        root: NodeId,
        value: View<'a, J>,
        cx: &'a mut Context,
    ) -> Violations {
        cx.note_culprits();
        let mut explainer = Self {
            program,
            cx,
            report: Violations::default(),
            trial: None,
            spent: 0,
            overlaps: 0,
            aside: Context::default(),
            postscript: Postscript::default(),
            has_heard_choices: None,
            has_heard_missing: None,
            faults_tried: 0,
            faults_worded: 0,
            guarded: None,
            is_over: false,
        };
        let site = &Site {
            value,
            path: &Trail::ROOT,
            schema: &Trail::ROOT,
            depth: 0,
            address: 0,
            is_name: false,
            node: root,
            outer: None,
        };
        let advice = explainer.on_wrapper(site);
        explainer.advising(advice, |this| this.node(root, site));
        explainer.check_limit(site);
        explainer.report
    }

    pub fn interpreter(&self) -> Interpreter<'a> {
        Interpreter { program: self.program }
    }

    pub fn outline(&mut self) -> Outline<'_> {
        Outline::new(self.program, &mut self.spent)
    }

    pub fn holds<J: Json>(&mut self, node: NodeId, site: &Site<'a, '_, J>) -> bool {
        self.interpreter().holds(node, &site.value, self.cx, site.depth)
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
    pub fn fault<J: Json>(&mut self, site: &Site<'a, '_, J>, fault: Fault<'a>) {
        match (&mut self.trial, fault.keyword()) {
            (Some(distance), _) => {
                self.faults_tried += 1;
                distance.add(Distance::of(fault));
            }
            (None, Some(keyword)) => {
                self.state(
                    &Site { schema: &site.schema.then(Segment::Keyword(keyword)), ..*site },
                    &fault,
                );
            }
            (None, None) => self.state(site, &fault),
        }
    }

    /// Records a fault at exactly this place in the schema.
    pub fn state<J: Json>(&mut self, site: &Site<'a, '_, J>, fault: &Fault<'_>) {
        if let Some(distance) = &mut self.trial {
            self.faults_tried += 1;
            distance.add(Distance::weight_of(fault));
        } else if !self.is_done() {
            match fault {
                Fault::Unlisted { .. } => self.write_refined(site, fault),
                Fault::Type(_) if self.overlaps > 0 => self.write_refined(site, fault),
                _ => self.write_at(site, fault),
            }
        }
    }

    #[inline]
    pub fn write_at<J: Json>(&mut self, site: &Site<'a, '_, J>, fault: &Fault<'_>) {
        let (sent, advice) = match (*fault, site.value) {
            (Fault::Type(types) | Fault::TypeOrListed { types, .. }, View::String(_)) => {
                (self.sent(site), self.on_quoted_number(types, site))
            }
            (Fault::Unlisted { .. } | Fault::Either(_), View::String(_)) => (self.sent(site), None),
            _ => (site.value.into(), None),
        };
        self.advising(advice, |this| {
            this.write([site.schema, site.path], site.is_name, fault, sent);
        });
    }

    fn write(
        &mut self,
        [schema, path]: [&Trail<'_>; 2],
        is_name: bool,
        fault: &Fault<'_>,
        value: Sent<'_>,
    ) {
        // With their escapes these fit a report, whatever else does.
        const SCHEMA_PATH_BYTES: usize = 500;
        const MESSAGE_BYTES: usize = 640;
        // Names are cut short, so any number of faults can read the same and never fill a report.
        const MOST_WORDED: u32 = 500;

        // A keyword that reached a limit has not really failed.
        let limit = self.cx.limit().map(Fault::Limit);
        let fault = limit.as_ref().unwrap_or(fault);
        self.is_over = limit.is_some();

        let postscript = std::mem::take(&mut self.postscript);
        let write_schema_path = |text: &mut String| schema.write(text, SCHEMA_PATH_BYTES);
        let write_path = |text: &mut String| path.write(text, PATH_BYTES);
        let write_message = |text: &mut String| {
            let end = text.len() + MESSAGE_BYTES;
            if is_name {
                text.push_str("property name ");
            }
            wording::describe(text, self.program, fault, value);
            if limit.is_none() && !postscript.is_empty() {
                cut(text, end - postscript.len().min(MESSAGE_BYTES / 2));
                text.push_str(&postscript);
            }
            cut(text, end);
        };
        let keyword = if self.is_over { "limit" } else { schema.last_keyword().unwrap_or("false") };
        self.report.push(Violation::new(keyword, write_schema_path, write_path, write_message));
        self.faults_worded += 1;
        if self.faults_worded == MOST_WORDED {
            self.report.close();
        }
    }

    /// Reports a limit if one has been reached. True if the walk should stop.
    #[inline]
    pub fn check_limit<J: Json>(&mut self, site: &Site<'a, '_, J>) -> bool {
        if let Some(limit) = self.cx.limit() {
            self.state(site, &Fault::Limit(limit));
            return true;
        }
        self.is_done()
    }

    pub fn node<J: Json>(&mut self, id: NodeId, site: &Site<'a, '_, J>) {
        if self.check_limit(site) {
            return;
        }
        let node = self.program.node(id);
        let overlaps = u32::from(has_overlap(self.program, &node));
        self.overlaps += overlaps;
        self.keywords(id, &node, site);
        self.overlaps -= overlaps;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keywords<J: Json>(&mut self, id: NodeId, node: &Node, site: &Site<'a, '_, J>) {
        let program = self.program;
        // What a value of the wrong type breaks besides is of no use to anyone.
        if let Some(fault) = wrong_kind(program, node, site.value) {
            return self.fault(site, fault);
        }
        match site.value {
            View::Null | View::Bool(_) => {}
            View::Number(number) => {
                for check in program.list(node.number) {
                    if !check.accepts(program, Num::of(number)) {
                        self.fault(site, Fault::Number(check));
                    }
                }
            }
            View::String(text) => {
                for check in node.string.places() {
                    if !self.interpreter().passes(check, text, self.cx) {
                        let (advice, fault) =
                            (self.on_quoted(node.types, site), Fault::String(program.get(check)));
                        self.advising(advice, |this| this.fault(site, fault));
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
        for Clause { scope, logic } in program.list(node.logic) {
            if scope.intersects(site.value.kind()) && !self.check_limit(site) {
                self.logic(id, logic, site);
            }
        }
    }

    /// Explains the same value under the schema that at most two `segments` lead to.
    #[inline]
    pub fn beneath<J: Json>(
        &mut self,
        node: NodeId,
        site: &Site<'a, '_, J>,
        segments: &[Segment<'_>],
    ) {
        match *segments {
            [] => self.node(node, site),
            [only] => self.node(node, &Site { schema: &site.schema.then(only), ..*site }),
            [first, second, ..] => {
                self.node(node, &Site { schema: &site.schema.then(first).then(second), ..*site });
            }
        }
    }

    /// Like `beneath`, for a node that may well hold. Its simplified form can tell more cheaply.
    fn part<J: Json>(&mut self, node: NodeId, site: &Site<'a, '_, J>, segments: &[Segment<'_>]) {
        if self.program.node(node).simplified.is_none() || !self.holds(node, site) {
            self.beneath(node, site, segments);
        }
    }

    #[inline(never)]
    fn logic<J: Json>(&mut self, owner: NodeId, logic: Logic, site: &Site<'a, '_, J>) {
        let program = self.program;
        match logic {
            Logic::Ref(node, location) => {
                self.beneath(node, site, &[Segment::Reference(program.text(location))]);
            }
            Logic::Guard(node) => self.guard(node, site),
            Logic::All(nodes) => {
                for (index, node) in program.list(nodes).enumerate() {
                    self.part(node, site, &[Segment::Keyword("allOf"), Segment::Index(index)]);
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
                self.part(node, site, &[Segment::Keyword(keyword)]);
            }
            Logic::Dependency(rule) => {
                let View::Object(members) = site.value else { return };
                let (rule, has) = (program.get(rule), |name| members.has(program.text(name)));
                if has(rule.trigger) {
                    let keyword = site.schema.then(Segment::Keyword(rule.keyword.name()));
                    let site = &Site {
                        schema: &keyword.then(Segment::Name(program.text(rule.trigger))),
                        ..*site
                    };
                    for name in program.list(rule.required).filter(|&name| !has(name)) {
                        let fault = Fault::MissingDependent { name, trigger: rule.trigger };
                        let advice = self.on_missing(program.text(name), site);
                        self.advising(advice, |this| this.fault(site, fault));
                    }
                    self.part(rule.node, site, &[]);
                }
            }
            Logic::Unevaluated(rule) => self.unevaluated(owner, rule, site),
            // Only the simplified form of a schema has this.
            Logic::Tagged(_) => {}
        }
    }

    fn guard<J: Json>(&mut self, node: NodeId, site: &Site<'a, '_, J>) {
        if site.depth > MAX_DEPTH {
            self.cx.reach(Limit::Depth);
            return;
        }
        self.cx.keep_failures();
        if self.cx.open_guard() {
            let (guarded, key) = (self.guarded.get_or_insert_default(), (node, site.value.place()));
            if let Some(mut outer) = self.trial {
                let distance =
                    guarded.tried.get(&key).copied().unwrap_or_else(|| self.distance(node, site));
                self.guarded.get_or_insert_default().tried.insert(key, distance);
                outer.add(distance);
                self.trial = Some(outer);
            } else if guarded.reported.insert((node, site.address)) {
                self.node(node, site);
            }
        }
        self.cx.close_guard();
    }
}

/// Ends `text` at about so many `bytes`.
fn cut(text: &mut String, bytes: usize) {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes));
        text.push('…');
    }
}

/// Whether one keyword of `node` may exclude what another suggests.
#[inline]
fn has_overlap(program: &Program, node: &Node) -> bool {
    let has_rules = || {
        !(node.string.is_empty() && node.number.is_empty())
            || node.array.is_some()
            || node.object.is_some()
    };
    match program.item(node.logic, 0) {
        None => node.values.is_some() && has_rules(),
        Some(Clause {
            logic: Logic::Ref(..) | Logic::Guard(_) | Logic::Any(_) | Logic::One(_),
            ..
        }) => node.logic.len() > 1 || node.unchecked != Types::ALL,
        Some(_) => true,
    }
}

/// The fault of a value that is of the wrong type or not among those listed.
#[inline]
fn wrong_kind<J: Json>(
    program: &Program,
    node: &Node,
    value: View<'_, J>,
) -> Option<Fault<'static>> {
    let has_type = match value {
        View::Number(number) => node.types.allows_number(Num::of(number)),
        _ => node.types.intersects(value.kind()),
    };
    match node.values.map(|values| program.get(values)) {
        _ if node.types == Types::NONE => Some(Fault::Forbidden),
        // The list says more than the type would.
        Some(values) if !values.allows(program, value) => Some(Fault::Unlisted {
            values: Listed::Written(values.listed),
            types: node.types,
            is_const: values.is_const,
        }),
        _ => (!has_type).then_some(Fault::Type(node.types)),
    }
}
