//! The expansion of `validated_tool!`.

mod declaration;
mod inline;

use std::env;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use self::declaration::Declaration;
use self::inline::Inline;
use crate::emit::{self, Options, Refusal};
use crate::read::json::Node;
use crate::read::shape::one_tool;
use crate::read::syntax::TrailingCommas;

/// Expands `CRATE_PATH; DECLARATIONS`.
#[must_use]
pub fn validated_tool(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let is_semicolon = |it: &TokenTree| matches!(it, TokenTree::Punct(it) if it.as_char() == ';');
    let crate_path: TokenStream = tokens.by_ref().take_while(|it| !is_semicolon(it)).collect();
    let tokens: TokenStream = tokens.collect();
    let base = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());

    let (errors, declarations) = match declaration::parse_all(tokens.clone()) {
        Ok(declarations) => match expand(&declarations, &base, &crate_path) {
            Ok(expanded) => return expanded,
            Err(errors) => (errors, declarations),
        },
        Err(error) => (vec![error], declaration::salvage(tokens)),
    };
    // The statics are defined all the same, so that their uses add no errors of their own.
    let errors = errors.iter().map(syn::Error::to_compile_error);
    let stubs = declarations.iter().map(|Declaration { attributes, visibility, ident, .. }| {
        let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let stub = emit::stub(ident, visibility, &crate_path);
        quote!(#(#conditions)* #stub)
    });
    quote!(#(#errors)* #(#stubs)*)
}

fn expand(
    declarations: &[Declaration],
    base: &Path,
    crate_path: &TokenStream,
) -> Result<TokenStream, Vec<syn::Error>> {
    let mut errors = Vec::new();
    let mut parsed = Vec::new();
    for declaration in declarations {
        match parse(declaration, base) {
            Ok((inline, root)) => parsed.push((declaration, inline, root)),
            Err(error) => errors.push(error),
        }
    }

    let (mut items, mut origins) = (Vec::new(), Vec::new());
    for (declaration, inline, root) in &parsed {
        let entry = one_tool(root, &declaration.ident.to_string());
        match entry.and_then(|it| it.read_with(declaration.settings.translates)) {
            Ok(entry) => {
                let Declaration { ident, visibility, attributes, settings, .. } = *declaration;
                let (ident, visibility) = (ident.clone(), visibility.clone());
                items.push(entry.to_item(ident, visibility, attributes.clone(), settings.clone()));
                origins.push((entry, inline));
            }
            Err(finding) => errors.push(inline.error(finding)),
        }
    }

    match emit::compile(&items) {
        Ok(compiled) if errors.is_empty() => {
            let mut expanded =
                compiled.to_tokens(&Options { crate_path: crate_path.clone(), catalog: false });
            for (item, _) in items.iter().zip(declarations).filter(|(_, it)| it.has_types) {
                expanded.extend(crate::types::declared(item, crate_path));
            }
            for path in parsed.iter().flat_map(|(_, inline, _)| inline.included_paths()) {
                track(&base.join(path)).to_tokens(&mut expanded);
            }
            return Ok(expanded);
        }
        Ok(_) => {}
        Err(refusals) => {
            errors.extend(refusals.iter().map(|Refusal { item, is_output, error }| {
                let (entry, inline) = &origins[*item];
                inline.error(entry.refused(*is_output, error))
            }));
        }
    }
    Err(errors)
}

fn parse(declaration: &Declaration, base: &Path) -> syn::Result<(Inline, Node)> {
    let inline = Inline::new(declaration.definition.clone(), base)?;
    let root = Node::parse(&inline.text, TrailingCommas::Allowed).map_err(|it| inline.error(it))?;
    Ok((inline, root))
}

/// Makes rustc depend on the file. The constant is unused, so its bytes reach no binary.
fn track(path: &Path) -> TokenStream {
    let path = path.to_string_lossy();
    quote!(
        const _: &[::core::primitive::u8] = ::core::include_bytes!(#path);
    )
}
