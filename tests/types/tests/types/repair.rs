//! Typed parsing with repair.

use std::collections::BTreeMap;

use toolgate::Repairs;
use toolgate::serde_json::json;

toolgate::validated_tool! {
    #[types]
    static PAGE = {
        "name": "page",
        "inputSchema": {
            "type": "object",
            "properties": { "size": { "type": "integer", "minimum": 1 } },
            "additionalProperties": false,
        },
    };
}

#[test]
fn a_generated_type_reads_what_was_meant() {
    let read = |text: &str| page::Input::from_json_repaired(text.as_bytes(), Repairs::ALL);
    for (text, size, count) in
        [(r#"{"Size": "5"}"#, Some(5), 2), (r#"{"size": 5}"#, Some(5), 0), ("", None, 0)]
    {
        let (input, changes) = read(text).unwrap();
        assert_eq!((input.size, changes.len()), (size, count), "{text}");
    }
    let refused = r#"{"size": "0"}"#;
    assert_eq!(read(refused).err(), page::Input::from_json(refused.as_bytes()).err());

    let sent = json!({ "size": null });
    assert_eq!(page::Input::from_value_repaired(&sent, Repairs::ALL).unwrap().0.size, None);
    assert_eq!(
        page::Input::from_value_repaired(&sent, Repairs::JSON_TEXT).err(),
        PAGE.input().validate(&sent).err()
    );
}

#[test]
fn what_is_repaired_must_still_fit_the_type() {
    type Sizes = BTreeMap<String, u8>;
    let (sizes, _) = PAGE.parse_repaired::<Sizes>(br#"{"size": "5"}"#, Repairs::ALL).unwrap();
    assert_eq!(sizes["size"], 5);
    let outcome =
        PAGE.input().parse_value_repaired::<Sizes>(&json!({ "size": "300" }), Repairs::ALL);
    assert_eq!(outcome.unwrap_err().to_string(), "/size: must be an integer from 0 to 255");
}
