//! A schema as generated code describes it.

use std::sync::OnceLock;

use serde_json::{Map, Value};
use toolgate_core::format::{Format, Formats};
use toolgate_core::program::{Program, Roots};

use crate::options::Options;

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
    /// The custom formats that it was compiled with.
    pub custom: &'static [Format],
    /// What translation does to the schema.
    pub translation: Translation,
    /// The schema, once something has asked for it. Validation never does.
    pub parsed: Parsed,
}

/// Whether translation changes a schema, and whether it was on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Translation {
    /// It is the same either way.
    Needless,
    /// It was compiled as translated.
    Applied,
    /// It was compiled as written, and translation would change it.
    Withheld,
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

    /// Whether it reads its schema as `options` would, and asserts at least as much.
    pub(crate) fn serves(&self, options: &Options) -> bool {
        let other_way =
            if options.translates { Translation::Withheld } else { Translation::Applied };
        let is_missed =
            |format: &Format| !self.custom.contains(format) && names(self.schema(), format.name);
        self.translation != other_way
            && self.formats >= options.formats
            && !options.custom.iter().any(is_missed)
    }
}

/// Whether `format` is named anywhere in `value`.
fn names(value: &Value, format: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| names(item, format)),
        Value::Object(members) => {
            value["format"] == format || members.values().any(|member| names(member, format))
        }
        _ => false,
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
