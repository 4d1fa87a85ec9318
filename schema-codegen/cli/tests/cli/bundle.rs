//! `--bundle`.

use std::fs;

use serde_json::{Value, json};
use toolgate_codegen::Builder;

use crate::Shell;
use crate::translate::assert_verdicts;

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

/// A directory `s` with a tool `t` whose input is `input`, and the `others`.
fn project(input: &Value, others: &[(&str, Value)]) -> Shell {
    let shell = Shell::new();
    fs::create_dir_all(shell.0.path().join("s/in side")).unwrap();
    shell.write("s/t.json", format!("{:#}", json!({ "name": "t", "inputSchema": input })));
    for (name, content) in others {
        shell.write(&format!("s/{name}"), format!("{content:#}"));
    }
    shell
}

/// The tool's input schema, which must be usable with no file at hand.
fn bundled(shell: &Shell, translates: bool) -> Value {
    let found =
        Builder::new().dir(shell.0.path().join("s")).bundle(true).translate(translates).inspect();
    let tool = found.admitted.into_iter().find(|entry| entry.is_tool);
    tool.unwrap_or_else(|| panic!("{:?}", found.diagnostics)).schema
}

#[test]
fn the_definition_holds_what_it_uses_and_nothing_else() {
    let common = json!({
        "$id": "https://example.com/common",
        "$defs": {
            "User": { "properties": { "id": { "$ref": "#id" } }, "default": { "$ref": "data.json" } },
            "Id": { "$anchor": "id", "type": "integer" },
            "Unused": {},
        },
    });
    let references = [
        "in%20side/../common.json#/$defs/User",
        "https://example.com/common#/$defs/User",
        "#/$defs/id",
    ];
    let input =
        json!({ "allOf": references.map(|it| json!({ "$ref": it })), "$defs": { "id": {} } });
    let expected = json!({
        "allOf": [{ "$ref": "#/$defs/User" }, { "$ref": "#/$defs/User" }, { "$ref": "#/$defs/id" }],
        "$defs": {
            "id": {},
            "User": { "properties": { "id": { "$ref": "#/$defs/id_2" } }, "default": { "$ref": "data.json" } },
            "id_2": { "type": "integer" },
        },
    });
    assert_eq!(bundled(&project(&input, &[("common.json", common)]), false), expected);
}

#[test]
fn files_may_refer_to_each_other_and_back_to_the_tool() {
    let others = [
        ("a.json", json!({ "properties": { "b": { "$ref": "in side/b.json" } } })),
        (
            "in side/b.json",
            json!({ "items": { "$ref": "../a.json" }, "not": { "$ref": "urn:t#/$defs/n" } }),
        ),
    ];
    let input = json!({ "$id": "urn:t", "$ref": "a.json", "$defs": { "n": { "type": "number" } } });
    let schema = bundled(&project(&input, &others), false);
    assert_verdicts(&schema, &json!({ "b": [{ "b": [] }] }), &json!({ "b": [{ "b": 1 }] }));
}

#[test]
fn a_file_may_refer_to_itself_by_its_name() {
    let list = json!({ "type": "array", "items": { "$ref": "a.json" } });
    let shell = project(&json!({ "$ref": "a.json" }), &[("a.json", list)]);
    assert_eq!(shell.run("check s --bundle").code, 0);
    assert_verdicts(&bundled(&shell, false), &json!([[]]), &json!([1]));
}

#[test]
fn a_relative_identifier_counts_from_any_directory() {
    let user = [("in side/a.json", json!({ "$id": "User", "type": "null" }))];
    for input in
        [json!({ "$ref": "User" }), json!({ "$id": "http://example.com/t", "$ref": "User" })]
    {
        assert_verdicts(&bundled(&project(&input, &user), false), &json!(null), &json!(1));
    }
}

#[test]
fn a_copy_keeps_its_meaning_or_is_refused() {
    let shared = |schema: Value| [("a.json", schema)];
    let under = |dialect: &str| json!({ "$schema": dialect, "items": { "$ref": "a.json" } });
    let input = json!({ "items": { "$ref": "a.json" }, "$defs": { "n": {} } });
    let defs = json!({ "n": { "type": "null" } });
    for (input, other) in [
        (
            under("http://json-schema.org/draft-04/schema#"),
            json!({ "id": "a", "allOf": [{ "$ref": "#/$defs/n" }], "$defs": defs }),
        ),
        (
            input.clone(),
            json!({ "any_of": [{ "type": "NULL", "$ref": "#/$defs/m" }], "$defs": { "m": {} } }),
        ),
        (json!({ "items": { "$ref": "a.json" }, "$defs": [] }), json!({ "type": "null" })),
    ] {
        assert_verdicts(
            &bundled(&project(&input, &shared(other)), true),
            &json!([null]),
            &json!([1]),
        );
    }
    for (input, other, code) in [
        (
            under(DRAFT_7),
            json!({ "$ref": "#/$defs/n", "format": "date", "$defs": defs }),
            "mixed-dialects",
        ),
        (
            under("https://json-schema.org/draft/2019-09/schema"),
            json!({ "items": { "$recursiveRef": "#" } }),
            "mixed-dialects",
        ),
        (
            json!({ "type": "ARRAY", "items": { "$ref": "a.json" }, "defs": { "n": {} } }),
            json!({ "type": "ARRAY", "items": { "ref": "#/defs/n" }, "defs": defs }),
            "unresolved-reference",
        ),
        (
            json!({ "$ref": "a.json#/additionalItems" }),
            json!({ "type": "array", "additionalItems": {} }),
            "reference-target",
        ),
    ] {
        let ran = project(&input, &shared(other)).run("check s --bundle --translate");
        ran.assert_complains(1, &format!("error[{code}]"));
    }
}

