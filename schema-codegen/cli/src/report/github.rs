//! The workflow commands by which GitHub Actions marks a line of a file.

use std::fmt;

use toolgate_codegen::Severity;

use super::SERVER_LIST_LABEL;
use crate::inputs::STANDARD_INPUT_LABEL;

/// A message about a place. Displays as one workflow command, whatever its text holds.
pub struct Annotation<'a> {
    pub severity: Severity,
    /// A short heading, such as a diagnostic's code.
    pub title: &'a str,
    pub file: Option<&'a str>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    /// Safe to print. The job's log shows nothing else, so it should name the place too.
    pub message: &'a str,
}

impl fmt::Display for Annotation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const IN_MESSAGE: &[char] = &['%'];
        const IN_PROPERTY: &[char] = &['%', ':', ','];
        let command = match self.severity {
            Severity::Note => "notice",
            other => other.as_str(),
        };
        write!(f, "::{command} title={}", escaped(self.title, IN_PROPERTY))?;
        if let Some(file) =
            self.file.filter(|file| ![STANDARD_INPUT_LABEL, SERVER_LIST_LABEL].contains(file))
        {
            // GitHub matches the path against the repository's as text.
            write!(f, ",file={}", escaped(file.trim_start_matches("./"), IN_PROPERTY))?;
            for (key, number) in [("line", self.line), ("col", self.column)] {
                number.map_or(Ok(()), |number| write!(f, ",{key}={number}"))?;
            }
        }
        write!(f, "::{}", escaped(self.message, IN_MESSAGE))
    }
}

/// `text` with line breaks, other control characters and those that are `special` percent-encoded.
fn escaped(text: &str, special: &[char]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let mut written = 0;
        for (at, found) in text.match_indices(|it: char| it.is_control() || special.contains(&it)) {
            f.write_str(&text[written..at])?;
            found.bytes().try_for_each(|byte| write!(f, "%{byte:02X}"))?;
            written = at + found.len();
        }
        f.write_str(&text[written..])
    })
}

/// A plain line in which the runner finds no command. It takes `::` at the start and `##[` anywhere.
pub fn inert(line: &str) -> String {
    let line = line.replace("##[", "##\\u005b");
    if line.trim_start().starts_with("::") { line.replacen(':', "\\u003a", 1) } else { line }
}
