//! Tool definitions in the shape that each model provider takes.

use serde_json::{Map, Value, json};

use crate::{Catalog, Tool};

/// An API that is given a list of tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// The `tools` of an MCP `tools/list` result.
    Mcp,
    /// Anthropic's Messages API.
    Anthropic,
    /// The Chat Completions API, and the many that copy it.
    OpenAiChat,
    /// The Responses API.
    OpenAiResponses,
    /// Gemini's `generateContent`.
    Gemini,
    /// Bedrock's Converse API, which has the list under `toolConfig`.
    Bedrock,
}

impl Catalog {
    /// The array to send as a request's `tools`. The schemas are unchanged.
    ///
    /// ```
    /// use toolgate::{Provider, serde_json::json};
    ///
    /// toolgate::validated_tool! {
    ///     static PING = { "name": "ping", "description": "Ping", "inputSchema": { "type": "object" } };
    /// }
    /// static TOOLS: toolgate::Catalog = toolgate::catalog![PING];
    ///
    /// assert_eq!(
    ///     TOOLS.definitions(Provider::Anthropic),
    ///     json!([{ "name": "ping", "description": "Ping", "input_schema": { "type": "object" } }]),
    /// );
    /// ```
    #[inline]
    #[must_use]
    pub fn definitions(&self, provider: Provider) -> Value {
        let entries: Vec<_> = self.tools().map(|tool| entry(tool, provider)).collect();
        if provider == Provider::Gemini && !entries.is_empty() {
            return json!([{ "functionDeclarations": entries }]);
        }
        entries.into()
    }
}

impl Tool {
    /// What the definition says the tool does.
    #[inline]
    #[must_use]
    pub fn description(&self) -> Option<&'static str> {
        fields(self)["description"].as_str()
    }
}

/// The object that holds a tool's name, which some APIs wrap in another.
#[inline]
fn fields(tool: &Tool) -> &'static Value {
    let whole = tool.input.0.definition();
    let mut candidates =
        [whole].into_iter().chain(whole.as_object().into_iter().flat_map(Map::values));
    candidates.find(|fields| fields["name"] == tool.name()).unwrap_or(whole)
}

#[inline]
fn entry(tool: &Tool, provider: Provider) -> Value {
    let (written, schema) = (fields(tool), tool.input_schema());
    let mut entry = json!({ "name": tool.name() });
    // Bedrock refuses an empty one.
    if let Some(description) = tool.description().filter(|text| !text.is_empty()) {
        entry["description"] = description.into();
    }
    let (key, schema) = match provider {
        Provider::Mcp if written["inputSchema"] == *schema => return written.clone(),
        Provider::Mcp => ("inputSchema", schema.clone()),
        Provider::Anthropic => ("input_schema", schema.clone()),
        Provider::OpenAiChat | Provider::OpenAiResponses => ("parameters", schema.clone()),
        Provider::Gemini => ("parametersJsonSchema", schema.clone()),
        Provider::Bedrock => ("inputSchema", json!({ "json": schema })),
    };
    entry[key] = schema;
    match (provider, written["strict"].as_bool(), tool.output_schema()) {
        (Provider::Mcp, _, Some(output)) => entry["outputSchema"] = output.clone(),
        // Left out, it would be taken as true, and most schemas do not meet the rules for that.
        (Provider::OpenAiResponses, None, _) => entry["strict"] = false.into(),
        (Provider::Mcp | Provider::Gemini, ..) | (_, None, _) => {}
        (_, Some(strict), _) => entry["strict"] = strict.into(),
    }
    match provider {
        Provider::OpenAiChat => json!({ "type": "function", "function": entry }),
        Provider::OpenAiResponses => {
            entry["type"] = "function".into();
            entry
        }
        Provider::Bedrock => json!({ "toolSpec": entry }),
        Provider::Mcp | Provider::Anthropic | Provider::Gemini => entry,
    }
}
