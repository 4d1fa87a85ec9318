//! Turns admitted schemas into Rust.
//!
//! All the items of one call share a private module, which holds three things:
//!
//! - `functions`: one for each distinct subschema, which answers yes or no for a parsed value;
//! - `tables`: the same nodes as `static` data, which the scanner and the reports read;
//! - a record for each schema, which ties the two to its text.
//!
//! Text from a schema reaches the output only as string literals, and as the ASCII letters and
//! digits of a function's name.

mod arms;
mod condition;
mod containers;
mod functions;
mod keywords;
mod literal;
mod logic;
mod subject;
mod tables;

use std::ops::Range;

use bumpalo::Bump;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use serde_json::Value;
use syn::{Attribute, Ident, Visibility};
use toolgate_admission::Compiler;
use toolgate_core::equality::Digest;
use toolgate_core::format::Formats;
use toolgate_core::program::Roots;
use toolgate_core::refusal::BuildError;

use self::functions::Functions;
use self::literal::{hex, int};

/// A tool or a bare schema that becomes one `static`.
pub(crate) struct Item {
    pub ident: Ident,
    pub visibility: Visibility,
    /// The user's own. A line of documentation is added if they have none.
    pub attributes: Vec<Attribute>,
    /// The tool's name, or the stem of the schema's file.
    pub name: String,
    /// The whole definition or bare schema, as compact JSON.
    pub text: String,
    pub formats: Formats,
    pub kind: Kind,
}

pub(crate) enum Kind {
    Tool { input: Schema, output: Option<Schema> },
    Schema(Schema),
}

pub(crate) struct Schema {
    pub value: Value,
    /// Where the schema is in its item's `text`.
    pub span: Range<usize>,
}

/// A schema that admission refused.
pub(crate) struct Refusal {
    pub item: usize,
    pub is_output: bool,
    pub error: BuildError,
}

pub(crate) struct Options {
    /// An absolute path to the `toolgate` crate.
    pub crate_path: TokenStream,
    /// Whether to define `CATALOG` as well.
    pub catalog: bool,
}

impl Item {
    /// Its schemas, each with the word that names its role.
    pub fn schemas(&self) -> impl Iterator<Item = (&'static str, &Schema)> {
        let (first, output) = match &self.kind {
            Kind::Tool { input, output } => (("input", input), output.as_ref()),
            Kind::Schema(schema) => (("schema", schema), None),
        };
        std::iter::once(first).chain(output.map(|output| ("output", output)))
    }

    /// The name of one of its private `static`s. Items under exclusive `cfg`s may share an `ident`.
    fn record(&self, role: &str) -> Ident {
        let conditions =
            self.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let conditions = quote!(#(#conditions)*);
        let mark = if conditions.is_empty() {
            String::new()
        } else {
            format!("_{:08X}", short_digest(&conditions))
        };
        format_ident!("{}_{}{mark}", self.ident, role.to_uppercase(), span = Span::call_site())
    }
}

/// Admits and compiles `items`. Every refusal comes back at once.
pub(crate) fn items(items: &[Item], options: &Options) -> Result<TokenStream, Vec<Refusal>> {
    let arena = Bump::new();
    let mut compiler = Compiler::new(&arena);
    let (mut roots, mut refusals) = (Vec::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        for (role, schema) in item.schemas() {
            match compiler.add(&schema.value, item.formats) {
                Ok(root) => roots.push(root),
                Err(error) => {
                    refusals.push(Refusal { item: index, is_output: role == "output", error });
                }
            }
        }
    }
    if !refusals.is_empty() {
        return Err(refusals);
    }
    let nodes = compiler.finish();
    let mut tables = tables::Tables::new(nodes);
    let mut functions = Functions::new(nodes, &mut tables);
    let mut roots = roots.into_iter();
    let records: TokenStream =
        items.iter().map(|item| records(item, &mut roots, &mut functions)).collect();
    let (functions, tables) = (functions.finish(), tables.finish());

    let path = &options.crate_path;
    let module = module_name(items, options);
    let statics = items.iter().map(|item| public_static(item, &module, path));
    let catalog = options.catalog.then(|| catalog(items, path));
    Ok(quote! {
        #catalog
        #(#statics)*

        #[allow(clippy::all, clippy::pedantic, clippy::nursery, non_upper_case_globals)]
        mod #module {
            use #path::__private::*;

            #records
            #functions
            #tables
        }
    })
}

