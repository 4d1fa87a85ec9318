//! Advertising a definition that toolgate has compiled.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use rmcp::model::{JsonObject, Tool};
use serde::Deserialize;
use serde_json::Value;
use toolgate_core::printable::Printable;

/// Converts a [`toolgate::Tool`] to rmcp's, so that one definition is both advertised and enforced.
///
/// ```
/// use toolgate_rmcp::ToRmcp;
///
/// toolgate::validated_tool! {
///     static PING = { "name": "ping", "title": "Ping", "inputSchema": { "type": "object" } };
/// }
///
/// let tool: rmcp::model::Tool = PING.to_rmcp();
/// assert_eq!(tool.title.as_deref(), Some("Ping"));
/// ```
pub trait ToRmcp {
    /// The definition as rmcp holds it. After the first time this is a cheap clone, with the same
    /// schema `Arc`s on every thread.
    ///
    /// An MCP definition keeps its name, title, description, schemas, annotations, icons and `_meta`.
    /// rmcp has no place for any other member, or for one of the wrong type: that is left out, with a
    /// `tracing` warning. A definition in Anthropic's or `OpenAI`'s shape gives its name, description
    /// and schema.
    fn to_rmcp(&'static self) -> Tool;
}

impl ToRmcp for toolgate::Tool {
    fn to_rmcp(&'static self) -> Tool {
        // `#[tool_handler]` builds its router anew for every request. The keys are addresses of
        // statics, which are few, never change and are never freed.
        static CONVERTED: RwLock<BTreeMap<usize, Tool>> = RwLock::new(BTreeMap::new());

        let address = std::ptr::from_ref(self).addr();
        if let Some(tool) = CONVERTED.read().unwrap_or_else(PoisonError::into_inner).get(&address) {
            return tool.clone();
        }
        let tool = convert(self);
        let mut converted = CONVERTED.write().unwrap_or_else(PoisonError::into_inner);
        converted.entry(address).or_insert(tool).clone()
    }
}

fn convert(source: &toolgate::Tool) -> Tool {
    // Admission has made sure that the definition is JSON and that its schemas are objects.
    let definition: Value = serde_json::from_str(source.definition()).unwrap_or_default();
    let shared = |schema: &Value| Arc::new(schema.as_object().cloned().unwrap_or_default());

    let is_mcp = definition.get("inputSchema").is_some();
    let members = definition.get("function").filter(|_| !is_mcp).unwrap_or(&definition);
    let mut tool = Tool::new_with_raw(source.name(), None, shared(source.input_schema()));
    tool.output_schema = source.output_schema().map(shared);
    tool.title = member(members, "title");
    tool.description = member(members, "description");
    tool.annotations = member(members, "annotations");
    tool.icons = member(members, "icons");
    tool.meta = member(members, "_meta");

    if let Some(written) = definition.as_object().filter(|_| is_mcp) {
        for lost in lost_members(written, &tool) {
            let (tool, lost) = (Printable::quoted(source.name()), Printable::quoted(lost));
            tracing::warn!("tool {tool}: rmcp cannot advertise {lost} as it is written");
        }
    }
    tool
}

fn member<'a, T: Deserialize<'a>>(members: &'a Value, name: &str) -> Option<T> {
    T::deserialize(members.get(name)?).ok()
}

fn lost_members<'a>(written: &'a JsonObject, tool: &Tool) -> impl Iterator<Item = &'a str> {
    let kept = serde_json::to_value(tool).unwrap_or_default();
    written.iter().filter(move |&(name, value)| kept[name] != *value).map(|(name, _)| name.as_str())
}
