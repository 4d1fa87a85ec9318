//! `toolgate snapshot`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;
use tokio::runtime;
use toolgate_proxy::{Error, fetch_tools};

use crate::output;
use crate::report::{Format, Report, Status, Stop, counted, shown};

#[derive(clap::Args)]
pub struct Args {
    /// The JSON file to write.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How long the server may take to start and to list its tools.
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    /// The server's program and its arguments.
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number")
}

pub fn run(args: &Args, report: &mut Report) -> Result<(), Stop> {
    let runtime = runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Stop::Failed(format!("cannot start: {error}")))?;
    // clap has made sure that there is a program.
    let fetching = fetch_tools(&args.command[0], &args.command[1..], args.timeout);
    let snapshot = runtime.block_on(fetching).map_err(|error| {
        Stop::Failed(match error {
            Error::TimedOut(_) => format!("{error}; if it is slow, raise --timeout"),
            _ => error.to_string(),
        })
    })?;
    output::replace(&args.output, &snapshot.to_string())?;

    let (count, omissions) = (snapshot.tool_count(), snapshot.omissions());
    let mut sentence =
        format!("saved {} to {}", counted(count, "tool"), shown(args.output.display()));
    if !omissions.is_empty() {
        report.raise(Status::Invalid);
        sentence = format!("{sentence}, and left out {}", omissions.len());
    }
    let mut left_out = Vec::new();
    for omission in omissions {
        match report.format {
            Format::Json => left_out.push(json!({
                "name": omission.name,
                "position": omission.position,
                "message": omission.cause,
            })),
            Format::Text | Format::Github => report.error(&omission.to_string())?,
        }
    }
    let record =
        json!({ "file": args.output.to_string_lossy(), "tools": count, "leftOut": left_out });
    report.result(&[], &sentence, record)
}
