//! `--translate`, and the flags for formats.

use serde_json::{Value, json};
use toolgate::{BuildError, Options, Validator};

use crate::Shell;

fn translated(schema: &Value) -> Result<Validator, BuildError> {
    Validator::compile_with(schema, Options::new().translate(true))
}

#[track_caller]
pub fn assert_verdicts(schema: &Value, valid: &Value, invalid: &Value) {
    let validator = translated(schema).unwrap();
    assert_eq!((validator.is_valid(valid), validator.is_valid(invalid)), (true, false), "{schema}");
}

#[test]
fn flags_mean_what_they_do_in_other_languages() {
    for (pattern, matching, failing) in [
        ("^(?i)on|off$", "xOFF", "xON"),
        (r"(?i)(?s)\Aa.b\Z", "A\nB", "A\nB\n"),
        ("(?m)^a$", "b\na\nb", "a\rb"),
        ("(?m)^[$^]", "a\n$", "a\u{2028}$"),
        ("(?i)[[:^lower:]]", "1", "a"),
    ] {
        assert_verdicts(&json!({ "pattern": pattern }), &json!(matching), &json!(failing));
    }
}

#[test]
fn gemini_is_known_without_a_type_at_the_root() {
    for schema in [
        json!({ "anyOf": [{ "type": "STRING" }], "nullable": true }),
        json!({ "any_of": [{ "type": "STRING" }], "nullable": true }),
        json!({ "ref": "#/defs/a", "nullable": true, "defs": { "a": { "type": "STRING" } } }),
    ] {
        assert_verdicts(&schema, &json!(null), &json!(1));
    }
    let numbers = json!({ "type": "INTEGER", "enum": ["1", null], "nullable": true });
    assert_verdicts(&numbers, &json!(1), &json!(2));
}

#[test]
fn quotations_and_comments_do_not_join_their_neighbours() {
    for (pattern, matching, failing) in [
        (r"^a{\Q2\E}$", "a{2}", "aa"),
        (r"^a{1\Q,\E2}$", "a{1,2}", "aa"),
        (r"^a{2\Q\E}$", "a{2}", "aa"),
        ("^a{(?#two)2}$", "a{2}", "aa"),
        (r"^(a)\1\Q0\E$", "aa0", "aa"),
        (r"^(a)\1(?#zero)0$", "aa0", "aa"),
        (r"^1\Q2\E+$", "122", "1212"),
        (r"^[\0[:digit:]]$", "0", "!"),
    ] {
        assert_verdicts(&json!({ "pattern": pattern }), &json!(matching), &json!(failing));
    }
    for pattern in [r"(\Q\E?:a)", r"a+\Q\E?", r"[\Q\E^a]"] {
        let error = translated(&json!({ "pattern": pattern })).unwrap_err();
        assert_eq!(error.code(), "invalid-pattern", "{pattern}");
    }
}

#[test]
fn gemini_lists_values_as_strings_and_may_list_none() {
    for (schema, valid, invalid) in [
        (json!({ "type": "STRING", "enum": [] }), json!("a"), json!(1)),
        (json!({ "type": "STRING", "enum": [], "nullable": true }), json!("a"), json!(1)),
        (json!({ "type": "BOOLEAN", "enum": ["true"] }), json!(true), json!(false)),
        (json!({ "type": "INTEGER", "enum": ["1", 2] }), json!(1), json!(3)),
        (json!({ "items": { "type": "string", "enum": [] } }), json!([]), json!(["a"])),
    ] {
        assert_verdicts(&schema, &valid, &invalid);
    }
    for kind in ["BOOLEAN", "NUMBER"] {
        let error = translated(&json!({ "type": kind, "enum": ["yes"] })).unwrap_err();
        assert!(error.code() == "invalid-schema" && error.pointer() == "/enum", "{error}");
    }
}

