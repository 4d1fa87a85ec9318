//! What is printed about a document or a call.

use serde::Serialize;
use toolgate::Violations;
use toolgate_codegen::__private::syntax_error;
use toolgate_codegen::{Diagnostic, Position};
use toolgate_core::printable::Printable;

use super::documents::Document;
use super::progress::Progress;
use crate::report::{Format, Report, Status, Stop, counted, shown};

/// With its file, the line that `--format json` prints.
#[derive(Serialize)]
pub struct Verdict<'a> {
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<&'a str>,
    pub valid: bool,
    #[serde(flatten)]
    pub violations: Option<Violations>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub syntax: Option<Syntax>,
    /// Why a call is invalid whatever its arguments are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// Why a document is not JSON, with its place in the whole input.
#[derive(Serialize)]
pub struct Syntax {
    line: usize,
    column: usize,
    message: String,
}

impl Verdict<'_> {
    pub fn new(line: usize, violations: Option<Violations>) -> Self {
        Self { valid: violations.is_none(), violations, ..Self::invalid(line) }
    }

    pub fn invalid(line: usize) -> Self {
        Self { line, tool: None, valid: false, violations: None, syntax: None, problem: None }
    }

    fn write(&self, file: &str, report: &mut Report) -> Result<(), Stop> {
        #[derive(Serialize)]
        struct Record<'a> {
            file: &'a str,
            #[serde(flatten)]
            verdict: &'a Verdict<'a>,
        }
        if report.format == Format::Json {
            return report.json(&Record { file, verdict: self });
        }
        let file = shown(file);
        if let Some(Syntax { line, column, message }) = &self.syntax {
            return report.text(format_args!("{file}:{line}:{column}: not JSON: {message}"));
        }
        let tool = self.tool.map(|it| format!("{}: ", Printable::quoted(it))).unwrap_or_default();
        let text = self.violations.as_ref().map(ToString::to_string);
        (text.iter().chain(&self.problem).flat_map(|it| it.lines()))
            .try_for_each(|it| report.text(format_args!("{file}:{}: {tool}{it}", self.line)))
    }
}

impl Syntax {
    pub fn of(document: &Document<'_>) -> Option<Self> {
        let error = syntax_error(document.text)?;
        let Position { line, column } = error.position()?;
        Some(Self { line: document.line + line - 1, column, message: error.message().to_owned() })
    }
}

/// Prints the verdicts on one file, around the progress bar.
pub struct Printer<'a> {
    pub file: &'a str,
    pub report: &'a mut Report,
    pub progress: &'a Progress,
}

impl Printer<'_> {
    pub fn print(&mut self, verdict: &Verdict<'_>) -> Result<(), Stop> {
        if !verdict.valid {
            self.report.raise(Status::Invalid);
        } else if self.report.format == Format::Text {
            return Ok(());
        }
        if self.progress.shares_screen() {
            let write = || verdict.write(self.file, self.report).and(self.report.flush());
            return self.progress.bar.suspend(write);
        }
        verdict.write(self.file, self.report)
    }

    /// Shows why a tool that was called cannot be checked.
    pub fn refusal(&mut self, errors: &[Diagnostic]) -> Result<(), Stop> {
        if errors.is_empty() {
            return Ok(());
        }
        self.report.raise(Status::Unusable);
        self.progress.bar.suspend(|| self.report.result(errors, "", serde_json::json!({})))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    valid: usize,
    invalid: usize,
    unchecked: usize,
}

impl Tally {
    /// Counts a verdict, or the lack of one.
    pub fn add(&mut self, is_valid: Option<bool>) {
        *match is_valid {
            Some(true) => &mut self.valid,
            Some(false) => &mut self.invalid,
            None => &mut self.unchecked,
        } += 1;
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            valid: self.valid + other.valid,
            invalid: self.invalid + other.invalid,
            unchecked: self.unchecked + other.unchecked,
        }
    }

    pub fn total(self) -> usize {
        self.valid + self.invalid + self.unchecked
    }

    /// `3 calls: 2 valid, 1 invalid`.
    pub fn sentence(self, noun: &str) -> String {
        let Self { valid, invalid, unchecked } = self;
        let rest = if unchecked > 0 { format!(", {unchecked} not checked") } else { String::new() };
        format!("{}: {valid} valid, {invalid} invalid{rest}", counted(self.total(), noun))
    }
}
