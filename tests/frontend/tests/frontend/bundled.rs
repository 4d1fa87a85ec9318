//! A bundled tool, as generated code has it.

use serde_json::{Value, json};
use toolgate_frontend::bundled::{CATALOG, ORDER};

#[test]
fn the_definition_stands_alone_and_is_what_identity_matches() {
    let output = r##"{"$ref":"#/$defs/Price","$defs":{"Price":{"type":"number","maximum":1e3}}}"##;
    let definition = ORDER.definition();
    assert!(
        definition.ends_with(&format!(r#""outputSchema":{output},"title":"Order"}}"#)),
        "{definition}"
    );
    let advertised: Value = definition.parse().unwrap();
    let written: Value = include_str!("../../cases/bundled/order.json").parse().unwrap();
    for side in ["inputSchema", "outputSchema"] {
        assert!(
            CATALOG.find(&advertised[side]).is_some() && CATALOG.find(&written[side]).is_none()
        );
    }
}

#[test]
fn the_other_file_and_the_custom_format_are_enforced() {
    assert!(ORDER.input().is_valid(&json!({ "item": { "sku": "SKU-1", "price": 5 } })));
    let report = ORDER.input().validate(&json!({ "item": { "sku": "1", "price": 1001 } }));
    let expected = "/item/price: must be at most 1000\n/item/sku: must be a valid sku";
    assert_eq!(report.unwrap_err().to_string(), expected);
}
