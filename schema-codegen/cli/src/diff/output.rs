//! Prints the changes, the worst first.

use std::path::Path;

use serde::Serialize;
use toolgate_codegen::{Part, Severity};
use toolgate_core::printable::Printable;

use super::change::{Change, Side, Tool, Verdict};
use crate::report::{Annotation, Format, Report, Status, Stop, counted, shown};

pub fn print(mut changes: Vec<Change<'_>>, report: &mut Report) -> Result<(), Stop> {
    #[derive(Serialize)]
    struct Record<'a> {
        ok: bool,
        changes: &'a [Change<'a>],
    }
    changes.sort_by_key(|change| change.finding.verdict);
    let count = |verdict| changes.iter().filter(|it| it.finding.verdict == verdict).count();
    if count(Verdict::Compatible) < changes.len() {
        report.raise(Status::Invalid);
    }
    if report.format == Format::Json {
        return report.json(&Record { ok: report.is_well(), changes: &changes });
    }
    for change in &changes {
        if report.format == Format::Github {
            annotate(change, report)?;
        } else {
            report.text(describe(change))?;
        }
    }
    if changes.is_empty() {
        return report.text("no changes");
    }
    let counts = [Verdict::Breaking, Verdict::Unknown, Verdict::Compatible]
        .map(|verdict| format!("{} {}", count(verdict), verdict.name()));
    report.text(format_args!("{}: {}", counted(changes.len(), "change"), counts.join(", ")))
}

fn describe(Change { name, side, finding, .. }: &Change<'_>) -> String {
    let mut place = Printable::quoted(name).to_string();
    if *side != Side::Tool {
        place = format!("{place} {}", side.name());
    }
    if !finding.pointer.is_empty() {
        place = format!("{place} {}", shown(&finding.pointer));
    }
    let line = format!("{}: {place}: {}", finding.verdict.name(), finding.message);
    match &finding.example {
        Some(example) => format!("{line}\n  example: {}", shown(example)),
        None => line,
    }
}

fn annotate(change: &Change<'_>, report: &mut Report) -> Result<(), Stop> {
    let part = match change.side {
        Side::Tool => Part::Definition,
        Side::Input => Part::Input,
        Side::Output => Part::Output,
    };
    let (path, position) = match change.tool {
        Tool::Admitted(tool) => {
            let (path, position) = tool.locate(part, &change.finding.written_at);
            (Some(path), Some(position))
        }
        Tool::WithoutSchema(note) => (note.path(), note.position()),
    };
    let verdict = change.finding.verdict;
    report.annotate(&Annotation {
        severity: if verdict == Verdict::Compatible { Severity::Note } else { Severity::Error },
        title: verdict.name(),
        file: path.map(Path::to_string_lossy).as_deref(),
        line: position.map(|it| it.line),
        column: position.map(|it| it.column),
        message: &describe(change),
    })
}
