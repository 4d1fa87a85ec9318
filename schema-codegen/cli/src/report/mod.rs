//! Everything that the command prints, and its exit code.

mod github;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::slice;

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};
use toolgate_codegen::{Diagnostic, Severity};
use toolgate_core::printable::Printable;

pub use self::github::Annotation;
use crate::output;

/// What messages call the tools that a server has just listed, which are in no file.
pub const SERVER_LIST_LABEL: &str = "the server's list";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people.
    Text,
    /// One JSON object per line, on standard output.
    Json,
    /// Annotations for GitHub Actions, on standard output.
    Github,
}

/// The exit code. The worst that happened counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Valid = 0,
    Invalid = 1,
    Unusable = 2,
}

/// Why a command stopped early.
pub enum Stop {
    /// A message that is safe to print.
    Failed(String),
    Refused(Vec<Diagnostic>),
    /// Standard output could not be written.
    Output(io::Error),
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(vec![diagnostic])
    }
}

pub struct Report {
    pub format: Format,
    status: Status,
    out: BufWriter<Box<dyn Write>>,
}

impl Report {
    pub fn new(format: Format) -> Self {
        Self { format, status: Status::Valid, out: BufWriter::new(Box::new(io::stdout())) }
    }

    /// Moves the report to standard error if `output` is standard output. Call it before printing.
    pub fn make_way_for(&mut self, output: &Path) {
        if output::is_standard(output) {
            self.out = BufWriter::new(Box::new(io::stderr()));
        }
    }

    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn is_well(&self) -> bool {
        self.status == Status::Valid
    }

    /// Shows people a diagnostic that is no part of the result.
    pub fn remark(&self, diagnostic: &Diagnostic) {
        match self.format {
            Format::Text => show(slice::from_ref(diagnostic)),
            Format::Github => to_stderr(github::inert(&diagnostic.to_line())),
            Format::Json => {}
        }
    }

    pub fn text(&mut self, line: impl Display) -> Result<(), Stop> {
        if self.format == Format::Github {
            return line.to_string().split('\n').try_for_each(|it| self.line(github::inert(it)));
        }
        self.line(line)
    }

    /// Prints the annotation for GitHub, and otherwise its message.
    pub fn annotate(&mut self, annotation: &Annotation<'_>) -> Result<(), Stop> {
        if self.format == Format::Github {
            self.line(annotation)
        } else {
            self.line(annotation.message)
        }
    }

    fn line(&mut self, line: impl Display) -> Result<(), Stop> {
        writeln!(self.out, "{line}").map_err(Stop::Output)
    }

    pub fn json(&mut self, record: &impl Serialize) -> Result<(), Stop> {
        serde_json::to_writer(&mut self.out, record).map_err(|error| Stop::Output(error.into()))?;
        self.line("")
    }

    pub fn flush(&mut self) -> Result<(), Stop> {
        self.out.flush().map_err(Stop::Output)
    }

    /// Prints a command's result: diagnostics and a sentence, or `record` with the diagnostics in it.
    pub fn result(
        &mut self,
        diagnostics: &[Diagnostic],
        sentence: &str,
        mut record: Value,
    ) -> Result<(), Stop> {
        self.raise(diagnostics.iter().map(status_of).max().unwrap_or(Status::Valid));
        if self.format == Format::Json {
            record["ok"] = self.is_well().into();
            record["diagnostics"] = diagnostics.iter().map(to_json).collect();
            return self.json(&record);
        }
        if self.format == Format::Github {
            diagnostics.iter().try_for_each(|it| self.annotate_diagnostic(it))?;
        } else {
            show(diagnostics);
        }
        if sentence.is_empty() { Ok(()) } else { self.text(sentence) }
    }

    fn annotate_diagnostic(&mut self, diagnostic: &Diagnostic) -> Result<(), Stop> {
        self.annotate(&Annotation {
            severity: diagnostic.severity(),
            title: diagnostic.code(),
            file: diagnostic.path().map(Path::to_string_lossy).as_deref(),
            line: diagnostic.position().map(|position| position.line),
            column: diagnostic.position().map(|position| position.column),
            message: &diagnostic.to_line(),
        })
    }

    /// Reports something that could not be done. The command may go on with other input.
    pub fn failure(&mut self, message: &str) -> Result<(), Stop> {
        self.raise(Status::Unusable);
        if self.format == Format::Json {
            return self.json(&json!({ "ok": false, "error": message }));
        }
        self.error(message)
    }

    /// Shows people an error that concerns no place in a file.
    pub fn error(&mut self, message: &str) -> Result<(), Stop> {
        if self.format == Format::Github {
            let (severity, title) = (Severity::Error, "toolgate");
            let (file, line, column) = (None, None, None);
            return self.annotate(&Annotation { severity, title, file, line, column, message });
        }
        let flushed = self.flush();
        to_stderr(format_args!("error: {message}"));
        flushed
    }

    pub fn finish(mut self, outcome: Result<(), Stop>) -> ExitCode {
        let reported = match outcome {
            Err(Stop::Failed(message)) => self.failure(&message),
            Err(Stop::Refused(diagnostics)) => self.result(&diagnostics, "", json!({})),
            other => other,
        };
        if let Err(Stop::Output(error)) = reported.and_then(|()| self.flush())
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            to_stderr(format_args!("error: cannot write to standard output: {error}"));
            self.raise(Status::Unusable);
        }
        ExitCode::from(self.status as u8)
    }
}

/// Shows people `diagnostics`. Past the first few screens, each gets a line and no excerpt.
fn show(diagnostics: &[Diagnostic]) {
    const MOST_EXCERPTS: usize = 100;
    let (first, rest) = diagnostics.split_at(diagnostics.len().min(MOST_EXCERPTS));
    let has_colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    for diagnostic in first {
        let text = if has_colour { diagnostic.to_colored_string() } else { diagnostic.to_string() };
        to_stderr(text + "\n");
    }
    let mut out = BufWriter::new(io::stderr().lock());
    let _ = rest.iter().try_for_each(|it| {
        writeln!(out, "{}[{}]: {}", it.severity().as_str(), it.code(), it.to_sentence())
    });
}

/// Colours are dropped unless this is a terminal. If it is closed, there is nobody left to tell.
fn to_stderr(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn status_of(diagnostic: &Diagnostic) -> Status {
    match (diagnostic.severity(), diagnostic.code()) {
        (Severity::Warning | Severity::Note, _) => Status::Valid,
        (_, "unreadable" | "unwritable" | "no-files" | "invalid-encoding" | "invalid-setting") => {
            Status::Unusable
        }
        _ => Status::Invalid,
    }
}

fn to_json(diagnostic: &Diagnostic) -> Value {
    json!({
        "severity": diagnostic.severity().as_str(),
        "code": diagnostic.code(),
        "message": diagnostic.message(),
        "help": diagnostic.help(),
        "file": diagnostic.path().map(Path::to_string_lossy),
        "line": diagnostic.position().map(|position| position.line),
        "column": diagnostic.position().map(|position| position.column),
        "name": diagnostic.name(),
        "pointer": diagnostic.pointer(),
    })
}

/// A path, or other people's message, made safe for a terminal.
pub fn shown(text: impl Display) -> String {
    Printable::new(&text.to_string(), 1000).to_string()
}

/// `1 tool`, `2 tools`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
