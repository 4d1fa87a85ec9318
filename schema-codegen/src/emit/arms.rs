//! Builds a `match` in which patterns that lead to the same code share an arm.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::condition::Condition;

#[derive(Default)]
pub(super) struct Arms {
    arms: Vec<(Vec<TokenStream>, TokenStream)>,
    by_code: HashMap<String, usize>,
}

impl Arms {
    pub fn add(&mut self, pattern: TokenStream, code: TokenStream) {
        let arm = *self.by_code.entry(code.to_string()).or_insert_with(|| {
            self.arms.push((Vec::new(), code));
            self.arms.len() - 1
        });
        self.arms[arm].0.push(pattern);
    }

    /// The whole `match`, when the arms cover every case.
    pub fn exhaustive(self, scrutinee: &TokenStream) -> Condition {
        let arms = self.arms.iter().map(|(patterns, code)| quote!(#(#patterns)|* => #code,));
        Condition::Block(quote!(match #scrutinee { #(#arms)* }))
    }

    /// The whole `match`, or just `otherwise` if no arm differs from it.
    pub fn finish(mut self, scrutinee: &TokenStream, otherwise: Condition) -> Condition {
        if let Some(&same) = self.by_code.get(&otherwise.to_token_stream().to_string()) {
            self.arms.remove(same);
        }
        if self.arms.is_empty() {
            return otherwise;
        }
        self.arms.push((vec![quote!(_)], otherwise.into_token_stream()));
        self.exhaustive(scrutinee)
    }
}
