//! What a tool's definition promises, in the form that checks it.

use std::borrow::Cow;

use rmcp::RoleServer;
use rmcp::model::{ProtocolVersion, Tool};
use rmcp::service::RequestContext;
use serde_json::Value;
use toolgate::Validator;

use crate::rejection::Fault;
use crate::schemas::Schemas;

/// The validators of one definition.
pub(crate) struct Contract {
    pub(crate) input: Validator,
    output: Option<Validator>,
}

impl Contract {
    /// Admits both schemas at once, so that no tool runs whose result could not be checked.
    pub(crate) fn of(tool: &Tool, schemas: &Schemas) -> Result<Self, Fault> {
        let reading = schemas.reading_of(&tool.name);
        let resolve = |schema| schemas.resolve(schema, reading);
        let input = resolve(&tool.input_schema).map_err(Fault::RefusedInputSchema)?;
        let output = tool.output_schema.as_ref().map(resolve);
        Ok(Self { input, output: output.transpose().map_err(Fault::RefusedOutputSchema)? })
    }

    pub(crate) fn is_generated(&self) -> bool {
        self.input.is_generated() && self.output.as_ref().is_none_or(Validator::is_generated)
    }

    /// What the result of this caller's call must be.
    pub(crate) fn promise(self, tool: Tool, context: &RequestContext<RoleServer>) -> Promise {
        let Some(validator) = self.output else { return Promise::Anything };
        // rmcp shows a caller from before 2026-07-28 only the output schemas of objects.
        let root = tool.output_schema.as_ref().and_then(|schema| schema.get("type"));
        let is_required = root.is_some_and(|root| root == "object")
            || context.protocol_version().is_some_and(|it| it >= ProtocolVersion::V_2026_07_28);
        Promise::Structured { tool: tool.name, validator, is_required }
    }
}

/// Whether two definitions of one name can be enforced as one.
pub(crate) fn have_same_schemas(a: &Tool, b: &Tool) -> bool {
    a.input_schema == b.input_schema && a.output_schema == b.output_schema
}

/// What the successful result of one call must be.
#[derive(Clone)]
pub(crate) enum Promise {
    Anything,
    Structured { tool: Cow<'static, str>, validator: Validator, is_required: bool },
}

impl Promise {
    /// Checks a result's structured content. A fault comes with the name of its tool.
    pub(crate) fn check(&self, content: Option<&Value>) -> Result<(), (&str, Fault)> {
        let Self::Structured { tool, validator, is_required } = self else { return Ok(()) };
        let checked = match content {
            Some(content) => validator.validate(content).map_err(Fault::InvalidOutput),
            None if *is_required => Err(Fault::MissingOutput),
            None => Ok(()),
        };
        checked.map_err(|fault| (&**tool, fault))
    }
}
