//! `validated_tool!` definitions as rmcp advertises them.

use std::sync::Arc;
use std::thread;

use serde_json::{Value, json};
use toolgate_rmcp::ToRmcp;

toolgate::validated_tool! {
    static FULL = {
        "name": "weather",
        "title": "Weather",
        "description": "Today's weather",
        "inputSchema": { "type": "object", "x-vendor": [1.5, null] },
        "outputSchema": { "type": "array" },
        "annotations": { "title": "Sky", "readOnlyHint": true, "openWorldHint": false },
        "icons": [{ "src": "data:,", "mimeType": "image/png", "sizes": ["48x48"], "theme": "dark" }],
        "_meta": { "example.com/cost": 2 }
    };
    static ANTHROPIC = {
        "name": "weather",
        "description": "Today's weather",
        "input_schema": { "type": "object", "required": ["city"] },
        "cache_control": { "type": "ephemeral" }
    };
    static OPENAI = {
        "type": "function",
        "function": {
            "name": "weather",
            "description": "Today's weather",
            "parameters": { "type": "object", "required": ["city"] },
            "strict": true
        }
    };
    static ODD = {
        "name": "weather",
        "description": "Today's weather",
        "inputSchema": { "type": "object", "required": ["city"] },
        "icons": "sun.png",
        "execution": { "taskSupport": "forbidden" }
    };
}

#[test]
fn an_mcp_definition_is_kept_whole() {
    assert_eq!(json!(FULL.to_rmcp()), serde_json::from_str::<Value>(FULL.definition()).unwrap());
}

#[test]
fn other_definitions_give_what_rmcp_can_hold() {
    let expected = json!({
        "name": "weather",
        "description": "Today's weather",
        "inputSchema": { "type": "object", "required": ["city"] },
    });
    for tool in [&ANTHROPIC, &OPENAI, &ODD] {
        assert_eq!(json!(tool.to_rmcp()), expected);
    }
}

#[test]
fn every_thread_gets_the_same_schema() {
    let elsewhere = thread::spawn(|| FULL.to_rmcp()).join().unwrap();
    assert!(Arc::ptr_eq(&FULL.to_rmcp().input_schema, &elsewhere.input_schema));
}
