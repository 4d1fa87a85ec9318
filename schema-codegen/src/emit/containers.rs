//! The code for arrays and objects.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use toolgate_core::program::{At, Bounds, NodeId, ObjectRule, PatternProperty, Text};

use super::arms::Arms;
use super::condition::{Condition, ensure};
use super::functions::Functions;
use super::literal::{hex, int};
use super::subject::{Subject, binding, mentions};
use super::tables::fits_a_match;

impl Functions<'_> {
    /// The body for a node's rule about arrays.
    pub(super) fn array(&mut self, id: NodeId) -> TokenStream {
        let program = self.program;
        let Some(rule) = program.node(id).array.map(|rule| program.get(rule)) else {
            return quote!(true);
        };
        if !self.topic.ends_with(" item") {
            self.topic.push_str(" item");
        }
        let mut parts = vec![length_within(Subject::Items, rule.length)];
        for (index, node) in program.list(rule.prefix).enumerate() {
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
                length_within(Subject::Items, Bounds { min: 0, max: rule.prefix.len() as u64 })
            }
            check => Condition::Atom(quote!(items.iter() #skip .all(|value| #check))),
        });
        parts.extend(rule.contains.map(|contains| {
            let (min, max, check) = (
                int(contains.count.min),
                int(contains.count.max),
                self.check_child(contains.node).into_token_stream(),
            );
            let value = binding("value", &check);
            Condition::Atom(
                quote!((Bounds { min: #min, max: #max }).allows_matches(items, |#value| #check)),
            )
        }));
        parts.extend(rule.unique.then(|| Condition::Atom(quote!(cx.all_unique(items, depth)))));
        Condition::all(parts).into_token_stream()
    }

    /// The body for a node's rule about objects: one pass over the members.
    pub(super) fn object(&mut self, id: NodeId) -> TokenStream {
        let Some(place) = self.program.node(id).object else { return quote!(true) };
        let rule = self.program.get(place);
        let check_length = ensure(length_within(Subject::Members, rule.length));
        let check_name = ensure(self.check_name(rule.names));
        let check_value = self.member_value(place);
        let checks = quote!(#check_name #check_value);
        let (name, value) = (binding("text", &checks), binding("value", &checks));
        let pass = (!checks.is_empty()).then(|| {
            let as_text = mentions(&name, "text").then(|| quote!(let text = text.as_str();));
            quote!(for (#name, #value) in members { #as_text #checks })
        });
        let mask = hex(rule.required_mask);
        let (start, has_required) = match rule.required_mask {
            0 => (None, Condition::TRUE),
            _ => (
                Some(quote!(let mut required = 0_u64;)),
                Condition::Comparison(quote!(required == #mask)),
            ),
        };
        let verdict = Condition::all(
            [has_required]
                .into_iter()
                .chain(rule.required_beyond_mask(self.program).map(|name| self.has_member(name))),
        );
        quote!(#check_length #start #pass #verdict)
    }

    /// The statements that check the `value` of the member named `text`.
    fn member_value(&mut self, place: At<ObjectRule>) -> TokenStream {
        let (program, rule) = (self.program, self.program.get(place));
        let topic = self.topic.clone();
        let has_patterns = !rule.patterns.is_empty();
        let tracks_additional = has_patterns && rule.additional != NodeId::ANY;
        self.topic = format!("{topic} member");
        let additional = self.check_child(rule.additional);
        let undeclared = if has_patterns { Condition::TRUE } else { additional.clone() };

        let is_large = !fits_a_match(program.list(rule.members.entries).map(|entry| entry.name));
        let mut arms = Arms::default();
        for (position, entry) in program.list(rule.members.entries).enumerate() {
            let (node, required_bit) = (entry.value.declared(), entry.value.required_bit);
            let name = program.text(entry.name);
            self.set_topic(name);
            let check = node.map_or_else(|| undeclared.clone(), |node| self.check_child(node));
            let bit = int(required_bit.trailing_zeros());
            let mark_required = (required_bit != 0).then(|| quote!(required |= 1 << #bit;));
            let mark_declared =
                (tracks_additional && node.is_some()).then(|| quote!(is_additional = false;));
            let marks = quote!(#mark_required #mark_declared);
            let position = int(position);
            let code = if marks.is_empty() {
                check.into_token_stream()
            } else {
                quote!({ #marks #check })
            };
            arms.add(if is_large { quote!(Some(#position)) } else { quote!(#name) }, code);
        }
        let scrutinee = if is_large {
            let rule = self.tables.object(place);
            quote!(PROGRAM.position_of_name(#rule, text))
        } else {
            quote!(text)
        };
        let mut code: TokenStream = ensure(arms.finish(&scrutinee, undeclared)).unwrap_or_default();

        self.topic = format!("{topic} member");
        for PatternProperty { pattern, node } in program.list(rule.patterns) {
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

    pub(super) fn has_member(&self, name: Text) -> Condition {
        let name = self.tables.text(name);
        Condition::Atom(quote!(members.has(#name)))
    }
}

fn length_within(subject: Subject, Bounds { min, max }: Bounds) -> Condition {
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
