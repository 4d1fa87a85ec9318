//! Translation and custom formats, in the macro, the fallback and the registry.

use toolgate::serde_json::{Value, json};
use toolgate::{Catalog, Formats, Options, Registry, Validator};

fn is_sku(text: &str) -> bool {
    text.starts_with("SKU-")
}

toolgate::validated_tool! {
    #[translate]
    static TRANSLATED = {
        "name": "translated",
        "inputSchema": { "properties": { "n": { "type": "integer", "nullable": true } } },
    };
    static STRICT = {
        "name": "strict",
        "inputSchema": { "properties": { "n": { "type": "integer", "nullable": true } } },
    };
    #[translate]
    static PLAIN = { "name": "plain", "inputSchema": { "required": ["n"] } };

    #[formats(known)]
    #[format("sku" = is_sku)]
    static ORDER = {
        "name": "order",
        "inputSchema": {
            "properties": {
                "sku": { "format": "sku" }, "day": { "format": "date" }, "tint": { "format": "colour" },
            },
        },
    };
    #[format("sku" = str::is_empty, "date" = |text| text == "today")]
    static OTHER = {
        "name": "other",
        "inputSchema": { "properties": { "sku": { "format": "sku" }, "day": { "format": "date" } } },
    };
    #[cfg(any())]
    #[format("sku" = a_function_under_the_same_condition)]
    static ABSENT = { "name": "absent", "inputSchema": { "format": "sku" } };
}

fn translated(schema: &Value) -> Validator {
    Validator::compile_with(schema, Options::new().translate(true)).unwrap()
}

