//! A gateway's view of an upstream's list.

use rmcp::model::Tool;
use rmcp::service::{RunningService, serve_directly};
use rmcp::{RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use toolgate_rmcp::{Admission, Fault, Gate};

use crate::session::{capped, dangling, everywhere, pages, tool};

fn refusals(admission: &Admission) -> Vec<(Option<&str>, &str)> {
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

/// A client of an upstream that answers every request with `result`, which rmcp could not send.
fn answering(result: Value) -> RunningService<RoleClient, ()> {
    let (near, far) = tokio::io::duplex(1 << 16);
    tokio::spawn(async move {
        let (reader, mut writer) = tokio::io::split(far);
        let mut lines = BufReader::new(reader).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            let request: Value = serde_json::from_str(&line).unwrap();
            let response = json!({ "jsonrpc": "2.0", "id": request["id"], "result": result });
            writer.write_all(format!("{response}\n").as_bytes()).await.unwrap();
        }
    });
    serve_directly((), near, None)
}

#[tokio::test]
async fn an_entry_that_is_no_tool_costs_only_its_own_name() {
    let tools = json!([{ "name": "b", "inputSchema": true }, capped("a", 1), capped("b", 1), 7]);
    let upstream = answering(json!({ "resultType": "complete", "tools": tools, "_meta": {} }));
    let admission = Gate::new().admit_upstream(&upstream).await.unwrap();
    assert_eq!(admission.admitted, [capped("a", 1)]);
    assert_eq!(
        refusals(&admission),
        [(Some("b"), "malformed-definition"), (None, "malformed-definition")]
    );
}

#[tokio::test]
async fn an_answer_that_is_no_list_or_never_ends_is_an_error() {
    let gate = Gate::new();
    let error = gate.admit_upstream(&answering(json!({ "tools": 7 }))).await.unwrap_err();
    assert!(matches!(error, ServiceError::UnexpectedResponse), "{error}");

    let endless = answering(json!({ "tools": [], "nextCursor": "" }));
    let error = gate.admit_upstream(&endless).await.unwrap_err();
    assert!(matches!(error, ServiceError::ListPaginationExceeded { max_pages: 1000 }), "{error}");
}
