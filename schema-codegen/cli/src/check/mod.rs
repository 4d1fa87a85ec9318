//! `toolgate check`.

use std::collections::HashSet;

use serde_json::json;
use toolgate_codegen::{Inspection, Severity};

use crate::inputs::Inputs;
use crate::report::{Report, Status, Stop, counted};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Exit with 1 if there is a warning.
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(args: &Args, report: &mut Report) -> Result<(), Stop> {
    let Inspection { admitted, diagnostics, .. } = args.inputs.builder().inspect();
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
