//! Runs a program on a parsed value. This is the fallback's engine, and the one that the scanner
//! and the reports ask whenever they need a verdict.

use serde_json::{Map, Number, Value};
use smallvec::SmallVec;

use crate::context::Context;
use crate::number::Num;
use crate::program::{
    ArrayRule, Claim, Logic, Member, Node, NodeId, ObjectRule, Program, Types, Unevaluated, Values,
    count_is_within,
};
use crate::view::View;

/// Whether `value` is valid.
#[must_use]
pub fn is_valid(program: &Program<'_>, value: &Value) -> bool {
    run(program, value)
}

/// Whether the object with these `members` is valid.
#[must_use]
pub fn is_valid_object(program: &Program<'_>, members: &Map<String, Value>) -> bool {
    run(program, members)
}

#[inline]
fn run<'v>(program: &Program<'_>, value: impl Into<View<'v>> + Copy) -> bool {
    Context::run(|context| {
        Interpreter { nodes: program.nodes }.holds(program.roots.verdict, value, context, 0)
    })
}

/// The claims of an `unevaluated*` keyword whose conditions an instance meets.
pub(crate) type Standing = SmallVec<[Claim; 8]>;

#[derive(Clone, Copy)]
pub(crate) struct Interpreter<'a> {
    pub nodes: &'a [Node<'a>],
}

