//! `toolgate snapshot --url`, which shares the proxy's HTTP client, and `--check`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::rig::{result, tools};
use crate::web::{SESSION, Site};

/// The exit code and the output of a run, during which `serve` plays the server.
fn snapshot(file: &Path, flags: &[&str], serve: impl FnOnce(&Site)) -> (i32, String) {
    let site = Site::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_toolgate"));
    command
        .args(["snapshot", "--url", &site.url, "--header-env", "X-Key=KEY"])
        .args(flags)
        .arg("-o")
        .arg(file);
    let running =
        command.env("KEY", "s3cret").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    serve(&site);
    let output = running.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn with_session(list: Value) -> impl FnOnce(&Site) {
    move |site| {
        let mut opening = site.next();
        let opened = result(&opening.json(), json!({ "protocolVersion": "2025-06-18" }));
        opening.respond(200, &[(SESSION, "s1")], opened);
        let mut initialized = site.next();
        initialized.body();
        initialized.respond(202, &[], "");
        let mut listing = site.next();
        assert_eq!([SESSION, "x-key"].map(|it| listing.header(it)), ["s1", "s3cret"].map(Some));
        let page = result(&listing.json(), list);
        listing.start_events();
        listing.write(format!("data: {page}\n\n"));
        let mut ending = site.next();
        assert!(ending.first_line.starts_with("DELETE"));
        ending.respond(200, &[], "");
    }
}

#[test]
fn a_check_passes_whatever_the_layout_and_prints_what_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tools.json");
    assert_eq!(snapshot(&file, &["--check"], with_session(tools())).0, 1);
    assert!(!file.exists());
    assert_eq!(snapshot(&file, &[], with_session(tools())).0, 0);
    let saved: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    assert_eq!(saved["tools"], json!([tools()["tools"][1], tools()["tools"][0]]));

    let reformatted = format!("\u{feff}{}\r\n", tools());
    fs::write(&file, &reformatted).unwrap();
    assert_eq!(snapshot(&file, &["--check"], with_session(tools())).0, 0);
    let mut wider = tools();
    wider["tools"][0]["inputSchema"]["properties"]["limit"]["maximum"] = 200.into();
    let (code, output) = snapshot(&file, &["--check"], with_session(wider));
    assert!(code == 1 && output.contains("limit") && output.contains("out of date"), "{output}");
    assert_eq!(fs::read_to_string(&file).unwrap(), reformatted);
}

#[test]
fn a_server_without_sessions_is_discovered_and_one_that_wants_a_credential_says_so() {
    let (code, output) = snapshot(Path::new("-"), &[], |site| {
        let mut opening = site.next();
        opening.body();
        opening.respond(400, &[], json!({ "error": { "code": -32022, "message": "" } }));
        for (method, outcome) in [("server/discover", json!({})), ("tools/list", tools())] {
            let mut request = site.next();
            assert_eq!(request.header("mcp-method"), Some(method));
            request.answer(outcome);
        }
    });
    assert!(
        code == 0 && output.starts_with("{\n  \"tools\"") && output.contains("saved 2 tools"),
        "{output}"
    );

    let (code, output) = snapshot(Path::new("-"), &[], |site| {
        let mut opening = site.next();
        opening.body();
        opening.respond(401, &[], "s3cret is wrong");
    });
    assert!(code == 2 && output.contains("401") && !output.contains("s3cret"), "{output}");
}
