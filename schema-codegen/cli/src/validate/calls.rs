//! Finding the tool calls in a logged message or a transcript.
//!
//! Logs wrap messages in all sorts of records, so calls are known by their form and not by a path.
//! Values stay text throughout: a call's arguments go to the validator as they were written.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::raw::{self, Object};

/// How deep a call may lie. Each level reads its part of the text again.
const MOST_LEVELS: usize = 16;

/// Members that hold definitions, results, or the pieces of a streamed reply.
const NO_CALLS_UNDER: [&str; 12] = [
    "tools",
    "functions",
    "toolConfig",
    "tool_choice",
    "functionResponse",
    "function_response",
    "toolResult",
    "structuredContent",
    "delta",
    "content_block",
    "contentBlockStart",
    "contentBlockDelta",
];

/// Likewise by `type`, and calls that the provider makes itself.
const NO_CALLS_IN: [&str; 6] = [
    "tool_result",
    "function_call_output",
    "response.output_item.added",
    "server_tool_use",
    "mcp_tool_use",
    "mcp_call",
];

/// What a call may have when it is logged without the message around it.
const CALL_KEYS: [&str; 11] = [
    "name",
    "arguments",
    "args",
    "input",
    "id",
    "call_id",
    "toolUseId",
    "_meta",
    "task",
    "requestState",
    "inputResponses",
];

pub struct Call<'a> {
    /// The part of the document that holds the call.
    pub text: &'a str,
    pub name: Option<Cow<'a, str>>,
    pub namespace: Option<Cow<'a, str>>,
    /// As JSON text, or why there are none to check.
    pub arguments: Result<Cow<'a, str>, &'static str>,
}

/// How an API writes arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Written {
    AsValue,
    /// Also as `""`, which a joined stream leaves for no arguments.
    OrEmpty,
    /// Also as a string that holds JSON.
    OrAsText,
}

/// Passes each call in `document` to `found`, in the order of the text.
pub fn find(document: &RawValue, found: &mut dyn FnMut(Call<'_>)) {
    search(document, "", 0, found);
}

/// `under` is the key of `value` or of the array that it is in, and is empty at the top.
fn search(value: &RawValue, under: &str, level: usize, found: &mut dyn FnMut(Call<'_>)) {
    if level > MOST_LEVELS {
        return;
    }
    // Loggers keep the message that they were given as a string.
    if let Some(text) = raw::string(value).filter(|text| text.contains("tools/call"))
        && let Ok(message) = serde_json::from_str(&text)
    {
        let mut found = |call: Call<'_>| found(Call { text: value.get(), ..call });
        return search(message, under, level + 1, &mut found);
    }
    let Some(object) = Object::of(value) else {
        return raw::for_each_item(value, |item| search(item, under, level + 1, found));
    };
    if let Some(call) = call_in(&object, under) {
        return found(call);
    }
    let is_other_traffic = object.get("jsonrpc").is_some()
        || object.string("role").is_some_and(|role| role == "tool")
        || object.string("type").is_some_and(|kind| NO_CALLS_IN.contains(&&*kind));
    if is_other_traffic {
        return;
    }
    for (key, member) in object.members().filter(|(key, _)| !NO_CALLS_UNDER.contains(key)) {
        // In a request, `function_call` with a name alone chooses a tool, and calls none.
        let keyed = match key {
            "functionCall" | "function_call" => Object::of(member)
                .filter(|it| under == "parts" || key == "functionCall" || has_arguments(it))
                .map(|it| Call::new(&it, &["args", "arguments"], Written::OrAsText)),
            "toolUse" => Object::of(member).map(|it| Call::new(&it, &["input"], Written::OrEmpty)),
            _ => None,
        };
        match keyed {
            Some(call) => found(call),
            None => search(member, key, level + 1, found),
        }
    }
}

/// The call that `object` is, going by its own members.
fn call_in<'a>(object: &Object<'a>, under: &str) -> Option<Call<'a>> {
    let inner = |key, written| {
        let fields = object.get(key).and_then(Object::of).unwrap_or_default();
        let call = Call::new(&fields, &["arguments"], written);
        let arguments = if object.repeats(&[key]) { Err(REPEATED) } else { call.arguments };
        Call { text: object.text, arguments, ..call }
    };
    if object.string("method").is_some_and(|method| method == "tools/call")
        && (object.get("params").is_some() || object.get("jsonrpc").is_some())
    {
        return Some(inner("params", Written::AsValue));
    }
    match object.string("type").as_deref() {
        Some("tool_use") => return Some(Call::new(object, &["input"], Written::OrEmpty)),
        Some("function_call") => {
            return Some(Call::new(object, &["arguments"], Written::OrAsText));
        }
        _ => {}
    }
    let is_listed =
        matches!(under, "tool_calls" | "toolCalls" | "functionCalls" | "function_calls");
    if let Some(function) = object.get("function").and_then(Object::of) {
        return (is_listed || has_arguments(&function) && function.get("name").is_some())
            .then(|| inner("function", Written::OrAsText));
    }
    let is_bare = under.is_empty()
        && (has_arguments(object) || object.get("input").and_then(Object::of).is_some())
        && object.members().all(|(key, _)| CALL_KEYS.contains(&key));
    (object.get("name").is_some() && (is_listed || is_bare))
        .then(|| Call::new(object, &["arguments", "args", "input"], Written::OrAsText))
}

fn has_arguments(object: &Object<'_>) -> bool {
    let written = object.get("arguments").or_else(|| object.get("args"));
    written.is_some_and(|it| it.get().starts_with(['{', '"']))
}

const REPEATED: &str = "the call repeats a key, and parsers disagree on which one counts";

impl<'a> Call<'a> {
    fn new(fields: &Object<'a>, keys: &[&str], written: Written) -> Self {
        let arguments = match keys.iter().find_map(|key| fields.get(key)) {
            _ if fields.repeats(keys) || fields.repeats(&["name"]) => Err(REPEATED),
            None => Ok("{}".into()),
            Some(value) if written != Written::AsValue && value.get() == r#""""# => Ok("{}".into()),
            Some(value) if written == Written::OrAsText && value.get().starts_with('"') => {
                raw::string(value).ok_or("the arguments hold half of a surrogate pair")
            }
            Some(value) => Ok(value.get().into()),
        };
        let (name, namespace) = (fields.string("name"), fields.string("namespace"));
        Self { text: fields.text, name, namespace, arguments }
    }
}
