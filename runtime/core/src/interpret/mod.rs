//! Runs a program on a parsed value. This is the fallback's engine, and the one that the scanner
//! and the reports ask whenever they need a verdict.

mod logic;

use serde_json::{Map, Number, Value};

use crate::context::Context;
use crate::length;
use crate::member::Schemas;
use crate::number::Num;
use crate::program::{
    ArrayRule, At, Glance, Node, NodeId, NumberRange, ObjectRule, Program, StringCheck, Table,
    Values, Words,
};
use crate::view::{Json, Members, View};

/// Whether `value` satisfies the node `root`.
#[inline]
#[must_use]
pub fn is_valid(program: &Program, root: NodeId, value: &Value) -> bool {
    match value {
        Value::Object(members) => is_valid_object(program, root, members),
        _ => is_valid_other(program, root, value),
    }
}

#[inline(never)]
fn is_valid_other(program: &Program, root: NodeId, value: &Value) -> bool {
    run(program, root, value.view())
}

/// Whether the object with these `members` satisfies the node `root`.
#[inline(never)]
#[must_use]
pub fn is_valid_object(program: &Program, root: NodeId, members: &Map<String, Value>) -> bool {
    Context::run(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |cx| Interpreter { program }.dispatch::<Value>(root, View::Object(members), cx, 0),
    )
}

