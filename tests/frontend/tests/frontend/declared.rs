//! Tools declared with `validated_tool!`.

use serde_json::json;

toolgate::validated_tool! {
    static SEARCH = {
        "name": "search", // Rust's comments, raw strings, escapes and trailing commas are allowed.
        "description": "Caf\u{e9} \"search\"",
        "inputSchema": {
            "type": "object",
            "properties": {
                "q": { "pattern": r"^\d+$", "maxLength": 1_000 },
                "boost": { "minimum": -1.50, "maximum": 1E2, "default": null, },
            },
            "additionalProperties": false,
        },
        "outputSchema": include("cases/included/hits.json"),
    };
    #[formats(assertion)]
    static BOOK = include("cases/included/book.json");
    static BOOK_LAXLY = include("cases/included/book.json");
}

#[test]
fn the_definition_keeps_its_key_order_and_number_spelling() {
    let expected = concat!(
        r#"{"name":"search","description":"Café \"search\"","inputSchema":{"type":"object","#,
        r#""properties":{"q":{"pattern":"^\\d+$","maxLength":1000},"#,
        r#""boost":{"minimum":-1.50,"maximum":1E2,"default":null}},"additionalProperties":false},"#,
        r#""outputSchema":{"type":"array","items":{"type":"string"},"maxItems":2.0}}"#,
    );
    assert_eq!(SEARCH.definition(), expected);
}

#[test]
fn inline_and_included_schemas_validate() {
    assert!(SEARCH.input().is_generated());
    assert!(SEARCH.input().is_valid(&json!({ "q": "12", "boost": -1.5 })));
    assert!(!SEARCH.input().is_valid(&json!({ "q": "a" })));
    assert!(!SEARCH.input().is_valid(&json!({ "boost": -1.6 })));
    assert!(SEARCH.output().unwrap().is_valid(&json!(["a", "b"])));
    assert!(!SEARCH.output().unwrap().is_valid(&json!(["a", "b", "c"])));
}

#[test]
fn formats_are_asserted_only_for_the_static_that_asks() {
    let call = json!({ "on": "2027-02-30" });
    assert_eq!((BOOK.name(), BOOK.input().is_valid(&call)), ("book", false));
    assert!(BOOK_LAXLY.input().is_valid(&call));
}

#[test]
fn other_macros_can_fill_in_a_definition() {
    macro_rules! bounded {
        ($ident:ident, $name:literal, $least:expr) => {
            toolgate::validated_tool! {
                static $ident = { "name": $name, "inputSchema": { "minimum": $least } };
            }
        };
    }
    bounded!(COLD, "cold", -273);
    bounded!(WARM, "warm", 20);
    assert_eq!(COLD.definition(), r#"{"name":"cold","inputSchema":{"minimum":-273}}"#);
    assert!(COLD.input().is_valid(&json!(0)) && !WARM.input().is_valid(&json!(0)));
}

#[test]
fn conditional_statics_may_share_a_name() {
    toolgate::validated_tool! {
        #[cfg(not(test))]
        static MODE = { "name": "real", "inputSchema": {} };
        #[cfg(test)]
        static MODE = { "name": "test", "inputSchema": {} };
    }
    assert_eq!(MODE.name(), "test");
}
