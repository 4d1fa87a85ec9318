//! A schema as generated code describes it.

use std::sync::OnceLock;

use serde_json::{Map, Value};
use toolgate_core::format::Formats;
use toolgate_core::program::{Program, Roots};

/// One compiled schema.
pub struct Generated {
    /// The verdict on an object.
    pub object: fn(&Map<String, Value>) -> bool,
    /// The verdict on anything else.
    pub other: fn(&Value) -> bool,
    /// What the scanner and the reports read.
    pub program: &'static Program,
    /// Where the schema starts in that.
    pub roots: Roots,
    /// The tool's name, or the stem of the schema's file.
    pub name: &'static str,
    /// The stable digest of `name`.
    pub name_digest: u64,
    /// The tool's definition, or the bare schema.
    pub text: &'static str,
    /// The schema alone.
    pub schema_text: &'static str,
    /// The stable digest of the schema.
    pub digest: u64,
    /// How `format` was compiled.
    pub formats: Formats,
    /// The schema, once something has asked for it. Validation never does.
    pub parsed: Parsed,
}

/// The schema and the definition, each parsed on first use.
pub type Parsed = OnceLock<Box<[OnceLock<Value>; 2]>>;

impl Generated {
    pub(crate) fn schema(&self) -> &Value {
        self.parse(0, self.schema_text)
    }

    pub(crate) fn definition(&self) -> &Value {
        self.parse(1, self.text)
    }

    fn parse(&self, slot: usize, text: &str) -> &Value {
        self.parsed.get_or_init(Box::default)[slot]
            .get_or_init(|| serde_json::from_str(text).expect("the build has parsed this text"))
    }
}

/// The `length` bytes of `parts` from `start`.
#[must_use]
pub const fn part(parts: &[u8], start: usize, length: usize) -> &[u8] {
    parts.split_at(start).1.split_at(length).0
}

/// The `length` bytes of `text` from `start`.
#[must_use]
pub const fn excerpt(text: &str, start: usize, length: usize) -> &str {
    text.split_at(start).1.split_at(length).0
}

/// Refuses every instance.
#[must_use]
pub fn refuse<T: ?Sized>(_: &T) -> bool {
    false
}
