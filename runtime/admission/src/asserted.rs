//! Which formats a schema is held to.

use toolgate_core::format::{self, Format, Formats};

/// The formats to assert.
#[derive(Clone, Copy)]
pub struct Asserted<'a> {
    standard: fn(&str) -> Option<&'static Format>,
    custom: &'a dyn Fn(&str) -> Option<Format>,
    pub(crate) refuses_unknown: bool,
}

impl<'a> Asserted<'a> {
    /// None. A program that asks for no more does not link the checkers.
    pub const NONE: Self = Self { standard: |_| None, custom: &|_| None, refuses_unknown: false };

    /// The standard formats as `formats` says and, in any mode, those that `custom` finds by name.
    #[must_use]
    pub fn new(formats: Formats, custom: &'a dyn Fn(&str) -> Option<Format>) -> Self {
        let standard =
            if formats == Formats::Annotation { Self::NONE.standard } else { format::named };
        Self { standard, custom, refuses_unknown: formats == Formats::Assertion }
    }

    pub(crate) fn named(self, name: &str) -> Option<Format> {
        (self.custom)(name).or_else(|| (self.standard)(name).copied())
    }
}
