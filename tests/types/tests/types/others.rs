//! Types together with translation, bundling and custom formats, and a catalog's `Call`.

use toolgate::CallError;
use toolgate::serde_json::{self, json};

toolgate::include_catalog!("others");

fn is_sku(text: &str) -> bool {
    text.starts_with("SKU-")
}

#[test]
fn types_follow_the_schema_that_is_admitted() {
    let sent =
        json!({ "to": { "city": "Oslo", "floor": null }, "sku": "SKU-1", "size": [2, "cm"] });
    let input = order::Input::from_json(sent.to_string().as_bytes()).unwrap();
    assert_eq!((input.to.floor, input.count()), (Some(None), 1_u64));
    assert_eq!(input.size, Some(order::Size(2.0, order::SizeItem::Cm)));
    assert_eq!(serde_json::to_value(&input).unwrap(), sent);

    // The two tools have one type for the file that they share.
    assert_eq!(collect::Input::new(input.to).validate(), Ok(()));
    assert_eq!(Address::from_json(br#"{"city": "Oslo"}"#), Ok(Address::new("Oslo")));

    let bad = json!({ "to": {}, "sku": "1", "count": 0 });
    let report = ORDER.input().validate(&bad).unwrap_err();
    assert_eq!(report.len(), 3);
    assert_eq!(order::Input::from_json(bad.to_string().as_bytes()), Err(report));
    assert!(order::Input::from_json(br#"{"to": {"city": ""}, "sku": "1"}"#).is_err());
}

#[test]
fn a_default_under_a_custom_format_has_no_method() {
    let code = include_str!(concat!(env!("OUT_DIR"), "/toolgate/others.rs"));
    assert!(code.contains("pub fn count(") && !code.contains("pub fn sku("));
}

#[test]
fn a_call_is_read_from_text_a_value_or_a_map() {
    let arguments = json!({ "from": { "city": "Oslo" } });
    let call = Call::Collect(collect::Input::new(collect::Address::new("Oslo")));
    assert_eq!(Call::from_json("collect", arguments.to_string().as_bytes()).as_ref(), Ok(&call));
    assert_eq!(Call::from_value("collect", &arguments).as_ref(), Ok(&call));
    assert_eq!(Call::from_arguments("collect", arguments.as_object()).as_ref(), Ok(&call));
    assert_eq!((call.name(), call.validate(), json!(call)), ("collect", Ok(()), arguments));

    let missing = Err(CallError::Invalid(COLLECT.check_arguments(None).unwrap_err()));
    assert_eq!(Call::from_json("collect", b""), missing);
    assert_eq!(Call::from_arguments("collect", None), missing);
    let unknown = Call::from_json("colect\n", b"{}").unwrap_err();
    assert!(matches!(&unknown, CallError::UnknownTool { name, .. } if name == "colect\n"));
    assert!(unknown.to_string().starts_with(r#"unknown tool "colect\n""#), "{unknown}");
}