/// A tool that refers to a cycle of `count` files.
fn cycle(count: usize) -> Shell {
    let shell = project(&json!({ "$ref": "0.json" }), &[]);
    for index in 0..count {
        let next = json!({ "$ref": format!("{}.json", (index + 1) % count) });
        let file =
            json!({ "properties": { format!("p{index}"): { "type": "null" }, "next": next } });
        shell.write(&format!("s/{index}.json"), file.to_string());
    }
    shell
}

#[test]
fn a_cycle_whose_copies_dwarf_its_files_is_refused() {
    let shell = cycle(200);
    let ran = shell.run("generate s --bundle -o a.rs");
    ran.assert_complains(1, "error[limit]: the bare schemas of this build");
    assert!(!ran.stderr.contains("unresolved-reference") && shell.read("a.rs").is_none());
}

#[test]
fn a_long_cycle_of_files_does_not_square_the_functions() {
    let functions = |count: usize| {
        let shell = cycle(count);
        let builder = Builder::new().dir(shell.0.path().join("s")).bundle(true);
        builder.generate().unwrap().code.matches("fn ").count()
    };
    let (fewer, more) = (functions(60), functions(120));
    assert!(more < 2 * fewer, "{fewer} {more}");
}

#[test]
fn a_reference_may_stand_in_an_embedded_resource() {
    let inner =
        json!({ "$id": "inner", "$ref": "#/$defs/a", "$defs": { "a": { "$ref": "a.json" } } });
    let shell = project(&json!({ "items": inner }), &[("a.json", json!({ "type": "null" }))]);
    assert_verdicts(&bundled(&shell, false), &json!([null]), &json!([1]));
}

#[test]
fn a_dynamic_reference_keeps_its_scope() {
    let tree =
        json!({ "$dynamicAnchor": "node", "properties": { "next": { "$dynamicRef": "#node" } } });
    let strict =
        json!({ "$dynamicAnchor": "node", "$ref": "tree.json", "unevaluatedProperties": false });
    let input = json!({ "prefixItems": [{ "$ref": "tree.json" }, { "$ref": "strict.json" }] });
    let schema = bundled(&project(&input, &[("tree.json", tree), ("strict.json", strict)]), false);
    let extra = json!({ "next": { "other": 1 } });
    assert_verdicts(&schema, &json!([extra, { "next": {} }]), &json!([{}, extra]));
}

#[test]
fn translation_follows_bundling() {
    let api =
        json!({ "components": { "schemas": { "N": { "type": "integer", "nullable": true } } } });
    let shell = project(&json!({ "$ref": "api.json#/components/schemas/N" }), &[("api.json", api)]);
    assert_verdicts(&bundled(&shell, true), &json!(null), &json!("1"));
    shell.run("check s --bundle").assert_complains(1, "error[reference-target]");
}

#[test]
fn a_draft_07_tool_gets_definitions() {
    let input = json!({ "$schema": DRAFT_7, "items": { "$ref": "a.json" } });
    let schema = bundled(&project(&input, &[("a.json", json!({ "type": "null" }))]), false);
    assert_eq!(schema["definitions"], json!({ "a": { "type": "null" } }));
}

#[test]
fn a_fault_is_shown_in_the_file_that_has_it() {
    let defined = |schema| json!({ "$defs": { "A": schema }, "examples": [{}] });
    for (other, code) in [
        (defined(json!({ "minimum": "1" })), "invalid-schema"),
        (defined(json!({ "$ref": "#/$defs/Missing" })), "unresolved-reference"),
        (defined(json!({ "$ref": "../tools.json" })), "unresolved-reference"),
        (defined(json!({ "$ref": "https://example.com/far" })), "unresolved-reference"),
        (defined(json!({ "$ref": "#/examples/0" })), "reference-target"),
        (defined(json!({ "x-jsv-cast": "a" })), "casting-keyword"),
        (defined(json!({ "prefixItems": [{}] })), "mixed-dialects"),
    ] {
        let mut input = json!({ "$ref": "a.json#/$defs/A", "$defs": { "Missing": {} } });
        if code == "mixed-dialects" {
            input["$schema"] = DRAFT_7.into();
        }
        let result = &project(&input, &[("a.json", other)])
            .run("check s --bundle --format json")
            .records()[0];
        let all = result["diagnostics"].as_array().unwrap();
        let error = all.iter().find(|it| it["name"] == "t").unwrap();
        let file = error["file"].as_str().unwrap().replace('\\', "/");
        assert_eq!(
            (&error["code"], &*file, &error["line"]),
            (&json!(code), "s/a.json", &json!(4)),
            "{result}"
        );
    }
}

#[test]
fn what_has_no_one_meaning_is_refused() {
    let twins = ["a.json", "b.json"].map(|name| (name, json!({ "$id": "urn:twin" })));
    let shell = project(&json!({ "$ref": "urn:twin" }), &twins);
    shell.run("check s --bundle").assert_complains(1, "error[duplicate-identifier]");
    let rivals = [("a.json", json!({ "type": "null" })), ("b.json", json!({ "$id": "a.json" }))];
    let shell = project(&json!({ "$ref": "a.json" }), &rivals);
    shell.run("check s --bundle").assert_complains(1, "error[duplicate-identifier]");
    let shell = project(&json!({ "$ref": "a.json" }), &[("a.json", json!({ "$schema": DRAFT_7 }))]);
    shell.run("check s --bundle").assert_complains(1, "error[mixed-dialects]");
    let shell = project(&json!({ "$ref": "a.json" }), &[("a.json", json!({ "$ref": "a.json" }))]);
    shell.run("check s --bundle").assert_complains(1, "error[reference-cycle]");
    shell.run("check s").assert_complains(1, "error[unresolved-reference]");
}