/// Whether `value` satisfies the node `root`.
pub(crate) fn run<J: Json>(program: &Program, root: NodeId, value: View<'_, J>) -> bool {
    Context::run(move |cx| Interpreter { program }.holds(root, &value, cx, 0))
}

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
        if let (Some(rule), View::Object(members)) = (id.object(), *value) {
            // What applies beside another rule often asks about a member or two.
            let check =
                if self.program.get(rule).is_sparse { Self::seek::<J> } else { Self::object::<J> };
            return check(self, rule, members, cx, depth);
        }
        match id.logic(self.program, value.kind()) {
            Some(logic) => self.logic(logic, value, cx, depth),
            None => id.plain().contains(value.kind()) || self.dispatch(id, *value, cx, depth),
        }
    }

    /// Like `holds` for a member or item of what is `depth` levels down.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn child_holds<J: Json>(self, id: NodeId, value: &J, cx: &mut Context, depth: u32) -> bool {
        value.is_covered_by(id.plain()) || self.beyond_type(id, value, cx, depth + 1)
    }

    #[inline(never)]
    fn constrained<J: Json>(self, id: NodeId, value: &J, cx: &mut Context, depth: u32) -> bool {
        self.dispatch(id, value.view(), cx, depth)
    }

    /// `constrained`, but straight to the commonest shortcuts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn beyond_type<J: Json>(self, id: NodeId, value: &J, cx: &mut Context, depth: u32) -> bool {
        if let Some(rule) = id.object()
            && let View::Object(members) = value.view()
        {
            self.object::<J>(rule, members, cx, depth)
        } else if let Some(table) = id.choice()
            && let View::String(text) = value.view()
        {
            is_choice(self.program, table, text) || self.node_on_string::<J>(id, text, cx, depth)
        } else {
            self.constrained(id, value, cx, depth)
        }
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
            View::Object(members) => match id.object() {
                Some(rule) => self.object::<J>(rule, members, cx, depth),
                None => self.node_on_object::<J>(id, members, cx, depth),
            },
            View::Array(items) => match id.array() {
                Some(rule) => self.array(rule, items, cx, depth),
                None => self.node_on_array(id, items, cx, depth),
            },
            View::String(text) => match (id.choice(), id.length()) {
                (Some(table), _) if is_choice(program, table, text) => true,
                (_, Some(bounds)) => length::is_within(text, program.get(bounds)),
                _ => self.node_on_string::<J>(id, text, cx, depth),
            },
            View::Number(number) => {
                id.range().is_some_and(|range| is_in_range(program.get(range), number))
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
            node.string.places().all(|check| self.passes(check, text, cx))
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
        let kind = value.kind();
        if let Some(logic) = id.logic(self.program, kind) {
            return self.logic(logic, &value, cx, depth);
        }
        let node = self.program.node(id);
        if let Some(simplified) = node.simplified {
            return self.holds(simplified, &value, cx, depth);
        }
        node.possible.intersects(kind)
            && node.values.is_none_or(|values| is_listed(self.program, values, &value))
            && rule_holds(&node, cx)
            && (!node.with_logic.intersects(kind) || self.clauses(node.logic, &value, cx, depth))
    }

    /// Whether `text` passes one keyword.
    #[inline(never)]
    pub fn passes(self, check: At<StringCheck>, text: &str, cx: &mut Context) -> bool {
        match self.program.get(check) {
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

    /// Settles a list of plain items without setting up a frame.
    #[inline(never)]
    fn array<J: Json>(self, at: At<ArrayRule>, items: &[J], cx: &mut Context, depth: u32) -> bool {
        let rule = self.program.get(at);
        if !rule.length.allows(items.len()) {
            return false;
        }
        if !rule.is_a_list {
            return self.unusual_array(at, items, cx, depth);
        }
        let plain = items.iter().take_while(|item| item.is_covered_by(rule.rest.plain())).count();
        plain == items.len() || self.each_item(at, &items[plain..], cx, depth)
    }

    #[inline(never)]
    fn each_item<J: Json>(
        self,
        at: At<ArrayRule>,
        items: &[J],
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let id = self.program.get(at).rest;
        for item in items {
            if !self.child_holds(id, item, cx, depth) {
                return cx.blame(item, at, depth);
            }
        }
        true
    }

    #[inline(never)]
    fn unusual_array<J: Json>(
        self,
        at: At<ArrayRule>,
        items: &[J],
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let rule = self.program.get(at);
        let rest = items.get(rule.prefix.len()..).unwrap_or_default();
        let mut prefix = self.program.list(rule.prefix).zip(items);
        prefix.all(|(node, item)| self.child_holds(node, item, cx, depth))
            && (rule.rest == NodeId::ANY || self.each_item(at, rest, cx, depth))
            && self.compare_items(at, items, cx, depth)
    }

    /// `contains` and `uniqueItems`.
    #[inline]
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
        let (program, rule) = (self.program, self.program.reader(at));
        if rule().needs_more_than_a_pass && !rule().length.allows(members.count()) {
            return false;
        }
        let mut found = 0;
        for (name, value) in members.each() {
            let member = rule().glance(program, name.as_bytes(), Words::of(name.as_bytes()));
            found |= member.required_bit;
            if value.is_covered_by(member.only.plain()) {
                continue;
            }
            if member.only == NodeId::BY_NAME {
                let Some(required_bit) = self.unusual_member(at, name, value, cx, depth) else {
                    return cx.blame(value, at, depth);
                };
                found |= required_bit;
            } else if !self.beyond_type(member.only, value, cx, depth + 1) {
                return cx.blame(value, at, depth);
            }
        }
        found == rule().required_mask
            && (!rule().needs_more_than_a_pass || self.has_unmasked::<J>(at, members))
    }

    #[inline(never)]
    fn seek<J: Json>(
        self,
        at: At<ObjectRule>,
        members: &J::Members,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        for entry in self.program.list(self.program.get(at).members.entries) {
            let holds = match members.member(self.program.text(entry.name)) {
                Some(value) => self.child_holds(entry.value.only, value, cx, depth),
                None => entry.value.required_bit == 0,
            };
            if !holds {
                return false;
            }
        }
        true
    }

    /// Whether the required names that have no bit are there.
    #[cold]
    pub fn has_unmasked<J: Json>(self, at: At<ObjectRule>, members: &J::Members) -> bool {
        let mut names = self.program.get(at).required_beyond_mask(self.program);
        names.all(|name| members.has(self.program.text(name)))
    }

    #[cold]
    #[inline(never)]
    fn unusual_member<J: Json>(
        self,
        at: At<ObjectRule>,
        name: &str,
        value: &J,
        cx: &mut Context,
        depth: u32,
    ) -> Option<u64> {
        self.member::<J>(at, name, cx, |node, cx| self.child_holds(node, value, cx, depth))
    }

    /// The required bit of `name`, if that is allowed and its value `holds` under every schema that
    /// applies to it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn member<J: Json>(
        self,
        at: At<ObjectRule>,
        name: &str,
        cx: &mut Context,
        mut holds: impl FnMut(NodeId, &mut Context) -> bool,
    ) -> Option<u64> {
        let rule = self.program.get(at);
        if rule.names != NodeId::ANY && !self.holds(rule.names, &View::<J>::String(name), cx, 0) {
            return None;
        }
        let member = rule.member(self.program, name);
        if member.only != NodeId::BY_NAME {
            return holds(member.only, cx).then_some(member.required_bit);
        }
        let mut schemas = Schemas::new(self.program, &rule, name, member.declared());
        while let Some((_, node)) = schemas.next(cx) {
            holds(node, cx).then_some(())?;
        }
        Some(member.required_bit)
    }
}

/// Whether a glance finds `text` in the table.
#[inline(never)]
fn is_choice(program: &Program, table: At<Table<u32>>, text: &str) -> bool {
    matches!(
        program.get(table).glance(program, text.as_bytes(), Words::of(text.as_bytes())),
        Glance::Found(_)
    )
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
