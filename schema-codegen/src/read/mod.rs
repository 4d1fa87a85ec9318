//! From paths to the tools and schemas that they hold.
//!
//! [`walk`] finds the files, [`text`] decodes each, and [`json`] makes a tree that remembers where
//! everything stood. [`shape`] tells what kind of file that is, [`list`] goes through its tools,
//! and [`tool`] reads each of them into an [`entry`].

mod arguments;
pub(crate) mod bundled;
mod causes;
pub(crate) mod entry;
pub(crate) mod json;
mod list;
mod request;
mod resemblance;
pub(crate) mod shape;
pub(crate) mod syntax;
pub(crate) mod text;
pub(crate) mod tool;
pub(crate) mod walk;

use std::io;
use std::path::Path;

use json::Node;
use syntax::TrailingCommas;
use walk::Input;

use crate::diagnostic::{Diagnostic, Source};

/// A file that holds well-formed JSON.
pub(crate) struct Document {
    pub source: Source,
    pub root: Node,
}

impl Document {
    /// Reads `path`, which is relative to `base` and is shown as it is given.
    pub(crate) fn read(base: &Path, path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(text::read(base, path)?)
    }

    /// Reads one of the inputs that [`walk::files`] gives.
    pub(crate) fn of(input: &Input) -> Result<Self, Diagnostic> {
        match input {
            Input::Directory(path) | Input::File(path) => Self::read(Path::new(""), path),
            Input::Text(label, bytes) => Self::parse(text::read_from(&**bytes, label)?),
            Input::Standard => Self::parse(text::read_from(io::stdin().lock(), input.path())?),
        }
    }

    fn parse(source: Source) -> Result<Self, Diagnostic> {
        match Node::parse(&source.text, TrailingCommas::Refused) {
            Ok(root) => Ok(Self { source, root }),
            Err(finding)
                if walk::is_yaml(&source.path) && finding.rule.code() == "invalid-json" =>
            {
                Err(causes::yaml().at(finding.range).in_source(&source))
            }
            Err(finding) => Err(finding.in_source(&source)),
        }
    }
}

/// Why a document is not JSON, in the words that a schema file would get.
#[must_use]
pub fn syntax_error(bytes: &[u8]) -> Option<Diagnostic> {
    match text::from_utf8(Path::new(""), bytes.to_vec()) {
        Ok(source) => {
            let finding = syntax::fault(&source.text)?;
            Some(causes::bare_returns(&source.text, &finding).unwrap_or(finding).in_source(&source))
        }
        Err(diagnostic) => Some(diagnostic),
    }
}
