//! What operators get: logs, the callback, counters and the observing mode.

use std::fs;

use rmcp::model::CallToolResult;
use serde_json::json;
use toolgate_rmcp::ToRmcp;
use toolgate_rmcp_testbed::client::{Answer, Era};
use toolgate_rmcp_testbed::scripted::{COUNT, Reply, SEARCH, Scripted, Setting};

use crate::session::{RAN, Session, capped, dangling, everywhere, in_process, tool};

#[tokio::test]
async fn observing_reports_every_fault_and_changes_no_answer() {
    everywhere(&[Setting::Observe], async |session| {
        let refused = tool(json!({ "name": "bad", "inputSchema": dangling() }));
        session.advertise([capped("a", 1), refused, COUNT.to_rmcp()]).await;
        for tool in ["a", "unlisted", "bad", "count"] {
            assert_eq!(session.call(tool, json!({ "n": 2 })).await, RAN);
        }
        let invalid = CallToolResult::structured(json!({ "total": -3 }));
        let task = session.start_task("count", invalid.clone()).await;
        assert_eq!(session.fetch(&task).await, invalid.into());

        let faults = [
            "invalid-arguments",
            "unknown-tool",
            "refused-input-schema",
            "missing-output",
            "invalid-output",
        ];
        assert_eq!(session.faults().await, faults);
        let journal = session.journal().await;
        assert!(journal.rejections.iter().all(|&(_, _, enforced)| !enforced));
        assert_eq!(journal.counters["rejected"], 5);
    })
    .await;
}

#[tokio::test]
async fn counters_tell_generated_code_from_the_fallback_by_schema_and_not_by_name() {
    everywhere(&[Setting::Catalogs], async |session| {
        let renamed = tool(json!({ "name": "find", "inputSchema": SEARCH.input_schema() }));
        session.advertise([renamed, capped("search", 1)]).await;
        assert_eq!(session.call("find", json!({ "q": "a" })).await, RAN);
        assert_ne!(session.call("find", json!({})).await, RAN);
        assert_eq!(session.call("search", json!({})).await, RAN);
        assert_ne!(session.call("other", json!({})).await, RAN);
        let counters = json!({ "generated": 2, "fallback": 1, "rejected": 2, "repaired": 0 });
        assert_eq!(session.journal().await.counters, counters);
    })
    .await;
}

#[tokio::test]
async fn the_log_and_the_callback_get_one_safe_line_with_the_detail() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt().without_time().with_writer(log.reopen().unwrap());
    // For the whole process: a subscriber for one thread misses events that others logged first.
    tracing::subscriber::set_global_default(subscriber.finish()).unwrap();

    let era = Era::Modern;
    let session = Session { client: in_process(Scripted::gated(&[]), era).await, era };
    session.advertise([COUNT.to_rmcp()]).await;
    let invalid = Reply::Now(CallToolResult::structured(json!({ "total": -3 })));
    assert_eq!(session.reply("count", invalid).await, Answer::bare_internal_error());
    session.call("a\nb\u{1b}[2J", json!({})).await;

    let output = r#"tool "count": invalid output: /total: must be at least 0"#;
    let unknown = r#"tool "a\nb\u001b[2J": not advertised to this caller"#;
    let expected = [("ERROR", "invalid-output", output), ("WARN", "unknown-tool", unknown)];
    let rejections = session.journal().await.rejections;
    assert_eq!(rejections, expected.map(|(_, kind, text)| (kind.into(), text.into(), true)));

    let log = fs::read_to_string(log.path()).unwrap();
    for (level, kind, text) in expected {
        let ending = format!("{text} kind={kind:?} enforced=true");
        assert!(log.lines().any(|line| line.contains(level) && line.ends_with(&ending)), "{log}");
    }
}

#[tokio::test]
async fn a_repair_is_counted_and_reported_without_its_values() {
    everywhere(&[Setting::Repair], async |session| {
        session.advertise([SEARCH.to_rmcp()]).await;
        session.call("search", json!({ "q": "a", "limit": "77" })).await;
        let journal = session.journal().await;
        assert_eq!(
            (&journal.counters["repaired"], &journal.counters["rejected"]),
            (&json!(1), &json!(0))
        );
        let [repair] = &journal.repairs[..] else { panic!("{journal:?}") };
        assert!(
            repair.starts_with(r#"tool "search": repaired: /limit"#) && !repair.contains("77"),
            "{repair}"
        );
    })
    .await;
}
