//! The code for the keywords that apply other nodes to the same instance.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use toolgate_core::program::{Clause, Const, Logic, NodeId, Tagged, Types, Unevaluated};

use super::arms::Arms;
use super::condition::Condition;
use super::functions::Functions;
use super::literal::int;
use super::subject::{Subject, binding, pattern};
use super::tables::fits_a_match;

impl Functions<'_> {
    /// The logic of a node that applies to `subject`, which is of one of the `kinds`.
    pub(super) fn logic_for(&mut self, id: NodeId, kinds: Types, subject: Subject) -> Condition {
        let clauses = self.program.list(self.program.node(id).logic);
        let applicable = clauses.filter(|clause| clause.scope.intersects(kinds));
        Condition::all(applicable.map(|Clause { scope, logic }| {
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

    fn keyword(&mut self, logic: Logic, subject: Subject) -> Condition {
        let program = self.program;
        let mut check = |node| self.check(node, subject);
        match logic {
            Logic::Ref(node, _) => check(node),
            Logic::All(nodes) => Condition::all(program.list(nodes).map(check)),
            Logic::Any(nodes) => Condition::any(program.list(nodes).map(check)),
            Logic::One(nodes) => {
                let counts = program.list(nodes).map(check).map(|check| quote!(matched += u8::from(#check); if matched > 1 { break 'one false; }));
                Condition::Block(quote!('one: { let mut matched = 0; #(#counts)* matched == 1 }))
            }
            Logic::Not(node) => check(node).not(),
            Logic::If(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (check(condition), check(then), check(otherwise));
                Condition::Block(quote!(if #condition { #then } else { #otherwise }))
            }
            Logic::Dependency(rule) => {
                let rule = program.get(rule);
                let (schema, required) = (check(rule.node), program.list(rule.required));
                let then =
                    Condition::all(required.map(|name| self.has_member(name)).chain([schema]));
                Condition::any([self.has_member(rule.trigger).not(), then])
            }
            Logic::Guard(node) => {
                let (id, check) = (int(node.index()), check(node).into_token_stream());
                let cx = binding("cx", &check);
                Condition::Atom(quote!(cx.guard(#id, Place::of(#subject), depth, |#cx| #check)))
            }
            Logic::Tagged(rule) => self.tagged(&program.get(rule)),
            Logic::Unevaluated(rule) => self.unevaluated(rule, subject),
        }
    }

    fn tagged(&mut self, rule: &Tagged) -> Condition {
        let topic = self.topic.clone();
        let (program, values) = (self.program, self.program.get(rule.values));
        let is_spelled_out = values.others.is_empty()
            && fits_a_match(program.list(values.strings.entries).map(|entry| entry.name));
        let mut cases = Arms::default();
        for (position, (value, node)) in
            program.list(values.listed).zip(program.list(rule.cases)).enumerate()
        {
            let mut label = int(position).into_token_stream();
            if let Const::String(text) = value {
                let text = program.text(text);
                self.set_topic(text);
                label = if is_spelled_out { quote!(#text) } else { label };
            }
            cases.add(quote!(Some(#label)), self.check(node, Subject::Members).into_token_stream());
        }
        self.topic = topic;
        let scrutinee = if is_spelled_out {
            quote!(tag.as_str())
        } else {
            let values = self.tables.values(rule.values);
            quote!(PROGRAM.position_of_value(#values, tag.into()))
        };
        let cases =
            cases.finish(&scrutinee, self.check(rule.other, Subject::Members)).into_token_stream();
        let (name, tag, absent) = (
            self.tables.text(rule.tag),
            binding("tag", &cases),
            self.check(rule.absent, Subject::Members),
        );
        Condition::Block(quote! {
            match members.member(#name) {
                Some(#tag) => #cases,
                None => #absent,
            }
        })
    }

    fn unevaluated(&mut self, rule: Unevaluated, subject: Subject) -> Condition {
        let (mut conditions, mut ways) = (TokenStream::new(), Vec::new());
        let mut flags = HashMap::new();
        for claim in self.program.list(rule.claims) {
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
