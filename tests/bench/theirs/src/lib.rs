//! Every set as the jsonschema crate's macro compiles it, in the corpus's order.

use std::fmt::Write;

use serde_json::Value;

/// One compiled schema.
pub struct Macro {
    pub is_valid: fn(&Value) -> bool,
    /// Every error as a line of text. Only the catalogs have invalid instances.
    pub report: Option<fn(&Value) -> String>,
}

pub fn report<'a>(errors: impl Iterator<Item = jsonschema::ValidationError<'a>>) -> String {
    errors.fold(String::new(), |mut text, error| {
        _ = writeln!(text, "{}: {error}", error.instance_path());
        text
    })
}

include!(concat!(env!("OUT_DIR"), "/sets.rs"));
