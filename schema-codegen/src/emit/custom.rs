//! The user's own formats, which generated code calls and the generator cannot.
//!
//! A module does not see the items of a function around it, so the user's paths are resolved outside
//! the generated module, as constants of a type that it declares.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use toolgate_core::format::Format;

use super::Item;

/// The distinct custom formats of some items.
#[derive(Default)]
pub(super) struct CustomFormats {
    /// The name of each, and the expression for its function.
    formats: Vec<(String, TokenStream)>,
    /// For each item, the indices of its own.
    of_item: Vec<Vec<usize>>,
}

impl CustomFormats {
    pub fn of(items: &[Item]) -> Self {
        let mut all = Self::default();
        for item in items {
            let conditions = item.attributes.iter().filter(|it| it.path().is_ident("cfg"));
            let conditions = quote!(#(#conditions)*);
            let indices = item.settings.custom.iter().map(|format| {
                let mut check = format.check.clone();
                // The function may be under the same `cfg`, but an item's code is written regardless.
                if !conditions.is_empty() {
                    check = quote!({ let _check = |_: &_| false; #conditions let _check = #check; _check });
                }
                let is_same = |(name, known): &(String, TokenStream)| {
                    *name == format.name && known.to_string() == check.to_string()
                };
                all.formats.iter().position(is_same).unwrap_or_else(|| {
                    all.formats.push((format.name.clone(), check));
                    all.formats.len() - 1
                })
            });
            let indices = indices.collect();
            all.of_item.push(indices);
        }
        all
    }

    /// What stands in for the format that `item` calls `name`, while its schemas are compiled.
    pub fn named(&self, item: usize, name: &str) -> Option<Format> {
        let index = self.of_item[item].iter().find(|&&index| self.formats[index].0 == name)?;
        Some(Format::deferred(*index))
    }

    /// An expression for the formats of `item`.
    pub fn list(&self, item: usize) -> TokenStream {
        let formats = self.of_item[item].iter().map(|&index| ident(index));
        quote!(&[#(#formats),*])
    }

    /// What goes beside the generated `module`.
    pub fn outside(&self, module: &Ident) -> Option<TokenStream> {
        let checks = self.formats.iter().enumerate().map(|(index, (_, check))| {
            let ident = ident(index);
            quote!(const #ident: fn(&::core::primitive::str) -> ::core::primitive::bool = #check;)
        });
        (!self.formats.is_empty()).then(|| quote!(impl #module::Checks { #(#checks)* }))
    }

    /// What goes into it.
    pub fn inside(&self) -> Option<TokenStream> {
        let formats = self.formats.iter().enumerate().map(|(index, (name, _))| {
            let ident = ident(index);
            quote!(static #ident: Format = Format::custom(#name, Checks::#ident);)
        });
        (!self.formats.is_empty()).then(|| quote!(pub(super) enum Checks {} #(#formats)*))
    }
}

/// The path of the `static` for any format.
pub(super) fn format_path(format: &Format) -> TokenStream {
    if let Some(ident) = format.deferred_index().map(ident) {
        return quote!(#ident);
    }
    let name = format_ident!("{}", format.name.to_uppercase().replace('-', "_"));
    quote!(format::#name)
}

fn ident(index: usize) -> Ident {
    format_ident!("CUSTOM_FORMAT_{index}")
}
