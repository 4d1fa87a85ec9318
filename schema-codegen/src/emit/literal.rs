//! Numbers as a person would write them.

use std::fmt::Display;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use toolgate_core::number::Num;

fn parsed(text: &str) -> Literal {
    text.parse().expect("a formatted number is a literal")
}

/// A non-negative integer, with no suffix.
pub(super) fn int(value: impl Display) -> Literal {
    parsed(&value.to_string())
}

pub(super) fn hex(value: u64) -> Literal {
    parsed(&format!("{value:#x}"))
}

/// An expression of type `Num`.
pub(super) fn num(number: Num) -> TokenStream {
    let sign = (number < Num::Int(0)).then(|| quote!(-));
    match number {
        Num::Int(value) => {
            let magnitude = int(value.unsigned_abs());
            quote!(Num::Int(#sign #magnitude))
        }
        Num::Float(value) if value.is_infinite() => quote!(Num::Float(#sign f64::INFINITY)),
        Num::Float(value) => {
            let magnitude = parsed(&format!("{:?}", value.abs()));
            quote!(Num::Float(#sign #magnitude))
        }
    }
}
