//! What a client gets in place of a result.

use std::borrow::Cow;

use toolgate::Code;
use toolgate_core::printable::Printable;

use crate::errors::{INTERNAL_ERROR, INVALID_PARAMS};
use crate::fault::Fault;
use crate::rules::InvalidArguments;

/// A JSON-RPC error of toolgate's own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are JSON-RPC's")]
pub struct Error {
    pub code: i64,
    pub message: Cow<'static, str>,
}

impl Error {
    /// What stands for any fault of the server. It says nothing of the cause.
    pub const INTERNAL: Self =
        Self { code: INTERNAL_ERROR, message: Cow::Borrowed("Internal error") };

    /// An error with this code and message.
    pub fn new(code: i64, message: impl Into<Cow<'static, str>>) -> Self {
        Self { code, message: message.into() }
    }

    /// The error for a call to `tool`, which the caller is not listed.
    #[must_use]
    pub fn unknown_tool(tool: &str) -> Self {
        Self::new(INVALID_PARAMS, format!("Unknown tool: {}", Printable::quoted(tool)))
    }
}

/// The answer to a call that does not reach the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer<E> {
    /// A result with `isError` and this text alone: TypeScript SDK 1.x holds even an error's
    /// structured content to the output schema, and throws.
    ToolError(String),
    /// A JSON-RPC error.
    Error(Error),
    /// The server's own error for its list. The caller would get the same by asking for the list,
    /// and may be able to act on it.
    ListError(Box<E>),
}

impl<E> Answer<E> {
    pub(crate) fn of(tool: &str, fault: Fault<E>, invalid_arguments: InvalidArguments) -> Self {
        Self::Error(match fault {
            Fault::InvalidArguments(report) if invalid_arguments == InvalidArguments::ToolError => {
                return Self::ToolError(format!("Invalid arguments:\n{report}"));
            }
            Fault::InvalidArguments(_) => Error::new(INVALID_PARAMS, "Invalid params"),
            Fault::UnknownTool => Error::unknown_tool(tool),
            Fault::ListFailed(error) => return Self::ListError(error),
            // MCP requires an error that says so.
            Fault::RefusedInputSchema(error) | Fault::RefusedOutputSchema(error)
                if error.code() == Code::UnsupportedDialect =>
            {
                let message = "Unsupported JSON Schema dialect: \
                               this tool's schemas must be in 2020-12 or draft-07";
                Error::new(INTERNAL_ERROR, message)
            }
            _ => Error::INTERNAL,
        })
    }
}
