//! The Rust around the JSON: `#[formats(assertion)] pub static NAME = ...;`.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Expr, Ident, LitStr, Token, Visibility};
use toolgate_core::format::Formats;

use crate::diagnostic::{Finding, Rule};
use crate::settings::Settings;

pub(super) struct Declaration {
    /// The user's own, without those that `settings` come from.
    pub attributes: Vec<Attribute>,
    pub settings: Settings,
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
        settings: Settings::default(),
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
        let mut settings = Settings::default();
        let is_setting = |attribute: &mut Attribute| {
            ["format", "formats", "translate"].iter().any(|name| attribute.path().is_ident(name))
        };
        for attribute in attributes.extract_if(.., is_setting) {
            apply(&attribute, &mut settings)?;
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
        Ok(Self { attributes, settings, visibility, ident, definition, has_types })
    }
}

fn apply(attribute: &Attribute, settings: &mut Settings) -> syn::Result<()> {
    let invalid = |message, help| {
        let finding = Finding::new(Rule::InvalidSetting, message, help);
        syn::Error::new_spanned(&attribute.meta, finding.unplaced().to_macro_message())
    };
    if attribute.path().is_ident("translate") {
        let has_arguments = |_| invalid("`translate` takes no arguments", "write `#[translate]`");
        settings.translates =
            attribute.meta.require_path_only().map_err(has_arguments).map(|_| true)?;
    } else if attribute.path().is_ident("format") {
        let pair = |input: ParseStream<'_>| {
            let (name, _, check): (LitStr, Token![=], Expr) =
                (input.parse()?, input.parse()?, input.parse()?);
            Ok((name.value(), check.into_token_stream()))
        };
        let pairs = |input: ParseStream<'_>| input.parse_terminated(pair, Token![,]);
        let help = "write `#[format(\"sku\" = is_sku)]`, or `#[formats(assertion)]` for a mode";
        let malformed = |_| invalid("expected a format's name and its function", help);
        for (name, check) in attribute.parse_args_with(pairs).map_err(malformed)? {
            settings.add_format(name, check);
        }
    } else {
        settings.formats = match attribute.parse_args::<Ident>() {
            Ok(mode) if mode == "assertion" => Formats::Assertion,
            Ok(mode) if mode == "known" => Formats::Known,
            Ok(mode) if mode == "annotation" => Formats::Annotation,
            _ => {
                let help = "write `#[formats(assertion)]` or `#[formats(known)]`, \
                            or `#[formats(annotation)]` for the default";
                return Err(invalid("unknown format mode", help));
            }
        };
    }
    Ok(())
}
