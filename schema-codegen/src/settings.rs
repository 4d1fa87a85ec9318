//! How the schemas of an item are read, which the builder and the macro both set.

use proc_macro2::TokenStream;
use toolgate_core::format::Formats;

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub formats: Formats,
    pub translates: bool,
    /// Only for a catalog.
    pub bundles: bool,
    pub custom: Vec<CustomFormat>,
}

/// A format that one of the user's functions checks.
#[derive(Clone)]
pub(crate) struct CustomFormat {
    pub name: String,
    /// An expression for the function, in the scope of the public `static`s.
    pub check: TokenStream,
}

impl Settings {
    /// Of two functions for one name, the later counts.
    pub fn add_format(&mut self, name: String, check: TokenStream) {
        self.custom.retain(|format| format.name != name);
        self.custom.push(CustomFormat { name, check });
    }
}
