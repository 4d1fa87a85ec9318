//! The providers' limits, on files too large to record. The other rules are in `targets.json`.

use serde_json::{Map, Value, json};

use crate::Shell;

fn closed(properties: impl IntoIterator<Item = (String, Value)>) -> Value {
    let properties: Map<_, _> = properties.into_iter().collect();
    let required: Vec<_> = properties.keys().collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn with_properties(count: usize, schema: &Value) -> Value {
    closed((0..count).map(|n| (format!("p{n}"), schema.clone())))
}

fn tools(count: usize, schema: &Value) -> Value {
    (0..count).map(|n| json!({ "name": format!("t{n}"), "inputSchema": schema })).collect()
}

fn text() -> Value {
    json!({ "type": "string" })
}

/// A tool with an `enum` of `count` values, which have `characters` in all.
fn with_enum(count: usize, characters: usize) -> Value {
    let mut values: Vec<_> = (1..count).map(|n| format!("{n:04}")).collect();
    values.push("é".repeat(characters - 4 * values.len()));
    tools(1, &with_properties(1, &json!({ "type": "string", "enum": values })))
}

#[track_caller]
fn assert_limit(target: &str, code: &str, most: usize, file: impl Fn(usize) -> Value) {
    let (shell, arguments) = (Shell::new(), format!("check tools.json --target {target}"));
    shell.write("tools.json", file(most).to_string());
    let ran = shell.run(&arguments);
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    shell.write("tools.json", file(most + 1).to_string());
    let ran = shell.run(&arguments);
    ran.assert_complains(1, code);
    assert!(ran.stdout.contains("; 1 error,"), "{ran:#?}");
}

#[test]
fn a_request_may_have_so_many_tools() {
    let file = |count| tools(count, &closed([]));
    assert_limit("openai", "[openai-tool-count]", 128, file);
    assert_limit("gemini", "[gemini-tool-count]", 512, file);
    assert_limit("anthropic-strict", "[anthropic-strict-tool-count]", 20, file);
}

#[test]
fn openai_counts_the_tools_that_have_no_schema() {
    let shell = Shell::new();
    for (functions, code) in [(126, 0), (127, 1)] {
        let mut list = tools(functions, &closed([]));
        let custom = ["c", "d"].map(|name| json!({ "type": "custom", "name": name }));
        list.as_array_mut().unwrap().extend(custom);
        shell.write("tools.json", list.to_string());
        let ran = shell.run("check tools.json --target openai --allow passed-over");
        assert_eq!((ran.code, ran.stderr.contains("there are 129")), (code, code == 1));
    }
}

#[test]
fn anthropic_counts_parameters_over_all_strict_tools() {
    let split = |count: usize, schema: &dyn Fn(usize) -> Value| json!([{ "name": "a", "inputSchema": schema(9) }, { "name": "b", "inputSchema": schema(count - 9) }]);
    let optional = |count| {
        let mut schema = with_properties(count, &text());
        schema["required"] = json!([]);
        schema
    };
    let unions = |count| with_properties(count, &json!({ "type": ["string", "null"] }));
    let target = "anthropic-strict";
    assert_limit(target, "[anthropic-strict-optional-count]", 24, |n| split(n, &optional));
    assert_limit(target, "[anthropic-strict-union-count]", 16, |n| split(n, &unions));
}

#[test]
fn openai_limits_the_size_of_a_strict_schema() {
    let target = "openai-strict";
    let wide = |count| tools(1, &with_properties(count, &text()));
    let deep = |levels| tools(1, &(0..levels).fold(text(), |inner, _| with_properties(1, &inner)));
    assert_limit(target, "[openai-strict-property-count]", 5000, wide);
    assert_limit(target, "[openai-strict-depth]", 10, deep);
    assert_limit(target, "[openai-strict-enum-count]", 1000, |count| with_enum(count, 5000));
    assert_limit(target, "[openai-strict-enum-length]", 15_000, |total| with_enum(251, total));
    assert_limit(target, "[openai-strict-characters]", 120_000, |it| with_enum(2, it - "p0".len()));
}

#[test]
fn a_rule_shows_ten_places_in_a_tool_and_counts_the_rest() {
    let shell = Shell::new();
    shell.write(
        "tools.json",
        tools(1, &with_properties(25, &json!({ "type": "array" }))).to_string(),
    );
    let ran = shell.run("check tools.json --target openai --target openai-strict");
    ran.assert_complains(1, "at 15 more");
    assert!(ran.stdout.contains("; 10 errors,"), "{ran:#?}");
}

#[test]
fn a_fault_in_a_bundled_file_is_shown_there_and_that_file_is_no_tool() {
    let shell = Shell::new();
    shell.write(
        "tools.json",
        tools(1, &with_properties(1, &json!({ "$ref": "list.json" }))).to_string(),
    );
    shell.write("list.json", "{\n\"type\": \"array\"}");
    let ran = shell.run("check . --bundle --target openai");
    ran.assert_complains(1, "list.json:2:1");
    assert!(ran.stdout.contains("; 1 error,"), "{ran:#?}");
}

#[test]
fn each_file_has_its_own_limits() {
    let shell = Shell::new();
    for file in ["tools.json", "more.json"] {
        shell.write(file, tools(100, &closed([])).to_string());
    }
    let ran = shell.run("check . --each --target openai");
    ran.assert_prints(0, "200 tools and 0 schemas admitted; 0 errors, 0 warnings\n");
}
