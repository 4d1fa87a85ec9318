//! Why a call or a tool was turned away, in the detail that operators get and clients do not.

use std::fmt;

use rmcp::ErrorData;
use toolgate::{BuildError, Violations};
use toolgate_core::printable::Printable;
use toolgate_mcp::definition::Defect;
use toolgate_mcp::paging::Endless;

/// Where the gate takes a list to be endless. It is low, since every call may read the list.
pub(crate) const MOST_PAGES: usize = 1000;

/// How much of a message that the gate did not write is shown.
const MOST_MESSAGE_BYTES: usize = 300;

/// What is wrong with a call, its result or its tool. Displays as one line, with no value from
/// arguments or results.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fault {
    /// The arguments break the input schema.
    InvalidArguments(Violations),
    /// No tool of this name is advertised to this caller.
    UnknownTool,
    /// The admission policy refuses the input schema.
    RefusedInputSchema(Box<BuildError>),
    /// The admission policy refuses the output schema.
    RefusedOutputSchema(Box<BuildError>),
    /// The structured result breaks the output schema.
    InvalidOutput(Violations),
    /// The tool has an output schema, and its result no structured content.
    MissingOutput,
    /// The name is listed more than once, with different schemas.
    ConflictingDefinitions,
    /// The input schema breaks a rule of MCP, so clients drop the tool.
    InvalidDefinition(Defect),
    /// An upstream listed something that rmcp cannot read as a tool.
    MalformedDefinition(String),
    /// The server's `list_tools` failed.
    ListFailed(Box<ErrorData>),
    /// The server's `list_tools` repeated a page, or went on for more than 1,000.
    EndlessList,
    /// The gate has no record of the call that began this task, so the result passes unchecked.
    UnknownTask,
}

impl Fault {
    /// A stable name for logs and metrics, such as `invalid-arguments`.
    #[must_use]
    pub fn kind(&self) -> &'static str {
        match self {
            Self::InvalidArguments(_) => "invalid-arguments",
            Self::UnknownTool => "unknown-tool",
            Self::RefusedInputSchema(_) => "refused-input-schema",
            Self::RefusedOutputSchema(_) => "refused-output-schema",
            Self::InvalidOutput(_) => "invalid-output",
            Self::MissingOutput => "missing-output",
            Self::ConflictingDefinitions => "conflicting-definitions",
            Self::InvalidDefinition(_) => "invalid-definition",
            Self::MalformedDefinition(_) => "malformed-definition",
            Self::ListFailed(_) => "list-failed",
            Self::EndlessList => "endless-list",
            Self::UnknownTask => "unknown-task",
        }
    }

    /// Whether the caller can put it right. Every other fault is the server's.
    #[must_use]
    pub fn is_callers(&self) -> bool {
        matches!(self, Self::InvalidArguments(_) | Self::UnknownTool)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let one_line = |report: &Violations| report.to_string().trim_end().replace('\n', "; ");
        let foreign = |message| Printable::new(message, MOST_MESSAGE_BYTES);
        match self {
            Self::InvalidArguments(report) => write!(f, "invalid arguments: {}", one_line(report)),
            Self::UnknownTool => f.write_str("not advertised to this caller"),
            Self::RefusedInputSchema(error) => write!(f, "inputSchema is refused: {error}"),
            Self::RefusedOutputSchema(error) => write!(f, "outputSchema is refused: {error}"),
            Self::InvalidOutput(report) => write!(f, "invalid output: {}", one_line(report)),
            Self::MissingOutput => f.write_str("no structuredContent, despite an outputSchema"),
            Self::ConflictingDefinitions => f.write_str("listed twice, with different schemas"),
            Self::InvalidDefinition(defect) => {
                write!(f, "inputSchema breaks MCP's rules at {defect}")
            }
            Self::MalformedDefinition(cause) => {
                write!(f, "not a tool definition: {}", foreign(cause))
            }
            Self::ListFailed(error) => {
                write!(f, "list_tools failed with {}: {}", error.code.0, foreign(&error.message))
            }
            Self::EndlessList => {
                write!(f, "list_tools repeats a page, or does not end within {MOST_PAGES} pages")
            }
            Self::UnknownTask => f.write_str(
                "a task's result passed unchecked, as this gate has no record of its call: \
                 another process or gate began it, or it is past the task_capacity",
            ),
        }
    }
}

impl std::error::Error for Fault {}

#[doc(hidden)]
impl From<Endless> for Fault {
    fn from(_: Endless) -> Self {
        Self::EndlessList
    }
}

/// A call, or a task's result, that failed a check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rejection {
    /// The name that was called, which may be any text. `None` for [`Fault::UnknownTask`].
    pub tool: Option<String>,
    /// What is wrong.
    pub fault: Fault,
    /// False if it was let pass: the gate only [observes](crate::Mode::Observe), or the fault is
    /// [`Fault::UnknownTask`].
    pub enforced: bool,
}

impl Rejection {
    pub(crate) fn log(&self) {
        let (kind, enforced) = (self.fault.kind(), self.enforced);
        if self.fault.is_callers() || self.fault == Fault::UnknownTask {
            tracing::warn!(kind, enforced, "{self}");
        } else {
            tracing::error!(kind, enforced, "{self}");
        }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, self.tool.as_deref(), &self.fault)
    }
}

/// Writes a fault after the name of its tool, if it has one.
pub(crate) fn describe(
    f: &mut fmt::Formatter<'_>,
    tool: Option<&str>,
    fault: &Fault,
) -> fmt::Result {
    match tool {
        Some(tool) => write!(f, "tool {}: {fault}", Printable::quoted(tool)),
        None => write!(f, "{fault}"),
    }
}
