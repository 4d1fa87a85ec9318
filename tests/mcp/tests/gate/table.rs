//! One table of cases, for which the gate and the proxy must give the same answers.

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ListToolsResult};
use serde_json::{Value, json};
use toolgate_rmcp::ToRmcp;
use toolgate_rmcp_testbed::client::Answer;
use toolgate_rmcp_testbed::scripted::{COUNT, DIARY, Reply, SEARCH, Setting};

use crate::session::{
    RAN, Session, capped, dangling, everywhere, pages, through_every_proxy, tool, tool_error,
};

struct Case {
    tool: &'static str,
    sent: Value,
    reply: Option<Reply>,
    /// What the client gets, after fetching any task.
    answer: Answer,
    /// The arguments that the handler gets, if it runs.
    received: Option<Value>,
}

fn passes(tool: &'static str, sent: Value) -> Case {
    Case { tool, received: Some(sent.clone()), sent, reply: None, answer: RAN }
}

fn refused(tool: &'static str, sent: Value, answer: Answer) -> Case {
    Case { tool, sent, reply: None, answer, received: None }
}

fn repaired(sent: Value, meant: Value) -> Case {
    Case { received: Some(meant), ..passes("search", sent) }
}

fn counted(reply: Reply, answer: Answer) -> Case {
    Case { reply: Some(reply), answer, ..passes("count", json!({})) }
}

fn total(total: i32) -> CallToolResult {
    CallToolResult::structured(json!({ "total": total }))
}

fn two_pages() -> Vec<ListToolsResult> {
    let draft_4 = json!({ "type": "object", "$schema": "http://json-schema.org/draft-04/schema#" });
    let first = vec![SEARCH.to_rmcp(), capped("twice", 1), capped("conflicting", 1)];
    let second = vec![
        COUNT.to_rmcp(),
        DIARY.to_rmcp(),
        capped("twice", 1),
        capped("conflicting", 2),
        tool(json!({ "name": "old", "inputSchema": draft_4 })),
        tool(json!({ "name": "bad-input", "inputSchema": dangling() })),
        tool(
            json!({ "name": "bad-output", "inputSchema": { "type": "object" }, "outputSchema": dangling() }),
        ),
    ];
    pages([first, second])
}

async fn run(settings: &[Setting], list: fn() -> Vec<ListToolsResult>, cases: &[Case]) {
    let test = async |session: Session| {
        session.advertise_pages(list()).await;
        for Case { tool, sent, reply, answer, .. } in cases {
            let meta = reply.as_ref().map_or(json!({}), |reply| json!({ "reply": reply }));
            let actual = match session.call_with_meta(tool, sent.clone(), meta).await {
                Answer::Task(task) => session.fetch(&task).await,
                actual => actual,
            };
            assert_eq!(actual, *answer, "{tool} with {sent}");
        }
        let received: Vec<_> = cases.iter().filter_map(|case| case.received.clone()).collect();
        assert_eq!(session.journal().await.arguments, received);
    };
    everywhere(settings, &test).await;
    through_every_proxy(settings, &test).await;
}

