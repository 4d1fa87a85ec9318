//! The limits on a schema's size.

use serde_json::Value;
use toolgate_core::pointer;
use toolgate_core::refusal::{BuildError, Code};
use toolgate_core::view::View;

use crate::document::sorted;

/// The most text that a schema may take.
pub const MAX_SCHEMA_BYTES: usize = 8 << 20;

/// The most levels of JSON nesting in a schema.
pub const MAX_SCHEMA_DEPTH: usize = 64;

/// The most subschemas in a schema, after `$dynamicRef` is expanded.
pub(crate) const MAX_SUBSCHEMAS: usize = 100_000;

/// Measures `schema`, without following it past the limits.
///
/// # Errors
/// If it is too deep or too large.
pub fn check_bounds(schema: View<'_>) -> Result<Size, BuildError> {
    let mut size = Size::default();
    size.add(schema, 0);
    if size.bytes > MAX_SCHEMA_BYTES {
        let message = format!("the schema is over {} MiB of text", MAX_SCHEMA_BYTES >> 20);
        return Err(BuildError::new(Code::Limit, "", message, "shorten or split it"));
    }
    if size.depth > MAX_SCHEMA_DEPTH {
        return Err(BuildError::new(
            Code::Limit,
            too_deep(schema, 0).unwrap_or_default(),
            format!("the schema is nested more than {MAX_SCHEMA_DEPTH} levels deep"),
            "move the inner schemas to definitions and refer to them with `$ref`",
        ));
    }
    Ok(size)
}

pub(crate) fn too_many_subschemas(pointer: String) -> BuildError {
    BuildError::new(
        Code::Limit,
        pointer,
        format!("the schema expands to more than {MAX_SUBSCHEMAS} subschemas"),
        "split it, or use fewer dynamic anchors",
    )
}

/// The size of the shortest text for a value, with every number counted as one digit.
#[derive(Default)]
pub struct Size {
    pub(crate) bytes: usize,
    pub(crate) depth: usize,
}

impl Size {
    fn add(&mut self, value: View<'_>, depth: usize) {
        if matches!(value, View::Array(_) | View::Object(_)) {
            self.depth = self.depth.max(depth + 1);
        }
        if depth > MAX_SCHEMA_DEPTH || self.bytes > MAX_SCHEMA_BYTES {
            return;
        }
        match value {
            View::Null | View::Bool(_) => self.bytes += "null".len(),
            View::Number(_) => self.bytes += 1,
            View::String(text) => self.bytes += text.len() + r#""""#.len(),
            View::Array(items) => {
                self.bytes += items.len() + 1;
                for item in items {
                    self.add(item.into(), depth + 1);
                }
            }
            View::Object(members) => {
                self.bytes += 1;
                for (name, value) in members {
                    self.bytes += name.len() + r#""":,"#.len();
                    self.add(value.into(), depth + 1);
                }
            }
        }
    }
}

/// The pointer of the first container that is nested too deeply.
fn too_deep(value: View<'_>, depth: usize) -> Option<String> {
    let below = |child: &Value| too_deep(child.into(), depth + 1);
    match value {
        View::Array(_) | View::Object(_) if depth == MAX_SCHEMA_DEPTH => Some(String::new()),
        View::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, item)| below(item).map(|rest| format!("/{index}{rest}"))),
        View::Object(members) => sorted(members).find_map(|(name, value)| {
            below(value).map(|rest| format!("/{}{rest}", pointer::escape(name)))
        }),
        _ => None,
    }
}
