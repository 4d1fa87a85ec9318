//! What happens before a handler runs.

use rmcp::ErrorData;
use serde_json::{Value, json};
use toolgate_rmcp::ToRmcp;
use toolgate_rmcp_testbed::client::Answer;
use toolgate_rmcp_testbed::scripted::{SEARCH, Setting};

use crate::session::{RAN, capped, dangling, everywhere, tool};

#[tokio::test]
async fn invalid_arguments_give_a_value_free_report_and_the_handler_does_not_run() {
    for settings in [&[][..], &[Setting::Catalogs]] {
        everywhere(settings, async |session| {
            session.advertise([SEARCH.to_rmcp()]).await;
            let answer = session.call("search", json!({ "q": "ok", "limit": 101 })).await;
            assert_eq!(answer, Answer::invalid_arguments("/limit: must be at most 100"));

            let answer = session.call("search", json!({ "q": "hunter2-hunter2" })).await;
            assert!(matches!(&answer, Answer::ToolError(text) if text.contains("/q: ")));
            let journal = session.journal().await;
            assert!(!format!("{answer:?} {journal:?}").contains("hunter2"));
            assert!(journal.arguments.is_empty());
        })
        .await;
    }
}

#[tokio::test]
async fn absent_arguments_count_as_an_empty_object() {
    everywhere(&[], async |session| {
        session.advertise([SEARCH.to_rmcp(), capped("optional", 1)]).await;
        let report = SEARCH.input().validate(&json!({})).unwrap_err().to_string();
        assert_eq!(session.call("search", Value::Null).await, Answer::invalid_arguments(&report));
        assert_eq!(session.call("optional", Value::Null).await, RAN);
        assert_eq!(session.journal().await.arguments, [Value::Null]);
    })
    .await;
}

#[tokio::test]
async fn the_handler_gets_exactly_what_was_sent() {
    everywhere(&[], async |session| {
        session.advertise([SEARCH.to_rmcp()]).await;
        // No default is filled in, no number is cast and no unknown member is dropped.
        let sent = [json!({ "q": "a" }), json!({ "q": "b", "limit": 5.0, "other": [null] })];
        for arguments in sent.clone() {
            assert_eq!(session.call("search", arguments).await, RAN);
        }
        assert_eq!(session.journal().await.arguments, sent);
    })
    .await;
}

#[tokio::test]
async fn one_setting_gives_a_bare_protocol_error_instead() {
    everywhere(&[Setting::ProtocolError], async |session| {
        session.advertise([capped("a", 1)]).await;
        let bare = Answer::Error(ErrorData::invalid_params("Invalid params", None));
        assert_eq!(session.call("a", json!({ "n": 2 })).await, bare);
        assert!(session.journal().await.arguments.is_empty());
    })
    .await;
}

#[tokio::test]
async fn an_unknown_tool_is_a_protocol_error() {
    everywhere(&[], async |session| {
        session.advertise([capped("a", 1)]).await;
        assert_eq!(session.call("A", json!({})).await, Answer::unknown_tool("A"));
        assert!(session.journal().await.arguments.is_empty());
    })
    .await;
}

#[tokio::test]
async fn a_refused_schema_stops_its_own_tool_and_no_other() {
    everywhere(&[], async |session| {
        let object = json!({ "type": "object" });
        let input = tool(json!({ "name": "input", "inputSchema": dangling() }));
        let output =
            tool(json!({ "name": "output", "inputSchema": object, "outputSchema": dangling() }));
        session.advertise([input, capped("good", 1), output]).await;
        // The second round is answered from the cache.
        for _ in 0..2 {
            assert_eq!(session.call("input", json!({})).await, Answer::bare_internal_error());
            assert_eq!(session.call("output", json!({})).await, Answer::bare_internal_error());
            assert_eq!(session.call("good", json!({ "n": 1 })).await, RAN);
        }
        assert_eq!(session.journal().await.arguments, [json!({ "n": 1 }), json!({ "n": 1 })]);
        assert_eq!(
            session.faults().await,
            ["refused-input-schema", "refused-output-schema"].repeat(2)
        );
    })
    .await;
}

#[tokio::test]
async fn an_unsupported_dialect_gets_an_error_that_says_so() {
    everywhere(&[], async |session| {
        let old = json!({ "$schema": "http://json-schema.org/draft-04/schema#", "type": "object" });
        let input = json!({ "name": "input", "inputSchema": old });
        let output = json!({ "name": "output", "inputSchema": {}, "outputSchema": old });
        session.advertise([input, output].map(tool)).await;
        let message =
            "Unsupported JSON Schema dialect: this tool's schemas must be in 2020-12 or draft-07";
        for name in ["input", "output"] {
            let expected = Answer::Error(ErrorData::internal_error(message, None));
            assert_eq!(session.call(name, json!({})).await, expected);
        }
    })
    .await;
}

#[tokio::test]
async fn more_schemas_than_the_cache_holds_are_all_enforced() {
    everywhere(&[Setting::OneSchema], async |session| {
        session.advertise([capped("one", 1), capped("two", 2)]).await;
        for _ in 0..2 {
            let refused = Answer::invalid_arguments("/n: must be at most 1");
            assert_eq!(session.call("one", json!({ "n": 2 })).await, refused);
            assert_eq!(session.call("two", json!({ "n": 2 })).await, RAN);
        }
    })
    .await;
}
