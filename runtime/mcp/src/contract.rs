//! What a tool's definition promises, in the form that checks it.

use std::borrow::{Borrow, Cow};

use serde_json::{Map, Value};
use toolgate::{BuildError, Validator, Violations};

use crate::fault::Fault;

/// The validators of one definition.
#[derive(Clone)]
pub struct Contract {
    tool: Cow<'static, str>,
    pub(crate) input: Validator,
    output: Option<Validator>,
    gives_object: bool,
}

impl Contract {
    /// Admits both schemas at once, so that no tool runs whose result could not be checked.
    ///
    /// # Errors
    /// If `resolve` refuses either.
    pub fn admit<S: Borrow<Map<String, Value>>, E>(
        tool: Cow<'static, str>,
        input: &S,
        output: Option<&S>,
        resolve: impl Fn(&S) -> Result<Validator, Box<BuildError>>,
    ) -> Result<Self, Fault<E>> {
        let root = output.and_then(|schema| schema.borrow().get("type"));
        Ok(Self {
            tool,
            input: resolve(input).map_err(Fault::RefusedInputSchema)?,
            output: output.map(resolve).transpose().map_err(Fault::RefusedOutputSchema)?,
            gives_object: root.is_some_and(|root| root == "object"),
        })
    }

    pub(crate) fn is_generated(&self) -> bool {
        self.input.is_generated() && self.output.as_ref().is_none_or(Validator::is_generated)
    }

    /// What the result of a call must be. Before 2026-07-28, structured output is always an object.
    pub(crate) fn promise(&self, is_modern: impl FnOnce() -> bool) -> Promise {
        let Some(validator) = self.output.clone() else { return Promise::Anything };
        let is_required = self.gives_object || is_modern();
        Promise::Structured { tool: self.tool.clone(), validator, is_required }
    }
}

/// What the successful result of one call must be.
#[derive(Clone)]
pub enum Promise {
    /// The tool has no output schema, or the call was not checked.
    Anything,
    /// It must have structured content that the `validator` accepts, or none unless it `is_required`.
    #[expect(missing_docs)]
    Structured { tool: Cow<'static, str>, validator: Validator, is_required: bool },
}

impl Promise {
    /// Checks a result's structured content. A fault comes with the name of its tool.
    pub(crate) fn check<E>(&self, content: Option<impl Content>) -> Result<(), (&str, Fault<E>)> {
        let Self::Structured { tool, validator, is_required } = self else { return Ok(()) };
        let checked = match content {
            Some(content) => content.validate(validator).map_err(Fault::InvalidOutput),
            None if *is_required => Err(Fault::MissingOutput),
            None => Ok(()),
        };
        checked.map_err(|fault| (&**tool, fault))
    }
}

/// Structured content, as a value or as text.
pub trait Content: Copy {
    /// Checks it.
    ///
    /// # Errors
    /// If it is invalid.
    fn validate(self, validator: &Validator) -> Result<(), Violations>;
}

impl Content for &Value {
    fn validate(self, validator: &Validator) -> Result<(), Violations> {
        validator.validate(self)
    }
}

impl Content for &[u8] {
    fn validate(self, validator: &Validator) -> Result<(), Violations> {
        validator.validate_json(self)
    }
}
