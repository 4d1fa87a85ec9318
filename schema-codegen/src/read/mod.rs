//! From paths to the tools and schemas that they hold.
//!
//! [`walk`] finds the files, [`source`] turns each into text, [`json`] into a tree that remembers
//! where everything stood, and [`shape`] finds the [`entry`]s in that tree.

pub(crate) mod entry;
pub(crate) mod json;
pub(crate) mod shape;
pub(crate) mod source;
mod syntax;
pub(crate) mod walk;

use std::path::Path;

use json::{Node, TrailingCommas};
use source::Source;

use crate::Diagnostic;

/// A file that holds well-formed JSON.
pub(crate) struct Document {
    pub source: Source,
    pub root: Node,
}

impl Document {
    /// Reads `path`, which is relative to `base` and is shown as it is given.
    pub(crate) fn read(base: &Path, path: &Path) -> Result<Self, Diagnostic> {
        let source = Source::read(base, path)?;
        match Node::parse(&source.text, TrailingCommas::Refused) {
            Ok(root) => Ok(Self { source, root }),
            Err(finding) => Err(finding.in_source(&source)),
        }
    }
}

/// Why `bytes` are not JSON, in the words that a schema file would get.
#[must_use]
pub fn syntax_error(bytes: &[u8]) -> Option<Diagnostic> {
    match Source::from_utf8(Path::new(""), bytes.to_vec()) {
        Ok(source) => syntax::parse(&source.text, TrailingCommas::Refused)
            .err()
            .map(|finding| finding.in_source(&source)),
        Err(diagnostic) => Some(diagnostic),
    }
}
