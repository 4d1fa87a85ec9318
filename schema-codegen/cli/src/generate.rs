//! `toolgate generate`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::json;
use toolgate_codegen::{Builder, Generated};

use crate::inputs::Inputs;
use crate::output;
use crate::report::{Report, Status, Stop, shown};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The Rust file to write, or `-` for standard output.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write nothing, and exit with 1 unless the file is up to date.
    #[arg(long)]
    check: bool,
    /// Generate Rust types for the arguments and results too.
    #[arg(long)]
    types: bool,
    /// Turn off the warning or note that has this code. May be repeated.
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// The path of the toolgate crate, if it is renamed or re-exported.
    #[arg(long, value_name = "PATH", default_value = "::toolgate")]
    crate_path: String,
}

pub fn run(args: &Args, report: &mut Report) -> Result<(), Stop> {
    let file = shown(args.output.display());
    if args.check && output::is_stream(&args.output) {
        return Err(Stop::Failed("--check compares with a file; name one with -o".to_owned()));
    }
    report.make_way_for(&args.output);
    if could_be_an_input(args) {
        return Err(Stop::Failed(format!("{file} is a schema file; name a Rust file with -o")));
    }
    let Generated { code, warnings, .. } =
        (args.allow.iter().fold(args.inputs.builder(), Builder::allow))
            .crate_path(&args.crate_path)
            .types(args.types)
            .generate()
            .map_err(|error| Stop::Refused(error.diagnostics().to_vec()))?;
    let was_current = holds(&args.output, &code)
        .map_err(|error| Stop::Failed(format!("cannot read {file}: {error}")))?;
    let sentence = if was_current {
        format!("{file} is up to date")
    } else if args.check {
        report.raise(Status::Invalid);
        format!("{file} is out of date; run this command without --check")
    } else {
        output::replace(&args.output, &code)?;
        if output::is_stream(&args.output) { String::new() } else { format!("wrote {file}") }
    };
    let record = json!({ "file": args.output.to_string_lossy(), "upToDate": was_current });
    report.result(&warnings, &sentence, record)
}

fn could_be_an_input(Args { inputs, output, .. }: &Args) -> bool {
    let is_output = |path: &PathBuf| {
        path.canonicalize()
            .is_ok_and(|path| output.canonicalize().is_ok_and(|output| output == path))
    };
    output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        || inputs.paths.iter().any(is_output)
}

/// Git may check the file out with CRLF, which rustc reads as the same code.
fn holds(path: &Path, code: &str) -> io::Result<bool> {
    // Reading a terminal or a pipe, as in `-o /dev/stdout`, would wait for ever.
    let is_file = path.is_file() && !output::is_stream(path);
    Ok(is_file && String::from_utf8_lossy(&fs::read(path)?).lines().eq(code.lines()))
}
