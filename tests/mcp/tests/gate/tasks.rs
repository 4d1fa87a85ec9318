//! Results that arrive through `tasks/get`.

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ErrorCode};
use serde_json::json;
use toolgate_rmcp::{Gate, ToRmcp};
use toolgate_rmcp_testbed::client::{Answer, Era};
use toolgate_rmcp_testbed::scripted::{COUNT, Reply, Scripted, Setting};

use crate::session::{RAN, Session, capped, everywhere, in_process, tool_error};

fn total(total: i32) -> CallToolResult {
    CallToolResult::structured(json!({ "total": total }))
}

#[tokio::test]
async fn a_result_is_checked_every_time_it_is_fetched() {
    everywhere(&[], async |session| {
        session.advertise([COUNT.to_rmcp(), capped("free", 1)]).await;
        let cases = [
            ("count", total(3), total(3).into()),
            ("count", total(-3), Answer::failed_task()),
            ("count", CallToolResult::default(), Answer::failed_task()),
            ("count", tool_error("busy"), Answer::ToolError("busy".into())),
            ("free", CallToolResult::default(), RAN),
        ];
        for (tool, result, expected) in cases {
            let task = session.start_task(tool, result).await;
            assert_eq!(session.fetch(&task).await, expected);
            assert_eq!(session.fetch(&task).await, expected);
        }
        let faults = ["invalid-output", "invalid-output", "missing-output", "missing-output"];
        assert_eq!(session.faults().await, faults);
    })
    .await;
}

#[tokio::test]
async fn a_result_is_held_to_the_schema_of_the_time_of_its_call() {
    everywhere(&[], async |session| {
        session.advertise([COUNT.to_rmcp()]).await;
        let before = session.start_task("count", total(-3)).await;
        session.advertise([capped("count", 1)]).await;
        let after = session.start_task("count", total(-3)).await;
        assert_eq!(session.fetch(&before).await, Answer::failed_task());
        assert_eq!(session.fetch(&after).await, total(-3).into());
    })
    .await;
}

#[tokio::test]
async fn failed_and_unheard_of_tasks_get_the_servers_own_answer() {
    everywhere(&[], async |session| {
        session.advertise([COUNT.to_rmcp()]).await;
        let error = ErrorData::internal_error("the disk is full", None);
        let answer = session.reply("count", Reply::Later(Err(error.clone()))).await;
        let Answer::Task(task) = answer else { panic!("{answer:?}") };
        assert_eq!(session.fetch(&task).await, Answer::FailedTask(error));

        let answer = session.fetch("never-issued").await;
        assert!(matches!(answer, Answer::Error(error) if error.code == ErrorCode::INVALID_PARAMS));
        assert!(session.faults().await.is_empty());
    })
    .await;
}

#[tokio::test]
async fn the_result_of_a_forgotten_task_passes_and_is_reported() {
    everywhere(&[Setting::OneTask], async |session| {
        session.advertise([COUNT.to_rmcp()]).await;
        let forgotten = session.start_task("count", total(1)).await;
        let remembered = session.start_task("count", total(2)).await;
        assert_eq!(session.fetch(&forgotten).await, total(1).into());
        assert_eq!(session.fetch(&remembered).await, total(2).into());
        assert_eq!(session.faults().await, ["unknown-task"]);
        let journal = session.journal().await;
        assert_eq!((journal.rejections[0].2, &journal.counters["rejected"]), (false, &json!(0)));
    })
    .await;
}

#[tokio::test]
async fn a_result_can_be_fetched_through_another_gate_as_after_a_restart() {
    let (first, era) = (Scripted::gated(&[]), Era::Modern);
    let second = Gate::new().wrap(first.inner().clone());
    let before = Session { client: in_process(first, era).await, era };
    before.advertise([COUNT.to_rmcp()]).await;
    let task = before.start_task("count", total(3)).await;
    let after = Session { client: in_process(second, era).await, era };
    assert_eq!(after.fetch(&task).await, total(3).into());
}
