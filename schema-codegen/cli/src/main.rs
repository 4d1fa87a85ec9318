//! The `toolgate` command: a thin layer over the code that the builder and the macro use.

mod check;
mod diff;
mod generate;
mod inputs;
mod output;
mod proxy;
mod report;
mod server;
mod snapshot;
mod validate;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::report::{Format, Report};

/// Checks tool schemas, validates documents and generates Rust validators.
#[derive(Parser)]
#[command(name = "toolgate", version, after_help = EXIT_CODES)]
struct Cli {
    /// How to print results.
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "Exit codes: 0 if all is well, 1 if something is invalid, 2 for wrong usage or unreadable input.";

#[derive(Subcommand)]
enum Command {
    /// Admit schemas and tool lists as a build would, and warn about likely mistakes.
    Check(check::Args),
    /// Validate JSON or JSON Lines against a schema or a tool, or the tool calls in a log.
    Validate(validate::Args),
    /// Say what a new release of a catalog breaks, and what else has changed.
    Diff(diff::Args),
    /// Write the Rust validators to a file that can be committed.
    Generate(generate::Args),
    /// Save the tool list of an MCP server.
    Snapshot(snapshot::Args),
    /// Stand in front of an MCP server, and hold its tool calls and results to its schemas.
    Proxy(proxy::Args),
}

fn main() -> ExitCode {
    let Cli { format, command } = Cli::parse();
    let mut report = Report::new(format);
    let outcome = match command {
        Command::Check(args) => check::run(&args, &mut report),
        Command::Validate(args) => validate::run(&args, &mut report),
        Command::Diff(args) => diff::run(&args, &mut report),
        Command::Generate(args) => generate::run(&args, &mut report),
        Command::Snapshot(args) => snapshot::run(&args, &mut report),
        // Its standard output is the client's, and its exit code tells which side ended.
        Command::Proxy(args) => return proxy::run(args, format),
    };
    report.finish(outcome)
}