impl Interpreter<'_> {
    /// Whether `value`, found `depth` levels down, satisfies `node`.
    #[inline]
    pub fn holds<'v>(
        self,
        node: NodeId,
        value: impl Into<View<'v>> + Copy,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        self.check(&self.nodes[node.index()], value, cx, depth)
    }

    /// Like `holds` for a member or item, but settles the usual one without a call.
    #[inline]
    pub fn child_holds(self, node: NodeId, value: &Value, cx: &mut Context, depth: u32) -> bool {
        node.plain().covers(value) || self.holds(node, value, cx, depth + 1)
    }

    #[inline]
    pub fn check<'v>(
        self,
        node: &Node<'_>,
        value: impl Into<View<'v>> + Copy,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        if node.logic.is_empty() {
            self.own(node, value, cx, depth)
        } else {
            self.whole(node, value, cx, depth)
        }
    }

    #[inline(never)]
    fn whole<'v>(
        self,
        node: &Node<'_>,
        value: impl Into<View<'v>> + Copy,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        if let Some(simplified) = node.simplified {
            return self.holds(simplified, value, cx, depth);
        }
        self.own(node, value, cx, depth)
            && node.logic.iter().all(|logic| self.logic(logic, value, cx, depth))
    }

    /// Checks a node without its logic.
    #[inline]
    fn own<'v>(
        self,
        node: &Node<'_>,
        value: impl Into<View<'v>> + Copy,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let is_allowed = |kind| {
            node.types.intersects(kind) && node.values.is_none_or(|values| is_listed(values, value))
        };
        match value.into() {
            View::Object(members) => {
                is_allowed(Types::OBJECT)
                    && node.object.is_none_or(|rule| self.object(rule, members, cx, depth))
            }
            View::Array(items) => {
                is_allowed(Types::ARRAY)
                    && node.array.is_none_or(|rule| self.array(rule, items, cx, depth))
            }
            View::String(text) => string(node, text, cx),
            View::Number(number) => is_allowed(Types::NUMBER) && self::number(node, number),
            other => is_allowed(other.kind()),
        }
    }

    #[inline(never)]
    fn array(self, rule: &ArrayRule<'_>, items: &[Value], cx: &mut Context, depth: u32) -> bool {
        let rest = items.get(rule.prefix.len()..).unwrap_or_default();
        rule.allows_length(items.len())
            && rule
                .prefix
                .iter()
                .zip(items)
                .all(|(&node, item)| self.child_holds(node, item, cx, depth))
            && (rule.rest == NodeId::ANY
                || rest.iter().all(|item| self.child_holds(rule.rest, item, cx, depth)))
            && rule.contains.is_none_or(|contains| {
                count_is_within(items, contains.min, contains.max, |item| {
                    self.child_holds(contains.node, item, cx, depth)
                })
            })
            && (!rule.unique || cx.all_unique(items, depth))
    }

    #[inline(never)]
    fn object(
        self,
        rule: &ObjectRule<'_>,
        members: &Map<String, Value>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        if !rule.allows_length(members.len()) {
            return false;
        }
        let by_name = rule.by_name();
        let (mut found, mut next) = (0, 0);
        for (name, value) in members {
            let member = rule.members.get_in_order(name, &mut next).unwrap_or(&Member::UNKNOWN);
            found |= member.required_bit;
            let holds = match by_name.schema_of(member) {
                Some(node) => self.child_holds(node, value, cx, depth),
                None => self.each_schema_of(rule, name, member.node, cx, |node, cx| {
                    self.child_holds(node, value, cx, depth)
                }),
            };
            if !holds {
                return false;
            }
        }
        found == rule.required_mask()
            && rule.required_beyond_mask().iter().all(|name| members.contains_key(*name))
    }

    /// Whether `name` is allowed and its value `holds` under every schema that applies to it.
    #[inline(never)]
    pub fn each_schema_of(
        self,
        rule: &ObjectRule<'_>,
        name: &str,
        declared: Option<NodeId>,
        cx: &mut Context,
        mut holds: impl FnMut(NodeId, &mut Context) -> bool,
    ) -> bool {
        if rule.names != NodeId::ANY && !self.holds(rule.names, name, cx, 0) {
            return false;
        }
        if declared.is_some_and(|node| !holds(node, cx)) {
            return false;
        }
        let mut is_additional = declared.is_none();
        for &(pattern, node) in rule.patterns {
            let can_matter = node != NodeId::ANY || is_additional && rule.additional != NodeId::ANY;
            if can_matter && cx.matches(pattern.code, name) {
                is_additional = false;
                if !holds(node, cx) {
                    return false;
                }
            }
        }
        !is_additional || holds(rule.additional, cx)
    }

    #[inline(never)]
    pub fn logic<'v>(
        self,
        logic: &Logic<'_>,
        value: impl Into<View<'v>> + Copy,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        match (*logic, value.into()) {
            (Logic::For(types, _), view) if !types.intersects(view.kind()) => true,
            (Logic::Guard(node), _) => {
                cx.guard(node, value, depth, |cx| self.holds(node, value, cx, depth))
            }
            (Logic::Tagged(tagged), View::Object(members)) => {
                let case = |tag| tagged.case(tagged.values.position(tag));
                self.holds(members.get(tagged.tag).map_or(tagged.absent, case), value, cx, depth)
            }
            (Logic::Dependency(dependency), View::Object(members)) => {
                !members.contains_key(dependency.trigger)
                    || dependency.required.iter().all(|name| members.contains_key(*name))
                        && self.holds(dependency.node, value, cx, depth)
            }
            (Logic::UnevaluatedProperties(rule), view @ View::Object(members)) => {
                let claims = self.standing(rule, view, cx, depth);
                members.iter().all(|(name, value)| {
                    self.covers_member(&claims, name, cx)
                        || self.child_holds(rule.rest, value, cx, depth)
                })
            }
            (Logic::UnevaluatedItems(rule), view @ View::Array(items)) => {
                let claims = self.standing(rule, view, cx, depth);
                items.iter().enumerate().all(|(index, item)| {
                    self.covers_item(&claims, index, item, cx, depth)
                        || self.child_holds(rule.rest, item, cx, depth)
                })
            }
            // What does not combine is about another kind of instance.
            _ => logic.combine(|node| self.holds(node, value, cx, depth)).unwrap_or(true),
        }
    }

    pub fn standing(
        self,
        rule: &Unevaluated<'_>,
        value: View<'_>,
        cx: &mut Context,
        depth: u32,
    ) -> Standing {
        rule.claims
            .iter()
            .copied()
            .filter(|claim| self.holds(claim.when, value, cx, depth))
            .collect()
    }

    pub fn covers_member(self, claims: &[Claim], name: &str, cx: &mut Context) -> bool {
        claims.iter().any(|claim| self.holds(claim.covers, name, cx, 0))
    }

    pub fn covers_item(
        self,
        claims: &[Claim],
        index: usize,
        item: &Value,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        claims.iter().any(|claim| {
            index < claim.prefix as usize || self.child_holds(claim.covers, item, cx, depth)
        })
    }
}

// These stay out of line, which keeps the dispatch above small enough to inline.

#[inline(never)]
fn is_listed<'v>(values: &Values<'_>, value: impl Into<View<'v>>) -> bool {
    values.allows(value)
}

#[inline(never)]
fn string(node: &Node<'_>, text: &str, cx: &mut Context) -> bool {
    node.types.contains(Types::STRING)
        && node.values.is_none_or(|values| values.allows(text))
        && node.string.iter().all(|check| check.accepts(text, cx))
}

#[inline(never)]
fn number(node: &Node<'_>, number: &Number) -> bool {
    node.accepts_number(Num::of(number))
}
