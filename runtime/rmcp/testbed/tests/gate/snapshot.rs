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

#[test]
fn the_text_is_the_same_whatever_the_order() {
    let a = tool(
        json!({ "name": "a", "inputSchema": { "type": "object", "not": { "z": 1, "y": 2 } } }),
    );
    let b = tool(json!({ "name": "b", "inputSchema": {} }));
    let expected = r#"{
  "tools": [
    {
      "name": "a",
      "inputSchema": {
        "not": {
          "y": 2,
          "z": 1
        },
        "type": "object"
      }
    },
    {
      "name": "b",
      "inputSchema": {}
    }
  ]
}
"#;
    assert_eq!(snapshot::render(&[b, a]), expected);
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
    assert!(message.ends_with("list_tools failed with -32603: the database is down"), "{message}");
    assert!(!path.exists());

    fs::write(&path, "{\n\"tools\": [],\n}").unwrap();
    let message = check([capped("a", 1), capped("b", 2)], &path).await.unwrap_err().to_string();
    assert!(message.contains("is not a tool list: trailing comma at line 3"), "{message}");
}
