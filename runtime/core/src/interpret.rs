//! Runs a program on a parsed value. This is the fallback's engine, and the one that the scanner
//! and the reports ask whenever they need a verdict.

use serde_json::{Map, Number, Value};
use smallvec::SmallVec;

use crate::context::Context;
use crate::length;
use crate::member::Schemas;
use crate::number::Num;
use crate::program::{
    ArrayRule, At, Claim, Clause, List, Logic, Node, NodeId, NumberRange, ObjectRule, Program,
    Shortcut, StringCheck, Table, Unevaluated, Values,
};
use crate::view::{Json, Members, View};

/// Whether `value` satisfies the node `root`.
#[must_use]
pub fn is_valid(program: &Program, root: NodeId, value: &Value) -> bool {
    run(program, root, value.view())
}

/// Whether the object with these `members` satisfies the node `root`.
#[must_use]
pub fn is_valid_object(program: &Program, root: NodeId, members: &Map<String, Value>) -> bool {
    run::<Value>(program, root, View::Object(members))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn run<J: Json>(program: &Program, root: NodeId, value: View<'_, J>) -> bool {
    Context::run(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |cx| Interpreter { program }.dispatch(root, value, cx, 0),
    )
}

/// The claims of an `unevaluated*` keyword whose conditions an instance meets.
pub(crate) type MetClaims = SmallVec<[Claim; 8]>;

#[derive(Clone, Copy)]
pub(crate) struct Interpreter<'a> {
    pub program: &'a Program,
}

