//! Boolean expressions whose constructors fold constants away.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// An expression of type `bool`.
#[derive(Clone)]
pub(super) enum Condition {
    Constant(bool),
    /// Binds more tightly than `!`.
    Atom(TokenStream),
    /// Binds at least as tightly as `&&`.
    Comparison(TokenStream),
    /// A `match`, `if` or labelled block, which needs brackets to be an operand.
    Block(TokenStream),
    /// Statements that end in the result. Alone they are a function's body, and else a block.
    Statements(TokenStream),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub const TRUE: Self = Self::Constant(true);
    pub const FALSE: Self = Self::Constant(false);

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false, Self::Any)
    }

    /// A part that decides the result ends the list but does not erase it: an earlier part may
    /// reach a limit, and must do so here if it does in the interpreter.
    fn join(
        parts: impl IntoIterator<Item = Self>,
        neutral: bool,
        make: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut kept = Vec::new();
        for part in parts.into_iter().filter(|part| !part.is(neutral)) {
            let decides = part.is(!neutral);
            kept.push(part);
            if decides {
                break;
            }
        }
        match <[Self; 1]>::try_from(kept) {
            Ok([only]) => only,
            Err(kept) if kept.is_empty() => Self::Constant(neutral),
            Err(kept) => make(kept),
        }
    }

    pub fn is(&self, constant: bool) -> bool {
        matches!(self, Self::Constant(own) if *own == constant)
    }

    /// The contents of a function that returns this.
    pub fn into_body(self) -> TokenStream {
        match self {
            Self::Statements(statements) => statements,
            expression => expression.into_token_stream(),
        }
    }

    pub fn not(self) -> Self {
        match self {
            Self::Constant(constant) => Self::Constant(!constant),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

/// Leaves the function unless `condition` holds.
pub(super) fn ensure(condition: Condition) -> Option<TokenStream> {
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

/// Joins `parts`. Long lists are bracketed into a tree, since compilers recurse along a chain.
fn chain(parts: &[Condition], operator: &TokenStream, tokens: &mut TokenStream) {
    const LONGEST: usize = 32;
    for (index, group) in parts.chunks(parts.len().div_ceil(LONGEST)).enumerate() {
        if index > 0 {
            operator.to_tokens(tokens);
        }
        match group {
            [part @ (Condition::Any(_) | Condition::Block(_) | Condition::Statements(_))] => {
                tokens.extend(quote!((#part)));
            }
            [part] => part.to_tokens(tokens),
            _ => {
                let mut inner = TokenStream::new();
                chain(group, operator, &mut inner);
                tokens.extend(quote!((#inner)));
            }
        }
    }
}

impl ToTokens for Condition {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Constant(constant) => constant.to_tokens(tokens),
            Self::Atom(expression) | Self::Comparison(expression) | Self::Block(expression) => {
                expression.to_tokens(tokens);
            }
            Self::Statements(statements) => tokens.extend(quote!({ #statements })),
            Self::Not(inner) if matches!(**inner, Self::Atom(_)) => tokens.extend(quote!(!#inner)),
            Self::Not(inner) => tokens.extend(quote!(!(#inner))),
            Self::All(parts) => chain(parts, &quote!(&&), tokens),
            Self::Any(parts) => chain(parts, &quote!(||), tokens),
        }
    }
}
