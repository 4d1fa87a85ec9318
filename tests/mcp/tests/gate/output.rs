//! What happens to a handler's answer.

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, Tool};
use serde_json::{Value, json};
use toolgate_rmcp::ToRmcp;
use toolgate_rmcp_testbed::client::{Answer, Era};
use toolgate_rmcp_testbed::scripted::{COUNT, Reply, Setting};

use crate::session::{RAN, capped, everywhere, tool, tool_error};

fn structured(content: Value) -> Reply {
    Reply::Now(CallToolResult::structured(content))
}

fn returning(schema: &Value) -> Tool {
    tool(json!({ "name": "get", "inputSchema": { "type": "object" }, "outputSchema": schema }))
}

#[tokio::test]
async fn invalid_or_missing_output_is_a_bare_internal_error() {
    for settings in [&[][..], &[Setting::Catalogs]] {
        everywhere(settings, async |session| {
            session.advertise([COUNT.to_rmcp()]).await;
            let valid = json!({ "total": 3 });
            let answer = session.reply("count", structured(valid.clone())).await;
            assert_eq!(answer, Answer::Structured(valid));

            let answer = session.reply("count", structured(json!({ "total": -3 }))).await;
            assert_eq!(answer, Answer::bare_internal_error());
            assert_eq!(session.call("count", json!({})).await, Answer::bare_internal_error());
            assert_eq!(session.faults().await, ["invalid-output", "missing-output"]);
        })
        .await;
    }
}

#[tokio::test]
async fn errors_and_requests_for_input_are_exempt() {
    everywhere(&[], async |session| {
        session.advertise([COUNT.to_rmcp()]).await;
        let answer = session.reply("count", Reply::Now(tool_error("busy"))).await;
        assert_eq!(answer, Answer::ToolError("busy".into()));

        let error = ErrorData::invalid_request("no quota", Some(json!({ "retry": 5 })));
        assert_eq!(session.reply("count", Reply::Error(error.clone())).await, Answer::Error(error));

        if session.era == Era::Modern {
            assert_eq!(session.reply("count", Reply::InputRequired).await, Answer::InputRequired);
        }
        assert!(session.faults().await.is_empty());
    })
    .await;
}

#[tokio::test]
async fn a_tool_without_an_output_schema_may_return_anything() {
    everywhere(&[], async |session| {
        session.advertise([capped("free", 1)]).await;
        let content = json!({ "n": 2 });
        let answer = session.reply("free", structured(content.clone())).await;
        assert_eq!(answer, Answer::Structured(content));
    })
    .await;
}

#[tokio::test]
async fn output_roots_need_not_be_objects() {
    everywhere(&[], async |session| {
        let cases = [
            (json!({ "type": "array", "items": { "type": "string" } }), json!(["a"]), json!([1])),
            (json!({ "type": "integer" }), json!(7), json!({})),
            (json!({ "type": ["string", "null"] }), Value::Null, json!(false)),
        ];
        for (schema, valid, invalid) in cases {
            session.advertise([returning(&schema)]).await;
            let expected = match session.era {
                Era::Modern => Answer::Structured(valid.clone()),
                Era::Legacy => Answer::Text(valid.to_string()),
            };
            assert_eq!(session.reply("get", structured(valid)).await, expected);
            let answer = session.reply("get", structured(invalid)).await;
            assert_eq!(answer, Answer::bare_internal_error());
        }
    })
    .await;
}

#[tokio::test]
async fn output_is_required_only_by_a_caller_who_is_shown_the_schema() {
    everywhere(&[], async |session| {
        session.advertise([returning(&json!({ "type": ["array", "null"] }))]).await;
        let is_shown = session.client.list_all_tools().await.unwrap()[0].output_schema.is_some();
        assert_eq!(is_shown, session.era == Era::Modern);
        let expected = if is_shown { Answer::bare_internal_error() } else { RAN };
        assert_eq!(session.call("get", json!({})).await, expected);
    })
    .await;
}
