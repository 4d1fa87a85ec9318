//! Text from a schema stays text, in both editions.

use serde_json::{Value, json};
use toolgate::Catalog;

static CATALOGS: [&Catalog; 2] =
    [&toolgate_frontend::hostile::CATALOG, &toolgate_frontend_2021::hostile::CATALOG];

#[test]
fn names_descriptions_values_and_patterns_arrive_unchanged() {
    let texts: Vec<String> =
        serde_json::from_str(include_str!("../../cases/hostile.json")).unwrap();
    for catalog in CATALOGS {
        assert_eq!(catalog.tools().len(), texts.len());
        for text in &texts {
            let tool = catalog.tool(text).unwrap();
            let definition: Value = serde_json::from_str(tool.definition()).unwrap();
            assert_eq!((tool.name(), &definition["description"]), (&**text, &json!(text)));

            let call = json!({ text: text, "listed": [text], "matched": text.repeat(2) });
            assert_eq!(tool.input().validate(&call), Ok(()), "{text:?}");
            assert!(tool.input().is_valid_json(call.to_string().as_bytes()), "{text:?}");
            for key in [text, "listed", "matched"] {
                let mut call = call.clone();
                call[key] = format!("{text}~").into();
                assert!(!tool.input().is_valid(&call), "{text:?} in {key:?}");
            }
        }
    }
}
