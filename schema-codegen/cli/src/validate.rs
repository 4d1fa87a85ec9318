//! `toolgate validate`.

use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use serde::Serialize;
use toolgate::{Validator, Violations};
use toolgate_codegen::__private::{decode, syntax_error};
use toolgate_codegen::{Admitted, Inspection, Position};
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use crate::documents::{Document, Documents};
use crate::inputs::{FormatMode, with_path};
use crate::report::{Format, Report, Status, Stop, counted, shown};

/// A run shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// A schema, a tool definition, a tool list, or a directory of them.
    schema: PathBuf,
    /// JSON or JSON Lines. Without any, or for `-`, standard input is read.
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The tool to validate against, or the stem of a schema's file, if SCHEMA holds several.
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Validate against the tool's output schema instead of its input schema.
    #[arg(long)]
    output: bool,
    /// Read one document per line even if the first line is malformed.
    #[arg(long)]
    lines: bool,
    #[command(flatten)]
    formats: FormatMode,
}

pub fn run(args: &Args, report: &mut Report) -> Result<(), Stop> {
    // Exit code 1 speaks of the documents, so a refused schema must not give it.
    let validator = validator(args).inspect_err(|_| report.raise(Status::Unusable))?;
    let standard_input = [PathBuf::from("-")];
    let files = if args.files.is_empty() { &standard_input[..] } else { &args.files };
    let mut run = Run { validator, report, progress: Progress::new(files), valid: 0, invalid: 0 };
    for path in files {
        match run.file(path, args.lines) {
            Err(Stop::Failed(message)) => {
                run.progress.bar.suspend(|| run.report.failure(&message))?;
            }
            // Documents are left unchecked, so this must not look like success.
            Err(stop) if run.invalid == 0 => {
                run.report.raise(Status::Unusable);
                return Err(stop);
            }
            outcome => outcome?,
        }
    }
    let Run { report, progress, valid, invalid, .. } = run;
    drop(progress);
    if report.format == Format::Json || valid + invalid == 0 {
        return Ok(());
    }
    let documents = counted(valid + invalid, "document");
    report.text(format_args!("{documents}: {valid} valid, {invalid} invalid"))
}

fn validator(args: &Args) -> Result<Validator, Stop> {
    let builder = with_path(args.formats.builder().warnings(false), &args.schema);
    let Inspection { admitted, mut diagnostics, .. } = builder.inspect();
    // The faults of other tools in the list do not concern this one.
    let wanted = args.tool.as_deref();
    diagnostics.retain(|it| wanted.is_none() || it.name().is_none() || it.name() == wanted);
    if !diagnostics.is_empty() {
        return Err(Stop::Refused(diagnostics));
    }
    let entry = choose(&admitted, wanted)
        .map_err(|problem| Stop::Failed(format!("{} {problem}", shown(args.schema.display()))))?;
    let schema = if args.output { entry.output.as_ref() } else { Some(&entry.schema) };
    let schema = schema.ok_or_else(|| {
        Stop::Failed(format!("{} has no output schema", Printable::quoted(&entry.name)))
    })?;
    Validator::compile_with(schema, args.formats.get()).map_err(|it| Stop::Failed(it.to_string()))
}

fn choose<'a>(admitted: &'a [Admitted], wanted: Option<&str>) -> Result<&'a Admitted, String> {
    const MOST_NAMES: usize = 10;
    let names = || admitted.iter().map(|entry| entry.name.as_str());
    let mut listed: Vec<_> =
        names().take(MOST_NAMES).map(|name| Printable::quoted(name).to_string()).collect();
    if admitted.len() > MOST_NAMES {
        listed.push(format!("and {} more", admitted.len() - MOST_NAMES));
    }
    let listed = listed.join(", ");
    match (wanted, admitted) {
        (_, []) => Err("holds no tools".to_owned()),
        (None, [only]) => Ok(only),
        (None, _) => Err(format!("holds {listed}; choose one with --tool")),
        (Some(wanted), _) => {
            let matching = admitted.iter().filter(|entry| entry.name == wanted);
            matching.max_by_key(|entry| entry.is_tool).ok_or_else(|| {
                let hint = closest(wanted, names()).map_or_else(
                    || format!("it holds {listed}"),
                    |meant| format!("did you mean {}?", Printable::quoted(meant)),
                );
                format!("has no tool {}; {hint}", Printable::quoted(wanted))
            })
        }
    }
}

struct Run<'a> {
    validator: Validator,
    report: &'a mut Report,
    progress: Progress,
    valid: usize,
    invalid: usize,
}

