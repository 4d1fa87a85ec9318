//! What a file may hold, and what must never pass for a schema.

use serde_json::{Value, json};

use crate::folder::{Folder, codes, names};

#[test]
fn every_spelling_of_a_tool_is_read() {
    let schema = json!({ "type": "object", "required": ["q"] });
    let mcp = json!({ "name": "t", "inputSchema": schema });
    let files = [
        mcp.clone(),
        json!({ "name": "t", "input_schema": schema, "output_schema": null }),
        json!({ "name": "t", "parameters": schema }),
        json!({ "type": "function", "name": "t", "parameters": schema, "strict": true }),
        json!({ "type": "function", "function": { "name": "t", "parameters": schema } }),
        json!({ "$schema": "tool.schema.json", "name": "t", "inputSchema": schema }),
        json!([mcp]),
        json!({ "tools": [mcp], "nextCursor": null }),
        json!({ "jsonrpc": "2.0", "id": 1, "result": { "tools": [mcp] } }),
        json!({ "result": { "tools": [mcp] } }),
    ];
    for file in files {
        let found = Folder::of(file.to_string()).inspect();
        assert!(found.diagnostics.is_empty(), "{file}: {:?}", found.diagnostics);
        let [tool] = &found.admitted[..] else { panic!("{file}") };
        assert_eq!((tool.is_tool, &*tool.name, &tool.schema), (true, "t", &schema), "{file}");
        assert_eq!(tool.output, None);
    }
}

#[test]
fn a_schema_may_use_the_words_of_a_tool() {
    let schemas = [
        json!(true),
        json!({}),
        json!({ "title": "Anything", "description": "At all", "x-name": "any" }),
        json!({ "properties": { "name": true, "inputSchema": true, "tools": true } }),
        json!({ "name": "User", "type": "object", "properties": { "id": true } }),
        json!({ "type": "array", "tools": ["hammer"], "result": 1 }),
        json!({ "examples": [{ "name": "t", "inputSchema": {} }] }),
    ];
    for schema in schemas {
        let found = Folder::of(schema.to_string()).inspect();
        assert!(found.diagnostics.is_empty(), "{schema}: {:?}", found.diagnostics);
        let [bare] = &found.admitted[..] else { panic!("{schema}") };
        assert_eq!((bare.is_tool, &*bare.name, &bare.schema), (false, "it", &schema));
    }
}

#[test]
fn a_faulty_tool_never_becomes_a_schema_that_accepts_everything() {
    let schema = json!({ "type": "object" });
    let tool = json!({ "name": "t", "inputSchema": schema });
    let files: [(Value, &str); 25] = [
        (json!({ "name": "t", "inputschema": schema }), "missing-schema"),
        (json!({ "name": "t", "input-schema": schema, "type": "object" }), "missing-schema"),
        (json!({ "name": "t", "paramters": schema }), "missing-schema"),
        (json!({ "name": "t", "schema": schema }), "missing-schema"),
        (json!({ "name": "t", "args": schema, "required": [] }), "missing-schema"),
        (json!({ "name": "t", "description": "No arguments" }), "missing-schema"),
        (json!({ "name": "t", "inputSchema": null }), "missing-schema"),
        (json!({ "name": "t", "outputSchema": schema }), "missing-schema"),
        (json!({ "name": "t", "inputSchema": schema, "ouputSchema": schema }), "missing-schema"),
        (
            json!({ "type": "function", "function": { "name": "t", "args": schema } }),
            "missing-schema",
        ),
        (json!({ "inputSchema": schema }), "invalid-tool"),
        (json!({ "description": "d", "inputShema": schema }), "invalid-tool"),
        (json!({ "description": "d", "parameters": schema }), "invalid-tool"),
        (json!({ "Name": "t", "InputSchema": schema }), "invalid-tool"),
        (json!({ "name": 1, "inputSchema": schema }), "invalid-tool"),
        (json!({ "name": "t", "inputSchema": schema, "parameters": schema }), "invalid-tool"),
        (json!([schema]), "invalid-tool"),
        (json!({ "name": "t", "inputSchema": true }), "invalid-schema"),
        (json!({ "name": "t", "inputSchema": schema.to_string() }), "invalid-schema"),
        (json!({ "tools": { "t": tool } }), "unrecognized-file"),
        (json!({ "Tools": [tool] }), "unrecognized-file"),
        (json!({ "t": tool }), "unrecognized-file"),
        (json!({ "data": { "tools": [tool] } }), "unrecognized-file"),
        (json!({ "jsonrpc": "2.0", "id": 1, "error": { "code": -32601 } }), "unrecognized-file"),
        (json!({ "jsonrpc": "2.0", "id": 1, "result": { "prompts": [] } }), "unrecognized-file"),
    ];
    for (file, code) in files {
        assert_eq!(codes(&Folder::of(file.to_string()).inspect().diagnostics), [code], "{file}");
    }
}

#[test]
fn tools_in_odd_places_are_not_taken_for_a_schema() {
    for file in [
        r#"{"tool": {"name": "t", "inputSchmea": {}}}"#,
        r#"{"get_weather": {"description": "d", "inputSchmea": {}}}"#,
        r#"{"Tools": [{"Name": "t", "InputSchema": {}}]}"#,
        r#"{"tools": [{"name": "t", "inputSchema": {}}], "properties": {"version": {}}}"#,
        r#"{"definitions": {"t": {"name": "t", "inputSchema": {}}}}"#,
    ] {
        assert_eq!(codes(&Folder::of(file).inspect().diagnostics), ["unrecognized-file"], "{file}");
    }
}

#[test]
fn one_faulty_tool_does_not_hide_the_others() {
    let found = Folder::of(
        r#"[{"name":"a"}, {"name":"b","inputSchema":{"type":"object"}},
            {"name":"c","inputSchema":{"type":1},"outputSchema":{"$ref":"x"}}]"#,
    )
    .inspect();
    assert_eq!(names(&found), ["b"]);
    let faults: Vec<_> =
        found.diagnostics.iter().map(|it| (it.name().unwrap(), it.code(), it.pointer())).collect();
    let expected = [
        ("a", "missing-schema", ""),
        ("c", "invalid-schema", "/type"),
        ("c", "unresolved-reference", "/$ref"),
    ];
    assert_eq!(faults, expected);
}

#[test]
fn a_name_is_unique_among_tools_and_among_schemas() {
    let tool = crate::folder::TOOL;
    let tools = Folder::new().with("a.json", tool).with("b/c.json", tool);
    assert_eq!(tools.error().code(), "duplicate-name");
    assert_eq!(tools.error().path(), Some(&*tools.join("b/c.json")));
    let schemas = Folder::new().with("a/user.json", "true").with("b/user.json", "false");
    assert_eq!(schemas.error().code(), "duplicate-name");
    let one_of_each = Folder::new().with("a.json", tool).with("search.json", "true");
    assert_eq!(names(&one_of_each.inspect()), ["search", "search"]);
}
