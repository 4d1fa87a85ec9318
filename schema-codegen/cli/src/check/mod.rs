//! `toolgate check`.

mod targets;

use std::collections::HashSet;

use serde_json::json;
use toolgate_codegen::__private::{allowable_codes, cannot_allow};
use toolgate_codegen::{Builder, Inspection, Severity};

use self::targets::{Request, Target};
use crate::inputs::Inputs;
use crate::report::{Report, Status, Stop, counted};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Also report what this API would refuse. May be repeated.
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    target: Vec<Target>,
    /// Check every file as a catalog of its own.
    #[arg(long)]
    each: bool,
    /// Turn off the warning, note or target's rule that has this code. May be repeated.
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = allowable)]
    allow: Vec<String>,
    /// Exit with 1 if there is a warning.
    #[arg(long)]
    deny_warnings: bool,
}

fn allowable(code: &str) -> Result<String, String> {
    match cannot_allow(code, allowable_codes().chain(targets::codes())) {
        Some((message, help)) => Err(format!("{message}; {help}")),
        None => Ok(code.to_owned()),
    }
}

/// Passes on those of `codes` that are the builder's.
fn with_allowed(builder: Builder, codes: &[String]) -> Builder {
    allowable_codes().filter(|code| codes.iter().any(|it| it == code)).fold(builder, Builder::allow)
}

pub fn run(args: &Args, report: &mut Report) -> Result<(), Stop> {
    let builder = with_allowed(args.inputs.builder(), &args.allow);
    let mut inspection = if args.each { builder.inspect_each() } else { builder.inspect() };
    if !args.target.is_empty() {
        let (targets, allowed) = (&args.target, &args.allow);
        let request = Request { targets, allowed, each: args.each, bundles: args.inputs.bundles() };
        let refusals = request.check(&inspection);
        inspection.insert(refusals);
    }

    let Inspection { admitted, diagnostics, .. } = inspection;
    let tools = admitted.iter().filter(|entry| entry.is_tool).count();
    let schemas = admitted.len() - tools;
    let count = |severity| diagnostics.iter().filter(|it| it.severity() == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    if args.deny_warnings && warnings > 0 {
        report.raise(Status::Invalid);
    }
    let translations = diagnostics.iter().filter(|it| it.code() == "translated");
    let translated = translations.map(|it| (it.path(), it.name())).collect::<HashSet<_>>().len();
    let aside =
        if translated > 0 { format!(", {translated} by translation") } else { String::new() };
    let sentence = format!(
        "{} and {} admitted{aside}; {}, {}",
        counted(tools, "tool"),
        counted(schemas, "schema"),
        counted(errors, "error"),
        counted(warnings, "warning"),
    );
    report.result(&diagnostics, &sentence, json!({ "tools": tools, "schemas": schemas }))
}
