//! The test helper that keeps a file of the server's tools.

use std::fs;
use std::path::Path;

use rmcp::model::{ListToolsResult, PaginatedRequestParams, Tool};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use toolgate_rmcp::snapshot;

use crate::session::{capped, pages, tool};

struct Paged(Vec<ListToolsResult>);

impl ServerHandler for Paged {
    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let page = self.0.get(usize::from(request.is_some()));
        page.cloned().ok_or_else(|| ErrorData::internal_error("the database is down", None))
    }
}

async fn check(tools: [Tool; 2], path: &Path) -> Result<(), snapshot::Error> {
    snapshot::check(Paged(pages(tools.map(|tool| vec![tool]))), path).await
}

/// A file with hints in the order of rmcp's fields.
const IN_FIELD_ORDER: &str = r#"{
  "tools": [
    {
      "name": "a",
      "inputSchema": {
        "type": "object"
      },
      "annotations": {
        "title": "A",
        "readOnlyHint": true
      }
    },
    {
      "name": "b",
      "inputSchema": {}
    }
  ]
}
"#;

fn unsorted_tools() -> [Tool; 2] {
    let hints = json!({ "title": "A", "readOnlyHint": true });
    let a = json!({ "name": "a", "inputSchema": { "type": "object" }, "annotations": hints });
    [json!({ "name": "b", "inputSchema": {} }), a].map(tool)
}

#[test]
fn tools_are_in_order_of_name_and_lead_with_it() {
    let compact: String = snapshot::render(&unsorted_tools()).split_whitespace().collect();
    let expected = concat!(
        r#"{"tools":[{"name":"a","inputSchema":{"type":"object"},"#,
        r#""annotations":{"readOnlyHint":true,"title":"A"}},{"name":"b","inputSchema":{}}]}"#,
    );
    assert_eq!(compact, expected);
}

#[tokio::test]
async fn a_file_in_another_order_is_current_and_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tools.json");
    fs::write(&path, IN_FIELD_ORDER).unwrap();
    check(unsorted_tools(), &path).await.unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), IN_FIELD_ORDER);
}

#[tokio::test]
async fn a_tool_that_the_file_cannot_hold_is_named_and_the_rest_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tools.json");
    let message = check([capped("a", 1), capped("a", 2)], &path).await.unwrap_err().to_string();
    assert!(message.ends_with(r#"tool "a" is left out: an earlier tool has the same name"#));
    assert_eq!(fs::read_to_string(&path).unwrap(), snapshot::render(&[capped("a", 1)]));
}

#[tokio::test]
async fn a_missing_file_is_written_and_drift_fails_with_a_diff() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("schemas/tools.json");
    let tools = [capped("a", 1), capped("b", 2)];
    check(tools.clone(), &path).await.unwrap();
    check(tools.clone(), &path).await.unwrap();

    let error = check([capped("a", 1), capped("b", 3)], &path).await.unwrap_err();
    let message = format!("{error:?}");
    let changes: Vec<_> = message.lines().filter(|line| line.starts_with(['-', '+'])).collect();
    let expected =
        ["--- saved", "+++ listed", r#"-            "maximum": 2"#, r#"+            "maximum": 3"#];
    assert_eq!(changes, expected);
    assert!(message.contains(r#""name": "b""#) && message.ends_with("TOOLGATE_UPDATE=1."));
    assert_eq!(fs::read_to_string(&path).unwrap(), snapshot::render(&tools));
}

#[tokio::test]
async fn the_way_an_editor_saves_the_file_is_not_drift() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tools.json");
    let tools = [capped("a", 1), capped("b", 2)];
    let clean = snapshot::render(&tools);
    let compact = json!({ "tools": [tools[1], tools[0]] }).to_string();
    for saved in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), compact] {
        fs::write(&path, saved).unwrap();
        check(tools.clone(), &path).await.unwrap();
    }
}

#[tokio::test]
async fn other_failures_name_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tools.json");
    let message = snapshot::check(Paged(Vec::new()), &path).await.unwrap_err().to_string();
    assert!(message.ends_with("tools/list failed with -32603: the database is down"), "{message}");
    assert!(!path.exists());

    fs::write(&path, "{\n\"tools\": [],\n}").unwrap();
    let message = check([capped("a", 1), capped("b", 2)], &path).await.unwrap_err().to_string();
    assert!(message.contains("is not a tool list: trailing comma at line 3"), "{message}");
}
