//! Writes a program as three literals, and names the parts of it that functions refer to.

use std::collections::HashMap;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use toolgate_core::program::{At, FormatId, NodeId, ObjectRule, Pattern, Program, Text, Values};

use super::custom::format_path;
use super::literal::{hex, int};

/// A longer string is not spelled out in a function, of which there may be thousands that use it.
const LONGEST_LITERAL: usize = 256;

/// Up to this many strings a `match` beats a table.
const MOST_STRING_ARMS: usize = 160;

pub(super) struct Tables<'a> {
    program: &'a Program,
    /// The `static` for each part, by its offset. An edit to a schema moves the parts, and through
    /// these names that does not make rustc compile the functions again.
    names: HashMap<(&'static str, usize), Ident>,
    counts: HashMap<&'static str, usize>,
    statics: Vec<TokenStream>,
}

impl<'a> Tables<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, names: HashMap::new(), counts: HashMap::new(), statics: Vec::new() }
    }

    /// `PROGRAM`, and every `static` that the functions refer to.
    pub fn finish(self) -> impl Iterator<Item = TokenStream> {
        let Program { nodes, parts, pool, formats } = self.program;
        let (nodes, parts) = (Literal::byte_string(nodes), Literal::byte_string(parts));
        let layout = int(Program::LAYOUT);
        let formats = formats.iter().map(format_path);
        self.statics.into_iter().chain([
            quote! {
                #[doc = " The same schemas as data, for checking text and for reports."]
                static PROGRAM: Program = Program::new(#layout, NODES, PARTS, POOL, FORMATS);
            },
            quote!(static FORMATS: &[Format] = &[#(#formats),*];),
            quote!(static NODES: &[u8] = #nodes;),
            quote!(static PARTS: &[u8] = #parts;),
            quote!(static POOL: &str = #pool;),
        ])
    }

    /// The name of the `static` for the part at `offset`, which `define` writes if there is none.
    fn name(
        &mut self,
        prefix: &'static str,
        offset: usize,
        define: impl FnOnce(&Ident) -> TokenStream,
    ) -> Ident {
        let name = self.names.entry((prefix, offset)).or_insert_with(|| {
            let count = self.counts.entry(prefix).or_default();
            *count += 1;
            let name = format_ident!("{prefix}_{count}");
            self.statics.push(define(&name));
            name
        });
        name.clone()
    }

    /// The code of `pattern`.
    pub fn pattern(&mut self, pattern: Pattern) -> Ident {
        let (start, length) = (int(pattern.code.start.offset()), int(pattern.code.len()));
        self.name(
            "PATTERN",
            pattern.code.start.offset(),
            |name| quote!(static #name: &[u8] = part(PARTS, #start, #length);),
        )
    }

    pub fn values(&mut self, values: At<Values>) -> Ident {
        let offset = int(values.offset());
        self.name(
            "VALUES",
            values.offset(),
            |name| quote!(static #name: At<Values> = At::new(#offset);),
        )
    }

    pub fn object(&mut self, rule: At<ObjectRule>) -> Ident {
        let offset = int(rule.offset());
        self.name(
            "OBJECT",
            rule.offset(),
            |name| quote!(static #name: At<ObjectRule> = At::new(#offset);),
        )
    }

    /// The path of the `static` that checks `format`.
    pub fn format(&self, format: FormatId) -> TokenStream {
        format_path(self.program.format(format))
    }

    /// An expression of type `&str`.
    pub fn text(&self, text: Text) -> TokenStream {
        if text.range().len() <= LONGEST_LITERAL {
            let text = self.program.text(text);
            return quote!(#text);
        }
        let (start, end) = (int(text.range().start), int(text.range().end));
        quote!(&POOL[#start..#end])
    }
}

/// Whether a `match` should spell out these strings, rather than look them up in a table.
pub(super) fn fits_a_match(mut strings: impl ExactSizeIterator<Item = Text>) -> bool {
    strings.len() <= MOST_STRING_ARMS && strings.all(|text| text.range().len() <= LONGEST_LITERAL)
}

pub(super) fn id(NodeId(bits): NodeId) -> TokenStream {
    let bits = hex(bits);
    quote!(NodeId(#bits))
}
