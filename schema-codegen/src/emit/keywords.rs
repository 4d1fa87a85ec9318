//! The code for each keyword. It checks things in the interpreter's order, so that the two reach a
//! limit on the same instances.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use toolgate_core::number::Num;
use toolgate_core::pattern::Pattern;
use toolgate_core::program::{
    Const, Logic, Member, NodeId, NumberCheck, ObjectRule, StringCheck, Tagged, Types, Unevaluated,
    Values,
};

use super::arms::Arms;
use super::condition::Condition;
use super::functions::{Functions, Subject, binding, mentions, pattern};
use super::literal::{hex, int, num};
use super::tables;

/// Up to this many strings a `match` beats a table.
const MOST_STRING_ARMS: usize = 32;

fn length_within(subject: Subject, min: u64, max: u64) -> Condition {
    let (least, most) = (int(min), int(max));
    Condition::all([
        match min {
            0 => Condition::TRUE,
            1 => Condition::Atom(quote!(#subject.is_empty())).not(),
            _ => Condition::Comparison(quote!(#subject.len() as u64 >= #least)),
        },
        if max == u64::MAX {
            Condition::TRUE
        } else {
            Condition::Comparison(quote!(#subject.len() as u64 <= #most))
        },
    ])
}

fn has_member(name: &&str) -> Condition {
    Condition::Atom(quote!(members.contains_key(#name)))
}

/// Leaves the function unless `condition` holds.
fn ensure(condition: Condition) -> Option<TokenStream> {
    match condition {
        Condition::Constant(true) => None,
        Condition::Block(block) => Some(quote! {
            let is_valid = #block;
            if !is_valid { return false; }
        }),
        _ => {
            let fails = condition.not();
            Some(quote!(if #fails { return false; }))
        }
    }
}

impl<'a> Functions<'a, '_> {
    /// The body for a node that has logic.
    pub(super) fn whole(&mut self, id: NodeId, subject: Subject) -> Condition {
        let node = &self.nodes[id.index()];
        let is_scoped = node.logic.iter().all(|logic| logic.scope() != Types::ALL);
        if subject == Subject::Value && is_scoped {
            return self.by_kind(node.types, |functions, kind| match Subject::of(kind) {
                Subject::Value => Condition::all([
                    functions.small_kind(id, kind),
                    functions.logic_for(id, kind, Subject::Value),
                ]),
                typed => functions.check(id, typed),
            });
        }
        Condition::all([self.check_own(id, subject), self.logic_for(id, subject.kind(), subject)])
    }

    /// The body for a node without its logic.
    pub(super) fn own(&mut self, id: NodeId, subject: Subject) -> Condition {
        let node = &self.nodes[id.index()];
        let listed = match node.values {
            Some(values) if subject != Subject::Value && values.scope.contains(subject.kind()) => {
                self.listed(values, subject)
            }
            _ => Condition::TRUE,
        };
        match subject {
            Subject::Value => self.by_kind(node.types, |functions, kind| match Subject::of(kind) {
                Subject::Value => functions.small_kind(id, kind),
                typed => functions.check_own(id, typed),
            }),
            Subject::Text => Condition::all(
                [listed]
                    .into_iter()
                    .chain(node.string.iter().map(|check| self.string_check(check))),
            ),
            Subject::Number => {
                let is_integer = (!node.types.contains(Types::NUMBER))
                    .then(|| Condition::Atom(quote!(number.is_integer())));
                let checks = Condition::all(
                    is_integer.into_iter().chain(node.number.iter().map(number_check)),
                );
                if checks.is(true) {
                    return listed;
                }
                let refuse_unlisted = ensure(listed);
                Condition::Statements(
                    quote!(#refuse_unlisted let number = Num::of(number); #checks),
                )
            }
            Subject::Items | Subject::Members => {
                Condition::all([listed, self.check_rule(id, subject)])
            }
        }
    }

    /// A `match` on the kind of `value`.
    fn by_kind(
        &mut self,
        types: Types,
        mut arm: impl FnMut(&mut Self, Types) -> Condition,
    ) -> Condition {
        let (mut arms, mut kinds) = (Arms::default(), 0);
        for kind in Types::KINDS.into_iter().filter(|&kind| types.intersects(kind)) {
            let code = arm(self, kind);
            kinds += usize::from(!code.is(false));
            let code = code.into_token_stream();
            arms.add(pattern(kind, &Subject::of(kind).binding(&code)), code);
        }
        if kinds == Types::KINDS.len() {
            arms.exhaustive(&quote!(value))
        } else {
            arms.finish(&quote!(value), Condition::FALSE)
        }
    }

    /// Whether `value`, a boolean or null, is among those that the node lists.
    fn small_kind(&self, id: NodeId, kind: Types) -> Condition {
        let Some(values) =
            self.nodes[id.index()].values.filter(|values| values.scope.contains(kind))
        else {
            return Condition::TRUE;
        };
        let lists = |value| values.listed.contains(&value);
        match (kind, lists(Const::Bool(false)), lists(Const::Bool(true))) {
            (Types::NULL, ..) => Condition::Constant(lists(Const::Null)),
            (_, lists_false, lists_true) if lists_false == lists_true => {
                Condition::Constant(lists_true)
            }
            (_, _, flag) => Condition::Atom(quote!(matches!(value, Value::Bool(#flag)))),
        }
    }

    fn listed(&mut self, values: &Values<'a>, subject: Subject) -> Condition {
        if !values.kinds().intersects(subject.kind()) {
            return Condition::FALSE;
        }
        if subject == Subject::Text && values.strings.entries.len() <= MOST_STRING_ARMS {
            let strings = values.strings.entries.iter().map(|entry| entry.name);
            return Condition::Atom(quote!(matches!(text, #(#strings)|*)));
        }
        let values = self.tables.values(values);
        Condition::Atom(quote!(#values.allows(#subject)))
    }

    fn string_check(&mut self, check: &StringCheck<'a>) -> Condition {
        let (function, bound) = match *check {
            StringCheck::MinLength(1) => return Condition::Atom(quote!(text.is_empty())).not(),
            StringCheck::MinLength(least) => (quote!(at_least), int(least)),
            StringCheck::MaxLength(most) => (quote!(at_most), int(most)),
            StringCheck::Pattern(pattern) => return self.matches(pattern),
            StringCheck::Format(format) => {
                let format = tables::format(format);
                return Condition::Atom(quote!(#format.accepts_string(text)));
            }
        };
        Condition::Atom(quote!(length::#function(text, #bound)))
    }

    fn matches(&mut self, pattern: &Pattern<'a>) -> Condition {
        let name = self.tables.pattern(pattern);
        Condition::Atom(if pattern.is_budgeted() {
            quote!(cx.matches(&#name, text))
        } else {
            quote!(#name.is_match(text).unwrap_or(false))
        })
    }

    /// The body for a node's rule about arrays.
    pub(super) fn array(&mut self, id: NodeId) -> TokenStream {
        let Some(rule) = self.nodes[id.index()].array else { return quote!(true) };
        if !self.topic.ends_with(" item") {
            self.topic.push_str(" item");
        }
        let mut parts = vec![length_within(Subject::Items, rule.min, rule.max)];
        for (index, &node) in rule.prefix.iter().enumerate() {
            let (index, check) = (int(index), self.check_child(node));
            let value = binding("value", &check.to_token_stream());
            parts.extend(
                (!check.is(true)).then(|| {
                    Condition::Atom(quote!(items.get(#index).is_none_or(|#value| #check)))
                }),
            );
        }
        let skipped = int(rule.prefix.len());
        let skip = (!rule.prefix.is_empty()).then(|| quote!(.skip(#skipped)));
        parts.push(match self.check_child(rule.rest) {
            Condition::Constant(true) => Condition::TRUE,
            Condition::Constant(false) => {
                length_within(Subject::Items, 0, rule.prefix.len() as u64)
            }
            check => Condition::Atom(quote!(items.iter() #skip .all(|value| #check))),
        });
        parts.extend(rule.contains.map(|contains| {
            let (min, max, check) = (
                int(contains.min),
                int(contains.max),
                self.check_child(contains.node).into_token_stream(),
            );
            let value = binding("value", &check);
            Condition::Atom(quote!(count_is_within(items, #min, #max, |#value| #check)))
        }));
        parts.extend(rule.unique.then(|| Condition::Atom(quote!(cx.all_unique(items, depth)))));
        Condition::all(parts).into_token_stream()
    }

    /// The body for a node's rule about objects: one pass over the members.
    pub(super) fn object(&mut self, id: NodeId) -> TokenStream {
        let Some(rule) = self.nodes[id.index()].object else { return quote!(true) };
        let check_length = ensure(length_within(Subject::Members, rule.min, rule.max));
        let check_name = ensure(self.check_name(rule.names));
        let check_value = self.member_value(rule);
        let checks = quote!(#check_name #check_value);
        let (name, value) = (binding("text", &checks), binding("value", &checks));
        let pass = (!checks.is_empty()).then(|| {
            let as_text = mentions(&name, "text").then(|| quote!(let text = text.as_str();));
            quote!(for (#name, #value) in members { #as_text #checks })
        });
        let mask = hex(rule.required_mask());
        let (start, has_required) = match rule.required {
            [] => (None, Condition::TRUE),
            _ => (
                Some(quote!(let mut required = 0_u64;)),
                Condition::Comparison(quote!(required == #mask)),
            ),
        };
        let verdict = Condition::all(
            [has_required].into_iter().chain(rule.required_beyond_mask().iter().map(has_member)),
        );
        quote!(#check_length #start #pass #verdict)
    }

    /// The statements that check the `value` of the member named `text`.
    fn member_value(&mut self, rule: &ObjectRule<'a>) -> TokenStream {
        let topic = self.topic.clone();
        let has_patterns = !rule.patterns.is_empty();
        let tracks_additional = has_patterns && rule.additional != NodeId::ANY;
        self.topic = format!("{topic} member");
        let additional = self.check_child(rule.additional);
        let undeclared = if has_patterns { Condition::TRUE } else { additional.clone() };

        let is_large = rule.members.entries.len() > MOST_STRING_ARMS;
        let mut arms = Arms::default();
        for (position, entry) in rule.members.entries.iter().enumerate() {
            let Member { node, required_bit } = entry.value;
            entry.name.clone_into(&mut self.topic);
            let check = node.map_or_else(|| undeclared.clone(), |node| self.check_child(node));
            let bit = int(required_bit.trailing_zeros());
            let mark_required = (required_bit != 0).then(|| quote!(required |= 1 << #bit;));
            let mark_declared =
                (tracks_additional && node.is_some()).then(|| quote!(is_additional = false;));
            let marks = quote!(#mark_required #mark_declared);
            let (name, position) = (entry.name, int(position));
            let code = if marks.is_empty() {
                check.into_token_stream()
            } else {
                quote!({ #marks #check })
            };
            arms.add(if is_large { quote!(Some(#position)) } else { quote!(#name) }, code);
        }
        let scrutinee = if is_large {
            let rule = self.tables.object(rule);
            quote!(#rule.members.position(text))
        } else {
            quote!(text)
        };
        let mut code: TokenStream = ensure(arms.finish(&scrutinee, undeclared)).unwrap_or_default();

        self.topic = format!("{topic} member");
        for &(pattern, node) in rule.patterns {
            // The interpreter tries a pattern that constrains nothing only while it can still matter.
            let is_tried = match (node, tracks_additional) {
                (NodeId::ANY, true) => Condition::Atom(quote!(is_additional)),
                (NodeId::ANY, false) => continue,
                _ => Condition::TRUE,
            };
            let (is_match, check) =
                (Condition::all([is_tried, self.matches(pattern)]), ensure(self.check_child(node)));
            let mark = tracks_additional.then(|| quote!(is_additional = false;));
            code.extend(quote!(if #is_match { #mark #check }));
        }
        if !tracks_additional {
            return code;
        }
        let check_additional =
            ensure(Condition::any([Condition::Atom(quote!(is_additional)).not(), additional]));
        quote!(let mut is_additional = true; #code #check_additional)
    }

    /// The logic of a node that applies to `subject`, which is of one of the `kinds`.
    fn logic_for(&mut self, id: NodeId, kinds: Types, subject: Subject) -> Condition {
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
                arms.add(pattern(kind, &typed.binding(&code)), code.clone());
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
        let mut cases = Arms::default();
        for case in rule.cases.entries {
            case.name.clone_into(&mut self.topic);
            cases.add(
                case.name.into_token_stream(),
                self.check(case.value, Subject::Members).into_token_stream(),
            );
        }
        self.topic = topic;
        let cases = cases.finish(&quote!(tag.as_str()), Condition::FALSE).into_token_stream();
        let (name, tag, absent) =
            (rule.tag, binding("tag", &cases), self.check(rule.absent, Subject::Members));
        Condition::Block(quote! {
            match members.get(#name) {
                Some(Value::String(#tag)) => #cases,
                Some(_) => false,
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

fn number_check(check: &NumberCheck) -> Condition {
    let compare = |operator: TokenStream, bound: Num| {
        let bound = num(bound);
        Condition::Comparison(quote!(number #operator #bound))
    };
    match *check {
        NumberCheck::Minimum(bound) => compare(quote!(>=), bound),
        NumberCheck::ExclusiveMinimum(bound) => compare(quote!(>), bound),
        NumberCheck::Maximum(bound) => compare(quote!(<=), bound),
        NumberCheck::ExclusiveMaximum(bound) => compare(quote!(<), bound),
        NumberCheck::MultipleOf(divisor) => {
            let divisor = num(divisor);
            Condition::Atom(quote!(number.is_multiple_of(#divisor)))
        }
        NumberCheck::Format(format) => {
            let format = tables::format(format);
            Condition::Atom(quote!(#format.accepts_number(number)))
        }
    }
}
