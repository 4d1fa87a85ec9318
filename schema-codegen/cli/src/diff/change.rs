//! What a diff reports.

use serde::{Serialize, Serializer};
use serde_json::Value;
use toolgate_codegen::{Admitted, Diagnostic};

/// From the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Breaking,
    Unknown,
    Compatible,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// Neither schema, but the tool itself.
    Tool,
    Input,
    Output,
}

/// A change within one side of a tool.
#[derive(Serialize)]
pub struct Finding {
    /// Where in the arguments or the result, with `*` for any item or entry.
    pub pointer: String,
    /// Safe to print.
    pub message: String,
    pub verdict: Verdict,
    /// Arguments that only the old schema accepts, or a result that only the new one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    /// The nearest place in the new schema or definition, as it is written.
    #[serde(skip)]
    pub written_at: String,
}

#[derive(Serialize)]
pub struct Change<'a> {
    pub name: String,
    pub side: Side,
    #[serde(flatten)]
    pub finding: Finding,
    /// The tool in the new catalog, or in the old one if it is gone.
    #[serde(skip)]
    pub tool: Tool<'a>,
}

#[derive(Clone, Copy)]
pub enum Tool<'a> {
    Admitted(&'a Admitted),
    /// A built-in or free-text tool, by the note that says so.
    WithoutSchema(&'a Diagnostic),
}

impl Finding {
    /// One about the whole.
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let (pointer, written_at) = Default::default();
        Self { pointer, message: message.into(), verdict, example: None, written_at }
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::Unknown => "unknown",
            Self::Compatible => "compatible",
        }
    }
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tool => "tool",
            Self::Input => "input",
            Self::Output => "output",
        }
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(serializer)
    }
}

impl Serialize for Side {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(serializer)
    }
}
