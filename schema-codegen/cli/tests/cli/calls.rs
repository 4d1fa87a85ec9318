//! `validate --calls`, and what happens to a log without it.

use serde_json::{Value, json};

use crate::{Shell, TOOLS};

const CALLS: &str = "validate tools.json --calls";

fn request(name: &str, arguments: &Value) -> Value {
    let params = json!({ "name": name, "arguments": arguments });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params })
}

fn lines(documents: &[Value]) -> String {
    documents.iter().map(|document| document.to_string() + "\n").collect()
}

/// One call of `search`, as each API and some logs write it.
fn envelopes(arguments: &Value) -> Vec<Value> {
    let text = json!({ "name": "search", "arguments": arguments.to_string() });
    let chat = json!({ "role": "assistant", "tool_calls": [{ "id": "c", "function": text }] });
    let item = json!({ "type": "function_call", "name": "search", "arguments": text["arguments"] });
    let block = json!({ "type": "tool_use", "id": "c", "name": "search", "input": arguments });
    let part = json!({ "name": "search", "args": arguments });
    let tool_use = json!({ "toolUse": { "name": "search", "input": arguments } });
    vec![
        request("search", arguments),
        json!([request("search", arguments), { "jsonrpc": "2.0", "id": 2, "method": "ping" }]),
        json!({ "time": 1, "message": request("search", arguments) }),
        json!({ "time": 1, "log": format!("{}\n", request("search", arguments)) }),
        json!({ "name": "search", "arguments": arguments }),
        json!({ "name": "search", "arguments": arguments, "task": { "ttl": 1 } }),
        json!({ "name": "search", "arguments": arguments, "requestState": "s" }),
        json!({ "toolUseId": "c", "name": "search", "input": arguments }),
        json!({ "toolCall": { "functionCalls": [part] } }),
        part.clone(),
        json!({ "choices": [{ "message": chat }] }),
        json!({ "response": { "body": { "choices": [{ "message": chat }] } } }),
        json!({ "messages": [chat], "function_call": { "name": "ping" } }),
        json!({ "role": "assistant", "function_call": text, "tool_calls": null }),
        json!({ "output": [item] }),
        json!({ "input": [{ "role": "user", "content": "Go" }, item] }),
        json!({ "type": "function_call", "name": "search", "arguments": arguments }),
        json!({ "role": "assistant", "content": [{ "type": "text", "text": "Well" }, block] }),
        block,
        json!({ "candidates": [{ "content": { "parts": [{ "functionCall": part }] } }] }),
        json!({ "contents": [{ "parts": [{ "function_call": part, "text": null }] }] }),
        json!({ "output": { "message": { "content": [tool_use] } } }),
    ]
}

#[test]
fn the_call_is_found_in_every_envelope() {
    for (limit, is_valid) in [(1, true), (101, false)] {
        let envelopes = envelopes(&json!({ "limit": limit }));
        let ran = Shell::new().pipe(lines(&envelopes), &format!("{CALLS} --format json"));
        let records = ran.records();
        let found = records.iter().map(|it| json!([it["line"], it["tool"], it["valid"]]));
        let expected = (1..=envelopes.len()).map(|line| json!([line, "search", is_valid]));
        assert_eq!(found.collect::<Value>(), expected.collect::<Value>());
        assert_eq!(ran.code, i32::from(!is_valid));
    }
}

#[test]
fn no_envelope_is_taken_for_arguments() {
    let shell = Shell::new();
    shell.write("tools.json", TOOLS.replace("\"on\"", "\"id\""));
    for envelope in envelopes(&json!({ "limit": 101 })) {
        let ran = shell.pipe(envelope.to_string(), "validate tools.json --tool search");
        ran.assert_complains(
            2,
            "<stdin>:1 holds a whole tool call, not its arguments; check it with --calls",
        );
    }
}

#[test]
fn a_tool_may_take_an_envelope_as_its_arguments() {
    let shell = Shell::new();
    let declared = json!({ "properties": { "params": true } });
    let schemas = [
        declared.clone(),
        json!({ "anyOf": [{ "$ref": "#/$defs/a" }], "$defs": { "a": declared } }),
        json!({ "$ref": "#a", "$defs": { "a": { "$anchor": "a", "allOf": [declared] } } }),
    ];
    for schema in schemas {
        shell.write("relay.json", json!({ "name": "relay", "inputSchema": schema }).to_string());
        let ran = shell.pipe(request("search", &json!({})).to_string(), "validate relay.json");
        ran.assert_prints(0, "1 document: 1 valid, 0 invalid\n");
    }
}

#[test]
fn calls_are_counted_by_tool() {
    let log = lines(&[
        request("search", &json!({ "limit": 101 })),
        request("ping", &Value::Null),
        request("serach", &json!({})),
        request("search", &json!({})),
        json!({ "type": "function_call", "name": "ping", "arguments": "" }),
    ]);
    let log = format!("Server started\n{log}{{\"method\": \"tools/call\",}}\n");
    Shell::new().pipe(&log, CALLS).assert_prints(
        1,
        r#"<stdin>:2: "search": /limit: must be at most 100
<stdin>:4: "serach": unknown tool; did you mean "search"?
<stdin>:7:24: not JSON: trailing commas are not allowed
"ping": 2 calls: 2 valid, 0 invalid
"search": 2 calls: 1 valid, 1 invalid
"serach": 1 call: 0 valid, 1 invalid
5 calls: 3 valid, 2 invalid; 1 document not JSON
"#,
    );
    let ran = Shell::new().pipe(&log, &format!("{CALLS} --tool ping"));
    assert!(
        ran.stdout.ends_with("\n2 calls: 2 valid, 0 invalid; 1 document not JSON\n"),
        "{ran:?}"
    );
}