/// A tool that stands in beside a compile error, so that its uses raise no more errors.
pub(crate) fn stub(
    ident: &Ident,
    visibility: &Visibility,
    crate_path: &TokenStream,
) -> TokenStream {
    let item = Item {
        ident: ident.clone(),
        visibility: visibility.clone(),
        attributes: Vec::new(),
        name: ident.to_string(),
        text: "false".to_owned(),
        formats: Formats::Annotation,
        kind: Kind::Tool { input: Schema { value: false.into(), span: 0..5 }, output: None },
    };
    items(&[item], &Options { crate_path: crate_path.clone(), catalog: false }).unwrap_or_default()
}

/// One module can hold many calls of the macro, but only one catalog.
fn module_name(items: &[Item], options: &Options) -> Ident {
    if options.catalog {
        return format_ident!("generated_catalog");
    }
    let heads = items.iter().map(|Item { attributes, ident, .. }| quote!(#(#attributes)* #ident));
    format_ident!("generated_{:08x}", short_digest(&heads.collect()))
}

fn short_digest(tokens: &TokenStream) -> u64 {
    Digest::STABLE.string(&tokens.to_string()) >> 32
}

/// The text of `item`, and a record for each of its schemas.
fn records(
    item: &Item,
    roots: &mut impl Iterator<Item = Roots>,
    functions: &mut Functions<'_, '_>,
) -> TokenStream {
    let Item { name, text, .. } = item;
    let text_ident = item.record("text");
    let name_digest = hex(Digest::STABLE.string(name));
    let formats = match item.formats {
        Formats::Annotation => quote!(Formats::Annotation),
        Formats::Assertion => quote!(Formats::Assertion),
    };
    let records = item.schemas().zip(roots).map(|((role, schema), roots)| {
        let ident = item.record(role);
        let (object, other) = functions.entry_points(roots.verdict, &format!("{name} {role}"));
        let (verdict, written, scannable) = (tables::id(roots.verdict), tables::id(roots.written), roots.scannable);
        let (start, end) = (int(schema.span.start), int(schema.span.end));
        // An admitted schema is shallow enough to digest.
        let digest = hex(Digest::STABLE.of((&schema.value).into(), 0).unwrap_or_default());
        quote! {
            pub(super) static #ident: Generated = Generated {
                object: #object,
                other: #other,
                program: Program { nodes: &NODES, roots: Roots { verdict: #verdict, written: #written, scannable: #scannable } },
                name: #name,
                name_digest: #name_digest,
                text: #text_ident,
                span: #start..#end,
                digest: #digest,
                formats: #formats,
                parsed: Parsed::new(),
            };
        }
    });
    quote! {
        static #text_ident: &str = #text;
        #(#records)*
    }
}

fn public_static(item: &Item, module: &Ident, path: &TokenStream) -> TokenStream {
    let Item { ident, visibility, attributes, name, .. } = item;
    let record = |role| {
        let record = item.record(role);
        quote!(&#module::#record)
    };
    let (noun, type_name, value) = match &item.kind {
        Kind::Tool { output, .. } => {
            let (input, some_output) = (record("input"), record("output"));
            let output = if output.is_some() {
                quote!(::core::option::Option::Some(#some_output))
            } else {
                quote!(::core::option::Option::None)
            };
            ("tool", quote!(Tool), quote!(tool(#input, #output)))
        }
        Kind::Schema(_) => {
            let schema = record("schema");
            ("schema", quote!(Validator), quote!(validator(#schema)))
        }
    };
    let is_plain = !name.is_empty()
        && name
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "_-.".contains(character));
    let doc =
        if is_plain { format!(" The `{name}` {noun}.") } else { format!(" A compiled {noun}.") };
    let doc = attributes
        .iter()
        .all(|attribute| !attribute.path().is_ident("doc"))
        .then(|| quote!(#[doc = #doc]));
    quote! {
        #doc
        #(#attributes)*
        #visibility static #ident: #path::#type_name = #path::__private::#value;
    }
}

fn catalog(items: &[Item], path: &TokenStream) -> TokenStream {
    let (tools, schemas): (Vec<_>, Vec<_>) =
        items.iter().partition(|item| matches!(item.kind, Kind::Tool { .. }));
    let (tools, schemas) =
        (tools.iter().map(|item| &item.ident), schemas.iter().map(|item| &item.ident));
    quote! {
        #[doc = " Every tool and schema of this catalog."]
        pub static CATALOG: #path::Catalog = #path::__catalog!([#(#tools),*], [#(#schemas),*]);

        #[doc = " A program may use any part of a catalog without being warned of the rest."]
        const _: &#path::Catalog = &CATALOG;
    }
}
