//! The server shares the command's standard error, so a run ends only once the server and all its
//! children have too.

use std::io::{BufRead, BufReader, read_to_string};
use std::process::Command;

use serde_json::{Value, json};

use crate::{Ran, Shell};

const SNAPSHOT: &str = "snapshot -o s.json";

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("server.sh", include_str!("server.sh"));
    shell
}

fn snapshot(shell: &Shell, server: &str) -> Ran {
    shell.run(&format!("{SNAPSHOT} -- sh server.sh {server}"))
}

fn lines_of(shell: &Shell, file: &str) -> Vec<Value> {
    shell.read(file).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn saved_names(shell: &Shell) -> Vec<String> {
    let saved: Value = serde_json::from_str(&shell.read("s.json").unwrap()).unwrap();
    let tools = saved["tools"].as_array().unwrap();
    tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

fn tool_with(name: &str, rest: &str) -> String {
    format!(r#"{{"name":"{name}","inputSchema":{{"type":"object"}},{rest}}}"#)
}

fn nested(name: &str, levels: usize) -> String {
    tool_with(name, &format!(r#""x":{}{}"#, "[".repeat(levels), "]".repeat(levels)))
}

#[test]
fn every_page_is_saved_however_the_server_wants_to_be_opened() {
    for server in ["legacy", "strict", "modern", "careless"] {
        let shell = shell();
        let ran = shell.run(&format!("snapshot -o schemas/s.json -- sh server.sh {server}"));
        ran.assert_prints(0, "saved 2 tools to schemas/s.json\n");
        let saved: Value = serde_json::from_str(&shell.read("schemas/s.json").unwrap()).unwrap();
        let tool = |name| json!({ "name": name, "inputSchema": { "type": "object" } });
        assert_eq!(saved, json!({ "tools": [tool("first"), tool("second")] }));
        assert_eq!(shell.run("check schemas --deny-warnings").code, 0);
    }
}

#[test]
fn a_list_may_have_many_pages() {
    snapshot(&shell(), "long").assert_prints(0, "saved 1500 tools to s.json\n");
}

#[test]
fn every_member_is_kept_as_it_was_sent_and_keys_are_sorted() {
    let shell = shell();
    let members = r#""x-big":123456789012345678901234567890,"execution":{"taskSupport":"optional"},
        "annotations":{"x-cost":1.50,"readOnlyHint":"yes"},"title":null"#;
    shell.write("given", tool_with("a", members).replace('\n', ""));
    snapshot(&shell, "given").assert_prints(0, "saved 2 tools to s.json\n");
    let saved: String = shell.read("s.json").unwrap().split_whitespace().collect();
    let expected = concat!(
        r#"{"tools":[{"name":"a","title":null,"inputSchema":{"type":"object"},"#,
        r#""annotations":{"readOnlyHint":"yes","x-cost":1.50},"#,
        r#""execution":{"taskSupport":"optional"},"x-big":123456789012345678901234567890},"#,
        r#"{"name":"last","inputSchema":{"type":"object"}}]}"#,
    );
    assert_eq!(saved, expected);
    assert_eq!(shell.run("check s.json").code, 0);
}

#[test]
fn a_tool_that_could_not_be_opened_is_named_and_costs_no_other() {
    let not_utf8 = [br#"{"name":"odd","inputSchema":{},"title":""#, &b"\xff\"}"[..]].concat();
    let text_cases = [
        (tool_with("odd", r#""title":"\ud83d""#), "it holds half of a surrogate pair"),
        (tool_with("odd", r#""\udc00":1"#), "it holds half of a surrogate pair"),
        (nested("odd", 98), "it is nested too deeply"),
        (nested("odd", 100_000), "it is nested too deeply"),
        (tool_with("odd", r#""x":NaN"#), "it is not JSON"),
        (tool_with("odd", r#""x":1e999"#), "it is not JSON: number out of range"),
        (tool_with("odd", "\"x\":\"\t\""), "it is not JSON: control character"),
        (tool_with("odd", r#""x":{"a":1,"\u0061":2}"#), r#"the key "a" is repeated"#),
        (tool_with("odd", r#""outputSchema":true"#), r#"its "outputSchema" is not an object"#),
        (r#"{"name":"odd"}"#.to_owned(), r#"it has no "inputSchema""#),
    ];
    let cases = text_cases.map(|(text, cause)| (text.into_bytes(), cause));
    for (odd, cause) in cases.into_iter().chain([(not_utf8, "it is not JSON")]) {
        let shell = shell();
        shell.write("given", [&odd, &b","[..], nested("deepest", 97).as_bytes()].concat());
        let ran = snapshot(&shell, "given");
        ran.assert_complains(1, &format!("error: tool \"odd\" is left out: {cause}"));
        assert_eq!(ran.stdout, "saved 2 tools to s.json, and left out 1\n");
        assert_eq!(saved_names(&shell), ["deepest", "last"]);
        assert_eq!(shell.run("check s.json").code, 0);
    }
}

#[test]
fn json_output_names_what_is_left_out() {
    let shell = shell();
    let [first, other] = [r#""x":1"#, r#""x":2"#].map(|rest| tool_with("a", rest));
    shell.write("given", format!("{first},7,{first},{other}"));
    let ran = shell.run(&format!("--format json {SNAPSHOT} -- sh server.sh given"));
    let left_out = json!([
        { "name": null, "position": 2, "message": "it has no \"name\" that is a string" },
        { "name": "a", "position": 4, "message": "an earlier tool has the same name" },
    ]);
    let record = &ran.records()[0];
    assert_eq!((ran.code, &record["ok"], &record["tools"]), (1, &json!(false), &json!(2)));
    assert_eq!(record["leftOut"], left_out);
}

#[test]
fn a_compatible_change_fails_a_check_in_every_format() {
    let shell = shell();
    shell.write("given", tool_with("a", r#""title":"before""#));
    assert_eq!(snapshot(&shell, "given").code, 0);
    shell.write("given", tool_with("a", r#""title":"after""#));
    let [json, github] = ["json", "github"]
        .map(|it| shell.run(&format!("{SNAPSHOT} --check --format {it} -- sh server.sh given")));
    assert_eq!((json.code, &json.records()[0]["ok"]), (1, &json!(false)));
    assert!(github.stdout.starts_with("::notice title=compatible::"), "{github:#?}");
}

#[test]
fn capabilities_are_declared_in_both_eras() {
    let in_meta = "/params/_meta/io.modelcontextprotocol~1clientCapabilities";
    for (server, method, place) in
        [("legacy", "initialize", "/params/capabilities"), ("modern", "tools/list", in_meta)]
    {
        let shell = shell();
        assert_eq!(snapshot(&shell, server).code, 0);
        let requests = lines_of(&shell, "requests");
        let request = requests.iter().rfind(|request| request["method"] == method).unwrap();
        for capability in ["roots", "sampling", "elicitation"] {
            assert!(request.pointer(place).unwrap()[capability].is_object(), "{request}");
        }
    }
}

#[test]
fn the_servers_requests_are_answered_and_the_tools_that_follow_are_saved() {
    let shell = shell();
    snapshot(&shell, "curious").assert_prints(0, "saved 2 tools to s.json\n");
    assert_eq!(saved_names(&shell), ["first", "rooted"]);
    let outcome = |reply: Value| json!([reply["id"], reply["result"], reply["error"]["code"]]);
    let expected = json!([
        ["ping", {}, null],
        ["roots/list", { "roots": [] }, null],
        ["elicitation/create", { "action": "decline" }, null],
        ["sampling/createMessage", null, -1],
        ["other", null, -32601],
    ]);
    assert_eq!(lines_of(&shell, "replies").into_iter().map(outcome).collect::<Value>(), expected);
}

/// The server sends 100 MB of pings, and reads no reply.
#[cfg(target_os = "linux")]
#[test]
fn a_flood_of_pings_takes_bounded_memory() {
    let shell = shell();
    snapshot(&shell, "flooding").assert_prints(0, "saved 1 tool to s.json\n");
    let peak = shell.read("memory").unwrap();
    let kilobytes: u32 = peak.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kilobytes < 50_000, "{peak}");
}

#[test]
fn a_failing_server_is_stopped_and_the_file_is_kept() {
    let shell = shell();
    shell.write("s.json", "old");
    let cases = [
        ("--timeout 0.2 -- sh server.sh silent", "within 200ms"),
        ("-- sh server.sh circular", r#"repeats a page and its cursor "again""#),
        ("-- sh server.sh crowded", "more than 100000 tools"),
        ("-- sh server.sh verbose", "a line of more than 64 MiB"),
        ("-- sh server.sh garbled", "a result that is not one line of JSON"),
        ("-- sh server.sh failing", "did not list its tools: no database (-32603)"),
        ("-- sh server.sh closed", "refused the connection: unknown field (-32602)"),
        ("-- true", "ended without answering"),
        ("-- ./absent", "cannot run ./absent"),
    ];
    for (rest, complaint) in cases {
        shell.run(&format!("{SNAPSHOT} {rest}")).assert_complains(2, complaint);
    }
    assert_eq!(shell.read("s.json").unwrap(), "old");
}

#[test]
fn a_signal_stops_even_a_server_that_ignores_it() {
    for signal in ["TERM", "INT", "HUP", "QUIT"] {
        let shell = shell();
        let mut command = shell.spawn(&format!("{SNAPSHOT} -- sh server.sh stubborn"));
        let mut stderr = BufReader::new(command.stderr.take().unwrap());
        stderr.read_line(&mut String::new()).unwrap();
        let kill = format!("kill -s {signal} {}", command.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(command.wait().unwrap().code(), Some(2));
        assert_eq!(read_to_string(stderr).unwrap(), "error: interrupted\n");
        assert_eq!(shell.read("s.json"), None);
    }
}
