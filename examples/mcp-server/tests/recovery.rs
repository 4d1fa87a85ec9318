//! The manual's one command recovers from every snapshot that stops the build.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use mcp_server::Library;

/// Tells the test below that it runs as the child process of [`builds`].
const CHILD: &str = "RECOVERY_CHILD";

/// Does what `cargo test` would in `folder`: the build script, and then the snapshot test. They read
/// the environment, so they get a process of their own.
fn builds(folder: &Path, update: &str) -> bool {
    let mut command = Command::new(env::current_exe().unwrap());
    command.current_dir(folder).env("OUT_DIR", folder).env(CHILD, "");
    command.env("TOOLGATE_UPDATE", update).output().unwrap().status.success()
}

#[tokio::test]
async fn updating_recovers_from_a_missing_damaged_or_refused_snapshot() {
    if env::var_os(CHILD).is_some() {
        toolgate_codegen::Builder::new().file("tools.json").build().unwrap();
        return toolgate_rmcp::snapshot::check(Library::default(), "tools.json").await.unwrap();
    }
    let refused = r#"{"tools": [{"name": "old", "inputSchema": {"$ref": "gone.json"}}]}"#;
    let stale = r#"{"tools": [{"name": "old", "inputSchema": {"type": "object"}}]}"#;
    for saved in [None, Some(""), Some("<<<<<<< HEAD"), Some(refused), Some(stale)] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        if let Some(saved) = saved {
            fs::write(folder.join("tools.json"), saved).unwrap();
        }
        let outcomes = ["", "1", ""].map(|update| builds(folder, update));
        assert_eq!(outcomes, [false, true, true], "{saved:?}");
        let code = fs::read_to_string(folder.join("toolgate/catalog.rs")).unwrap();
        assert!(code.contains("SEARCH_BOOKS"), "{saved:?}");
    }
}
