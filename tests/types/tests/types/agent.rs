//! What an agent loop needs.

use toolgate::serde_json::{Value, json};
use toolgate::{Catalog, Provider};

toolgate::validated_tool! {
    static MCP = {
        "name": "a",
        "title": "A",
        "description": "Says \"a\"\n",
        "inputSchema": { "type": "object" },
        "outputSchema": { "required": ["n"] },
    };
    static CHAT = {
        "type": "function",
        "function": { "name": "b", "description": "B", "strict": true, "parameters": { "required": ["q"] } },
    };
    static BARE = { "name": "c", "input_schema": { "type": "object", "description": "Not the tool's" } };
}
static TOOLS: Catalog = toolgate::catalog![MCP, CHAT];

#[test]
fn a_description_is_found_in_any_shape() {
    let descriptions = [&MCP, &CHAT, &BARE].map(toolgate::Tool::description);
    assert_eq!(descriptions, [Some("Says \"a\"\n"), Some("B"), None]);
}

#[test]
fn definitions_take_each_providers_shape() {
    let (said, a, b) = ("Says \"a\"\n", json!({ "type": "object" }), json!({ "required": ["q"] }));
    let cases = [
        (
            Provider::Mcp,
            json!([
                MCP.definition().parse::<Value>().unwrap(),
                { "name": "b", "description": "B", "inputSchema": b },
            ]),
        ),
        (
            Provider::Anthropic,
            json!([
                { "name": "a", "description": said, "input_schema": a },
                { "name": "b", "description": "B", "input_schema": b, "strict": true },
            ]),
        ),
        (
            Provider::OpenAiChat,
            json!([
                { "type": "function", "function": { "name": "a", "description": said, "parameters": a } },
                CHAT.definition().parse::<Value>().unwrap(),
            ]),
        ),
        (
            Provider::OpenAiResponses,
            json!([
                { "type": "function", "name": "a", "description": said, "parameters": a, "strict": false },
                { "type": "function", "name": "b", "description": "B", "parameters": b, "strict": true },
            ]),
        ),
        (
            Provider::Gemini,
            json!([{ "functionDeclarations": [
            { "name": "a", "description": said, "parametersJsonSchema": a },
            { "name": "b", "description": "B", "parametersJsonSchema": b },
        ] }]),
        ),
        (
            Provider::Bedrock,
            json!([
                { "toolSpec": { "name": "a", "description": said, "inputSchema": { "json": a } } },
                { "toolSpec": { "name": "b", "description": "B", "inputSchema": { "json": b }, "strict": true } },
            ]),
        ),
    ];
    for (provider, expected) in cases {
        assert_eq!(TOOLS.definitions(provider), expected, "{provider:?}");
        assert_eq!(Catalog::EMPTY.definitions(provider), json!([]));
    }
}

#[test]
fn empty_arguments_are_an_empty_object_for_a_tool_alone() {
    for empty in [&b""[..], b" \n"] {
        assert_eq!(MCP.check_arguments_json(empty), Ok(()));
        assert_eq!(MCP.parse::<Value>(empty), Ok(json!({})));
        assert_eq!(CHAT.check_arguments_json(empty), CHAT.check_arguments(None));
        assert!(!MCP.input().is_valid_json(empty));
    }
}

#[test]
fn text_that_is_cut_off_anywhere_is_truncated_and_no_other_is() {
    let text = r#"{"a": [true, null, -1.5e+3, "é\n\ud83d\ude80"], "b": {"c": false}}"#.as_bytes();
    for end in 1..text.len() {
        let report = MCP.check_arguments_json(&text[..end]).unwrap_err();
        assert!(report.is_truncated(), "{end}: {report}");
    }
    for other in [r#"{"a": 1,}"#, r#"{"a" 1"#, "{'a'", r#"{"a": 1}}"#, "[]"] {
        assert!(!MCP.check_arguments_json(other.as_bytes()).unwrap_err().is_truncated(), "{other}");
    }
}
