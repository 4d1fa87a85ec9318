//! What a check looks at, and the variables and patterns that hold it.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use toolgate_core::program::Types;

use super::condition::Condition;

/// What an expression looks at. Each subject is always held in a variable of the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Value,
    Text,
    Number,
    Items,
    Members,
}

impl Subject {
    pub const TYPED: [Self; 4] = [Self::Members, Self::Items, Self::Text, Self::Number];

    pub fn kind(self) -> Types {
        match self {
            Self::Value => Types::ALL,
            Self::Text => Types::STRING,
            Self::Number => Types::NUMBER,
            Self::Items => Types::ARRAY,
            Self::Members => Types::OBJECT,
        }
    }

    /// The subject that a value of this `kind` is unwrapped to. Booleans and null stay as they are.
    pub fn of(kind: Types) -> Self {
        Self::TYPED.into_iter().find(|subject| subject.kind() == kind).unwrap_or(Self::Value)
    }

    /// The pattern that binds this subject, if `code` uses it.
    pub fn binding(self, code: &TokenStream) -> TokenStream {
        binding(&self.into_token_stream().to_string(), code)
    }

    pub fn parameter_type(self) -> TokenStream {
        match self {
            Self::Value => quote!(&Value),
            Self::Text => quote!(&str),
            Self::Number => quote!(&Number),
            Self::Items => quote!(&[Value]),
            Self::Members => quote!(&Map<String, Value>),
        }
    }
}

impl ToTokens for Subject {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Value => quote!(value),
            Self::Text => quote!(text),
            Self::Number => quote!(number),
            Self::Items => quote!(items),
            Self::Members => quote!(members),
        });
    }
}

/// Whether `tokens` use the variable `name`.
pub(super) fn mentions(tokens: &TokenStream, name: &str) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == name,
        TokenTree::Group(group) => mentions(&group.stream(), name),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

/// `name`, or `_` if `code` has no use for it.
pub(super) fn binding(name: &str, code: &TokenStream) -> TokenStream {
    if mentions(code, name) { format_ident!("{name}").into_token_stream() } else { quote!(_) }
}

/// The pattern for values of one `kind`. `inner` binds what a string, number or container holds.
pub(super) fn pattern(kind: Types, inner: &dyn ToTokens) -> TokenStream {
    match kind {
        Types::NULL => quote!(Value::Null),
        Types::BOOLEAN => quote!(Value::Bool(_)),
        Types::STRING => quote!(Value::String(#inner)),
        Types::ARRAY => quote!(Value::Array(#inner)),
        Types::OBJECT => quote!(Value::Object(#inner)),
        _ => quote!(Value::Number(#inner)),
    }
}

/// Whether `value` is of one of the kinds in `types`.
pub(super) fn has_type(types: Types) -> Condition {
    let mut names = types.names();
    if let (Some(name), None) = (names.next(), names.next()) {
        let method = format_ident!("is_{name}");
        return Condition::Atom(quote!(value.#method()));
    }
    let patterns = Types::KINDS
        .into_iter()
        .filter(|&kind| types.contains(kind))
        .map(|kind| pattern(kind, &quote!(_)));
    Condition::Atom(quote!(matches!(value, #(#patterns)|*)))
}
