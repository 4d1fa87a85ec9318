//! A server's `tools/list` as a file.

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool};
use serde::Serialize;
use serde_json::Value;

/// The text of a snapshot: a pretty-printed `tools/list` result, `{"tools": [...]}`.
///
/// Tools are sorted by name and the keys of their schemas alphabetically, so the text depends
/// neither on the order of a server's hash map nor on `serde_json`'s `preserve_order` feature.
#[must_use]
#[expect(clippy::missing_panics_doc, reason = "a tool holds nothing that JSON cannot")]
pub fn render(tools: &[Tool]) -> String {
    let mut tools = tools.to_vec();
    tools.sort_by(|a, b| a.name.cmp(&b.name));
    for tool in &mut tools {
        sort_keys(Arc::make_mut(&mut tool.input_schema));
        tool.output_schema.iter_mut().map(Arc::make_mut).for_each(sort_keys);
        tool.meta.iter_mut().for_each(|meta| sort_keys(meta));
    }
    serde_json::to_string_pretty(&Snapshot { tools }).expect("tools are JSON") + "\n"
}

#[derive(Serialize)]
struct Snapshot {
    tools: Vec<Tool>,
}

fn sort_keys(object: &mut JsonObject) {
    object.sort_keys();
    object.values_mut().for_each(Value::sort_all_objects);
}