#[test]
fn snake_case_counts_unless_a_dialect_is_named() {
    let mut list = json!({ "type": "array", "min_items": "1" });
    assert_verdicts(&list, &json!([1]), &json!([]));
    list["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    assert_verdicts(&list, &json!([]), &json!(1));

    let union = json!({ "any_of": [{ "type": "string" }], "nullable": true });
    assert_verdicts(&union, &json!(null), &json!(1));
    let both = json!({ "type": "ARRAY", "min_items": 2, "minItems": 1 });
    assert_eq!(translated(&both).unwrap_err().code(), "invalid-schema");
}

#[test]
fn a_tool_may_be_a_union_or_a_reference_of_gemini() {
    let object = json!({ "type": "OBJECT", "required": ["a"] });
    for root in
        [json!({ "any_of": [object] }), json!({ "ref": "#/defs/a", "defs": { "a": object } })]
    {
        let shell = Shell::new();
        shell.write("a.json", json!({ "name": "t", "parameters": root }).to_string());
        for (call, code) in [(r#"{"a": 1}"#, 0), ("{}", 1)] {
            assert_eq!(shell.pipe(call, "validate a.json --tool t --translate").code, code);
        }
        let strict = shell.run("check a.json");
        strict.assert_complains(1, "argument-map");
        strict.assert_complains(1, "`translate`");
    }
}

#[test]
fn contains_of_2019_is_reported_as_itself() {
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2019-09/schema",
        "contains": { "type": "integer" },
        "maxContains": 1,
        "unevaluatedItems": { "minimum": 0 },
    });
    assert_verdicts(&schema, &json!([1]), &json!([-1]));
    for (instance, path) in [(json!(["a"]), "/contains"), (json!([1, 2]), "/maxContains")] {
        let report = translated(&schema).unwrap().validate(&instance).unwrap_err();
        let found: Vec<_> = report.iter().map(|it| (it.keyword(), it.schema_path())).collect();
        assert_eq!(found, [(&path[1..], path)]);
    }
    let shell = Shell::new();
    shell.write("a.json", schema.to_string());
    assert_eq!(shell.run("check a.json --translate --deny-warnings").code, 0);
}

#[test]
fn nothing_comes_alive_in_the_copy() {
    let into_data = json!({ "not": { "$ref": "#/defs/a" }, "defs": { "a": {} } });
    assert_eq!(translated(&into_data).unwrap_err().code(), "reference-target");

    let named = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "array",
        "items": { "ref": "#/defs/a" },
        "defs": { "a": false },
    });
    assert_verdicts(&named, &json!([1]), &json!(1));

    for number in 0..10 {
        let twin = json!({ "$id": "urn:a" });
        let schema = json!({ "allOf": [twin, twin, { "$ref": format!("urn:a?{number}") }] });
        assert_eq!(translated(&schema).unwrap_err().code(), "unresolved-reference");
    }
}

#[test]
fn check_says_what_it_translated_and_generate_does_not_repeat_it() {
    let shell = Shell::new();
    let nullable = r#"{"type": "string", "nullable": true}"#;
    shell.write("a.json", format!("{{\"items\": [\n{nullable},\n{nullable}]}}"));
    let ran = shell.run("check a.json tools.json --translate --deny-warnings");
    assert_eq!(
        ran.stdout,
        "2 tools and 1 schema admitted, 1 by translation; 0 errors, 0 warnings\n"
    );
    ran.assert_complains(0, "note[translated]: the array under `items` was read as `prefixItems`");
    ran.assert_complains(0, "allowing null, here and at 1 more\n --> a.json:2:20\n");
    shell.run("generate a.json --translate -o a.rs").assert_prints(0, "wrote a.rs\n");
}

#[test]
fn errors_and_warnings_point_into_the_file_as_written() {
    let shell = Shell::new();
    for (keyword, code) in [("minLength", 1), ("minlength", 0)] {
        shell.write("a.json", format!("{{\"items\": [{{}},\n{{\"{keyword}\": -1}}]}}"));
        let ran = shell.run("check a.json --translate");
        ran.assert_complains(code, "a.json:2:2\n");
        ran.assert_complains(code, &format!("at /items/1/{keyword}\n"));
    }
}

#[test]
fn known_formats_are_asserted_and_others_ignored() {
    let shell = Shell::new();
    shell.write("a.json", r#"{"format": "date", "items": {"format": "sku"}}"#);
    assert_eq!(shell.pipe(r#""today""#, "validate a.json --known-formats").code, 1);
    assert_eq!(shell.pipe(r#"["any"]"#, "validate a.json --known-formats").code, 0);
    shell.run("check a.json --assert-formats").assert_complains(1, "unknown-format");

    let generate = "generate a.json -o a.rs --assert-formats --custom-format";
    shell.run(&format!("{generate} sku=crate::is_sku")).assert_prints(0, "wrote a.rs\n");
    assert!(shell.read("a.rs").unwrap().contains("crate::is_sku"));
    shell.run(&format!("{generate} sku=1+1")).assert_complains(2, "is not a path to a function");
}