#[test]
fn a_call_in_a_pretty_transcript_has_its_own_line() {
    let transcript = r#"{"content": [
  {"type": "text", "text": "Half an emoji: \ud83d"},
  {"type": "tool_use", "name": "ping", "input": {}},
  {"type": "tool_use", "name": "ping", "input": {"a": 1}}
]}"#;
    let records = Shell::new().pipe(transcript, &format!("{CALLS} --format json")).records();
    let found = records.iter().map(|it| json!([it["line"], it["valid"]]));
    assert_eq!(found.collect::<Value>(), json!([[3, true], [4, false]]));
}

#[test]
fn a_message_may_follow_a_label_but_is_not_picked_out_of_damaged_json() {
    let call = request("search", &json!({ "limit": 101 }));
    let log = format!(
        "2026-01-05T12:00:00Z [files] [info] Message from client: {call} {{ metadata: undefined }}\n\
         event: message\ndata: {call}\ndata: {call}{call}\n[{call},\n"
    );
    let records = Shell::new().pipe(log, &format!("{CALLS} --format json")).records();
    let found = records.iter().map(|it| json!([it["line"], it["tool"], it["valid"]]));
    let expected =
        json!([[1, "search", false], [3, "search", false], [4, null, false], [5, null, false]]);
    assert_eq!(found.collect::<Value>(), expected);
}

#[test]
fn a_damaged_call_is_invalid() {
    let cases = [
        (r#"{"jsonrpc": "2.0", "method": "tools/call"}"#, "names no tool"),
        (r#"{"type": "function_call", "name": "search", "arguments": "{\"li"}"#, "well-formed"),
        (r#"{"type": "function_call", "name": "search", "arguments": "\ud800"}"#, "surrogate"),
        (r#"{"type": "tool_use", "name": "search", "input": "{}"}"#, "object"),
        (r#"{"type": "tool_use", "name": "ping", "input": {"a": 1}, "input": {}}"#, "repeats"),
    ];
    for (call, problem) in cases {
        let ran = Shell::new().pipe(call, CALLS);
        assert!(ran.code == 1 && ran.stdout.contains(problem), "{call}: {ran:?}");
    }
}

#[test]
fn other_traffic_holds_no_call() {
    let call = json!({ "type": "tool_use", "name": "search", "input": {} });
    let piece = json!({ "function": { "name": "search", "arguments": "" } });
    let prompt = json!({ "name": "search", "arguments": {} });
    let log = lines(&[
        json!({ "limit": 1 }),
        json!({ "jsonrpc": "2.0", "id": 1, "method": "prompts/get", "params": prompt }),
        json!({ "jsonrpc": "2.0", "id": 1, "result": { "content": [call] } }),
        json!({ "content": [{ "type": "tool_result", "content": [call] }] }),
        json!({ "tools": [{ "type": "function", "function": { "name": "search" } }] }),
        json!({ "type": "content_block_start", "content_block": call }),
        json!({ "choices": [{ "delta": { "tool_calls": [piece] } }] }),
    ]);
    let ran = Shell::new().pipe(log, CALLS);
    ran.assert_complains(2, "<stdin> holds no tool call;");
    assert_eq!(ran.stdout, "");

    let ran = Shell::new().pipe(format!("{call}\r{call}\r"), CALLS);
    ran.assert_complains(2, "<stdin> holds no tool call in well-formed JSON");
    assert!(ran.stdout.contains("bare carriage return"), "{ran:?}");
}

#[test]
fn built_in_and_refused_tools_are_not_unknown() {
    let shell = Shell::new();
    let tools = json!([
        { "type": "bash_20250124", "name": "bash" },
        { "name": "broken", "inputSchema": { "type": 1 } },
        { "name": "fine", "inputSchema": { "type": "object" } },
    ]);
    shell.write("tools.json", tools.to_string());
    let log = |name| lines(&[request(name, &json!({})), request("fine", &json!({}))]);
    let ran = shell.pipe(log("bash"), CALLS);
    assert!(
        ran.code == 0 && ran.stdout.ends_with("1 valid, 0 invalid, 1 not checked\n"),
        "{ran:?}"
    );
    shell.pipe(log("broken"), CALLS).assert_complains(2, "error[invalid-schema]");
}

#[test]
fn a_call_meets_the_tool_of_its_namespace() {
    let shell = Shell::new();
    let function = |name| json!({ "type": "function", "name": name });
    let open = json!({ "type": "function", "name": "get", "parameters": { "type": "object" } });
    let tools = json!([
        { "type": "namespace", "name": "crm", "tools": [function("get"), function("sync")] },
        { "type": "namespace", "name": "wiki", "tools": [open] },
    ]);
    shell.write("tools.json", tools.to_string());
    let cases = [("crm", "get", 1), ("wiki", "get", 0), ("crm", "sync", 1), ("wiki", "sync", 1)];
    for (namespace, name, code) in cases {
        let call = json!({
            "type": "function_call", "namespace": namespace, "name": name, "arguments": "{\"a\":1}",
        });
        let ran = shell.pipe(call.to_string(), CALLS);
        assert_eq!(ran.code, code, "{ran:?}");
        assert_eq!(ran.stdout.contains("unknown tool"), (namespace, name) == ("wiki", "sync"));
    }
}
