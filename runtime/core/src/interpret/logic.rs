//! The keywords that apply other nodes to the same value.
//!
//! Each has a function of its own, so that none pays for the frame of another.

use smallvec::SmallVec;

use super::Interpreter;
use crate::context::Context;
use crate::program::{At, Claim, Clause, Dependency, List, Logic, NodeId, Tagged, Unevaluated};
use crate::view::{Json, Members, View};

/// The claims of an `unevaluated*` keyword whose conditions an instance meets.
pub(crate) type MetClaims = SmallVec<[Claim; 8]>;

impl Interpreter<'_> {
    #[inline(never)]
    pub(super) fn clauses<J: Json>(
        self,
        clauses: List<Clause>,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        for logic in Clause::each_for(self.program, clauses, value.kind()) {
            if !self.logic(logic, value, cx, depth) {
                return false;
            }
        }
        true
    }

    /// Checks logic on a value within its scope.
    #[inline(never)]
    pub(super) fn logic<J: Json>(
        self,
        at: At<Logic>,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        match self.program.get(at) {
            Logic::Guard(node) => self.guard(node, value, cx, depth),
            Logic::Tagged(rule) => self.tagged(rule, value, cx, depth),
            Logic::Dependency(rule) => self.dependency(rule, value, cx, depth),
            Logic::Unevaluated(rule) => self.unevaluated(rule, value, cx, depth),
            logic => {
                logic.combine(self.program, move |node| self.holds(node, value, cx, depth))
                    == Some(true)
            }
        }
    }

    #[inline(never)]
    fn guard<J: Json>(
        self,
        node: NodeId,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        cx.guard(node.index(), value.place(), depth, |cx| self.holds(node, value, cx, depth))
    }

    #[inline(never)]
    fn tagged<J: Json>(
        self,
        rule: At<Tagged>,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let View::Object(members) = *value else { return true };
        let (program, rule) = (self.program, self.program.reader(rule));
        let node = match members.member(program.text(rule().tag)) {
            Some(tag) => {
                rule().case(program, program.get(rule().values).position(program, tag.view()))
            }
            None => rule().absent,
        };
        self.holds(node, value, cx, depth)
    }

    #[inline(never)]
    fn dependency<J: Json>(
        self,
        rule: At<Dependency>,
        value: &View<'_, J>,
        cx: &mut Context,
        depth: u32,
    ) -> bool {
        let View::Object(members) = *value else { return true };
        let (rule, has) = (self.program.get(rule), |name| members.has(self.program.text(name)));
        !has(rule.trigger)
            || self.program.list(rule.required).all(has) && self.holds(rule.node, value, cx, depth)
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
