//! Why a call or a tool was turned away, in the detail that operators get and clients do not.

use std::fmt;

use toolgate::{BuildError, Violations};
use toolgate_core::printable::Printable;

use crate::definition::Defect;
use crate::paging::{Endless, MOST_PAGES};

/// How much of a message that toolgate did not write is shown.
const MOST_MESSAGE_BYTES: usize = 300;

/// What is wrong with a call, its result or its tool. Displays as one line, with no value from
/// arguments or results. `E` is the error of a server that did not list its tools.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fault<E> {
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
    /// An upstream listed something that cannot be read as a tool.
    MalformedDefinition(String),
    /// The server's `tools/list` failed.
    ListFailed(Box<E>),
    /// The server's `tools/list` repeated a page, or went on for more than 1,000.
    EndlessList,
    /// There is no record of the call that began this task, so the result passes unchecked.
    UnknownTask,
}

impl<E> Fault<E> {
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

impl<E: fmt::Display> fmt::Display for Fault<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let one_line = |report: &Violations| report.to_string().trim_end().replace('\n', "; ");
        let foreign = |message: &str| Printable::new(message, MOST_MESSAGE_BYTES).to_string();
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
                write!(f, "tools/list failed with {}", foreign(&error.to_string()))
            }
            Self::EndlessList => {
                write!(f, "tools/list repeats a page, or does not end within {MOST_PAGES} pages")
            }
            Self::UnknownTask => f.write_str(
                "a task's result passed unchecked, as there is no record of its call: \
                 another process or gate began it, or it is past the capacity for tasks",
            ),
        }
    }
}

impl<E: fmt::Display + fmt::Debug> std::error::Error for Fault<E> {}

#[doc(hidden)]
impl<E> From<Endless> for Fault<E> {
    fn from(_: Endless) -> Self {
        Self::EndlessList
    }
}

/// A call, or a task's result, that failed a check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rejection<E> {
    /// The name that was called, which may be any text. `None` for [`Fault::UnknownTask`].
    pub tool: Option<String>,
    /// What is wrong.
    pub fault: Fault<E>,
    /// False if it was let pass: toolgate only observes, or the fault is [`Fault::UnknownTask`].
    pub enforced: bool,
}

impl<E: fmt::Display> fmt::Display for Rejection<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, self.tool.as_deref(), &self.fault)
    }
}

/// Writes a fault after the name of its tool, if it has one.
///
/// # Errors
/// If `f` does.
pub fn describe(
    f: &mut fmt::Formatter<'_>,
    tool: Option<&str>,
    fault: &impl fmt::Display,
) -> fmt::Result {
    match tool {
        Some(tool) => write!(f, "tool {}: {fault}", Printable::quoted(tool)),
        None => write!(f, "{fault}"),
    }
}
