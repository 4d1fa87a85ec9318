//! What is printed about a document or a call.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use serde::Serialize;
use serde_json::value::RawValue;
use toolgate::{Changes, Violations};
use toolgate_codegen::__private::syntax_error;
use toolgate_codegen::{Diagnostic, Position, Severity};
use toolgate_core::printable::Printable;

use super::check::Passed;
use super::documents::Document;
use super::progress::Progress;
use crate::report::{Annotation, Format, Report, Status, Stop, counted, shown};

/// With its file, the line that `--format json` prints.
#[derive(Serialize)]
pub struct Verdict<'a> {
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<&'a str>,
    pub valid: bool,
    #[serde(flatten)]
    pub violations: Option<Violations>,
    #[serde(skip_serializing_if = "Changes::is_empty")]
    pub changes: Changes,
    /// The document, or the call's arguments, as it passed.
    #[serde(skip)]
    pub text: Cow<'a, [u8]>,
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

impl<'a> Verdict<'a> {
    pub fn new(line: usize, outcome: Result<Passed<'a>, Violations>) -> Self {
        match outcome {
            Ok((text, changes)) => Self { valid: true, changes, text, ..Self::invalid(line) },
            Err(violations) => Self { violations: Some(violations), ..Self::invalid(line) },
        }
    }

    pub fn invalid(line: usize) -> Self {
        Self {
            line,
            tool: None,
            valid: false,
            violations: None,
            changes: Changes::default(),
            text: Cow::default(),
            syntax: None,
            problem: None,
        }
    }

    fn write(&self, file: &str, report: &mut Report) -> Result<(), Stop> {
        #[derive(Serialize)]
        struct Record<'a> {
            file: &'a str,
            #[serde(flatten)]
            verdict: &'a Verdict<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            repaired: Option<&'a RawValue>,
        }
        if report.format == Format::Json {
            let repaired = (!self.changes.is_empty()).then(|| serde_json::from_slice(&self.text));
            let repaired = repaired.and_then(Result::ok);
            return report.json(&Record { file, verdict: self, repaired });
        }
        let (severity, title) =
            if self.valid { (Severity::Note, "repaired") } else { (Severity::Error, "invalid") };
        let mut annotate = |line, column, message: &str| {
            let (file, line) = (Some(file), Some(line));
            report.annotate(&Annotation { severity, title, file, line, column, message })
        };
        let (file, line) = (shown(file), self.line);
        if let Some(Syntax { line, column, message }) = &self.syntax {
            let message = format!("{file}:{line}:{column}: not JSON: {message}");
            return annotate(*line, Some(*column), &message);
        }
        let tool = self.tool.map(|it| format!("{}: ", Printable::quoted(it))).unwrap_or_default();
        let text = match &self.violations {
            Some(violations) => Some(violations.to_string()),
            None => self.valid.then(|| format!("repaired {}", self.changes)),
        };
        (text.iter().chain(&self.problem).flat_map(|it| it.lines()))
            .try_for_each(|it| annotate(line, None, &format!("{file}:{line}: {tool}{it}")))
    }

    /// Writes what passed on one line. A call gets its name, as `--calls` would read it again.
    fn write_document(&self, out: &mut impl Write, is_terminal: bool) -> io::Result<()> {
        let text = String::from_utf8_lossy(&self.text);
        // Valid JSON has these only between its tokens.
        let mut line: String = text.split(['\n', '\r', '\t']).map(str::trim_ascii).collect();
        if let Some(tool) = self.tool {
            line = format!(r#"{{"name":{},"arguments":{line}}}"#, serde_json::json!(tool));
        }
        if is_terminal {
            writeln!(out, "{}", Printable::new(&line, usize::MAX))
        } else {
            writeln!(out, "{line}")
        }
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
    pub documents: &'a mut Option<Passing>,
}

/// Where `--repair` prints the documents that pass.
pub struct Passing {
    out: BufWriter<Stdout>,
    is_terminal: bool,
}

impl Passing {
    /// Takes standard output from the `report`.
    pub fn instead_of(report: &mut Report) -> Self {
        report.make_way_for("-".as_ref());
        Self { out: BufWriter::new(io::stdout()), is_terminal: io::stdout().is_terminal() }
    }
}

impl Printer<'_> {
    pub fn print(&mut self, verdict: &Verdict<'_>) -> Result<(), Stop> {
        if !verdict.valid {
            self.report.raise(Status::Invalid);
        }
        let is_news =
            !verdict.valid || !verdict.changes.is_empty() || self.report.format == Format::Json;
        if !is_news && self.documents.is_none() {
            return Ok(());
        }
        let (progress, shares_screen) = (self.progress, self.progress.shares_screen());
        let mut write = || {
            if is_news {
                verdict.write(self.file, self.report)?;
            }
            if let Some(Passing { out, is_terminal }) =
                self.documents.as_mut().filter(|_| verdict.valid)
            {
                verdict.write_document(out, *is_terminal).map_err(Stop::Output)?;
            }
            if shares_screen { self.flush() } else { Ok(()) }
        };
        if shares_screen { progress.bar.suspend(write) } else { write() }
    }

    pub fn flush(&mut self) -> Result<(), Stop> {
        self.report.flush()?;
        self.documents.as_mut().map_or(Ok(()), |it| it.out.flush().map_err(Stop::Output))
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
    repaired: usize,
    invalid: usize,
    unchecked: usize,
}

impl Tally {
    /// Counts a verdict, or the lack of one.
    pub fn add(&mut self, verdict: Option<&Verdict<'_>>) {
        *match verdict {
            Some(Verdict { valid: false, .. }) => &mut self.invalid,
            Some(verdict) if verdict.changes.is_empty() => &mut self.valid,
            Some(_) => &mut self.repaired,
            None => &mut self.unchecked,
        } += 1;
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            valid: self.valid + other.valid,
            repaired: self.repaired + other.repaired,
            invalid: self.invalid + other.invalid,
            unchecked: self.unchecked + other.unchecked,
        }
    }

    pub fn total(self) -> usize {
        self.valid + self.repaired + self.invalid + self.unchecked
    }

    /// `3 calls: 2 valid, 1 invalid`.
    pub fn sentence(self, noun: &str) -> String {
        let Self { valid, repaired, invalid, unchecked } = self;
        let repaired = if repaired > 0 { format!(", {repaired} repaired") } else { String::new() };
        let rest = if unchecked > 0 { format!(", {unchecked} not checked") } else { String::new() };
        format!("{}: {valid} valid{repaired}, {invalid} invalid{rest}", counted(self.total(), noun))
    }
}
