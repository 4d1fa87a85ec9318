//! Errors and warnings that read like a compiler's.
//!
//! The readers produce a [`Finding`], which knows only a byte range. Placed in its file, it becomes
//! a [`Diagnostic`] with a line, a column and an excerpt. The macro places it on a token instead.

mod excerpt;
mod objection;
mod render;
mod rule;
mod source;

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use objection::Objection;
pub(crate) use rule::{Lint, Rule};
pub use rule::{Severity, allowable_codes, cannot_allow};
pub use source::Position;
pub(crate) use source::Source;

/// A fault in some text. Whatever `message` and `help` quote must have gone through `Printable`.
#[derive(Clone)]
pub(crate) struct Finding {
    pub rule: Rule,
    pub range: Range<usize>,
    pub message: String,
    pub help: String,
    subject: Option<Box<Subject>>,
}

/// The tool or schema that a finding is about.
#[derive(Clone)]
struct Subject {
    name: String,
    part: Part,
    pointer: String,
}

/// A part of a tool, or a bare schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A tool's name and other members.
    Definition,
    /// A tool's input schema.
    Input,
    /// A tool's output schema.
    Output,
    /// A schema that belongs to no tool.
    Bare,
}

impl Finding {
    pub(crate) fn new(rule: Rule, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { rule, range: 0..0, message: message.into(), help: help.into(), subject: None }
    }

    pub(crate) fn at(self, range: Range<usize>) -> Self {
        Self { range, ..self }
    }

    pub(crate) fn about(self, name: &str, part: Part, pointer: &str) -> Self {
        let subject = Subject { name: name.to_owned(), part, pointer: pointer.to_owned() };
        Self { subject: Some(Box::new(subject)), ..self }
    }

    /// The part and the pointer that it is about.
    pub(crate) fn place(&self) -> Option<(Part, &str)> {
        self.subject.as_ref().map(|subject| (subject.part, subject.pointer.as_str()))
    }

    pub(crate) fn in_source(self, source: &Source) -> Diagnostic {
        let source_at = Some((
            source.clone(),
            source.position(source.text.floor_char_boundary(self.range.start)),
        ));
        Diagnostic(Box::new(Placed { finding: self, path: Some(source.path.clone()), source_at }))
    }

    pub(crate) fn in_path(self, path: &Path) -> Diagnostic {
        Diagnostic(Box::new(Placed { finding: self, path: Some(path.into()), source_at: None }))
    }

    pub(crate) fn unplaced(self) -> Diagnostic {
        Diagnostic(Box::new(Placed { finding: self, path: None, source_at: None }))
    }
}

/// One error, warning or note. `Display` and `Debug` show it with an excerpt, as a compiler would.
#[derive(Clone)]
pub struct Diagnostic(Box<Placed>);

#[derive(Clone)]
struct Placed {
    finding: Finding,
    path: Option<Arc<Path>>,
    /// The excerpt is cut only if it is shown.
    source_at: Option<(Source, Position)>,
}

impl Diagnostic {
    /// Whether this stops the build.
    #[must_use]
    pub fn severity(&self) -> Severity {
        self.0.finding.rule.severity()
    }

    /// The stable code, such as `unresolved-reference` or `duplicate-key`.
    #[must_use]
    pub fn code(&self) -> &str {
        self.0.finding.rule.code()
    }

    /// What is wrong, as one line that is safe to print.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.0.finding.message
    }

    /// How to fix it, as one line that is safe to print.
    #[must_use]
    pub fn help(&self) -> &str {
        &self.0.finding.help
    }

    /// The name of the tool or bare schema concerned.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.0.finding.subject.as_ref().map(|subject| subject.name.as_str())
    }

    /// The JSON Pointer of the offending keyword within its schema. Empty if no keyword is at fault.
    #[must_use]
    pub fn pointer(&self) -> &str {
        self.0.finding.subject.as_ref().map_or("", |subject| &subject.pointer)
    }

    /// The file or directory concerned.
    #[must_use]
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Where in the file the fault begins.
    #[must_use]
    pub fn position(&self) -> Option<Position> {
        self.0.source_at.as_ref().map(|&(_, position)| position)
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Everything that stopped a build.
///
/// `Debug` prints the same text as `Display`, so `?` in `main` and `unwrap` both read well.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics }
    }

    /// The errors, at least one, in the order of the files. Warnings are not among them.
    #[must_use]
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.diagnostics.len() {
            1 => f.write_str("toolgate found 1 error")?,
            count => write!(f, "toolgate found {count} errors")?,
        }
        self.diagnostics.iter().try_for_each(|diagnostic| write!(f, "\n\n{diagnostic}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
