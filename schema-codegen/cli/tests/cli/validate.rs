use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::{Ran, Shell, TOOLS};

const SEARCH: &str = "validate tools.json --tool search";
const ONE_VALID: &str = "1 document: 1 valid, 0 invalid\n";
const CALLS: &str = "{\"limit\": 1}\n{\"limit\": 101}\n\n{\"limit\": 1,}\n";
const VERDICTS: &str = "<stdin>:2: /limit: must be at most 100\n\
                        <stdin>:4:12: not JSON: trailing commas are not allowed\n\
                        3 documents: 1 valid, 2 invalid\n";

#[test]
fn each_line_gets_a_verdict_however_the_text_was_saved() {
    let windows = format!("\u{feff}{}", CALLS.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [CALLS.as_bytes(), CALLS.trim_end().as_bytes(), windows.as_bytes(), &utf16] {
        Shell::new().pipe(input, SEARCH).assert_prints(1, VERDICTS);
    }
}

#[test]
fn a_document_may_span_lines() {
    let shell = Shell::new();
    shell.pipe("\n{\n  \"limit\": 1\n}\n", SEARCH).assert_prints(0, ONE_VALID);
    shell.pipe("\n{\n  // One.\n  \"limit\": 1\n}\n", SEARCH).assert_prints(
        1,
        "<stdin>:3:3: not JSON: comments are not allowed\n1 document: 0 valid, 1 invalid\n",
    );
}

#[test]
fn json_lines_go_on_past_a_malformed_first_line() {
    let shell = Shell::new();
    shell.write("calls.JSONL", "{\n{}\n");
    let by_name = shell.run(&format!("{SEARCH} calls.JSONL"));
    for ran in [by_name, shell.pipe("{\n{}\n", &format!("{SEARCH} --lines -"))] {
        assert!(ran.stdout.ends_with("2 documents: 1 valid, 1 invalid\n"), "{ran:?}");
    }
}

#[test]
fn json_output_has_a_line_for_every_document() {
    let records = Shell::new().pipe(CALLS, &format!("{SEARCH} --format json")).records();
    let [valid, invalid, malformed] = &records[..] else { panic!("{records:?}") };
    assert_eq!(*valid, json!({ "file": "<stdin>", "line": 1, "valid": true }));
    assert_eq!(invalid["valid"], false);
    assert_eq!(invalid["violations"][0]["schemaPath"], "/properties/limit/maximum");
    let syntax = json!({ "line": 4, "column": 12, "message": "trailing commas are not allowed" });
    assert_eq!(malformed["syntax"], syntax);
}

#[test]
fn options_choose_the_schema() {
    let shell = Shell::new();
    shell.write("list.json", r#"{"type": "array"}"#);
    shell.pipe("[]", "validate list.json").assert_prints(0, ONE_VALID);
    shell.pipe("[]", "validate . --tool list").assert_prints(0, ONE_VALID);
    shell.pipe("[]", &format!("{SEARCH} --output")).assert_prints(0, ONE_VALID);
    assert_eq!(shell.pipe("[]", SEARCH).code, 1);
    assert_eq!(shell.pipe(r#"{"on": "today"}"#, SEARCH).code, 0);
    assert_eq!(shell.pipe(r#"{"on": "today"}"#, &format!("{SEARCH} --assert-formats")).code, 1);

    let run = |options| shell.run(&format!("validate tools.json {options}"));
    run("").assert_complains(2, r#"holds "search", "ping"; choose one with --tool"#);
    run("--tool serach").assert_complains(2, r#"did you mean "search"?"#);
    run("--tool ping --output").assert_complains(2, r#""ping" has no output schema"#);
}

#[test]
fn a_refused_schema_is_not_an_invalid_document_and_spares_other_tools() {
    let shell = Shell::new();
    shell.write("tools.json", TOOLS.replace("false", "0"));
    shell.run("validate tools.json --tool ping").assert_complains(2, "error[invalid-schema]");
    shell.pipe("{}", SEARCH).assert_prints(0, ONE_VALID);
    shell.write("tools.json", TOOLS.replace("ping", "search"));
    shell.run(SEARCH).assert_complains(2, "error[duplicate-name]");
}

#[test]
fn missing_and_empty_input_never_passes_and_the_rest_is_still_read() {
    let shell = Shell::new();
    shell.pipe("\n", SEARCH).assert_complains(2, "<stdin> is empty");
    shell.write("call.json", "{}");
    let ran = shell.run(&format!("{SEARCH} absent.json call.json"));
    ran.assert_complains(2, "cannot read absent.json");
    assert_eq!(ran.stdout, ONE_VALID);
}

#[test]
fn verdicts_arrive_before_the_input_ends_and_a_closed_pipe_is_quiet() {
    let shell = Shell::new();
    let mut child = shell.spawn(SEARCH);
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"{\"limit\": 101}\n").unwrap();
    let mut verdict = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut verdict).unwrap();
    assert_eq!(verdict, "<stdin>:1: /limit: must be at most 100\n");
    input.write_all(b"{\"limit\": 102}\n").unwrap();
    drop(input);
    Ran::of(child).assert_prints(1, "");
}

#[test]
fn a_pipe_that_closes_before_the_end_is_no_success() {
    let shell = Shell::new();
    let mut child = shell.spawn(&format!("{SEARCH} --format json"));
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"{\"limit\": 1}\n").unwrap();
    let mut verdict = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut verdict).unwrap();
    assert!(verdict.contains("\"valid\":true"), "{verdict}");
    // The command may leave before it has read all of this.
    _ = input.write_all("{\"limit\": 1}\n".repeat(20_000).as_bytes());
    drop(input);
    Ran::of(child).assert_prints(2, "");
}

#[test]
fn what_is_not_json_lines_is_named() {
    let shell = Shell::new();
    let large = format!("{{\"text\": \"{}\"}}", "x".repeat(2 << 20));
    let cases = [
        ("{}\r{}\r".to_owned(), ":1:4: not JSON: lines end in a bare carriage return"),
        (format!("{large}\r{{}}\r"), "not JSON: lines end in a bare carriage return"),
        ("{} Hope this helps!".to_owned(), ":1:4: not JSON: there is other text after the JSON"),
        (format!("{large} Done."), "not JSON: there is other text after the JSON"),
        (format!("[\n{large},\n]"), ":3:1: not JSON: "),
        ("{}\nHope this helps!\n".to_owned(), ":2:1: not JSON: there is prose"),
        ("limit: 1\n".to_owned(), ":1:1: not JSON: the text is YAML"),
    ];
    for (input, cause) in cases {
        let ran = shell.pipe(input, SEARCH);
        assert!(ran.code == 1 && ran.stdout.contains(cause), "{cause}: {ran:?}");
    }
    for pretty in ["[\n  {},\n  {}\n]", "[\r\n{},\r\n{}\r\n]", "[{},\n{}]", "{\n  \"limit\": 1\n}"]
    {
        shell.write("calls.jsonl", pretty);
        let ran = shell.run(&format!("{SEARCH} calls.jsonl"));
        ran.assert_complains(2, "pretty-printed over several lines");
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn malformed_utf16_never_passes() {
    let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    let text = [units("\u{feff}{}\n{\"a\": \""), vec![0xD800], units("\"}\n")].concat();
    let bytes: Vec<u8> = text.into_iter().flat_map(u16::to_le_bytes).collect();
    let ran = Shell::new().pipe(bytes, SEARCH);
    ran.assert_complains(2, "line 2: the text is malformed UTF-16");
    assert_eq!(ran.stdout, ONE_VALID);
}
