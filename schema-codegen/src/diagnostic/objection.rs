//! What the command's own checks find, which reads like any other diagnostic.

use std::path::Path;

use super::{Diagnostic, Finding, Rule, Severity};

/// A fault that has yet to be placed. Its text must be safe to print.
pub struct Objection {
    /// Whether it fails the check.
    pub severity: Severity,
    /// The stable code.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// How to fix it.
    pub help: String,
}

impl Objection {
    /// A diagnostic about a whole file.
    #[must_use]
    pub fn in_path(self, path: &Path) -> Diagnostic {
        self.into_finding().in_path(path)
    }

    pub(crate) fn into_finding(self) -> Finding {
        Finding::new(Rule::Command(self.severity, self.code), self.message, self.help)
    }
}
