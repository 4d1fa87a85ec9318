//! `toolgate validate --repair` and `--reject-misspellings`.

use serde_json::json;

use crate::Shell;

fn shell() -> Shell {
    let shell = Shell::new();
    let properties = json!({ "per_page": { "type": "integer" }, "tags": { "type": "array" } });
    let tool =
        json!({ "name": "list", "inputSchema": { "type": "object", "properties": properties } });
    shell.write("list.json", tool.to_string());
    shell
}

#[test]
fn documents_go_to_standard_output_and_the_rest_to_standard_error() {
    let input = r#"{"z": 1.10, "per_page": "5", "tags": null, "id": 12345678901234567890123}
{"per_page": 5}
{"per_page": "five"}
"#;
    let ran = shell().pipe(input, "validate list.json --repair");
    assert_eq!(
        (ran.code, &*ran.stdout, &*ran.stderr),
        (
            1,
            "{\"z\":1.10,\"per_page\":5,\"id\":12345678901234567890123}\n{\"per_page\": 5}\n",
            "<stdin>:1: repaired /per_page: read the JSON in a string; /tags: left out an empty optional\n\
             <stdin>:3: /per_page: must be an integer, but is a string\n\
             3 documents: 1 valid, 1 repaired, 1 invalid\n"
        )
    );
}

#[test]
fn a_document_of_several_lines_is_printed_on_one() {
    let ran = shell().pipe("{\r\n\t\"tags\": [\r\n  \" a \"]\r\n}", "validate list.json --repair");
    assert_eq!((ran.code, &*ran.stdout), (0, "{\"tags\": [\" a \"]}\n"));
}

#[test]
fn json_output_has_the_changes_and_the_repaired_document() {
    shell().pipe("{\"z\": 1e2, \"tags\": \"a\"}\n{}", "validate list.json --repair --format json").assert_prints(
        0,
        r#"{"file":"<stdin>","line":1,"valid":true,"changes":[{"path":"/tags","repair":"lone-value"}],"repaired":{"z":1e2,"tags":["a"]}}
{"file":"<stdin>","line":2,"valid":true}
"#,
    );
}

#[test]
fn repaired_calls_can_be_read_again() {
    let call =
        json!({ "type": "function_call", "name": "list", "arguments": r#"{"perPage": "5"}"# });
    let ran =
        shell().pipe(call.to_string(), "validate list.json --calls --repair --reject-misspellings");
    assert_eq!(
        (ran.code, &*ran.stdout),
        (0, "{\"name\":\"list\",\"arguments\":{\"per_page\":5}}\n")
    );
    assert!(ran.stderr.ends_with("1 call: 0 valid, 1 repaired, 0 invalid\n"), "{ran:?}");
    let again = shell().pipe(ran.stdout, "validate list.json --calls --reject-misspellings");
    assert!(again.code == 0 && again.stdout.ends_with("1 call: 1 valid, 0 invalid\n"), "{again:?}");
}

#[test]
fn a_misspelling_is_refused_only_on_request() {
    let shell = shell();
    shell
        .pipe(r#"{"tgas": []}"#, "validate list.json")
        .assert_prints(0, "1 document: 1 valid, 0 invalid\n");
    shell.pipe(r#"{"tgas": []}"#, "validate list.json --reject-misspellings").assert_prints(
        1,
        "<stdin>:1: /tgas: unknown property; did you mean \"tags\"?\n1 document: 0 valid, 1 invalid\n",
    );
}

#[test]
fn a_slip_behind_a_key_that_serde_json_reserves_is_only_reported() {
    let document = json!({ "$serde_json::private::RawValue": r#"{"per_page": "5"}"# });
    let ran = shell().pipe(document.to_string(), "validate list.json --repair");
    ran.assert_complains(1, "/per_page: must be an integer");
}
