//! What the generated source says, for schemas that are not worth compiling.

use std::fs;

use toolgate::serde_json::{Map, Value, json};
use toolgate_codegen::Builder;

fn generate(name: &str, schema: &Value, builder: Builder) -> String {
    let file = format!("{}/{name}.json", env!("CARGO_TARGET_TMPDIR"));
    fs::write(&file, schema.to_string()).unwrap();
    builder.file(file).generate().unwrap().code
}

fn types(name: &str, schema: &Value) -> String {
    generate(name, schema, Builder::new().types(true))
}

#[test]
fn no_type_is_generated_unless_it_is_asked_for() {
    let schema = json!({ "type": "object", "properties": { "a": { "type": "string" } } });
    assert!(types("asked", &schema).contains("pub struct Asked {"));
    let code = generate("unasked", &schema, Builder::new());
    assert!(!code.contains("typed") && !code.contains("struct"), "{code}");
}

#[test]
fn a_definition_has_one_type_however_it_is_reached() {
    let (user, inlined) = (json!({ "$ref": "#/$defs/user" }), json!({ "enum": ["asc", "desc"] }));
    let code = types(
        "once",
        &json!({
            "type": "object",
            "properties": {
                "owner": { "$ref": "#/$defs/user", "description": "Who owns it" },
                "editor": { "title": "Editor", "anyOf": [user, { "type": "null" }] },
                "watchers": { "type": "array", "items": { "allOf": [user] } },
                "order": inlined,
            },
            "$defs": { "user": { "type": "object", "properties": { "order": inlined } } },
        }),
    );
    let heads = code
        .lines()
        .map(str::trim)
        .filter(|it| it.starts_with("pub struct") || it.starts_with("pub enum"));
    assert_eq!(
        heads.collect::<Vec<_>>(),
        ["pub struct Once {", "pub struct User {", "pub enum Order {"]
    );
}

#[test]
fn tools_share_what_they_define_alike_and_nothing_else() {
    let tool = |name: &str, id: &str| {
        let user = json!({ "type": "object", "properties": { "id": { "type": id } } });
        let properties = json!({ "by": { "$ref": "#/$defs/user" }, "order": { "enum": ["asc"] } });
        json!({ "name": name, "inputSchema": { "type": "object", "properties": properties, "$defs": { "user": user } } })
    };
    let code =
        types("shared", &json!([tool("a", "string"), tool("b", "string"), tool("c", "integer")]));
    let counts = ["pub struct User", "pub use super::a::User;", "pub enum Order"]
        .map(|it| code.matches(it).count());
    assert_eq!(counts, [2, 1, 3]);
}

#[test]
fn a_numbered_definition_is_named_after_its_property() {
    let object = json!({ "type": "object", "properties": { "id": { "type": "string" } } });
    let to = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
    let code = types(
        "numbered",
        &json!({
            "type": "object",
            "properties": { "app": to("def0"), "team": to("__schema1"), "hash": to("sha256") },
            "$defs": { "def0": object, "__schema1": object, "sha256": object },
        }),
    );
    for field in ["app: Option<App>", "team: Option<Team>", "hash: Option<Sha256>"] {
        assert!(code.contains(field), "{field}: {code}");
    }
}

#[test]
fn names_that_rust_would_refuse_or_warn_of_are_avoided() {
    let properties =
        json!({ "word": { "enum": ["A.L.L.", "self", "Self"] }, ".".repeat(70) + "a": {} });
    let code = types("awkward", &json!({ "type": "object", "properties": properties }));
    for name in [r#" ALL2 = "A.L.L.""#, r#" Self2 = "Self""#, "pub empty: "] {
        assert!(code.contains(name), "{name}: {code}");
    }
}

#[test]
fn a_default_that_is_invalid_has_no_method() {
    let property = |default: Value| json!({ "type": "integer", "minimum": 1, "default": default });
    let properties = json!({ "good": property(json!(1)), "low": property(json!(0)), "text": property(json!("1")) });
    let code = types("defaults", &json!({ "type": "object", "properties": properties }));
    assert_eq!(
        ["good", "low", "text"].map(|it| code.contains(&format!("fn {it}(&self)"))),
        [true, false, false]
    );
}

#[test]
fn unions_and_chains_that_multiply_still_give_little_code() {
    let either = |n| json!({ "anyOf": [{ "required": [format!("a{n}")] }, { "required": [format!("b{n}")] }] });
    let product = json!({ "type": "object", "allOf": (0..40).map(either).collect::<Vec<_>>() });
    let link = |n: usize| {
        let next = json!({ "$ref": format!("#/$defs/d{}", (n + 1) % 2000) });
        (
            format!("d{n}"),
            json!({ "type": "object", "properties": { "a": next, "b": next }, "required": ["a", "b"] }),
        )
    };
    let chain =
        json!({ "$ref": "#/$defs/d0", "$defs": (0..2000).map(link).collect::<Map<_, _>>() });
    for (name, schema) in [("product", product), ("chain", chain)] {
        let count = types(name, &schema).matches("pub struct").count();
        assert!((1..50).contains(&count), "{name}: {count}");
    }
}
