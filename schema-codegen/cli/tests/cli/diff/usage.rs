//! The command's files, flags and formats.

use super::{Verdict, changes, worst};
use crate::{Shell, TOOLS};

fn with_release(from: &str, to: &str) -> Shell {
    let shell = Shell::new();
    shell.write("new.json", TOOLS.replace(from, to));
    shell
}

#[test]
fn text_has_the_worst_first_and_ends_in_a_count() {
    let shell = with_release(r#""name": "ping""#, r#""name": "pong""#);
    shell.write("new.json", shell.read("new.json").unwrap().replace("100", "50"));
    let expected = r#"breaking: "search" input /limit: maximum changed from 100 to 50
  example: {"limit":51}
breaking: "ping": the tool was removed
compatible: "pong": the tool was added
3 changes: 2 breaking, 0 unknown, 1 compatible
"#;
    shell.run("diff tools.json new.json").assert_prints(1, expected);
    shell.run("diff tools.json tools.json").assert_prints(0, "no changes\n");
}

#[test]
fn what_a_model_is_told_about_a_tool_is_listed() {
    let told =
        r#""name": "ping", "description": "\u001b[2J", "annotations": {"readOnlyHint": true}"#;
    let expected = r#"compatible: "ping": description was set to "\u001b[2J"
compatible: "ping": annotation readOnlyHint was set to true
2 changes: 0 breaking, 0 unknown, 2 compatible
"#;
    with_release(r#""name": "ping""#, told)
        .run("diff tools.json new.json")
        .assert_prints(0, expected);
}

#[test]
fn every_member_beside_the_schemas_is_compared() {
    let members = r#""name": "ping", "_meta": {"v": 2}, "execution": {}, "strict": true"#;
    let expected = r#"compatible: "ping": _meta was set to {"v":2}
compatible: "ping": execution was set to {}
compatible: "ping": strict was set to true
3 changes: 0 breaking, 0 unknown, 3 compatible
"#;
    with_release(r#""name": "ping""#, members)
        .run("diff tools.json new.json")
        .assert_prints(0, expected);
}

#[test]
fn tools_without_a_schema_come_and_go() {
    let shell = Shell::new();
    shell.write("old.json", r#"[{"type": "web_search"}, {"type": "custom", "name": "sql"}]"#);
    shell.write("new.json", r#"[{"type": "web_search"}, {"type": "file_search"}]"#);
    let expected = r#"breaking: "sql": the tool was removed
compatible: "file_search": the tool was added
2 changes: 1 breaking, 0 unknown, 1 compatible
"#;
    shell.run("diff old.json new.json").assert_prints(1, expected);
}

#[test]
fn github_gets_the_line_of_the_change() {
    let ran = with_release("100", "50").run("diff tools.json new.json --format github");
    let start =
        r#"::error title=breaking,file=new.json,line=3,col=53::breaking: "search" input /limit"#;
    assert!(ran.code == 1 && ran.stdout.starts_with(start), "{ran:#?}");
    assert_eq!(ran.stdout.lines().count(), 2);
}

#[test]
fn either_catalog_may_come_from_standard_input() {
    let (shell, stricter) = (Shell::new(), TOOLS.replace("100", "50"));
    assert_eq!(shell.pipe(&stricter, "diff tools.json -").code, 1);
    assert_eq!(shell.pipe(&stricter, "diff - tools.json").code, 0);
    shell.run("diff - -").assert_complains(2, "only once");
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let shell = Shell::new();
    shell.run("diff tools.json missing.json").assert_complains(2, "missing.json");
    shell.run("diff missing.json tools.json").assert_complains(2, "help: check the path\n");
    shell.write("broken.json", "{");
    shell.run("diff broken.json tools.json").assert_complains(1, "broken.json");
}

#[test]
fn another_api_s_spelling_of_a_tool_is_no_change() {
    let shell = Shell::new();
    shell.write("mcp.json", r#"{"name": "t", "description": "d", "inputSchema": {"type": "object", "properties": {"a": {"type": "string"}}}}"#);
    shell.write("gemini.json", r#"{"functionDeclarations": [{"name": "t", "description": "d", "parameters": {"type": "OBJECT", "properties": {"a": {"type": "STRING"}}}}]}"#);
    shell.run("diff mcp.json gemini.json").assert_prints(0, "no changes\n");
    let refused = changes(&shell.run("diff mcp.json gemini.json --no-translate --format json"));
    assert!(worst(&refused) == Verdict::Unknown && refused[0].message.contains("[invalid-schema]"));
}

#[test]
fn a_root_that_only_translation_makes_a_schema_is_read_from_a_file_and_from_a_pipe() {
    let gemini = r#"{"name": "t", "parameters": {"any_of": [{"type": "OBJECT"}]}}"#;
    let shell = Shell::new();
    shell.write("gemini.json", gemini);
    shell.pipe(gemini, "diff gemini.json -").assert_prints(0, "no changes\n");
}

#[test]
fn two_bare_schemas_are_compared_whatever_their_files_are_called() {
    let shell = Shell::new();
    shell.write("v1.json", r#"{"type": "integer"}"#);
    shell.write("v2.json", r#"{"type": "number"}"#);
    assert_eq!(
        ["diff v1.json v2.json", "diff v2.json v1.json"].map(|it| shell.run(it).code),
        [0, 1]
    );
}
