//! `toolgate validate`.

mod calls;
mod check;
mod documents;
mod envelope;
mod log;
mod progress;
mod raw;
mod schemas;
mod verdict;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use toolgate::{Validator, Violations};
use toolgate_codegen::__private::decode;
use toolgate_core::printable::Printable;

use self::check::Check;
use self::documents::{Document, Documents, Layout};
use self::envelope::Guard;
use self::log::Log;
use self::progress::Progress;
use self::schemas::{Schemas, compile};
use self::verdict::{Passing, Printer, Syntax, Tally, Verdict};
use crate::inputs::{self, Reading};
use crate::report::{Format, Report, Status, Stop, shown};

#[derive(clap::Args)]
pub struct Args {
    /// A schema, a tool definition, a tool list, or a directory of them; `-` for standard input.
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
    /// Find the tool calls in logs or transcripts, and check each against the tool that it names.
    #[arg(long, conflicts_with = "output")]
    calls: bool,
    /// Read one document per line even if the first line is malformed.
    #[arg(long)]
    lines: bool,
    #[command(flatten)]
    check: Check,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: &Args, report: &mut Report) -> Result<(), Stop> {
    let standard_input = [PathBuf::from("-")];
    let files = if args.files.is_empty() { &standard_input[..] } else { &args.files };
    inputs::share_no_input(files.iter().chain([&args.schema]))?;
    let prints_documents = args.check.repair && report.format == Format::Text;
    let documents = &mut prints_documents.then(|| Passing::instead_of(report));
    let schemas = Schemas::read(args.reading.builder(), &args.schema);
    // These may explain why a tool is missing, or why there was only one to choose.
    schemas.with_code("yaml-file").for_each(|it| report.remark(it));
    if args.tool.is_none() && !args.calls {
        schemas.with_code("passed-over").for_each(|it| report.remark(it));
    }
    // Exit code 1 speaks of the documents, so a refused schema must not give it.
    let mut job = Job::new(args, &schemas).inspect_err(|_| report.raise(Status::Unusable))?;
    let progress = Progress::new(files, prints_documents);
    for path in files {
        let file = &inputs::label(path);
        let mut out = Printer { file, report, progress: &progress, documents };
        let outcome = job.file(args, path, &mut out);
        match out.flush().and(outcome) {
            Err(Stop::Failed(message)) => progress.bar.suspend(|| report.failure(&message))?,
            // Documents are left unchecked, so this must not look like success.
            Err(stop) if report.is_well() => {
                report.raise(Status::Unusable);
                return Err(stop);
            }
            outcome => outcome?,
        }
    }
    drop(progress);
    match job {
        _ if report.format == Format::Json => Ok(()),
        Job::Documents { tally, .. } if tally.total() == 0 => Ok(()),
        Job::Documents { tally, .. } => report.text(tally.sentence("document")),
        Job::Calls(log) => log.summary().iter().try_for_each(|line| report.text(line)),
    }
}

enum Job<'a> {
    /// Each document is checked against one schema.
    Documents {
        validator: Validator,
        guard: Option<Box<Guard>>,
        tally: Tally,
    },
    Calls(Log<'a>),
}

impl<'a> Job<'a> {
    fn new(args: &'a Args, schemas: &'a Schemas) -> Result<Self, Stop> {
        let (wanted, options) = (args.tool.as_deref(), args.reading.options());
        if args.calls {
            let has_tools = schemas.tools().next().is_some();
            schemas.require(|_| !has_tools)?;
            if !has_tools {
                return Err(schemas.failure("holds no tools for calls to name"));
            }
            wanted.map(|_| schemas.choose(wanted)).transpose()?;
            return Ok(Self::Calls(Log::new(schemas, wanted, options, args.check)));
        }
        let entry = schemas.choose(wanted)?;
        let schema = if args.output { entry.output.as_ref() } else { Some(&entry.schema) };
        let schema = schema.ok_or_else(|| {
            Stop::Failed(format!("{} has no output schema", Printable::quoted(&entry.name)))
        })?;
        let guard = (entry.is_tool && !args.output).then(|| Box::new(Guard::new(schema)));
        Ok(Self::Documents {
            validator: compile(schema, &options)?,
            guard,
            tally: Tally::default(),
        })
    }

    fn file(&mut self, args: &Args, path: &Path, out: &mut Printer<'_>) -> Result<(), Stop> {
        let name = shown(out.file);
        let unreadable = |error| Stop::Failed(format!("cannot read {name}: {error}"));
        let reader: Box<dyn Read> = if path == "-" {
            Box::new(io::stdin().lock())
        } else {
            Box::new(File::open(path).map_err(unreadable)?)
        };
        let reader = decode(out.progress.bar.wrap_read(reader)).map_err(unreadable)?;
        let mut documents = Documents::new(reader, args.layout(path));

        let (mut is_empty, mut has_checked) = (true, false);
        while let Some(document) = documents.next().map_err(unreadable)? {
            is_empty = false;
            has_checked |= self.document(args.check, &document, out)?;
            // Whoever feeds a live stream sees each verdict at once; a file is printed in blocks.
            if documents.may_wait() {
                out.flush()?;
                out.progress.show_if_slow();
            }
        }
        let problem = match &args.tool {
            _ if has_checked => return Ok(()),
            _ if is_empty => "is empty".to_owned(),
            _ if matches!(self, Self::Calls(log) if log.malformed > 0) => {
                "holds no tool call in well-formed JSON".to_owned()
            }
            Some(tool) => format!("holds no call of {}", Printable::quoted(tool)),
            None => "holds no tool call; --calls reads whole messages, \
                     not bare arguments or the pieces of a stream"
                .to_owned(),
        };
        Err(Stop::Failed(format!("{name} {problem}")))
    }

    /// Checks what there is to check in `document`, and says whether there was anything.
    fn document(
        &mut self,
        check: Check,
        document: &Document<'_>,
        out: &mut Printer<'_>,
    ) -> Result<bool, Stop> {
        let (validator, guard, tally) = match self {
            Self::Documents { validator, guard, tally } => (validator, guard, tally),
            Self::Calls(log) => return log.check(document, out),
        };
        if guard.as_ref().is_some_and(|guard| guard.is_envelope(document.text)) {
            return Err(Stop::Failed(format!(
                "{}:{} holds a whole tool call, not its arguments; check it with --calls",
                shown(out.file),
                document.line,
            )));
        }
        let verdict = Verdict::new(document.line, check.run(validator, document.text));
        tally.add(Some(&verdict));
        let is_malformed =
            verdict.violations.iter().flat_map(Violations::iter).any(|it| it.keyword() == "json");
        let syntax = if is_malformed { Syntax::of(document) } else { None };
        out.print(&Verdict { syntax, ..verdict }).map(|()| true)
    }
}

impl Args {
    fn layout(&self, path: &Path) -> Layout {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            _ if self.lines => Layout::Lines,
            _ if self.calls => Layout::Log,
            Some("jsonl" | "ndjson") => Layout::NamedLines,
            _ => Layout::Unknown,
        }
    }
}
