//! Turns admitted schemas into Rust types.
//!
//! 1. `ways` multiplies out the references and combinators of a place.
//! 2. `derive`, with `objects`, `arrays` and `unions`, finds a `model` type that holds its values.
//! 3. `defaults` and `settle` finish the types of a module, and `names` names them.
//! 4. `render`, `methods` and `docs` write them, and `module` drives all that for each item.
//!
//! A type knows no keyword, so it may be wider than its schema: the validator gives the verdict.

mod arrays;
mod defaults;
mod derive;
mod docs;
mod methods;
mod model;
mod module;
mod names;
mod objects;
mod render;
mod settle;
mod unions;
mod ways;

use std::fmt::Write;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use self::module::Module;
use self::names::{RESERVED_TYPES, Scope};
use self::render::put;
use crate::emit::{Item, Kind};

/// Clippy judges names, sizes and prose, which here are the schema's.
const ALLOWED: &str = "#[allow(clippy::all, clippy::pedantic, clippy::nursery)]";

/// The types of a catalog whose `items` have all been admitted, with its `Call`.
pub(crate) fn catalog(items: &[Item], crate_path: &TokenStream) -> String {
    let path = crate_path.to_string().replace(' ', "");
    let statics: Vec<_> = items.iter().map(|item| item.ident.to_string()).collect();
    let mut types =
        Scope::without(statics.iter().map(String::as_str).chain(RESERVED_TYPES).chain(["Call"]));
    let mut variants = Scope::without(["Self"]);
    let (mut out, mut calls, mut listing) = (String::new(), String::new(), String::new());
    let pascal = |item: &Item| names::pascal(&item.ident.to_string());
    let bare = |item: &Item| {
        let is_bare = matches!(item.kind, Kind::Schema(_));
        is_bare.then(|| types.take(&pascal(item), &format!("{}Schema", pascal(item))))
    };
    let bare: Vec<_> = items.iter().map(bare).collect();
    for ((item, bare), Module { name, doc, body, roots }) in
        items.iter().zip(&bare).zip(module::all(items, &bare))
    {
        put!(
            out,
            "{doc}{ALLOWED}\npub mod {name} {{\n    use {path}::__private::typed::prelude::*;"
        );
        for line in body.lines() {
            out.extend([if line.is_empty() { "" } else { "    " }, line, "\n"]);
        }
        put!(out, "}}\n");
        if let Some(bare) = bare {
            put!(out, "pub use self::{name}::{bare};");
        } else {
            let variant = variants.take(&pascal(item), &format!("{}Tool", pascal(item)));
            docs::write(&mut calls, "    ", &format!("A call to {}.", docs::quoted(&item.name)));
            put!(calls, "    {variant}({name}::Input),");
            put!(listing, "    {variant}({name}::Input) = {} {:?},", item.ident, item.name);
        }
        for root in roots {
            put!(out, "{path}::typed_root!({root});");
        }
        out.push('\n');
    }
    if !calls.is_empty() {
        put!(
            out,
            "/// A valid call to one of this catalog's tools. It serializes as its arguments."
        );
        put!(out, "{ALLOWED}\n#[derive(Debug, Clone, PartialEq)]\npub enum Call {{\n{calls}}}\n");
        put!(out, "{path}::typed_call!(Call of CATALOG {{\n{listing}}});\n");
    }
    out
}

/// The module for an admitted `item` of the macro.
pub(crate) fn declared(item: &Item, path: &TokenStream) -> TokenStream {
    let Module { name, doc, body, roots } =
        module::all(std::slice::from_ref(item), &[None]).remove(0);
    let tokens = |source: &str| source.parse::<TokenStream>().expect("the renderer writes Rust");
    let conditions = item.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let conditions: TokenStream = conditions.map(ToTokens::to_token_stream).collect();
    let (head, name, body, visibility) =
        (tokens(&(doc + ALLOWED)), tokens(&name), tokens(&body), &item.visibility);
    let roots = roots.iter().map(|root| tokens(root));
    quote! {
        #conditions #head #visibility mod #name {
            use #path::__private::typed::prelude::*;
            #body
        }
        #(#conditions #path::typed_root!(#roots);)*
    }
}
