//! Writes a compiled pattern as a constant expression.
//!
//! Tables are already bytes in a fixed order, so each is one literal and the same on every host.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use toolgate_core::pattern::{
    Alphabet, Backtracker, ByLength, CharSet, Clause, Dfa, Direction, Engine, Nfa, Op, Pattern,
    Peek, RangeMap, Run, Scan, Step, UNBOUNDED, Units,
};

/// An expression of type `pattern::Pattern<'static>`, where `pattern` is the module of that name
/// in `toolgate-core`.
pub(super) fn tokens(pattern: &Pattern<'_>) -> TokenStream {
    pattern.constant()
}

/// Data that can be written as the expression which makes it.
trait Constant {
    fn constant(&self) -> TokenStream;

    fn slice(items: &[Self]) -> TokenStream
    where
        Self: Sized,
    {
        let items = items.iter().map(Self::constant);
        quote!(&[#(#items),*])
    }
}

/// Writes a struct or a variant from local variables named after its fields.
macro_rules! braced {
    ($($path:ident)::+ { $($field:ident),* }) => {{
        let names = [$(format_ident!("{}", stringify!($field))),*];
        let values = [$($field.constant()),*];
        quote!(pattern $(::$path)+ { #(#names: #values),* })
    }};
}

/// The patterns are exhaustive, so a new field or variant is a compile error here.
macro_rules! structs {
    ($($name:ident $(<$life:lifetime>)? { $($field:ident),* })*) => {$(
        impl Constant for $name $(<$life>)? {
            fn constant(&self) -> TokenStream {
                let Self { $($field),* } = self;
                braced!($name { $($field),* })
            }
        }
    )*};
}

macro_rules! variants {
    ($name:ident: $($unit:ident),*; $($variant:ident { $($field:ident),* })*) => {
        impl Constant for $name {
            fn constant(&self) -> TokenStream {
                match self {
                    $(Self::$unit => quote!(pattern::$name::$unit),)*
                    $(Self::$variant { $($field),* } => braced!($name::$variant { $($field),* }),)*
                }
            }
        }
    };
}

structs! {
    Pattern<'_> { source, units, engine }
    Clause<'_> { negated, engine }
    Run<'_> { prefix, alphabet, min, max }
    Dfa<'_> { alphabet, classes, has_pairs, start, table }
    Nfa<'_> { steps, sets, looks, main }
    Backtracker<'_> { ops, sets, registers, anchored, case_pairs }
    Alphabet<'_> { ascii, wide }
    CharSet<'_> { ascii, wide }
    Peek { set, direction, negated }
    Scan { start, direction }
}

variants!(Units: CodePoints, Utf16;);
variants!(Direction: Forward, Backward;);

variants! {
    Step: Match;
    Take { set, next }
    TakeMany { set, count, next }
    Peek { peek, next }
    Look { look, negated, next }
    Fork { next, other }
    Turn { counter, most, next, exit }
}

variants! {
    Op: Match;
    Take { set, min, max, direction }
    Peek { peek }
    Look { negated, exit }
    Fork { other }
    Jump { to }
    Mark { register }
    Clear { from, to }
    Reference { register, ignore_case, direction }
    Enter { register }
    Turn { register, min, max, greedy, exit }
    Again { register, min, head }
}

impl Constant for Engine<'_> {
    fn constant(&self) -> TokenStream {
        let (variant, inner) = match self {
            Self::Prefix(prefix) => (quote!(Prefix), prefix.constant()),
            Self::Run(run) => (quote!(Run), run.constant()),
            Self::Dfa(dfa) => (quote!(Dfa), dfa.constant()),
            Self::All(clauses) => (quote!(All), clauses.constant()),
            Self::ByLength(engines) => (quote!(ByLength), engines.constant()),
            Self::Nfa(nfa) => (quote!(Nfa), nfa.constant()),
            Self::Backtracker(backtracker) => (quote!(Backtracker), backtracker.constant()),
        };
        quote!(pattern::Engine::#variant(#inner))
    }
}

impl Constant for ByLength<'_> {
    fn constant(&self) -> TokenStream {
        let (most_bytes, short, long) =
            (self.most_bytes.constant(), self.short.constant(), self.long.constant());
        quote!(pattern::ByLength { most_bytes: #most_bytes, short: &#short, long: &#long })
    }
}

impl Constant for RangeMap<'_> {
    fn constant(&self) -> TokenStream {
        let entries = self.0.constant();
        quote!(pattern::RangeMap(#entries))
    }
}

impl<T: Constant> Constant for [T] {
    fn constant(&self) -> TokenStream {
        T::slice(self)
    }
}

impl Constant for str {
    fn constant(&self) -> TokenStream {
        self.to_token_stream()
    }
}

impl Constant for bool {
    fn constant(&self) -> TokenStream {
        self.to_token_stream()
    }
}

impl Constant for u8 {
    fn constant(&self) -> TokenStream {
        u32::from(*self).constant()
    }

    fn slice(bytes: &[Self]) -> TokenStream {
        Literal::byte_string(bytes).into_token_stream()
    }
}

impl Constant for u16 {
    fn constant(&self) -> TokenStream {
        u32::from(*self).constant()
    }
}

impl Constant for u32 {
    fn constant(&self) -> TokenStream {
        if *self == UNBOUNDED {
            return quote!(pattern::UNBOUNDED);
        }
        // Clippy wants long numbers in groups of three.
        let mut digits = self.to_string();
        for at in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
            digits.insert(at, '_');
        }
        syn::LitInt::new(&digits, Span::call_site()).into_token_stream()
    }
}
