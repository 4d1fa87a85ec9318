//! The code for the keywords that apply other nodes to the same instance.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use toolgate_core::program::{Const, Logic, NodeId, Tagged, Types, Unevaluated};

use super::arms::{Arms, MOST_STRING_ARMS};
use super::condition::Condition;
use super::containers::has_member;
use super::functions::Functions;
use super::literal::int;
use super::subject::{Subject, binding, pattern};
use super::tables;

impl<'a> Functions<'a, '_> {
    /// The logic of a node that applies to `subject`, which is of one of the `kinds`.
    pub(super) fn logic_for(&mut self, id: NodeId, kinds: Types, subject: Subject) -> Condition {
        let applicable =
            self.nodes[id.index()].logic.iter().filter(|logic| logic.scope().intersects(kinds));
        Condition::all(applicable.map(|logic| {
            let scope = logic.scope();
            if scope.contains(kinds) {
                return self.keyword(logic, subject);
            }
            let (mut arms, typed) = (Arms::default(), Subject::of(scope));
            let code = self.keyword(logic, typed).into_token_stream();
            for kind in Types::KINDS.into_iter().filter(|&kind| scope.contains(kind)) {
                arms.add(pattern(kind, &Subject::of(kind).binding(&code)), code.clone());
            }
            arms.finish(&quote!(value), Condition::TRUE)
        }))
    }

    fn keyword(&mut self, logic: &Logic<'a>, subject: Subject) -> Condition {
        let mut check = |node: &NodeId| self.check(*node, subject);
        match logic {
            Logic::Ref { node, .. } | Logic::For(_, node) => check(node),
            Logic::All(nodes) => Condition::all(nodes.iter().map(check)),
            Logic::Any(nodes) => Condition::any(nodes.iter().map(check)),
            Logic::One(nodes) => {
                let counts = nodes.iter().map(check).map(|check| quote!(matched += u8::from(#check); if matched > 1 { break 'one false; }));
                Condition::Block(quote!('one: { let mut matched = 0; #(#counts)* matched == 1 }))
            }
            Logic::Not(node) => check(node).not(),
            Logic::If(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (check(condition), check(then), check(otherwise));
                Condition::Block(quote!(if #condition { #then } else { #otherwise }))
            }
            Logic::Dependency(rule) => {
                let then =
                    Condition::all(rule.required.iter().map(has_member).chain([check(&rule.node)]));
                Condition::any([has_member(&rule.trigger).not(), then])
            }
            Logic::Guard(node) => {
                let (id, check) = (tables::id(*node), check(node).into_token_stream());
                let cx = binding("cx", &check);
                Condition::Atom(quote!(cx.guard(#id, #subject, depth, |#cx| #check)))
            }
            Logic::Tagged(rule) => self.tagged(rule),
            Logic::UnevaluatedProperties(rule) | Logic::UnevaluatedItems(rule) => {
                self.unevaluated(rule, subject)
            }
        }
    }

    fn tagged(&mut self, rule: &Tagged<'a>) -> Condition {
        let topic = self.topic.clone();
        let is_spelled_out = rule.values.others.is_empty() && rule.cases.len() <= MOST_STRING_ARMS;
        let mut cases = Arms::default();
        for (position, (value, &node)) in rule.values.listed.iter().zip(rule.cases).enumerate() {
            let mut label = int(position).into_token_stream();
            if let Const::String(text) = *value {
                text.clone_into(&mut self.topic);
                label = if is_spelled_out { quote!(#text) } else { label };
            }
            cases.add(quote!(Some(#label)), self.check(node, Subject::Members).into_token_stream());
        }
        self.topic = topic;
        let scrutinee = if is_spelled_out {
            quote!(tag.as_str())
        } else {
            let values = self.tables.values(rule.values);
            quote!(#values.position(tag))
        };
        let cases =
            cases.finish(&scrutinee, self.check(rule.other, Subject::Members)).into_token_stream();
        let (name, tag, absent) =
            (rule.tag, binding("tag", &cases), self.check(rule.absent, Subject::Members));
        Condition::Block(quote! {
            match members.get(#name) {
                Some(#tag) => #cases,
                None => #absent,
            }
        })
    }

    fn unevaluated(&mut self, rule: &Unevaluated<'a>, subject: Subject) -> Condition {
        let (mut conditions, mut ways) = (TokenStream::new(), Vec::new());
        let mut flags = HashMap::new();
        for claim in rule.claims {
            let count = flags.len();
            let stands =
                flags.entry(claim.when).or_insert_with(|| match self.check(claim.when, subject) {
                    constant @ Condition::Constant(_) => constant,
                    check => {
                        let flag = format_ident!("_claim_{count}");
                        conditions.extend(quote!(let #flag = #check;));
                        Condition::Atom(quote!(#flag))
                    }
                });
            let prefix = int(claim.prefix);
            let covers = match subject {
                Subject::Members => self.check_name(claim.covers),
                _ if claim.prefix == 0 => self.check_child(claim.covers),
                _ => Condition::any([
                    Condition::Comparison(quote!(index < #prefix)),
                    self.check_child(claim.covers),
                ]),
            };
            ways.push(Condition::all([stands.clone(), covers]));
        }
        let check = Condition::any(ways.into_iter().chain([self.check_child(rule.rest)]))
            .into_token_stream();
        let value = binding("value", &check);
        let (children, key) = match subject {
            Subject::Members => (quote!(members.iter()), binding("text", &check)),
            _ => (quote!(items.iter().enumerate()), binding("index", &check)),
        };
        let all = quote!(#children.all(|(#key, #value)| #check));
        if conditions.is_empty() {
            Condition::Atom(all)
        } else {
            Condition::Statements(quote!(#conditions #all))
        }
    }
}
