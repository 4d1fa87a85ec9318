//! `toolgate snapshot`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::runtime;
use toolgate_codegen::__private::decode;
use toolgate_mcp::paging::Page;
use toolgate_mcp::snapshot::{MOST_FILE_BYTES, Snapshot};
use toolgate_proxy::{Error, fetch_tools};

use crate::report::{Format, Report, Status, Stop, counted, shown};
use crate::server::{Server, seconds};
use crate::{diff, output};

#[derive(clap::Args)]
pub struct Args {
    /// The JSON file to write, or - for standard output.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write nothing; if the file differs from the list, print the changes and exit with 1.
    #[arg(long)]
    check: bool,
    /// How long the server may take to start and to list its tools.
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    server: Server,
}

pub fn run(args: &Args, report: &mut Report) -> Result<(), Stop> {
    if args.check && output::is_stream(&args.output) {
        return Err(Stop::Failed("--check compares with a file; name one with -o".to_owned()));
    }
    report.make_way_for(&args.output);
    let snapshot = fetch(args)?;
    let left_out = report_omissions(&snapshot, report)?;
    if args.check {
        return check(&args.output, &snapshot, report);
    }
    output::replace(&args.output, &snapshot.to_string())?;

    let count = snapshot.tool_count();
    let file = if output::is_standard(&args.output) {
        "standard output".to_owned()
    } else {
        shown(args.output.display())
    };
    let aside = match snapshot.omissions().len() {
        0 => String::new(),
        omissions => format!(", and left out {omissions}"),
    };
    let record =
        json!({ "file": args.output.to_string_lossy(), "tools": count, "leftOut": left_out });
    report.result(&[], &format!("saved {} to {file}{aside}", counted(count, "tool")), record)
}

/// The text of a snapshot file, as UTF-8.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    decode(File::open(path)?)?.take(MOST_FILE_BYTES as u64 + 1).read_to_end(&mut text)?;
    if text.len() > MOST_FILE_BYTES {
        return Err(io::Error::other(format!("it takes more than {} MiB", MOST_FILE_BYTES >> 20)));
    }
    Ok(text)
}

fn fetch(args: &Args) -> Result<Snapshot, Stop> {
    let server = args.server.resolve().map_err(Stop::Failed)?;
    let runtime = runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Stop::Failed(format!("cannot start: {error}")))?;
    runtime.block_on(fetch_tools(&server, args.timeout)).map_err(|error| {
        Stop::Failed(match error {
            Error::TimedOut(_) => format!("{error}; if it is slow, raise --timeout"),
            _ => error.to_string(),
        })
    })
}

/// Tells people of each tool that is left out, or gives the records for JSON.
fn report_omissions(snapshot: &Snapshot, report: &mut Report) -> Result<Vec<Value>, Stop> {
    let mut records = Vec::new();
    for omission in snapshot.omissions() {
        report.raise(Status::Invalid);
        match report.format {
            Format::Json => records.push(json!({
                "name": omission.name,
                "position": omission.position,
                "message": omission.cause,
            })),
            Format::Text | Format::Github => report.error(&omission.to_string())?,
        }
    }
    Ok(records)
}

fn check(path: &Path, listed: &Snapshot, report: &mut Report) -> Result<(), Stop> {
    let (file, listed) = (shown(path.display()), listed.to_string());
    let saved = match read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        read => Some(read.map_err(|error| Stop::Failed(format!("cannot read {file}: {error}")))?),
    };
    let stale = format!("{file} is out of date; run this command without --check");
    let record = json!({ "changes": [] });
    if saved.as_deref().and_then(laid_out_anew).is_some_and(|saved| saved == listed) {
        return report.result(&[], &format!("{file} is up to date"), record);
    }
    report.raise(Status::Invalid);
    if saved.is_none() {
        return report.result(&[], &stale, record);
    }
    diff::print(path, &listed, report)?;
    if report.format == Format::Json { Ok(()) } else { report.error(&stale) }
}

/// A file's tools as this command would write them, so that a formatter's changes count for nothing.
fn laid_out_anew(text: &[u8]) -> Option<String> {
    let mut snapshot = Snapshot::default();
    for entry in Page::read(text)?.tools {
        snapshot.add(entry);
    }
    snapshot.omissions().is_empty().then(|| snapshot.to_string())
}
