//! Turns admitted schemas into Rust types.
//!
//! 1. `ways` multiplies out the references and combinators of a place.
//! 2. `derive`, with `objects`, `arrays` and `unions`, finds a `model` type that holds its values.
//! 3. `defaults` and `settle` finish the types of a module, and `names` names them.
//! 4. `render`, `methods` and `docs` write them.
//!
//! A type knows no keyword, so it may be wider than its schema: the validator gives the verdict.

mod arrays;
mod defaults;
mod derive;
mod docs;
mod methods;
mod model;
mod names;
mod objects;
mod render;
mod settle;
mod unions;
mod ways;

use std::fmt::Write;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use toolgate_admission::Resolved;

use self::derive::Deriver;
use self::names::{RESERVED_TYPES, Scope};
use self::render::{Renderer, put};
use self::ways::Schema;
use crate::emit::{Item, Kind};
use crate::read::json::Node;
use crate::read::syntax::TrailingCommas;
use crate::read::tool::fields;

/// Clippy judges names, sizes and prose, which here are the schema's.
const ALLOWED: &str = "#[allow(clippy::all, clippy::pedantic, clippy::nursery)]";

/// What a module must not be called, since it would hide a crate from the code around it.
const RESERVED_MODULES: [&str; 7] =
    ["alloc", "core", "generated_catalog", "serde", "serde_json", "std", "toolgate"];

/// The types of one item.
struct Module {
    name: String,
    /// The comment on the module.
    doc: String,
    body: String,
    /// The arguments of `typed_root!` for each schema.
    roots: Vec<String>,
}

/// The types of a catalog whose `items` have all been admitted, with its `Call`.
pub(crate) fn catalog(items: &[Item], crate_path: &TokenStream) -> String {
    let path = crate_path.to_string().replace(' ', "");
    let statics: Vec<_> = items.iter().map(|item| item.ident.to_string()).collect();
    let mut modules = Scope::without(RESERVED_MODULES);
    let mut types =
        Scope::without(statics.iter().map(String::as_str).chain(RESERVED_TYPES).chain(["Call"]));
    let mut variants = Scope::without(["Self"]);
    let (mut out, mut calls, mut listing) = (String::new(), String::new(), String::new());
    for item in items {
        let (pascal, is_tool) =
            (names::pascal(&item.ident.to_string()), matches!(item.kind, Kind::Tool { .. }));
        let bare = (!is_tool).then(|| types.take(&pascal, &format!("{pascal}Schema")));
        let Module { name, doc, body, roots } = Module::new(item, &mut modules, bare.as_deref());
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
            let variant = variants.take(&pascal, &format!("{pascal}Tool"));
            docs::write(&mut calls, "    ", &format!("A call to {}.", docs::quoted(&item.name)));
            put!(calls, "    {variant}({name}::Input),");
            put!(listing, "    {variant}({name}::Input) = {} {:?},", item.ident, item.name);
        }
        roots.iter().for_each(|root| put!(out, "{path}::typed_root!({root});"));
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
        Module::new(item, &mut Scope::without(RESERVED_MODULES), None);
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

impl Module {
    /// The type of a bare schema is called `bare`.
    fn new(item: &Item, modules: &mut Scope, bare: Option<&str>) -> Self {
        let noun = if bare.is_some() { "schema" } else { "tool" };
        let wish = item.ident.unraw().to_string().to_lowercase();
        let fallback = format!("{wish}_{noun}");
        let name =
            modules.take(if names::is_keyword(&wish) { &fallback } else { &wish }, &fallback);
        let subject = format!("the {noun} {}", docs::quoted(&item.name));

        let (mut definitions, mut ids, mut roots) = (Vec::new(), Vec::new(), Vec::new());
        for (role, schema) in item.schemas() {
            let document = Resolved::of(&schema.value).expect("this schema has been admitted");
            let text = schema.span.clone().map(|span| &item.text[span]);
            let written = text.and_then(|text| Node::parse(text, TrailingCommas::Allowed).ok());
            let (schema, variant) = (Schema::new(document), names::pascal(role));
            let root = bare.unwrap_or(&variant);
            let mut deriver =
                Deriver::new(&schema, written.as_ref(), item.settings.formats, &mut definitions);
            let id = deriver.root(root, bare.is_none());
            deriver.settle_defaults();
            let part = match role {
                "input" => "The arguments",
                "output" => "The result",
                _ => "An instance",
            };
            definitions[id].doc.get_or_insert_with(|| format!("{part} of {subject}."));
            ids.push(id);
            let path = bare.map_or_else(|| format!("{name}::{root}"), str::to_owned);
            roots.push(format!("{path}, {variant}({})", item.ident));
        }

        let used = settle::settle(&mut definitions, &ids);
        let names = names::of_definitions(&definitions, &used);
        let mut renderer =
            Renderer { definitions: &definitions, names, out: String::new(), methods: Vec::new() };
        used.iter().for_each(|&id| renderer.definition(id));
        let Renderer { out: mut body, methods, .. } = renderer;
        if !methods.is_empty() {
            put!(
                body,
                "\n// A program may use any of these without being warned of the rest.\nconst _: () = {{"
            );
            methods.iter().for_each(|method| put!(body, "    let _ = {method};"));
            put!(body, "}};");
        }

        let whole =
            Node::parse(&item.text, TrailingCommas::Allowed).ok().filter(|_| bare.is_none());
        let described =
            whole.as_ref().and_then(|it| fields(it).text("description")).unwrap_or_default();
        let mut doc = String::new();
        docs::write(&mut doc, "", &format!("The types of {subject}.\n\n{described}"));
        Self { name, doc, body, roots }
    }
}
