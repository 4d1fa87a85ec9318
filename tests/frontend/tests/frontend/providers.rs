//! The shapes of the model providers, and files that only look like a schema.

use serde_json::{Value, json};
use toolgate::validated_tool;

use crate::folder::{Folder, codes, names};

fn schema() -> Value {
    json!({ "type": "object", "properties": { "q": { "type": "string" } }, "required": ["q"] })
}

#[track_caller]
fn assert_holds(file: &Value, expected: (bool, &str, &Value)) {
    let found = Folder::of(file.to_string()).inspect();
    assert!(found.diagnostics.is_empty(), "{file}: {:?}", found.diagnostics);
    let [only] = &found.admitted[..] else { panic!("{file}") };
    assert_eq!((only.is_tool, &*only.name, &only.schema), expected, "{file}");
}

#[track_caller]
fn assert_refused(file: &Value, code: &str) {
    assert_eq!(Folder::of(file.to_string()).error().code(), code, "{file}");
}

#[test]
fn a_tool_is_read_alone_and_in_a_request() {
    let schema = schema();
    let spec = json!({ "name": "t", "inputSchema": { "json": schema } });
    let declaration = json!({ "name": "t", "parametersJsonSchema": schema });
    let snake = json!({ "name": "t", "parameters_json_schema": schema, "parameters": null });
    let function = json!({ "type": "function", "name": "t", "parameters": schema });
    let namespace = json!({ "type": "namespace", "name": "n", "tools": [function] });
    let files = [
        json!({ "toolSpec": spec }),
        json!({ "modelId": "m", "messages": [], "toolConfig": { "tools": [{ "toolSpec": spec }] } }),
        json!({ "functionDeclarations": [declaration] }),
        json!({ "contents": [], "tools": [{ "functionDeclarations": [declaration] }], "toolConfig": {} }),
        json!({ "tools": { "function_declarations": [snake] } }),
        json!({ "config": { "tools": [{ "function_declarations": [snake], "google_search": null }] } }),
        json!({ "model": "m", "messages": [], "functions": [{ "name": "t", "parameters": schema }] }),
        json!({ "input": "Go", "tools": [namespace], "text": { "format": { "type": "text" } } }),
        json!([{ "type": "custom", "name": "t", "input_schema": schema }]),
        spec,
        declaration,
        namespace,
    ];
    for file in files {
        assert_holds(&file, (true, "t", &schema));
    }
}

#[test]
fn geminis_result_schemas_are_output_schemas() {
    for key in ["responseJsonSchema", "response_json_schema", "response"] {
        let file = json!({ "functionDeclarations": [{ "name": "t", key: schema() }] });
        assert_eq!(Folder::of(file.to_string()).inspect().admitted[0].output, Some(schema()));
    }
}

#[test]
fn a_response_format_is_a_bare_schema() {
    let schema = schema();
    let inner = json!({ "name": "reply", "strict": true, "schema": schema });
    let chat = json!({ "type": "json_schema", "json_schema": inner });
    let responses = json!({ "type": "json_schema", "name": "reply", "schema": schema });
    let requests = [json!({ "response_format": chat }), json!({ "text": { "format": responses } })];
    for file in requests.iter().chain([&inner, &chat, &responses]) {
        assert_holds(file, (false, "reply", &schema));
    }
    for file in [
        json!({ "generationConfig": { "responseJsonSchema": schema } }),
        json!({ "generation_config": { "response_schema": schema } }),
        json!({ "output_config": { "format": { "type": "json_schema", "schema": schema } } }),
    ] {
        assert_holds(&file, (false, "it", &schema));
    }
    assert_refused(&json!({ "type": "json_schema", "json_schema": schema }), "missing-schema");
}

#[test]
fn a_function_without_parameters_takes_no_arguments() {
    let closed = json!({ "type": "object", "properties": {}, "additionalProperties": false });
    for file in [
        json!({ "type": "function", "function": { "name": "t", "description": "d", "strict": true } }),
        json!({ "type": "function", "name": "t", "parameters": null }),
        json!({ "functions": [{ "name": "t" }] }),
        json!({ "functionDeclarations": [{ "name": "t", "behavior": "BLOCKING" }] }),
    ] {
        assert_holds(&file, (true, "t", &closed));
    }
    for file in [
        json!({ "type": "function", "name": "t", "paramters": schema() }),
        json!({ "type": "function", "name": "t", "parameters": null, "schema": schema() }),
        json!({ "type": "function", "function": { "name": "t" }, "parameters": schema() }),
        json!({ "functionDeclarations": [{ "name": "t", "parameterJsonSchema": schema() }] }),
        json!({ "toolSpec": { "name": "t" } }),
    ] {
        assert_refused(&file, "missing-schema");
    }
}