impl Interpreter<'_> {
    /// Whether `value`, found `depth` levels down, satisfies the node `id`.
    #[inline(never)]
    pub fn holds<J: Json>(
        self,
        id: NodeId,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        id.plain().contains(value.kind()) || self.dispatch(id, *value, cx, depth)
    }

    /// Like `holds` for a member or item of what is `depth` levels down.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn child_holds<J: Json>(self, id: NodeId, value: &J, cx: &mut Context, depth: u32) -> bool {
        value.is_covered_by(id.plain()) || self.constrained(id, value, cx, depth + 1)
    }

    #[inline(never)]
    fn constrained<J: Json>(self, id: NodeId, value: &J, cx: &mut Context, depth: u32) -> bool {
        self.dispatch(id, value.view(), cx, depth)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn dispatch<J: Json>(
        self,
        id: NodeId,
        value: View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let program = self.program;
        match value {
            View::Object(members) => match id.shortcut() {
                Shortcut::Object(rule) => self.object::<J>(rule, members, cx, depth),
                _ => self.node_on_object::<J>(id, members, cx, depth),
            },
            View::Array(items) => match id.shortcut() {
                Shortcut::Array(rule) => self.array(rule, items, cx, depth),
                _ => self.node_on_array(id, items, cx, depth),
            },
            View::String(text) => match id.shortcut() {
                Shortcut::Choice(table) => is_choice(program, table, text),
                Shortcut::Length(bounds) => length::is_within(text, program.get(bounds)),
                _ => self.node_on_string::<J>(id, text, cx, depth),
            },
            View::Number(number) => {
                matches!(id.shortcut(), Shortcut::Range(range) if is_in_range(program.get(range), number))
                    || self.node_on_number::<J>(id, number, cx, depth)
            }
            View::Bool(flag) => self.node_on_word::<J>(id, Some(flag), cx, depth),
            View::Null => self.node_on_word::<J>(id, None, cx, depth),
        }
    }

    // One function for each kind keeps the value in registers, and the dispatch above free of a frame.

    #[inline(never)]
    fn node_on_object<J: Json>(
        self,
        id: NodeId,
        members: &J::Members,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        self.node(id, View::<J>::Object(members), cx, depth, |node, cx| {
            node.object.is_none_or(|rule| self.object::<J>(rule, members, cx, depth))
        })
    }

    #[inline(never)]
    fn node_on_array<J: Json>(self, id: NodeId, items: &[J], cx: &mut Context, depth: u32) -> bool {
        self.node(id, View::Array(items), cx, depth, |node, cx| {
            node.array.is_none_or(|rule| self.array(rule, items, cx, depth))
        })
    }

    #[inline(never)]
    pub fn node_on_string<J: Json>(
        self,
        id: NodeId,
        text: &str,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        self.node(id, View::<J>::String(text), cx, depth, |node, cx| {
            self.program.list(node.string).all(|check| self.passes(check, text, cx))
        })
    }

    #[inline(never)]
    fn node_on_number<J: Json>(
        self,
        id: NodeId,
        number: &Number,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        self.node(id, View::<J>::Number(number), cx, depth, |node, _| {
            self.accepts_number(node, Num::of(number))
        })
    }

    #[inline(never)]
    fn node_on_word<J: Json>(
        self,
        id: NodeId,
        flag: Option<bool>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        self.node(id, flag.map_or(View::<J>::Null, View::Bool), cx, depth, |_, _| true)
    }

    /// Checks a whole node, of which `rule_holds` checks the rule for this kind of value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn node<J: Json>(
        self,
        id: NodeId,
        value: View<'_, J>,
        cx: &mut Context,
        depth: u32,
        rule_holds: impl FnOnce(&Node, &mut Context) -> bool,
    ) -> bool {
        let (node, kind) = (self.program.node(id), value.kind());
        if let Some(simplified) = node.simplified {
            return self.holds(simplified, &value, cx, depth);
        }
        node.possible.intersects(kind)
            && node.values.is_none_or(|values| is_listed(self.program, values, &value))
            && rule_holds(&node, cx)
            && (!node.with_logic.intersects(kind) || self.clauses(node.logic, &value, cx, depth))
    }

    /// Whether `text` passes one keyword.
    #[inline]
    pub fn passes(self, check: StringCheck, text: &str, cx: &mut Context) -> bool {
        match check {
            StringCheck::MinLength(least) => length::at_least(text, least),
            StringCheck::MaxLength(most) => length::at_most(text, most),
            StringCheck::Pattern(pattern) => cx.matches(self.program.code(pattern), text),
            StringCheck::Format(format) => self.program.format(format).accepts_string(text),
        }
    }

    /// Whether `number` has an allowed type and passes the node's number checks.
    #[inline]
    pub fn accepts_number(self, node: &Node, number: Num) -> bool {
        node.types.allows_number(number)
            && self.program.list(node.number).all(|check| check.accepts(self.program, number))
    }

    #[inline(never)]
    fn array<J: Json>(self, at: At<ArrayRule>, items: &[J], cx: &mut Context, depth: u32) -> bool {
        let rule = self.program.get(at);
        let rest = items.get(rule.prefix.len()..).unwrap_or_default();
        let compares_items = rule.unique || rule.contains.is_some();
        rule.length.allows(items.len())
            && (rule.prefix.is_empty() || self.prefix(rule.prefix, items, cx, depth))
            && (rule.rest == NodeId::ANY
                || rest.iter().all(|item| self.child_holds(rule.rest, item, cx, depth)))
            && (!compares_items || self.compare_items(at, items, cx, depth))
    }

    #[inline(never)]
    fn prefix<J: Json>(
        self,
        prefix: List<NodeId>,
        items: &[J],
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        self.program
            .list(prefix)
            .zip(items)
            .all(|(node, item)| self.child_holds(node, item, cx, depth))
    }

    /// `contains` and `uniqueItems`.
    #[inline(never)]
    pub fn compare_items<J: Json>(
        self,
        at: At<ArrayRule>,
        items: &[J],
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let rule = self.program.get(at);
        rule.contains.is_none_or(|contains| {
            contains
                .count
                .allows_matches(items, |item| self.child_holds(contains.node, item, cx, depth))
        }) && (!rule.unique || cx.all_unique(items, depth))
    }

    #[inline(never)]
    fn object<J: Json>(
        self,
        at: At<ObjectRule>,
        members: &J::Members,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let (program, rule) = (self.program, self.program.get(at));
        if rule.needs_more_than_a_pass && !rule.length.allows(members.count()) {
            return false;
        }
        let mut missing = rule.required_mask;
        for (name, value) in members.each() {
            let member = rule.members.get(program, name).unwrap_or(rule.stranger());
            missing &= !member.required_bit;
            let holds = value.is_covered_by(member.only.plain())
                || match member.only {
                    NodeId::BY_NAME => self.by_name(at, name, value, cx, depth),
                    node => self.constrained(node, value, cx, depth + 1),
                };
            if !holds {
                return false;
            }
        }
        missing == 0 && (!rule.needs_more_than_a_pass || self.has_unmasked::<J>(at, members))
    }

    /// Whether the required names that have no bit are there.
    #[cold]
    pub fn has_unmasked<J: Json>(self, at: At<ObjectRule>, members: &J::Members) -> bool {
        let mut names = self.program.get(at).required_beyond_mask(self.program);
        names.all(|name| members.has(self.program.text(name)))
    }

    #[inline(never)]
    fn by_name<J: Json>(
        self,
        at: At<ObjectRule>,
        name: &str,
        value: &J,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        self.member_holds::<J>(at, name, cx, |node, cx| self.child_holds(node, value, cx, depth))
    }

    /// Whether `name` is allowed and its value `holds` under every schema that applies to it.
    #[inline]
    pub fn member_holds<J: Json>(
        self,
        at: At<ObjectRule>,
        name: &str,
        cx: &mut Context,
        mut holds: impl FnMut(NodeId, &mut Context) -> bool,
    ) -> bool {
        let rule = self.program.get(at);
        if rule.names != NodeId::ANY && !self.holds(rule.names, &View::<J>::String(name), cx, 0) {
            return false;
        }
        let mut schemas =
            Schemas::new(self.program, &rule, name, rule.property(self.program, name));
        while let Some((_, node)) = schemas.next(cx) {
            if !holds(node, cx) {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn clauses<J: Json>(
        self,
        clauses: List<Clause>,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let kind = value.kind();
        self.program.list(clauses).all(|Clause { scope, logic }| {
            !scope.intersects(kind) || self.logic(logic, value, cx, depth)
        })
    }

    /// Checks `logic` on a value within its scope.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn logic<J: Json>(
        self,
        logic: Logic,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let program = self.program;
        match (logic, *value) {
            (Logic::Guard(node), _) => cx.guard(node.index(), value.place(), depth, |cx| {
                self.dispatch(node, *value, cx, depth)
            }),
            (Logic::Tagged(tagged), View::Object(members)) => {
                let tagged = program.get(tagged);
                let case = |tag: &J| {
                    tagged.case(program, program.get(tagged.values).position(program, tag.view()))
                };
                let node = members.member(program.text(tagged.tag)).map_or(tagged.absent, case);
                self.holds(node, value, cx, depth)
            }
            (Logic::Dependency(rule), View::Object(members)) => {
                let (rule, has) = (program.get(rule), |name| members.has(program.text(name)));
                !has(rule.trigger)
                    || program.list(rule.required).all(has)
                        && self.holds(rule.node, value, cx, depth)
            }
            (Logic::Unevaluated(rule), _) => self.unevaluated(rule, value, cx, depth),
            _ => logic.combine(program, |node| self.holds(node, value, cx, depth)).unwrap_or(true),
        }
    }

    #[inline(never)]
    fn unevaluated<J: Json>(
        self,
        rule: Unevaluated,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let claims = self.met_claims(rule, value, cx, depth);
        match *value {
            View::Object(members) => members.each().all(|(name, value)| {
                self.covers_member::<J>(&claims, name, cx)
                    || self.child_holds(rule.rest, value, cx, depth)
            }),
            View::Array(items) => items.iter().enumerate().all(|(index, item)| {
                self.covers_item(&claims, index, item, cx, depth)
                    || self.child_holds(rule.rest, item, cx, depth)
            }),
            _ => true,
        }
    }

    pub fn met_claims<J: Json>(
        self,
        rule: Unevaluated,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> MetClaims {
        self.program
            .list(rule.claims)
            .filter(|claim| self.holds(claim.when, value, cx, depth))
            .collect()
    }

    pub fn covers_member<J: Json>(self, claims: &[Claim], name: &str, cx: &mut Context) -> bool {
        claims.iter().any(|claim| self.holds(claim.covers, &View::<J>::String(name), cx, 0))
    }

    pub fn covers_item<J: Json>(
        self,
        claims: &[Claim],
        index: usize,
        item: &J,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        claims.iter().any(|claim| {
            index < claim.prefix as usize || self.child_holds(claim.covers, item, cx, depth)
        })
    }
}

#[inline(never)]
fn is_choice(program: &Program, table: At<Table<u32>>, text: &str) -> bool {
    program.get(table).get(program, text).is_some()
}

#[inline(never)]
fn is_listed<J: Json>(program: &Program, values: At<Values>, value: &View<'_, J>) -> bool {
    program.get(values).allows(program, *value)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn is_in_range(range: NumberRange, number: &Number) -> bool {
    match number.as_i64() {
        Some(integer) => range.has_integer(integer),
        None => number.as_f64().is_some_and(|float| range.has_float(float)),
    }
}
