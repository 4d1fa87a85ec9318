//! The Rust around the JSON: `#[formats(assertion)] pub static NAME = ...;`.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Ident, Token, Visibility};
use toolgate_core::format::Formats;

use crate::diagnostic::{Finding, Rule};

pub(super) struct Declaration {
    /// The user's own, without `formats`.
    pub attributes: Vec<Attribute>,
    pub formats: Formats,
    pub visibility: Visibility,
    pub ident: Ident,
    pub definition: TokenStream,
    /// Whether it is marked `#[types]`.
    pub has_types: bool,
}

pub(super) fn parse_all(tokens: TokenStream) -> syn::Result<Vec<Declaration>> {
    let all = |input: ParseStream<'_>| input.parse_terminated(Declaration::parse, Token![;]);
    Ok(all.parse2(tokens)?.into_iter().collect())
}

/// The statics that malformed input seems to declare, without their definitions.
pub(super) fn salvage(tokens: TokenStream) -> Vec<Declaration> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let declared = tokens.windows(2).filter_map(|pair| match pair {
        [TokenTree::Ident(keyword), name] if keyword == "static" || keyword == "const" => {
            syn::parse2(name.clone().into()).ok()
        }
        _ => None,
    });
    let bare = |ident| Declaration {
        attributes: Vec::new(),
        formats: Formats::default(),
        visibility: Visibility::Public(<Token![pub]>::default()),
        ident,
        definition: TokenStream::new(),
        has_types: false,
    };
    declared.map(bare).collect()
}

impl Parse for Declaration {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut attributes = Attribute::parse_outer(input)?;
        let mut formats = Formats::default();
        for attribute in attributes.extract_if(.., |it| it.path().is_ident("formats")) {
            formats = formats_of(&attribute)?;
        }
        let mut has_types = false;
        for attribute in attributes.extract_if(.., |it| it.path().is_ident("types")) {
            has_types = attribute.meta.require_path_only().map(|_| true)?;
        }
        let visibility = input.parse()?;
        input.parse::<Token![static]>()?;
        let ident = input.parse()?;
        if input.peek(Token![:]) {
            return Err(input.error("leave out the type: the static is always a `toolgate::Tool`"));
        }
        input.parse::<Token![=]>()?;

        // A `{..}` ends the definition, and so does the `(..)` of an include.
        let mut definition = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![;]) {
            let token: TokenTree = input.parse()?;
            let is_last = matches!(token, TokenTree::Group(_));
            definition.extend([token]);
            if is_last {
                break;
            }
        }
        if definition.is_empty() {
            return Err(input.error("expected a tool definition in braces, or `include(\"path\")`"));
        }
        Ok(Self { attributes, formats, visibility, ident, definition, has_types })
    }
}

fn formats_of(attribute: &Attribute) -> syn::Result<Formats> {
    match attribute.parse_args::<Ident>() {
        Ok(mode) if mode == "assertion" => Ok(Formats::Assertion),
        Ok(mode) if mode == "annotation" => Ok(Formats::Annotation),
        _ => {
            let help = "write `#[formats(assertion)]`, or `#[formats(annotation)]` for the default";
            let finding = Finding::new(Rule::InvalidSetting, "unknown format mode", help);
            Err(syn::Error::new_spanned(&attribute.meta, finding.unplaced().to_macro_message()))
        }
    }
}
