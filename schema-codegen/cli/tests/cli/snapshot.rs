use serde_json::{Value, json};

use crate::Shell;

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("server.sh", include_str!("server.sh"));
    shell
}

#[test]
fn every_page_is_saved_from_servers_with_and_without_the_handshake() {
    for server in ["legacy", "modern"] {
        let shell = shell();
        let ran = shell.run(&format!("snapshot -o schemas/s.json -- sh server.sh {server}"));
        ran.assert_prints(0, "saved 2 tools to schemas/s.json\n");
        let saved: Value = serde_json::from_str(&shell.read("schemas/s.json").unwrap()).unwrap();
        let tool = |name| json!({ "name": name, "inputSchema": { "type": "object" } });
        assert_eq!(saved, json!({ "tools": [tool("first"), tool("second")] }));
        assert_eq!(shell.run("check schemas --deny-warnings").code, 0);
    }
}

/// The server shares the command's standard error, so a run ends only once the server has too.
#[test]
fn a_failing_server_is_stopped_and_the_file_is_kept() {
    let shell = shell();
    shell.write("s.json", "old");
    let snapshot = |rest| shell.run(&format!("snapshot -o s.json {rest}"));
    snapshot("--timeout 0.2 -- sh server.sh silent").assert_complains(2, "within 200ms");
    snapshot("-- sh server.sh endless").assert_complains(2, "did not list its tools");
    snapshot("-- true").assert_complains(2, "ended without answering");
    snapshot("-- ./absent").assert_complains(2, "cannot run ./absent");
    assert_eq!(shell.read("s.json").unwrap(), "old");
}
