//! A tool definition with its validators.

use std::fmt;

use serde_json::{Map, Value};

use crate::generated::Generated;
use crate::validator::validator;
use crate::{Validator, Violations};

/// A tool whose schemas were compiled at build time.
pub struct Tool {
    pub(crate) input: (&'static Generated, Validator),
    pub(crate) output: Option<(&'static Generated, Validator)>,
}

/// The tool that has these schemas.
#[must_use]
pub const fn tool(input: &'static Generated, output: Option<&'static Generated>) -> Tool {
    Tool {
        input: (input, validator(input)),
        output: match output {
            Some(output) => Some((output, validator(output))),
            None => None,
        },
    }
}

impl Tool {
    /// The name that callers use.
    #[must_use]
    pub fn name(&self) -> &'static str {
        self.input.0.name
    }

    /// The definition as compact JSON. Keys keep their order and numbers their spelling.
    #[must_use]
    pub fn definition(&self) -> &'static str {
        self.input.0.text
    }

    /// The validator for the tool's arguments.
    #[inline]
    #[must_use]
    pub fn input(&self) -> &Validator {
        &self.input.1
    }

    /// The validator for the tool's structured result, if it has an output schema.
    #[inline]
    #[must_use]
    pub fn output(&self) -> Option<&Validator> {
        self.output.as_ref().map(|(_, validator)| validator)
    }

    /// The input schema, which is parsed on first use.
    #[must_use]
    pub fn input_schema(&self) -> &'static Value {
        self.input.0.schema()
    }

    /// The output schema, which is parsed on first use.
    #[must_use]
    pub fn output_schema(&self) -> Option<&'static Value> {
        self.output.as_ref().map(|(generated, _)| generated.schema())
    }

    /// Checks the `arguments` of a call. Absent arguments count as `{}`.
    ///
    /// # Errors
    /// With a report that can go back to the caller.
    #[inline]
    pub fn check_arguments(
        &self,
        arguments: Option<&Map<String, Value>>,
    ) -> Result<(), Violations> {
        self.input().check_arguments(arguments)
    }

    /// Checks `arguments` that are JSON text. Empty text counts as `{}`, since providers send it.
    ///
    /// # Errors
    /// With a report that can go back to the caller.
    #[inline]
    pub fn check_arguments_json(&self, arguments: &[u8]) -> Result<(), Violations> {
        self.input().validate_json(arguments_text(arguments))
    }
}

/// The JSON that a call's `arguments` stand for.
#[inline]
pub(crate) fn arguments_text(arguments: &[u8]) -> &[u8] {
    if arguments.iter().all(u8::is_ascii_whitespace) { b"{}" } else { arguments }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool").field("name", &self.name()).finish_non_exhaustive()
    }
}
