use serde_json::json;

use crate::Shell;

#[test]
fn files_and_directories_are_admitted_and_counted() {
    let shell = Shell::new();
    shell.write("hits.json", "true");
    shell.run("check .").assert_prints(0, "2 tools and 1 schema admitted; 0 errors, 0 warnings\n");
}

#[test]
fn a_refused_schema_exits_with_1_and_unreadable_input_with_2() {
    let shell = Shell::new();
    shell.write("colour.json", "{\n  \"format\": \"colour\"\n}");
    shell.write("comma.json", "{\n  \"type\": \"string\",\n}");
    assert_eq!(shell.run("check colour.json").code, 0);
    shell.run("check colour.json --assert-formats").assert_complains(1, "--> colour.json:2:3\n");
    shell.run("check comma.json").assert_complains(1, "trailing commas are not allowed");
    shell.run("check comma.json absent.json").assert_complains(2, "error[unreadable]");
}

#[test]
fn translation_is_offered_after_a_question_in_a_sentence_of_its_own() {
    let ran = Shell::new().pipe(r#"{"type": "STRING"}"#, "check -");
    ran.assert_complains(1, r#"did you mean "string"? Or turn on"#);
}

#[test]
fn warnings_fail_only_on_request() {
    let shell = Shell::new();
    shell.write("text.json", r#"{"type": "string", "maxlength": 1}"#);
    shell.run("check text.json").assert_complains(0, "warning[misspelled-keyword]");
    shell.run("check text.json --deny-warnings").assert_complains(1, "maxLength");
}

#[test]
fn json_output_holds_the_diagnostics() {
    let shell = Shell::new();
    shell.write("a.json", "{\"name\": \"a\", \"inputSchema\":\n {\"items\": {\"$ref\": \"b\"}}}");
    let ran = shell.run("check tools.json a.json --format json");
    assert_eq!((ran.code, &*ran.stderr), (1, ""));
    let [mut record] = <[_; 1]>::try_from(ran.records()).unwrap();
    for sentence in ["message", "help"] {
        assert!(record["diagnostics"][0][sentence].take().is_string());
    }
    let diagnostic = json!({
        "severity": "error", "code": "unresolved-reference", "message": null, "help": null,
        "file": "a.json", "line": 2, "column": 13, "name": "a", "pointer": "/items/$ref",
    });
    assert_eq!(
        record,
        json!({ "ok": false, "tools": 2, "schemas": 0, "diagnostics": [diagnostic] })
    );
}