#[test]
fn a_translated_tool_is_advertised_and_found_as_it_was_written() {
    static TOOLS: Catalog = toolgate::catalog![TRANSLATED];
    assert!(TRANSLATED.input().is_valid(&json!({ "n": null })));
    assert!(TRANSLATED.definition().contains(r#"{"type":"integer","nullable":true}"#));
    assert_eq!(TRANSLATED.input_schema(), STRICT.input_schema());
    assert!(TOOLS.find(STRICT.input_schema()).is_some());
}

#[test]
fn an_entry_serves_only_if_translation_would_not_have_made_it_different() {
    static ONE: Catalog = toolgate::catalog![TRANSLATED, PLAIN];
    static THE_OTHER: Catalog = toolgate::catalog![STRICT, PLAIN];
    static BOTH: Catalog = toolgate::catalog![STRICT, TRANSLATED, PLAIN];
    for (catalog, serves) in
        [(&ONE, [false, true]), (&THE_OTHER, [true, false]), (&BOTH, [true; 2])]
    {
        for translates in [false, true] {
            let registry = Registry::new(catalog, 8).translate(translates);
            let validator = registry.resolve(STRICT.input_schema()).unwrap();
            assert_eq!(validator.is_valid(&json!({ "n": null })), translates);
            assert_eq!(validator.is_generated(), serves[usize::from(translates)]);
            assert!(registry.resolve(PLAIN.input_schema()).unwrap().is_generated());
        }
    }
}

#[test]
fn reports_name_the_keywords_that_were_written() {
    let tuple = json!({ "items": [{ "maximum": 1 }, false], "additionalItems": false });
    let schema = json!({
        "$ref": "#/components/schemas/Pair",
        "components": { "schemas": { "Pair": tuple } },
    });
    let report = translated(&schema).validate(&json!([2, 0, 0])).unwrap_err();
    let places: Vec<_> = report.iter().map(|it| (it.schema_path(), it.keyword())).collect();
    let expected = [
        ("/components/schemas/Pair/items/0/maximum", "maximum"),
        ("/components/schemas/Pair/items/1", "items"),
        ("/components/schemas/Pair/additionalItems", "additionalItems"),
    ];
    assert_eq!(places, expected);
}

#[test]
fn translation_keeps_to_the_limits() {
    let deep =
        (0..200).fold(json!({ "items": [{}] }), |inner, _| json!({ "not": inner, "title": null }));
    let respelled = json!({ "pattern": r"\h".repeat(50_000) });
    for schema in [deep, respelled] {
        let error = Validator::compile_with(&schema, Options::new().translate(true)).unwrap_err();
        assert_eq!(error.code(), "limit");
    }
}

#[test]
fn a_custom_format_gives_the_same_report_in_generated_code_and_in_the_fallback() {
    let options = Options::from(Formats::Known).format("sku", is_sku);
    let fallback = Validator::compile_with(ORDER.input_schema(), options).unwrap();
    let bad = json!({ "sku": "1", "day": "today", "tint": "?" });
    for validator in [ORDER.input(), &fallback] {
        assert!(validator.is_valid(&json!({ "sku": "SKU-1", "day": "2028-02-29", "tint": "?" })));
        assert!(validator.is_valid(&json!({ "sku": 1 })));
        for report in
            [validator.validate(&bad), validator.validate_json(bad.to_string().as_bytes())]
        {
            let expected = "/day: must be a valid date: YYYY-MM-DD\n/sku: must be a valid sku";
            assert_eq!(report.unwrap_err().to_string(), expected);
        }
    }
}

#[test]
fn each_static_has_its_own_functions_which_may_replace_a_standard_one() {
    assert!(OTHER.input().is_valid(&json!({ "sku": "", "day": "today" })));
    assert!(!OTHER.input().is_valid(&json!({ "sku": "SKU-1" })));
    assert!(!OTHER.input().is_valid_json(br#"{"day": "2028-02-29"}"#));
}

#[test]
fn a_function_may_be_local_and_asserts_no_other_format() {
    fn is_short(text: &str) -> bool {
        text.len() < 3
    }
    toolgate::validated_tool! {
        #[format("short" = is_short)]
        static LOCAL = { "name": "local", "inputSchema": { "format": "short", "items": { "format": "date" } } };
    }
    let options = Options::new().format("short", is_short);
    for validator in
        [LOCAL.input(), &Validator::compile_with(LOCAL.input_schema(), options).unwrap()]
    {
        let verdicts =
            [json!("ab"), json!("abc"), json!(["today"])].map(|it| validator.is_valid(&it));
        assert_eq!(verdicts, [true, false, true]);
    }
}

#[test]
fn an_entry_gives_way_to_a_registry_that_asserts_more() {
    static TOOLS: Catalog = toolgate::catalog![ORDER];
    let resolve = |options| Registry::new(&TOOLS, 8).options(options).resolve(ORDER.input_schema());
    for options in [Formats::Known.into(), Options::new().format("unused", str::is_empty)] {
        assert!(resolve(options).unwrap().is_generated());
    }
    for name in ["sku", "colour"] {
        let validator = resolve(Options::new().format(name, str::is_empty)).unwrap();
        assert!(!validator.is_valid(&json!({ "sku": "SKU-1", "tint": "?" })), "{name}");
    }
    assert_eq!(resolve(Formats::Assertion.into()).unwrap_err().code(), "unknown-format");
}

toolgate::validated_tool! {
    #[types]
    #[translate]
    #[format("sku" = is_sku)]
    static STOCK = {
        "name": "stock",
        "parameters": {
            "type": "OBJECT",
            "properties": { "item": { "ref": "#/defs/Item" } },
            "required": ["item"],
            "defs": {
                "Item": {
                    "type": "OBJECT",
                    "properties": {
                        "sku": { "type": "STRING", "format": "sku" },
                        "count": { "type": "INTEGER", "nullable": true },
                    },
                    "required": ["sku", "count"],
                },
            },
        },
    };
}

#[test]
fn types_follow_the_translation() {
    let read = |sku| {
        stock::Input::from_json(
            json!({ "item": { "sku": sku, "count": null } }).to_string().as_bytes(),
        )
    };
    let stock::Item { sku, count, .. } = read("SKU-1").unwrap().item;
    assert_eq!((sku.as_str(), count), ("SKU-1", None));
    assert_eq!(read("1").unwrap_err().to_string(), "/item/sku: must be a valid sku");
}
