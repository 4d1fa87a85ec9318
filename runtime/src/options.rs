//! How a schema is read at run time.

use toolgate_core::format::{Format, Formats};

/// How the fallback reads a schema. The default is the strict policy, with `format` as an annotation.
///
/// ```
/// # #[cfg(feature = "dynamic")] {
/// use toolgate::{Options, Validator, serde_json::json};
///
/// let options = Options::new().translate(true).format("sku", |text| text.starts_with("SKU-"));
/// let schema = json!({ "type": "string", "format": "sku", "nullable": true });
/// let validator = Validator::compile_with(&schema, options).unwrap();
///
/// assert!(validator.is_valid(&json!(null)) && validator.is_valid(&json!("SKU-1")));
/// assert!(!validator.is_valid(&json!("1")));
/// # }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) formats: Formats,
    pub(crate) translates: bool,
    pub(crate) custom: Vec<Format>,
}

impl Options {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the standard formats are asserted, and what becomes of unknown names.
    pub fn formats(self, formats: Formats) -> Self {
        Self { formats, ..self }
    }

    /// Asserts the format `name` on strings with `check`, whatever [`formats`](Self::formats) says.
    /// It takes the place of a standard format, or an earlier function, of that name.
    pub fn format(mut self, name: &'static str, check: fn(&str) -> bool) -> Self {
        self.custom.retain(|format| format.name != name);
        self.custom.push(Format::custom(name, check));
        self
    }

    /// Sets whether to admit older drafts, the schemas of OpenAPI and Gemini, and the regex spellings
    /// of other languages, by translating a private copy.
    pub fn translate(self, translates: bool) -> Self {
        Self { translates, ..self }
    }

    pub(crate) fn custom(&self, name: &str) -> Option<Format> {
        self.custom.iter().find(|format| format.name == name).copied()
    }
}

impl From<Formats> for Options {
    fn from(formats: Formats) -> Self {
        Self::new().formats(formats)
    }
}

impl From<&Self> for Options {
    fn from(options: &Self) -> Self {
        options.clone()
    }
}
