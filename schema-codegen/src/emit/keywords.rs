//! The code for a node, and for its keywords about scalars.
//!
//! Here and in the two modules beside it, things are checked in the interpreter's order, so that
//! the two reach a limit on the same instances.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use toolgate_core::number::Num;
use toolgate_core::program::{At, Const, NodeId, NumberCheck, Pattern, StringCheck, Types, Values};

use super::arms::Arms;
use super::condition::{Condition, ensure};
use super::functions::Functions;
use super::literal::{int, num};
use super::subject::{Subject, pattern};
use super::tables::fits_a_match;

impl Functions<'_> {
    /// The body for a node that has logic.
    pub(super) fn whole(&mut self, id: NodeId, subject: Subject) -> Condition {
        let node = self.program.node(id);
        let is_scoped = self.program.list(node.logic).all(|clause| clause.scope != Types::ALL);
        if subject == Subject::Value && is_scoped {
            return self.by_kind(node.possible, |functions, kind| match Subject::of(kind) {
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
        let node = self.program.node(id);
        let program = self.program;
        let listed = match node.values {
            Some(values)
                if subject != Subject::Value
                    && program.get(values).scope.contains(subject.kind()) =>
            {
                self.listed(values, subject)
            }
            _ => Condition::TRUE,
        };
        match subject {
            Subject::Value => {
                self.by_kind(node.possible, |functions, kind| match Subject::of(kind) {
                    Subject::Value => functions.small_kind(id, kind),
                    typed => functions.check_own(id, typed),
                })
            }
            Subject::Text => Condition::all(
                [listed]
                    .into_iter()
                    .chain(program.list(node.string).map(|check| self.string_check(check))),
            ),
            Subject::Number => {
                let is_integer = (!node.types.contains(Types::NUMBER))
                    .then(|| Condition::Atom(quote!(number.is_integer())));
                let checks = Condition::all(
                    is_integer
                        .into_iter()
                        .chain(program.list(node.number).map(|check| self.number_check(check))),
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
        let values = self.program.node(id).values.map(|values| self.program.get(values));
        let Some(values) = values.filter(|values| values.scope.contains(kind)) else {
            return Condition::TRUE;
        };
        let lists = |value| self.program.list(values.listed).any(|listed| listed == value);
        match (kind, lists(Const::Bool(false)), lists(Const::Bool(true))) {
            (Types::NULL, ..) => Condition::Constant(lists(Const::Null)),
            (_, lists_false, lists_true) if lists_false == lists_true => {
                Condition::Constant(lists_true)
            }
            (_, _, flag) => Condition::Atom(quote!(matches!(value, Value::Bool(#flag)))),
        }
    }

    fn listed(&mut self, values: At<Values>, subject: Subject) -> Condition {
        if subject == Subject::Text {
            self.check_choice(values)
        } else {
            self.looked_up(values, subject)
        }
    }

    /// The body for a list of strings.
    pub(super) fn choice(&mut self, values: At<Values>) -> Condition {
        let program = self.program;
        let strings = || program.list(program.get(values).strings.entries).map(|entry| entry.name);
        if !fits_a_match(strings()) {
            return self.looked_up(values, Subject::Text);
        }
        let strings = strings().map(|text| program.text(text));
        Condition::Atom(quote!(matches!(text, #(#strings)|*)))
    }

    fn looked_up(&mut self, values: At<Values>, subject: Subject) -> Condition {
        let values = self.tables.values(values);
        Condition::Atom(quote!(PROGRAM.position_of_value(#values, #subject.into()).is_some()))
    }

    fn string_check(&mut self, check: StringCheck) -> Condition {
        let (function, bound) = match check {
            StringCheck::MinLength(1) => return Condition::Atom(quote!(text.is_empty())).not(),
            StringCheck::MinLength(least) => (quote!(at_least), int(least)),
            StringCheck::MaxLength(most) => (quote!(at_most), int(most)),
            StringCheck::Pattern(pattern) => return self.matches(pattern),
            StringCheck::Format(format) => {
                let format = self.tables.format(format);
                return Condition::Atom(quote!(#format.accepts_string(text)));
            }
        };
        Condition::Atom(quote!(length::#function(text, #bound)))
    }

    pub(super) fn matches(&mut self, pattern: Pattern) -> Condition {
        let name = self.tables.pattern(pattern);
        Condition::Atom(if pattern.is_budgeted {
            quote!(cx.matches(#name, text))
        } else {
            quote!(pattern::is_match(#name, text))
        })
    }

    fn number_check(&self, check: NumberCheck) -> Condition {
        let compare = |operator: TokenStream, bound: Num| {
            let bound = num(bound);
            Condition::Comparison(quote!(number #operator #bound))
        };
        match check {
            NumberCheck::Minimum(bound) => compare(quote!(>=), bound),
            NumberCheck::ExclusiveMinimum(bound) => compare(quote!(>), bound),
            NumberCheck::Maximum(bound) => compare(quote!(<=), bound),
            NumberCheck::ExclusiveMaximum(bound) => compare(quote!(<), bound),
            NumberCheck::MultipleOf(divisor) => {
                let divisor = num(divisor);
                Condition::Atom(quote!(number.is_multiple_of(#divisor)))
            }
            NumberCheck::Format(format) => {
                let format = self.tables.format(format);
                Condition::Atom(quote!(#format.accepts_number(number)))
            }
        }
    }
}