#[tokio::test]
async fn calls() {
    let dialect =
        "Unsupported JSON Schema dialect: this tool's schemas must be in 2020-12 or draft-07";
    let cases = [
        passes("search", json!({ "q": "a", "limit": 5.0, "limt": 1 })),
        passes("diary", Value::Null),
        passes("diary", json!({ "day": "soon" })),
        passes("twice", json!({ "n": 1 })),
        refused("twice", json!({ "n": 2 }), Answer::invalid_arguments("/n: must be at most 1")),
        refused(
            "search",
            Value::Null,
            Answer::invalid_arguments(r#"(root): missing required property "q""#),
        ),
        refused("unknown", json!({}), Answer::unknown_tool("unknown")),
        refused("conflicting", json!({}), Answer::bare_internal_error()),
        refused("bad-input", json!({}), Answer::bare_internal_error()),
        refused("bad-output", json!({}), Answer::bare_internal_error()),
        refused("old", json!({}), Answer::Error(ErrorData::internal_error(dialect, None))),
    ];
    run(&[], two_pages, &cases).await;
}

#[tokio::test]
async fn results() {
    let failure = || ErrorData::internal_error("the disk is full", None);
    let cases = [
        counted(Reply::Now(total(3)), total(3).into()),
        counted(Reply::Now(total(-3)), Answer::bare_internal_error()),
        counted(Reply::Now(CallToolResult::default()), Answer::bare_internal_error()),
        counted(Reply::Now(tool_error("busy")), Answer::ToolError("busy".into())),
        counted(Reply::Error(failure()), Answer::Error(failure())),
        counted(Reply::Later(Ok(total(3))), total(3).into()),
        counted(Reply::Later(Ok(total(-3))), Answer::failed_task()),
        counted(Reply::Later(Ok(CallToolResult::default())), Answer::failed_task()),
        counted(Reply::Later(Ok(tool_error("busy"))), Answer::ToolError("busy".into())),
        counted(Reply::Later(Err(failure())), Answer::FailedTask(failure())),
    ];
    run(&[], two_pages, &cases).await;
}

#[tokio::test]
async fn lists_that_fail_or_do_not_end() {
    let down = Answer::Error(ErrorData::internal_error("the database is down", None));
    run(&[], Vec::new, &[refused("search", json!({}), down)]).await;
    let circle = || {
        two_pages()
            .into_iter()
            .map(|page| ListToolsResult { next_cursor: Some("1".into()), ..page })
            .collect()
    };
    run(&[], circle, &[refused("search", json!({}), Answer::bare_internal_error())]).await;
}

#[tokio::test]
async fn observing() {
    let cases = [
        passes("search", json!({ "q": "a", "limit": "5" })),
        passes("search", json!({})),
        passes("unknown", json!({})),
        passes("bad-input", json!({})),
        counted(Reply::Now(total(-3)), total(-3).into()),
        counted(Reply::Later(Ok(total(-3))), total(-3).into()),
    ];
    run(&[Setting::Observe, Setting::Repair], two_pages, &cases).await;
}

#[tokio::test]
async fn repairing() {
    let too_many = Answer::invalid_arguments("/limit: must be at most 100");
    let cases = [
        passes("search", json!({ "q": "5", "limt": 1 })),
        repaired(json!({ "q": 7, "limit": "5" }), json!({ "q": "7", "limit": 5 })),
        repaired(json!({ "input": { "q": "a", "limit": null } }), json!({ "q": "a" })),
        refused("search", json!({ "q": "a", "limit": 101 }), too_many),
    ];
    run(&[Setting::Repair], two_pages, &cases).await;
}

#[tokio::test]
async fn the_other_options() {
    let misspelled = SEARCH.input().misspellings(&json!({ "q": "a", "limt": 1 })).unwrap_err();
    let no_date = toolgate::Validator::compile_with(
        &DIARY.to_rmcp().schema_as_json_value(),
        toolgate::Formats::Assertion,
    );
    let no_date = no_date.unwrap().validate(&json!({ "day": "soon" })).unwrap_err();
    let cases = [
        passes("unknown", json!({})),
        passes("old", json!({})),
        refused("diary", json!({ "day": "soon" }), Answer::invalid_arguments(&no_date.to_string())),
        refused(
            "search",
            json!({ "q": "a", "limt": 1 }),
            Answer::invalid_arguments(&misspelled.to_string()),
        ),
        repaired(json!({ "q": "a", "Limit": 1 }), json!({ "q": "a", "limit": 1 })),
    ];
    let settings = [
        Setting::AllowUnlisted,
        Setting::Translating,
        Setting::Asserting,
        Setting::RejectMisspellings,
        Setting::Repair,
    ];
    run(&settings, two_pages, &cases).await;
}
