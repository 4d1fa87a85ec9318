//! The code for a node, and for its keywords about scalars.
//!
//! Here and in the two modules beside it, things are checked in the interpreter's order, so that
//! the two reach a limit on the same instances.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use toolgate_core::number::Num;
use toolgate_core::pattern::Pattern;
use toolgate_core::program::{Const, NodeId, NumberCheck, StringCheck, Types, Values};

use super::arms::{Arms, MOST_STRING_ARMS};
use super::condition::{Condition, ensure};
use super::functions::Functions;
use super::literal::{int, num};
use super::subject::{Subject, pattern};
use super::tables;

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

    pub(super) fn matches(&mut self, pattern: &Pattern<'a>) -> Condition {
        let name = self.tables.pattern(pattern);
        Condition::Atom(if pattern.is_budgeted() {
            quote!(cx.matches(#name.code, text))
        } else {
            quote!(pattern::is_match(#name.code, text))
        })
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
