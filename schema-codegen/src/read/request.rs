//! Where a request to a model keeps its tools and the schema of its reply.

use super::json::Node;
use super::tool::Api;

/// What a request holds at a place.
#[derive(Clone, Copy)]
pub(super) enum Held {
    Tools(Api),
    /// `{"type": "json_schema", ...}`, or another type of format.
    Format,
    Schema,
}

/// The places in a request, in camel case. Gemini's SDKs call their settings `config`.
const PLACES: [(&[&str], Held); 13] = [
    (&["tools"], Held::Tools(Api::Other)),
    (&["toolConfig", "tools"], Held::Tools(Api::Other)),
    (&["config", "tools"], Held::Tools(Api::Other)),
    (&["functions"], Held::Tools(Api::OpenAi)),
    (&["responseFormat"], Held::Format),
    (&["text", "format"], Held::Format),
    (&["format"], Held::Format),
    (&["outputFormat"], Held::Format),
    (&["outputConfig", "format"], Held::Format),
    (&["generationConfig", "responseJsonSchema"], Held::Schema),
    (&["generationConfig", "responseSchema"], Held::Schema),
    (&["config", "responseJsonSchema"], Held::Schema),
    (&["config", "responseSchema"], Held::Schema),
];

/// What `holder` has at the known places, with keys in camel case or snake case.
pub(super) fn held(holder: &Node) -> impl Iterator<Item = (&Node, Held)> {
    fn member<'a>(node: &'a Node, key: &&str) -> Option<&'a Node> {
        node.given(key).or_else(|| node.given(&heck::ToSnakeCase::to_snake_case(*key)))
    }
    PLACES.into_iter().filter_map(move |(path, held)| {
        let node = path.iter().try_fold(holder, member)?;
        (!matches!(held, Held::Format) || is_format(node)).then_some((node, held))
    })
}

pub(super) fn is_format(node: &Node) -> bool {
    node.text("type") == Some("json_schema")
        || node.get("json_schema").is_some()
        || ["name", "schema", "strict"].iter().all(|key| node.get(key).is_some())
            && node.get("type").is_none()
}