/// The line that `--format json` prints for a document.
#[derive(Serialize)]
struct Verdict<'a> {
    file: &'a str,
    line: usize,
    valid: bool,
    #[serde(flatten)]
    violations: Option<&'a Violations>,
    #[serde(skip_serializing_if = "Option::is_none")]
    syntax: Option<&'a Syntax>,
}

/// Why a document is not JSON, with its place in the whole input.
#[derive(Serialize)]
struct Syntax {
    line: usize,
    column: usize,
    message: String,
}

impl Run<'_> {
    fn file(&mut self, path: &Path, is_lines: bool) -> Result<(), Stop> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "<stdin>".into() } else { path.to_string_lossy() };
        let unreadable = |error| Stop::Failed(format!("cannot read {}: {error}", shown(&name)));
        let reader: Box<dyn Read> = if is_stdin {
            Box::new(io::stdin().lock())
        } else {
            Box::new(File::open(path).map_err(unreadable)?)
        };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_lines = is_lines || extension == "jsonl" || extension == "ndjson";
        let mut documents = Documents::new(decode(self.progress.bar.wrap_read(reader)), is_lines);

        let mut is_empty = true;
        while let Some(document) = documents.next().map_err(unreadable)? {
            is_empty = false;
            self.document(&name, &document)?;
            // Whoever feeds a live stream sees each verdict at once; a file is printed in blocks.
            if documents.may_wait() {
                self.report.flush()?;
                self.progress.show_if_slow();
            }
        }
        if is_empty { Err(Stop::Failed(format!("{} is empty", shown(&name)))) } else { Ok(()) }
    }

    fn document(&mut self, file: &str, document: &Document<'_>) -> Result<(), Stop> {
        let violations = self.validator.validate_json(document.text).err();
        if violations.is_some() {
            self.invalid += 1;
            self.report.raise(Status::Invalid);
        } else {
            self.valid += 1;
            if self.report.format == Format::Text {
                return Ok(());
            }
        }
        let is_malformed =
            violations.iter().flat_map(Violations::iter).any(|it| it.keyword() == "json");
        let syntax = if is_malformed { Syntax::of(document) } else { None };
        let verdict = Verdict {
            file,
            line: document.line,
            valid: violations.is_none(),
            violations: violations.as_ref(),
            syntax: syntax.as_ref(),
        };
        if self.progress.shares_screen() {
            return self
                .progress
                .bar
                .suspend(|| verdict.print(self.report).and(self.report.flush()));
        }
        verdict.print(self.report)
    }
}

impl Verdict<'_> {
    fn print(&self, report: &mut Report) -> Result<(), Stop> {
        if report.format == Format::Json {
            return report.json(self);
        }
        let file = shown(self.file);
        if let Some(Syntax { line, column, message }) = self.syntax {
            return report.text(format_args!("{file}:{line}:{column}: not JSON: {message}"));
        }
        let text = self.violations.map(ToString::to_string).unwrap_or_default();
        text.lines().try_for_each(|it| report.text(format_args!("{file}:{}: {it}", self.line)))
    }
}

impl Syntax {
    fn of(document: &Document<'_>) -> Option<Self> {
        let error = syntax_error(document.text)?;
        let Position { line, column } = error.position()?;
        Some(Self { line: document.line + line - 1, column, message: error.message().to_owned() })
    }
}

/// Bytes read, drawn on standard error if that is a terminal.
struct Progress {
    bar: ProgressBar,
    is_wanted: bool,
    is_stdout_a_terminal: bool,
}

impl Progress {
    fn new(files: &[PathBuf]) -> Self {
        let size = |path: &PathBuf| Some(path.metadata().ok().filter(Metadata::is_file)?.len());
        let total: Option<u64> = files.iter().map(size).sum();
        let template = match total {
            Some(_) => "{wide_bar} {bytes} of {total_bytes}, {eta} left",
            None => "{spinner} {bytes} read",
        };
        let style = ProgressStyle::with_template(template).expect("the template is well-formed");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        // Somebody who types the documents is not waiting for them.
        let is_typed = total.is_none() && io::stdin().is_terminal();
        let is_wanted = io::stderr().is_terminal() && !is_typed;
        Self { bar, is_wanted, is_stdout_a_terminal: io::stdout().is_terminal() }
    }

    fn show_if_slow(&self) {
        if self.is_wanted && self.bar.is_hidden() && self.bar.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    fn shares_screen(&self) -> bool {
        self.is_wanted && self.is_stdout_a_terminal
    }
}