#[test]
fn built_in_tools_are_passed_over_with_a_note() {
    let built_in = [
        (json!({ "type": "web_search_20250305", "name": "web_search" }), "web_search"),
        (json!({ "type": "mcp", "server_label": "wiki", "headers": {} }), "mcp"),
        (
            json!({ "type": "code_interpreter", "container": { "type": "auto" } }),
            "code_interpreter",
        ),
        (json!({ "type": "custom", "name": "sql", "format": { "type": "text" } }), "sql"),
        (json!({ "type": "custom", "custom": { "name": "sql" } }), "sql"),
        (json!({ "googleSearch": {} }), "googleSearch"),
        (json!({ "functionDeclarations": [], "urlContext": {} }), "urlContext"),
        (json!({ "systemTool": { "name": "grounding" } }), "grounding"),
    ];
    for (item, name) in built_in {
        let file = json!([item, { "name": "t", "inputSchema": schema() }]);
        let found = Folder::of(file.to_string()).inspect();
        assert_eq!((names(&found), codes(&found.diagnostics)), (vec!["t"], vec!["passed-over"]));
        assert_eq!(found.diagnostics[0].name(), Some(name));
    }
    let alone = Folder::of(r#"[{"type": "web_search"}]"#).inspect();
    assert_eq!(codes(&alone.diagnostics), ["incomplete-list", "passed-over"]);
}

#[test]
fn a_faulty_tool_is_not_taken_for_a_built_in_one() {
    let declaration = json!({ "name": "t", "parameters": schema() });
    for item in [
        json!({}),
        json!({ "type": "fucntion", "name": "t" }),
        json!({ "type": "custom", "name": "t", "schema": schema() }),
        json!({ "type": "function", "fnuction": declaration }),
        json!({ "functionDeclaration": [declaration] }),
        json!({ "toolSpce": { "name": "t" } }),
        json!({ "tool": declaration }),
        json!({ "type": "namespace", "name": "n" }),
        json!({ "city": { "type": "string" } }),
    ] {
        let error = Folder::of(json!([item]).to_string()).error();
        assert_ne!(error.code(), "passed-over", "{item}");
    }
}

#[test]
fn a_map_of_arguments_is_no_schema() {
    let text = json!({ "type": "string" });
    let maps = [
        json!({ "city": text }),
        json!({ "type": "object", "city": text, "required": ["city"] }),
        json!({ "type": "object", "properties": {}, "city": { "enum": ["Oslo"] } }),
        json!({ "city": "string" }),
        json!({ "title": text }),
        json!({ "jsonSchema": schema() }),
    ];
    let only_in_a_tool = [
        json!({ "city": "The name of the city" }),
        json!({ "json": text }),
        json!({ "type": "object", "items": { "type": "array" } }),
        json!({ "type": "object", "item": text }),
        json!({ "type": "object", "_id": text }),
        json!({ "$filter": text }),
        json!({ "type": "object", "fields": [{ "name": "city", "type": "string" }] }),
        json!({ "items": { "type": "array" }, "city": text }),
        json!({ "type": "object", "city": { "description": "Its name" } }),
    ];
    for map in maps.iter().chain(&only_in_a_tool) {
        assert_refused(&json!({ "name": "t", "inputSchema": map }), "argument-map");
        assert_refused(&json!({ "name": "t", "inputSchema": { "json": map } }), "argument-map");
    }
    for map in &maps {
        assert_refused(map, "argument-map");
    }
    for schema in [
        json!({ "type": "object", "x-form": text, "example": text, "metadata": { "owner": "me" } }),
        json!({ "type": "object", "properties": { "a": text }, "layout": text }),
        json!({ "type": "object", "additionalProperties": text, "propertyOrdering": [] }),
    ] {
        assert_holds(&json!({ "name": "t", "inputSchema": schema }), (true, "t", &schema));
    }
}

#[test]
fn an_output_schema_may_have_a_vendors_schema() {
    let output = json!({ "type": "object", "_shape": { "type": "string" } });
    let file = json!({ "name": "t", "inputSchema": schema(), "outputSchema": output });
    assert_eq!(Folder::of(file.to_string()).inspect().admitted[0].output, Some(output));
}

#[test]
fn a_servers_own_members_do_not_hide_its_input_schema() {
    for (key, value) in [
        ("parameters", json!({ "_def": {} })),
        ("parameters", json!([])),
        ("input_schema", schema()),
        ("function", json!({ "name": "handler" })),
        ("type", json!("namespace")),
    ] {
        let tool = json!({ "name": "t", "inputSchema": schema(), key: value });
        assert_holds(&json!({ "tools": [tool] }), (true, "t", &schema()));
    }
    assert_refused(&json!({ "name": "t", "inputSchema": {}, "parameters": {} }), "invalid-tool");
}

#[test]
fn configurations_and_requests_without_tools_are_no_schemas() {
    let started = json!({ "files": { "command": "files-server", "args": [] } });
    for file in [
        json!({ "mcpServers": started }),
        json!({ "$schema": "client.json", "mcpServers": {} }),
        json!({ "servers": { "wiki": { "type": "http", "url": "http://localhost/mcp" } } }),
        json!({ "mcp": { "servers": started } }),
        json!({ "context_servers": started }),
        json!({ "model": "m", "messages": [], "response_format": { "type": "json_object" } }),
        json!({ "tools": null }),
        started,
    ] {
        assert_refused(&file, "unrecognized-file");
    }
}

validated_tool! {
    static BEDROCK = { "toolSpec": { "name": "b", "inputSchema": { "json": { "required": ["q"] } } } };
    static GEMINI = {
        "functionDeclarations": [{ "name": "g", "parametersJsonSchema": { "required": ["q"] } }],
    };
    static FORMAT = { "type": "json_schema", "name": "f", "schema": { "required": ["q"] } };
    static ABSENT = { "type": "function", "function": { "name": "a" }, "strict": true };
    static NULL = { "name": "n", "parameters": null, "output_schema": { "type": "array" } };
}

#[test]
fn the_macro_reads_the_same_shapes() {
    for tool in [&BEDROCK, &GEMINI, &FORMAT] {
        assert_eq!(*tool.input_schema(), json!({ "required": ["q"] }));
        assert!(tool.input().is_valid_json(br#"{"q": 1}"#) && !tool.input().is_valid_json(b"{}"));
    }
    for tool in [&ABSENT, &NULL] {
        assert_eq!(tool.input_schema()["additionalProperties"], false);
        assert!(tool.input().is_valid_json(b"{}") && !tool.input().is_valid_json(br#"{"q": 1}"#));
        serde_json::from_str::<Value>(tool.definition()).unwrap();
    }
    assert_eq!(NULL.output_schema(), Some(&json!({ "type": "array" })));
}
