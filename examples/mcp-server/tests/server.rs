//! The example does what its README says.

use mcp_server::Library;
use serde_json::{Value, json};
use toolgate_rmcp_testbed::client::{Answer, Era, call, play, spawn};

const SERVER: &str = env!("CARGO_BIN_EXE_mcp-server");

#[tokio::test]
async fn the_snapshot_is_current() {
    toolgate_rmcp::snapshot::check(Library::default(), "schemas/tools.json").await.unwrap();
}

#[test]
fn the_session_plays_as_described() {
    let (answers, log) = play(SERVER, "session.jsonl");
    let found = json!({ "books": [{ "id": "B003", "title": "The Moonstone" }] });
    assert_eq!(answers[0], Answer::Structured(found));
    assert_eq!(answers[1], Answer::invalid_arguments("/limit: must be at most 20"));
    assert!(matches!(&answers[2], Answer::ToolError(text) if text.contains("/until: ")));
    assert_eq!(answers[3], Answer::bare_internal_error());
    assert!(log.contains(r#"tool "average_pages": invalid output: /pages: "#), "{log}");
    assert!(
        log.ends_with("Counters { generated: 4, fallback: 0, rejected: 3, repaired: 0 }\n"),
        "{log}"
    );
}

#[tokio::test]
async fn derived_tools_work_and_are_enforced() {
    let client = spawn(SERVER, &[], Era::Modern).await;
    let genres = json!(["adventure", "mystery", "science fiction"]);
    assert_eq!(call(&client, "list_genres", Value::Null).await, Answer::Structured(genres));
    let average = |genre| call(&client, "average_pages", json!({ "genre": genre }));
    assert_eq!(average("science fiction").await, Answer::Structured(json!({ "pages": 155.0 })));
    assert!(matches!(average("").await, Answer::ToolError(text) if text.contains("/genre: ")));
}
