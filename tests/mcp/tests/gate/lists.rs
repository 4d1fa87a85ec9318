//! Which definition a call is checked against.

use rmcp::model::PaginatedRequestParams;
use rmcp::{ErrorData, ServerHandler};
use serde_json::json;
use toolgate_rmcp::{Gate, ToRmcp};
use toolgate_rmcp_testbed::client::{self, Answer, Era};
use toolgate_rmcp_testbed::scripted::{ANYONE, COUNT, Script, Setting};

use crate::session::{RAN, capped, dangling, everywhere, in_process, pages, tool};

fn over(maximum: u32) -> Answer {
    Answer::invalid_arguments(&format!("/n: must be at most {maximum}"))
}

#[tokio::test]
async fn the_list_passes_through_unchanged() {
    everywhere(&[], async |session| {
        let refused =
            tool(json!({ "name": "bad", "inputSchema": dangling(), "_meta": { "a": 1 } }));
        let listed = pages([vec![capped("z", 1), refused], vec![COUNT.to_rmcp(), capped("z", 2)]]);
        session.advertise_pages(listed.clone()).await;
        let mut cursor = None;
        for expected in listed {
            let request = PaginatedRequestParams::default().with_cursor(cursor);
            let page = session.client.list_tools(Some(request)).await.unwrap();
            assert_eq!((&page.tools, &page.next_cursor), (&expected.tools, &expected.next_cursor));
            cursor = page.next_cursor;
        }
    })
    .await;
}

#[tokio::test]
async fn a_tool_on_any_page_is_enforced() {
    everywhere(&[], async |session| {
        session.advertise_pages(pages([vec![capped("a", 1)], vec![], vec![capped("z", 2)]])).await;
        assert_eq!(session.call("a", json!({ "n": 2 })).await, over(1));
        assert_eq!(session.call("z", json!({ "n": 2 })).await, RAN);
        assert_eq!(session.call("z", json!({ "n": 3 })).await, over(2));
    })
    .await;
}

#[tokio::test]
async fn a_list_that_changes_without_notice_takes_effect_at_once() {
    everywhere(&[], async |session| {
        let five = || session.call("a", json!({ "n": 5 }));
        session.advertise([capped("a", 9)]).await;
        assert_eq!(five().await, RAN);
        session.advertise([capped("a", 1)]).await;
        assert_eq!(five().await, over(1));
        session.advertise([]).await;
        assert_eq!(five().await, Answer::unknown_tool("a"));
        session.advertise([capped("a", 9)]).await;
        assert_eq!(five().await, RAN);
    })
    .await;
}

#[tokio::test]
async fn each_caller_is_held_to_their_own_list_whatever_get_tool_says() {
    everywhere(&[], async |session| {
        let all = vec![capped("spend", 1000), capped("erase", 1)];
        let lists = [
            ("admin".into(), pages([all.clone()])),
            ("guest".into(), pages([vec![capped("spend", 10)]])),
        ];
        session.script(Script { lists: lists.into(), gettable: all }).await;
        let call = |caller, tool, n| {
            session.call_with_meta(tool, json!({ "n": n }), json!({ "caller": caller }))
        };
        for _ in 0..2 {
            assert_eq!(call("admin", "spend", 500).await, RAN);
            assert_eq!(call("guest", "spend", 500).await, over(10));
            assert_eq!(call("admin", "erase", 1).await, RAN);
            assert_eq!(call("guest", "erase", 1).await, Answer::unknown_tool("erase"));
        }
    })
    .await;
}

#[tokio::test]
async fn a_trusted_get_tool_saves_the_list_where_it_has_an_answer() {
    everywhere(&[Setting::GetTool], async |session| {
        let lists = [(ANYONE.into(), pages([vec![capped("got", 1), capped("listed", 2)]]))];
        session.script(Script { lists: lists.into(), gettable: vec![capped("got", 1)] }).await;
        assert_eq!(session.call("got", json!({ "n": 3 })).await, over(1));
        assert_eq!(session.journal().await.pages_listed, 0);
        assert_eq!(session.call("listed", json!({ "n": 3 })).await, over(2));
        assert_eq!(session.call("other", json!({})).await, Answer::unknown_tool("other"));
    })
    .await;
}

#[tokio::test]
async fn a_name_listed_twice_works_only_if_its_schemas_agree() {
    everywhere(&[], async |session| {
        let plain = tool(json!({ "name": "count", "inputSchema": COUNT.input_schema() }));
        let first = vec![capped("same", 1), capped("input", 1), plain];
        let second =
            vec![capped("same", 1).with_title("Same"), capped("input", 2), COUNT.to_rmcp()];
        session.advertise_pages(pages([first, second])).await;
        assert_eq!(session.call("same", json!({})).await, RAN);
        assert_eq!(session.call("input", json!({})).await, Answer::bare_internal_error());
        assert_eq!(session.call("count", json!({})).await, Answer::bare_internal_error());
        assert_eq!(session.faults().await, ["conflicting-definitions"; 2]);
    })
    .await;
}

#[tokio::test]
async fn a_list_that_fails_or_never_ends_fails_closed() {
    everywhere(&[], async |session| {
        // The tool is on the first page, whose cursor leads nowhere, or back to itself.
        let servers_own = Answer::Error(ErrorData::internal_error("the database is down", None));
        for (cursor, expected) in [("1", servers_own), ("0", Answer::bare_internal_error())] {
            let mut list = pages([vec![capped("a", 1)]]);
            list[0].next_cursor = Some(cursor.into());
            session.advertise_pages(list).await;
            assert_eq!(session.call("a", json!({})).await, expected);
        }
        assert_eq!(session.faults().await, ["list-failed", "endless-list"]);
        assert!(session.journal().await.arguments.is_empty());
    })
    .await;
}

#[tokio::test]
async fn the_callers_progress_token_is_for_the_tool_and_not_for_the_gates_listing() {
    everywhere(&[], async |session| {
        session.advertise([capped("a", 1)]).await;
        assert_eq!(session.call("a", json!({})).await, RAN);
        let journal = session.journal().await;
        assert_eq!((journal.listed_with_progress, journal.called_with_progress), (false, true));

        session.client.list_tools(None).await.unwrap();
        assert!(session.journal().await.listed_with_progress);
    })
    .await;
}

#[tokio::test]
async fn unlisted_tools_can_be_allowed_and_are_checked_where_get_tool_knows_them() {
    everywhere(&[Setting::AllowUnlisted], async |session| {
        let lists = [(ANYONE.into(), pages([vec![capped("listed", 1)]]))];
        let gettable = vec![capped("listed", 9), capped("hidden", 2)];
        session.script(Script { lists: lists.into(), gettable }).await;
        assert_eq!(session.call("listed", json!({ "n": 3 })).await, over(1));
        assert_eq!(session.call("hidden", json!({ "n": 3 })).await, over(2));
        assert_eq!(session.call("hidden", json!({ "n": 2 })).await, RAN);
        assert_eq!(session.call("other", json!({ "n": 3 })).await, RAN);
        assert_eq!(session.faults().await, ["invalid-arguments"; 2]);

        // A list that cannot be read does not show that a tool is unlisted.
        session.script(Script::default()).await;
        assert_ne!(session.call("listed", json!({ "n": 3 })).await, RAN);
    })
    .await;
}

#[tokio::test]
async fn a_server_without_tools_knows_no_tool() {
    struct NoTools;
    impl ServerHandler for NoTools {}

    let client = in_process(Gate::new().wrap(NoTools), Era::Legacy).await;
    assert_eq!(client::call(&client, "a", json!({})).await, Answer::unknown_tool("a"));
}
