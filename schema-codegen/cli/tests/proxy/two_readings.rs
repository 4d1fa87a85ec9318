//! Nothing reaches the server that it could read otherwise than the proxy has.

use serde_json::{Value, json};

use crate::rig::{Proxy, call, request};

const TOOL_ERROR: i64 = 0;

/// Each line, with the code of its answer. `CALL` and `BAD` stand for the usual parts.
const REFUSED: [(&str, Option<i64>); 27] = [
    (r#"{"id":1,"method":"ping","method":"tools/call",BAD}"#, Some(-32600)),
    (r#"{"id":1,"method":"tools/call","\u006dethod":"ping",BAD}"#, Some(-32600)),
    (r#"{"id":1,"method":"ping","Method":"tools/call",BAD}"#, Some(-32600)),
    (r#"{"id":1,"METHOD":"tools/call",BAD}"#, Some(-32600)),
    (r#"{"id":1,"method":["tools/call"],BAD}"#, Some(-32600)),
    (r#"{"id":1,"m\u0065thod":"tools\/call",BAD}"#, Some(TOOL_ERROR)),
    (r#"{CALL,"params":{"name":"search"},"paramſ":{}}"#, Some(-32600)),
    (r#"{CALL,"params":{"name":"search","Arguments":{"limit":101}}}"#, Some(-32600)),
    (r#"{CALL,"params":{"name":"search","name":"count"}}"#, Some(-32600)),
    (r#"{CALL,"params":{"name":"search","arguments":{"limit":1,"limit":2}}}"#, Some(-32600)),
    (
        r#"{CALL,"params":{"name":"search","arguments":{"limit":{"$serde_json::private::RawValue":"1"}}}}"#,
        Some(-32600),
    ),
    (r#"{CALL,"params":{"name":"search","arguments":{"LIMIT":101}}}"#, Some(TOOL_ERROR)),
    (r#"{CALL,"params":{"name":"search","arguments":{"limit":1,"Limit":101}}}"#, Some(TOOL_ERROR)),
    (
        r#"{CALL,"params":{"name":"search","arguments":{"filter":{"\u212aind":"long"}}}}"#,
        Some(TOOL_ERROR),
    ),
    (r#"{CALL,"params":{"name":"search","arguments":{"a":"\ud83d"}}}"#, Some(TOOL_ERROR)),
    (r#"{CALL,"params":{"name":"search","_meta":{"a":"\ud83d"}}}"#, Some(-32600)),
    (r#"{CALL,"params":{"name":"search","arguments":{"a":NaN}}}"#, Some(-32700)),
    (r#"{CALL,"params":{"name":"search","arguments":"{}"}}"#, Some(-32602)),
    (r#"{CALL,"params":{"name":["search"]}}"#, Some(-32602)),
    (r#"{CALL,"params":["search",{"limit":101}]}"#, Some(-32602)),
    (r#"{"method":"tools/call","params":{"name":"search"}}"#, None),
    (r#"{"id":null,"method":"tools/call","params":{"name":"search"}}"#, None),
    (r#"{"id":1.5,"method":"tools/call","params":{"name":"search"}}"#, Some(-32600)),
    ("\u{feff}{CALL,BAD}", Some(-32700)),
    ("{\"method\":\"note\",\"params\":\r{CALL,BAD}\r}", Some(-32600)),
    (r#"{"method":"note"} {CALL,BAD}"#, Some(-32700)),
    ("[[{CALL,BAD}]]", Some(-32600)),
];

fn spelled(line: &str) -> String {
    let line = line.replace("CALL", r#""id":1,"method":"tools/call""#);
    line.replace("BAD", r#""params":{"name":"search","arguments":{"limit":101}}"#)
}

fn code(answer: &Value) -> Option<i64> {
    answer["error"]["code"].as_i64().or((answer["result"]["isError"] == true).then_some(TOOL_ERROR))
}

#[test]
fn each_is_refused_and_the_connection_goes_on() {
    let (mut proxy, mut server) = Proxy::listed(&[]);
    for (line, expected) in REFUSED {
        proxy.client.send(spelled(line));
        assert_eq!(expected.and_then(|_| code(&proxy.client.next())), expected, "{line}");
        proxy.assert_quiet(&mut server);
    }
    proxy
        .client
        .send_bytes(b"{\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"s\xffarch\"}}\n");
    assert_eq!(code(&proxy.client.next()), Some(-32700));
    proxy.assert_quiet(&mut server);
}

#[test]
fn when_observing_each_is_reported_and_passes() {
    let (mut proxy, mut server) = Proxy::listed(&["--observe"]);
    for (line, _) in REFUSED {
        proxy.client.send(spelled(line));
        assert_eq!(server.line(), format!("{}\n", spelled(line)).as_bytes());
        server.send(json!({ "id": 1, "result": {} }));
        assert_eq!(proxy.client.next(), json!({ "id": 1, "result": {} }));
    }
    assert_eq!(proxy.log().matches(" (passed): ").count(), REFUSED.len());
}

#[test]
fn a_batch_with_a_bad_call_is_answered_as_one_and_none_of_it_goes() {
    let (mut proxy, mut server) = Proxy::listed(&[]);
    proxy
        .client
        .send(json!([call(1, "search", json!({})), call(2, "search", json!({ "limit": 101 }))]));
    let answers = proxy.client.next();
    let answers: Vec<_> =
        answers.as_array().unwrap().iter().map(|it| (it["id"].as_i64(), code(it))).collect();
    assert_eq!(answers, [(Some(1), Some(-32600)), (Some(2), Some(TOOL_ERROR))]);
    proxy.assert_quiet(&mut server);
}

#[test]
fn an_id_cannot_be_used_again_before_its_answer() {
    let (mut proxy, mut server) = Proxy::listed(&[]);
    proxy.client.send(request(1, "ping", json!({})));
    server.next();
    proxy.client.send(call(1, "count", json!({})));
    assert_eq!(code(&proxy.client.next()), Some(-32600));
    proxy.assert_quiet(&mut server);
}
