//! Why a name and arguments do not make a `Call`.

use std::fmt;

use serde_json::Value;
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use crate::tool::arguments_text;
use crate::{Catalog, Changes, Repairs, Tool, Violations};

/// Why a generated `Call` could not be read. It displays as text that can go back to the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallError {
    /// The catalog has no such tool.
    UnknownTool {
        /// The name that was called.
        name: String,
        /// The tool that it may be a misspelling of.
        meant: Option<&'static str>,
    },
    /// The arguments are invalid.
    Invalid(Violations),
}

impl CallError {
    /// Whether the arguments are text that ends too soon: see [`Violations::is_truncated`].
    #[must_use]
    pub fn is_truncated(&self) -> bool {
        matches!(self, Self::Invalid(report) if report.is_truncated())
    }
}

/// The error for a `name` that `catalog` does not have.
#[cold]
#[must_use]
pub fn unknown_tool(catalog: &Catalog, name: &str) -> CallError {
    let meant = closest(name, catalog.tools().map(Tool::name));
    CallError::UnknownTool { name: name.to_owned(), meant }
}

/// What `read` makes of a call, whose arguments are repaired if need be.
///
/// # Errors
/// If there is no such tool, or with the report on the arguments.
pub fn read_call_repaired<T>(
    catalog: &Catalog,
    (name, arguments): (&str, &[u8]),
    repairs: Repairs,
    read: fn(&str, &[u8]) -> Result<T, CallError>,
) -> Result<(T, Changes), CallError> {
    let tool = catalog.tool(name).ok_or_else(|| unknown_tool(catalog, name))?;
    tool.input().read_repaired(arguments_text(arguments), repairs, |text| read(name, text))
}

/// The same for parsed arguments.
///
/// # Errors
/// If there is no such tool, or with the report on the arguments.
pub fn read_call_value_repaired<T>(
    catalog: &Catalog,
    (name, arguments): (&str, &Value),
    repairs: Repairs,
    read: fn(&str, &Value) -> Result<T, CallError>,
) -> Result<(T, Changes), CallError> {
    let tool = catalog.tool(name).ok_or_else(|| unknown_tool(catalog, name))?;
    tool.input().read_value_repaired(arguments, repairs, |value| read(name, value))
}

impl From<Violations> for CallError {
    fn from(report: Violations) -> Self {
        Self::Invalid(report)
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownTool { name, meant } => {
                write!(f, "unknown tool {}", Printable::quoted(name))?;
                meant.map_or(Ok(()), |meant| {
                    write!(f, "; did you mean {}?", Printable::quoted(meant))
                })
            }
            Self::Invalid(report) => report.fmt(f),
        }
    }
}

impl std::error::Error for CallError {}
