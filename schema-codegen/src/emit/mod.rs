//! Turns admitted schemas into Rust.
//!
//! All the items of one call share a private module, which holds three things:
//!
//! - `functions`: one for each distinct subschema, which answers yes or no for a parsed value;
//! - `tables`: the program as a few literals, which the scanner and the reports read;
//! - a record for each schema, which ties the two to its text.
//!
//! Text from a schema reaches the output only as string literals, and as the ASCII letters and
//! digits of a function's name.

mod arms;
mod condition;
mod containers;
mod custom;
mod functions;
mod item;
mod keywords;
mod literal;
mod logic;
mod subject;
mod tables;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Ident, Visibility};
use toolgate_core::equality::Digest;

use self::functions::Functions;
use self::item::CompiledSchema;
pub(crate) use self::item::{Compiled, Item, Kind, Refusal, Schema, compile};
use self::literal::{hex, int};
use crate::settings::Settings;

pub(crate) struct Options {
    /// An absolute path to the `toolgate` crate.
    pub crate_path: TokenStream,
    /// Whether to define `CATALOG` as well.
    pub catalog: bool,
}

impl Item {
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

impl Compiled<'_> {
    /// The code, for a macro to expand to.
    pub fn to_tokens(&self, options: &Options) -> TokenStream {
        let (public, head, mut private) =
            (self.public_items(options), self.module_head(options), Vec::new());
        self.private_items(options, &mut |item| private.push(item));
        quote!(#(#public)* #head { #(#private)* })
    }

    /// The code, formatted. Only one item at a time is held as tokens, which take far more room.
    pub fn to_source(&self, options: &Options) -> String {
        let mut source = String::new();
        for item in self.public_items(options) {
            source.push_str(&formatted(&item));
            source.push('\n');
        }
        let head = self.module_head(options);
        source.push_str(formatted(&quote!(#head {})).trim_end().trim_end_matches('}'));
        self.private_items(options, &mut |item| {
            source.push('\n');
            formatted(&item).lines().for_each(|line| source.extend(["    ", line, "\n"]));
        });
        source + "}\n"
    }

    fn public_items(&self, options: &Options) -> impl Iterator<Item = TokenStream> {
        let (path, module) = (&options.crate_path, module_name(self.items, options));
        let checks = self.custom.outside(&module);
        let statics = self.items.iter().map(move |item| public_static(item, &module, path));
        options.catalog.then(|| catalog(self.items, path)).into_iter().chain(statics).chain(checks)
    }

    fn module_head(&self, options: &Options) -> TokenStream {
        let module = module_name(self.items, options);
        quote! {
            #[allow(clippy::all, clippy::pedantic, clippy::nursery, non_upper_case_globals)]
            mod #module
        }
    }

    fn private_items(&self, options: &Options, out: &mut dyn FnMut(TokenStream)) {
        let path = &options.crate_path;
        if self.items.is_empty() {
            return;
        }
        out(quote!(use #path::__private::*;));
        let (mut functions, mut schemas) =
            (Functions::new(&self.program), self.schemas.iter().copied());
        self.custom.inside().into_iter().for_each(&mut *out);
        for (index, item) in self.items.iter().enumerate() {
            out(records(item, &self.custom.list(index), &mut schemas, &mut functions));
            functions.write_queued(out);
        }
        functions.tables.finish().for_each(out);
    }
}

fn formatted(tokens: &TokenStream) -> String {
    // Tokens that are not Rust would be the emitter's fault, and rustc explains that best.
    syn::parse2(tokens.clone())
        .map_or_else(|_| tokens.to_string(), |file| prettyplease::unparse(&file))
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
        settings: Settings::default(),
        kind: Kind::Tool { input: Schema::new(false.into(), None, false), output: None },
    };
    let options = Options { crate_path: crate_path.clone(), catalog: false };
    compile(&[item]).map(|compiled| compiled.to_tokens(&options)).unwrap_or_default()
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
    custom: &TokenStream,
    compiled: &mut impl Iterator<Item = CompiledSchema>,
    functions: &mut Functions<'_>,
) -> TokenStream {
    let Item { name, text, .. } = item;
    let text_ident = item.record("text");
    let name_digest = hex(Digest::STABLE.string(name));
    let formats = format_ident!("{}", format!("{:?}", item.settings.formats));
    let records = item.schemas().zip(compiled).map(|((role, schema), CompiledSchema { roots, is_huge })| {
        let ident = item.record(role);
        let (verdict, written, scannable) =
            (tables::id(roots.verdict), tables::id(roots.written), roots.scannable);
        let moves = roots.moves.map(|at| int(at.offset()));
        let moves = moves.map_or_else(|| quote!(None), |at| quote!(Some(At::new(#at))));
        let translation = format_ident!("{}", schema.translation(item.settings.translates));
        let (object, other) = if is_huge {
            (
                quote!(|members| interpret::is_valid_object(&PROGRAM, #verdict, members)),
                quote!(|value| interpret::is_valid(&PROGRAM, #verdict, value)),
            )
        } else {
            functions.entry_points(roots.verdict, &format!("{name} {role}"))
        };
        let schema_text = if let Some(span) = &schema.span {
            let (start, length) = (int(span.start), int(span.len()));
            quote!(excerpt(#text_ident, #start, #length))
        } else {
            schema.written().to_string().into_token_stream()
        };
        // An admitted schema is shallow enough to digest.
        let digest = hex(Digest::STABLE.of(schema.written().into(), 0).unwrap_or_default());
        quote! {
            pub(super) static #ident: Generated = Generated {
                object: #object,
                other: #other,
                program: &PROGRAM,
                roots: Roots { verdict: #verdict, written: #written, scannable: #scannable, moves: #moves },
                name: #name,
                name_digest: #name_digest,
                text: #text_ident,
                schema_text: #schema_text,
                digest: #digest,
                formats: Formats::#formats,
                custom: #custom,
                translation: Translation::#translation,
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
