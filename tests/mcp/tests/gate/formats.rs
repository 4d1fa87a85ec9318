//! Which tools assert `format`.

use rmcp::model::Tool;
use serde_json::json;
use toolgate_rmcp::ToRmcp;
use toolgate_rmcp_testbed::client::Answer;
use toolgate_rmcp_testbed::scripted::{BOOK, DIARY, Setting};

use crate::session::{RAN, Session, everywhere, tool};

/// A tool with the schema of `book`, but for a description.
fn edited(name: &str) -> Tool {
    let mut schema = BOOK.input_schema().clone();
    schema["properties"]["day"]["description"] = json!("Any day but Monday");
    tool(json!({ "name": name, "inputSchema": schema }))
}

async fn asserts(session: &Session, tool: &str) -> bool {
    assert_eq!(session.call(tool, json!({ "day": "2028-02-29" })).await, RAN);
    match session.call(tool, json!({ "day": "2027-02-29" })).await {
        Answer::ToolError(report) => report.contains("/day: "),
        answer => answer != RAN,
    }
}

#[tokio::test]
async fn formats_are_asserted_by_a_catalog_entry_that_asks_for_it() {
    for (settings, expected) in [(&[][..], false), (&[Setting::Catalogs], true)] {
        everywhere(settings, async |session| {
            session.advertise([BOOK.to_rmcp()]).await;
            assert_eq!(asserts(&session, "book").await, expected);
        })
        .await;
    }
}

#[tokio::test]
async fn a_tool_keeps_its_mode_when_its_schema_changes_and_lends_it_to_no_other() {
    everywhere(&[Setting::Catalogs], async |session| {
        session.advertise([edited("book"), edited("other")]).await;
        for (tool, expected) in [("other", false), ("book", true), ("other", false)] {
            assert_eq!(asserts(&session, tool).await, expected, "{tool}");
        }
        assert_eq!(session.journal().await.counters["generated"], 0);

        // Its new schema is that of a tool whose generated code asserts nothing.
        session
            .advertise([tool(json!({ "name": "book", "inputSchema": DIARY.input_schema() }))])
            .await;
        assert!(asserts(&session, "book").await);
    })
    .await;
}

#[tokio::test]
async fn a_gate_that_asserts_passes_over_generated_code_that_does_not() {
    for settings in
        [[Setting::Catalogs, Setting::Asserting], [Setting::Asserting, Setting::Catalogs]]
    {
        everywhere(&settings, async |session| {
            session.advertise([BOOK.to_rmcp(), DIARY.to_rmcp(), edited("other")]).await;
            for tool in ["book", "diary", "other"] {
                assert!(asserts(&session, tool).await, "{tool}");
            }
            let counters = json!({ "generated": 2, "fallback": 4, "rejected": 3, "repaired": 0 });
            assert_eq!(session.journal().await.counters, counters);
        })
        .await;
    }
}
