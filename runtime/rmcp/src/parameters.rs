//! The arguments of a `#[tool]` handler, read as their schema means them.

use std::any::{TypeId, type_name};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{LazyLock, PoisonError, RwLock};

use rmcp::ErrorData;
use rmcp::handler::server::common::{FromContextPart, schema_for_type};
use rmcp::handler::server::prompt::PromptContext;
use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::JsonObject;
use rmcp::schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolgate::{BuildError, Options, Validator};

/// rmcp's router makes a tool error, which the model gets to see, of a message that starts so.
const TOOL_ERROR_PREFIX: &str = "failed to deserialize parameters:";

/// Takes the place of rmcp's `Parameters`, and checks the arguments against the schema of `T` first.
///
/// `5.0` and `1e2` are integers. A call that is invalid, or that is valid and does not fit `T`, gets a
/// tool error with a report that holds none of its values. `T` may be a generated `Input`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Parameters<T>(pub T);

impl<T: JsonSchema> JsonSchema for Parameters<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

impl<S, T> FromContextPart<ToolCallContext<'_, S>> for Parameters<T>
where
    T: DeserializeOwned + JsonSchema + 'static,
{
    fn from_context_part(context: &mut ToolCallContext<'_, S>) -> Result<Self, ErrorData> {
        Self::read(context.arguments.take())
    }
}

/// One import serves a server's prompts too.
impl<S, T> FromContextPart<PromptContext<'_, S>> for Parameters<T>
where
    T: DeserializeOwned + JsonSchema + 'static,
{
    fn from_context_part(context: &mut PromptContext<'_, S>) -> Result<Self, ErrorData> {
        Self::read(context.arguments.take())
    }
}

impl<T: DeserializeOwned + JsonSchema + 'static> Parameters<T> {
    fn read(arguments: Option<JsonObject>) -> Result<Self, ErrorData> {
        let schema = || Value::Object(JsonObject::clone(&schema_for_type::<Self>()));
        let validator = validator(TypeId::of::<T>(), schema).map_err(|error| {
            tracing::error!("the schema of {} is refused: {error}", type_name::<T>());
            crate::call::to_rmcp(toolgate_mcp::answer::Error::INTERNAL)
        })?;
        let parsed = validator.parse_value(&arguments.unwrap_or_default().into());
        parsed.map(Self).map_err(|report| {
            ErrorData::invalid_params(format!("{TOOL_ERROR_PREFIX}\n{report}"), None)
        })
    }
}

/// The validator for a type, which is compiled on its first call.
fn validator(id: TypeId, schema: fn() -> Value) -> Result<Validator, BuildError> {
    type Compiled = HashMap<TypeId, Result<Validator, BuildError>>;
    static COMPILED: LazyLock<RwLock<Compiled>> = LazyLock::new(RwLock::default);

    let known = COMPILED.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned();
    known.unwrap_or_else(|| {
        // A generated type may stand for a schema that its build translated.
        let compiled = Validator::compile_with(&schema(), Options::new().translate(true));
        COMPILED.write().unwrap_or_else(PoisonError::into_inner).insert(id, compiled.clone());
        compiled
    })
}
