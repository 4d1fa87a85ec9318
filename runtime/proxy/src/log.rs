//! The lines on standard error. None holds a value from a call, a result or a header.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::{Value, json};
use toolgate_core::printable::Printable;
use toolgate_mcp::counters::Counters;

/// The most of a caller's name for a tool that goes into a line.
const MOST_NAME_CHARACTERS: usize = 256;

/// How the proxy writes its lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Log {
    /// For people.
    #[default]
    Text,
    /// One JSON object on each.
    Json,
}

impl Log {
    /// Tells of a message that was rejected or repaired or, if not `enforced`, would have been.
    pub(crate) fn finding(
        self,
        kind: &str,
        tool: Option<&str>,
        what: impl Display,
        enforced: bool,
    ) {
        let subject =
            tool.map(|it| format!("tool {}: ", Printable::quoted(it))).unwrap_or_default();
        let aside = if enforced { "" } else { " (passed)" };
        let tool = tool.map(|it| it.chars().take(MOST_NAME_CHARACTERS).collect::<String>());
        self.write(
            format_args!("{kind}{aside}: {subject}{what}"),
            || json!({ "kind": kind, "tool": tool, "message": what.to_string(), "enforced": enforced }),
        );
    }

    /// Tells of something other than a message.
    pub fn event(self, kind: &str, what: impl Display) {
        self.write(&what, || json!({ "kind": kind, "message": what.to_string() }));
    }

    /// `others` were rejected before any schema was asked.
    pub(crate) fn summary(self, calls: u64, counters: Counters, others: u64, enforced: bool) {
        let (rejected, repaired) = (counters.rejected + others, counters.repaired);
        let (noun, verb) =
            (if calls == 1 { "call" } else { "calls" }, if enforced { "" } else { "would be " });
        self.write(
            format_args!("{calls} {noun}; {rejected} {verb}rejected, {repaired} {verb}repaired"),
            || json!({ "kind": "summary", "calls": calls, "rejected": rejected, "repaired": repaired }),
        );
    }

    fn write(self, text: impl Display, record: impl FnOnce() -> Value) {
        let line = match self {
            Self::Text => format!("toolgate: {text}\n"),
            Self::Json => format!("{}\n", record()),
        };
        // In one write, since a child shares the stream. If it is closed, nobody is left to tell.
        let _ = io::stderr().write_all(line.as_bytes());
    }
}
