//! Upstreams that send what rmcp could not.

use std::sync::Arc;
use std::time::Duration;

use axum::http::HeaderMap;
use rmcp::service::{RunningService, serve_directly};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::net::TcpListener;
use toolgate_rmcp::Gate;
use toolgate_rmcp::sieve::{SievedClient, SievedReader};
use toolgate_rmcp_testbed::client::{self, Answer, Era};

use crate::admission::refusals;
use crate::session::{capped, tool};

fn response(request: &Value, result: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{},"result":{result}}}"#, request["id"])
}

/// An upstream that answers every request with `result`.
fn upstream(result: String) -> DuplexStream {
    let (near, far) = tokio::io::duplex(1 << 10);
    tokio::spawn(async move {
        let (reader, mut writer) = tokio::io::split(far);
        let mut lines = BufReader::new(reader).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            let response = response(&serde_json::from_str(&line).unwrap(), &result);
            writer.write_all(format!("{response}\n").as_bytes()).await.unwrap();
        }
    });
    near
}

fn plain(result: &impl ToString) -> RunningService<RoleClient, ()> {
    serve_directly((), upstream(result.to_string()), None)
}

fn sieved(result: &impl ToString) -> RunningService<RoleClient, ()> {
    let (output, input) = tokio::io::split(upstream(result.to_string()));
    serve_directly((), (SievedReader::new(output), input), None)
}

fn odd(member: &str) -> String {
    format!(r#"{{"name":"odd","inputSchema":{{"type":"object"}},{member}}}"#)
}

fn nested(levels: usize) -> String {
    format!(r#""x":{}{}"#, "[".repeat(levels), "]".repeat(levels))
}

const MISTYPED_HINT: &str = r#""annotations":{"readOnlyHint":"yes"}"#;
const LONE_SURROGATE: &str = r#""title":"\ud83d""#;

#[tokio::test]
async fn an_entry_that_is_no_tool_costs_only_its_own_name() {
    let tools = json!([{ "name": "b", "inputSchema": true }, capped("a", 1), capped("b", 1), 7]);
    let page = json!({ "resultType": "complete", "tools": tools, "_meta": {} });
    for upstream in [plain(&page), sieved(&page)] {
        let admission = Gate::new().admit_upstream(&upstream).await.unwrap();
        assert_eq!(admission.admitted, [capped("a", 1)]);
        assert_eq!(
            refusals(&admission),
            [(Some("b"), "malformed-definition"), (None, "malformed-definition")]
        );
    }
}

#[tokio::test]
async fn through_a_sieve_no_odd_tool_costs_another() {
    let good = json!(capped("a", 1));
    for member in [MISTYPED_HINT, LONE_SURROGATE, r#""x":NaN"#, &nested(124), &nested(100_000)] {
        let upstream = sieved(&format!(r#"{{"tools":[{},{good}]}}"#, odd(member)));
        let admission = Gate::new().admit_upstream(&upstream).await.unwrap();
        assert_eq!(admission.admitted, [capped("a", 1)]);
        assert_eq!(refusals(&admission), [(Some("odd"), "malformed-definition")]);
    }
    // One level less is the most that rmcp reads.
    let upstream = sieved(&format!(r#"{{"tools":[{}]}}"#, odd(&nested(123))));
    assert_eq!(Gate::new().admit_upstream(&upstream).await.unwrap().admitted.len(), 1);
}

#[tokio::test]
async fn a_page_that_rmcp_drops_is_not_waited_for_for_ever() {
    let upstream = plain(&format!(r#"{{"tools":[{}]}}"#, odd(LONE_SURROGATE)));
    let gate = Gate::new().upstream_timeout(Duration::from_millis(50));
    let error = gate.admit_upstream(&upstream).await.unwrap_err();
    assert!(matches!(error, ServiceError::Timeout { .. }), "{error}");
}

#[tokio::test]
async fn an_answer_that_is_no_list_or_never_ends_is_an_error() {
    let gate = Gate::new();
    let error = gate.admit_upstream(&plain(&json!({ "tools": 7 }))).await.unwrap_err();
    assert!(matches!(error, ServiceError::UnexpectedResponse), "{error}");

    let circular = plain(&json!({ "tools": [], "nextCursor": "" }));
    let error = gate.admit_upstream(&circular).await.unwrap_err().to_string();
    assert!(error.contains(r#"the list repeats a page and its cursor """#), "{error}");
}

/// Serves `page` on loopback, and answers a call with the `Mcp-Param-Region` that it came with.
async fn serve_http(page: String, as_events: bool) -> String {
    let page = Arc::new(page);
    let handle = async move |headers: HeaderMap, body: String| {
        let request: Value = serde_json::from_str(&body).unwrap();
        let region = headers.get("mcp-param-region").map_or("none", |it| it.to_str().unwrap());
        let result = match request["method"].as_str().unwrap() {
            "tools/list" => page.to_string(),
            "tools/call" => json!({ "content": [{ "type": "text", "text": region }] }).to_string(),
            _ => json!({
                "resultType": "complete",
                "supportedVersions": ["2026-07-28"],
                "capabilities": { "tools": {} },
                "ttlMs": 0,
                "cacheScope": "private",
            })
            .to_string(),
        };
        let response = response(&request, &result);
        if as_events {
            ([("content-type", "text/event-stream")], format!("data: {response}\n\n"))
        } else {
            ([("content-type", "application/json")], response)
        }
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let router = axum::Router::new().route("/", axum::routing::post(handle));
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

#[tokio::test]
async fn over_http_an_odd_tool_costs_no_other_its_headers() {
    let region = json!({ "region": { "type": "string", "x-mcp-header": "Region" } });
    let good = json!({ "name": "a", "inputSchema": { "type": "object", "properties": region } });
    for (member, as_events) in
        [(MISTYPED_HINT, false), (MISTYPED_HINT, true), (LONE_SURROGATE, true)]
    {
        let url = serve_http(format!(r#"{{"tools":[{},{good}]}}"#, odd(member)), as_events).await;
        let transport = StreamableHttpClientTransport::with_client(
            SievedClient::new(reqwest::Client::new()),
            StreamableHttpClientTransportConfig::with_uri(url),
        );
        let upstream = client::connect(transport, Era::Modern).await;
        let admission = Gate::new().admit_upstream(&upstream).await.unwrap();
        assert_eq!(admission.admitted, [tool(good.clone())]);
        assert_eq!(refusals(&admission), [(Some("odd"), "malformed-definition")]);
        let answer = client::call(&upstream, "a", json!({ "region": "north" })).await;
        assert_eq!(answer, Answer::Text("north".into()));
    }
}
