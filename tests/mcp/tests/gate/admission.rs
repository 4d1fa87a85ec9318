//! Sorting a list of tools, for a gateway or at start-up.

use rmcp::model::Tool;
use serde_json::json;
use toolgate_rmcp::{Admission, Fault, Gate};
use toolgate_rmcp_testbed::client::Era;
use toolgate_rmcp_testbed::scripted::Scripted;

use crate::session::{Session, capped, dangling, everywhere, in_process, pages, tool};

pub fn refusals(admission: &Admission) -> Vec<(Option<&str>, &str)> {
    admission.refused.iter().map(|it| (it.tool.as_deref(), it.fault.kind())).collect()
}

fn bad() -> Tool {
    tool(json!({ "name": "bad", "inputSchema": dangling() }))
}

#[test]
fn tools_are_admitted_one_at_a_time_with_a_reason_for_each_refusal() {
    let [z, a] = [capped("z", 1), capped("a", 2)];
    let list = [z.clone(), bad(), capped("twice", 1), a.clone(), z.clone(), capped("twice", 2)];
    let admission = Gate::new().admit(list);
    assert_eq!(admission.admitted, [z, a]);
    assert_eq!(
        refusals(&admission),
        [(Some("bad"), "refused-input-schema"), (Some("twice"), "conflicting-definitions")]
    );

    let refusal = &admission.refused[0];
    let Fault::RefusedInputSchema(error) = &refusal.fault else { panic!("{refusal}") };
    assert_eq!((error.code().as_str(), error.pointer()), ("unresolved-reference", "/$ref"));
    assert_eq!(refusal.to_string(), format!(r#"tool "bad": inputSchema is refused: {error}"#));
}

#[tokio::test]
async fn an_upstream_is_read_to_its_last_page_and_afresh_each_time() {
    everywhere(&[], async |session| {
        let gate = Gate::new();
        let mut list = pages([vec![bad()], vec![capped("a", 1)]]);
        list[0].ttl_ms = Some(3_600_000);
        session.advertise_pages(list).await;
        session.client.list_all_tools().await.unwrap();
        let admission = gate.admit_upstream(&session.client).await.unwrap();
        assert_eq!(admission.admitted, [capped("a", 1)]);
        assert_eq!(refusals(&admission), [(Some("bad"), "refused-input-schema")]);

        session.advertise([capped("bad", 1)]).await;
        let admission = gate.admit_upstream(&session.client).await.unwrap();
        assert_eq!(admission.admitted, [capped("bad", 1)]);
        assert!(admission.refused.is_empty());
    })
    .await;
}

#[test]
fn tools_that_clients_must_drop_are_refused() {
    let with_header = |header| {
        let property = json!({ "type": "string", "x-mcp-header": header });
        json!({ "type": "object", "properties": { "a": property } })
    };
    let schemas = [
        ("array", json!({ "type": "array" })),
        ("untyped", json!({})),
        ("spaced", with_header("My Region")),
        ("good", with_header("Region")),
    ];
    let tools = schemas.map(|(name, schema)| tool(json!({ "name": name, "inputSchema": schema })));
    let admission = Gate::new().admit(tools.clone());
    assert_eq!(admission.admitted, tools[3..]);
    let expected = ["array", "untyped", "spaced"].map(|name| (Some(name), "invalid-definition"));
    assert_eq!(refusals(&admission), expected);
    assert_eq!(
        admission.refused[2].to_string(),
        "tool \"spaced\": inputSchema breaks MCP's rules at /properties/a/x-mcp-header: \
         must be an HTTP header name"
    );
}

#[tokio::test]
async fn one_call_at_start_up_names_every_tool_that_would_fail() {
    let (gated, era) = (Scripted::gated(&[]), Era::Modern);
    let (gate, server) = (Gate::new(), gated.inner().clone());
    let error = gate.check(&server).await.unwrap_err();
    assert_eq!((&error.refused[0].tool, error.refused[0].fault.kind()), (&None, "list-failed"));

    let session = Session { client: in_process(gated, era).await, era };
    session.advertise([capped("a", 1)]).await;
    gate.check(&server).await.unwrap();

    session.advertise_pages(pages([vec![capped("a", 1), bad()], vec![capped("a", 2)]])).await;
    let message = format!("{:?}", gate.check(&server).await.unwrap_err());
    let lines: Vec<_> = message.lines().collect();
    assert_eq!(lines[1], r#"tool "a": listed twice, with different schemas"#);
    assert!(lines[2].starts_with(r#"tool "bad": inputSchema is refused: unresolved-reference"#));
}
