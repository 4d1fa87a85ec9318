//! What bundling leaves in an entry, in the place of a schema that refers to other files.

use serde_json::Value;

use super::json::Node;
use crate::diagnostic::Source;

/// A schema with all that it refers to.
pub(crate) struct Bundle<'a> {
    /// As compact JSON.
    pub text: String,
    pub value: Value,
    /// The pointer of each definition that was added, and where that was written.
    pub imports: Vec<(String, &'a Source, &'a Node)>,
}

impl<'a> Bundle<'a> {
    /// Where the value at `pointer` was written, if it is in a definition that was added.
    pub fn origin(&self, pointer: &str) -> Option<(&'a Source, &'a Node)> {
        self.imports.iter().find_map(|(start, source, node)| {
            let rest = pointer.strip_prefix(start.as_str())?;
            (rest.is_empty() || rest.starts_with('/')).then(|| (*source, node.nearest(rest)))
        })
    }
}
