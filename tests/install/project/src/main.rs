//! A user's program, which tries each way in that its features allow.

use gate::serde_json::json;

gate::include_catalog!();

#[cfg(feature = "full")]
gate::validated_tool! {
    static NAME = {
        "name": "name",
        "inputSchema": { "type": "object", "properties": { "id": { "pattern": "^(?!-)[a-z-]+$" } } },
    };
}

fn main() {
    let report = PAGE.input().validate_json(br#"{"size": 500}"#).unwrap_err();
    assert_eq!(report.to_string(), "/size: must be at most 100");

    let registry = gate::Registry::new(&CATALOG, 16);
    assert!(registry.resolve(PAGE.input_schema()).unwrap().is_generated());
    let unseen = registry.validate(&json!(1), &json!({ "type": "integer" }));

    #[cfg(feature = "full")]
    {
        assert_eq!(unseen, Ok(()));
        assert!(NAME.input().is_valid(&json!({ "id": "a-b" })));
        assert!(!NAME.input().is_valid(&json!({ "id": "-b" })));
    }
    #[cfg(not(feature = "full"))]
    assert!(matches!(unseen, Err(gate::Error::Schema(error)) if error.code() == "unseen-schema"));
}
