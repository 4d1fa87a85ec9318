//! What bundling leaves in an entry, in the place of a schema that refers to other files.

use serde_json::Value;

use super::json::Node;
use crate::diagnostic::Source;

/// A schema with all that it refers to.
pub(crate) struct Bundle {
    /// As compact JSON.
    pub text: String,
    pub value: Value,
    pub imports: Imports,
}

/// The pointer of each definition that was added, and where that was written.
#[derive(Clone, Default)]
pub(crate) struct Imports(pub Vec<(String, Source, Node)>);

impl Imports {
    /// Where the value at `pointer` was written, if it is in a definition that was added.
    pub fn origin(&self, pointer: &str) -> Option<(&Source, &Node)> {
        self.0.iter().find_map(|(start, source, node)| {
            let rest = pointer.strip_prefix(start.as_str())?;
            (rest.is_empty() || rest.starts_with('/')).then(|| (source, node.nearest(rest)))
        })
    }
}
