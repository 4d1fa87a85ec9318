//! Says why an instance is invalid, in words that a model can act on.
//!
//! Engines only answer yes or no. After a no, `explain` walks the schema as it was written and
//! names each fault, so a report is the same whichever engine refused the instance.
//!
//! A report never holds a value of the instance, since arguments hold secrets.

mod advice;
pub(crate) mod bulk;
mod containers;
mod explain;
mod fault;
pub(crate) mod location;
mod misfit;
pub(crate) mod outline;
mod presence;
mod slips;
pub mod strays;
mod tags;
mod truth;
mod union;
mod variants;
mod violation;
mod wording;

use std::convert::identity;

pub(crate) use misfit::Misfit;
pub(crate) use slips::{is_empty_value, sole_respelling, wrapper};
pub use violation::{Violation, Violations};

use self::explain::Explainer;
use crate::compact::Compact;
use crate::context::Context;
use crate::interpret::{self, Interpreter};
use crate::limit::{Limit, MAX_DEPTH};
use crate::printable::Printable;
use crate::program::{Program, Roots};
use crate::scan::{self, ParseError};
use crate::view::{Json, View};

/// The report for a `value` that an engine has refused. It is never empty.
#[must_use]
pub fn explain(program: &Program, roots: &Roots, value: View<'_>) -> Violations {
    explain_any(program, roots, value)
}

#[inline]
fn explain_any<J: Json>(program: &Program, roots: &Roots, value: View<'_, J>) -> Violations {
    let (mut report, _) =
        Context::with_enough_stack(|cx| Explainer::report(program, roots.written, value, cx));
    if report.is_empty() {
        // The two forms of a schema differ only in when they reach a limit.
        let (_, limit) = Context::with_enough_stack(|cx| {
            Interpreter { program }.holds(roots.verdict, &value, cx, 0)
        });
        report.push(match limit {
            Some(limit) => Violation::of_whole("limit", &wording::limit(limit)),
            None => Violation::of_whole("false", "does not match the schema"),
        });
    }
    match roots.moves {
        Some(moves) => report.relocated(&|pointer| program.written_pointer(moves, pointer)),
        None => report,
    }
}

/// The verdict on `text`, with its report.
///
/// # Errors
/// If the text is malformed, repeats a key or is invalid.
pub fn validate_text(program: &Program, roots: &Roots, text: &[u8]) -> Result<(), Violations> {
    if scan::is_valid(program, roots, text) {
        Ok(())
    } else {
        Err(explain_text(program, roots, text))
    }
}

#[cold]
fn explain_text(program: &Program, roots: &Roots, text: &[u8]) -> Violations {
    parse_text(program, text).map_or_else(identity, |value| {
        debug_assert!(
            !interpret::run(program, roots.verdict, value.view()),
            "the scanner refused a valid instance"
        );
        explain_any(program, roots, value.view())
    })
}

/// The one value that `text` stands for, or the report on why there is none.
pub(crate) fn parse_text<'t>(program: &Program, text: &'t [u8]) -> Result<Compact<'t>, Violations> {
    scan::parse(program, text).map_err(|error| match error {
        ParseError::Malformed(error) => malformed(&error),
        ParseError::Repeated(repeat) => {
            let (line, column) = line_and_column(text, repeat.offset);
            let name = Printable::quoted(&repeat.name);
            let message = format!("repeats the property {name} at line {line} column {column}");
            Violations::of_text(Violation::of_whole("json", &message), false)
        }
    })
}

pub(crate) fn malformed(error: &serde_json::Error) -> Violations {
    let (line, column) = (error.line(), error.column());
    // Only a syntax error is sure not to quote the text.
    let reason = if error.is_data() {
        format!("unexpected value at line {line} column {column}")
    } else {
        error.to_string()
    };
    let violation = if reason.starts_with("recursion limit") {
        let limit = wording::limit(Limit::Depth);
        let message = format!("{limit}: level {MAX_DEPTH} opens at line {line} column {column}");
        Violation::of_whole("limit", &message)
    } else {
        Violation::of_whole("json", &format!("must be well-formed JSON: {reason}"))
    };
    Violations::of_text(violation, error.is_eof())
}

/// Counts as `serde_json` does: from one, and columns in bytes.
fn line_and_column(text: &[u8], offset: usize) -> (usize, usize) {
    let lines = text[..offset].split(|&byte| byte == b'\n');
    lines.fold((0, 0), |(number, _), line| (number + 1, line.len() + 1))
}
