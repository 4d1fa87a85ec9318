//! Other people's schemas behind the gate.

use rmcp::model::Tool;
use serde_json::json;
use toolgate::Catalog;
use toolgate_rmcp::{Gate, ToRmcp};
use toolgate_rmcp_testbed::client::Answer;
use toolgate_rmcp_testbed::scripted::{BOOK, SEARCH, Setting};

use crate::session::{RAN, everywhere, tool};

fn old() -> Tool {
    let schema = json!({
        "$schema": "http://json-schema.org/draft-04/schema#",
        "type": "object",
        "properties": { "n": { "minimum": 0, "exclusiveMinimum": true } },
    });
    tool(json!({ "name": "old", "inputSchema": schema }))
}

#[tokio::test]
async fn a_translated_tool_is_enforced_and_advertised_unchanged() {
    assert!(Gate::new().admit([old()]).refused[0].to_string().contains("`translate`"));
    everywhere(&[Setting::Catalogs, Setting::Translating], async |session| {
        session.advertise([old(), SEARCH.to_rmcp()]).await;
        assert_eq!(session.client.list_all_tools().await.unwrap()[0], old());
        assert_eq!(session.call("old", json!({ "n": 1 })).await, RAN);
        assert!(matches!(session.call("old", json!({ "n": 0 })).await, Answer::ToolError(_)));
        assert_eq!(session.call("search", json!({ "q": "a" })).await, RAN);
        let counters = json!({ "generated": 1, "fallback": 2, "rejected": 1, "repaired": 0 });
        assert_eq!(session.journal().await.counters, counters);
    })
    .await;
}

#[tokio::test]
async fn a_custom_format_passes_over_generated_code_that_lacks_it() {
    everywhere(&[Setting::Catalogs, Setting::NoDates], async |session| {
        session.advertise([BOOK.to_rmcp()]).await;
        let answer = session.call("book", json!({ "day": "2028-02-29" })).await;
        assert!(matches!(answer, Answer::ToolError(_)), "{answer:?}");
    })
    .await;
}

#[test]
fn a_tool_keeps_its_custom_formats_when_its_schema_changes() {
    toolgate::validated_tool! {
        #[formats(assertion)]
        #[format("sku" = str::is_empty)]
        static ORDER = { "name": "order", "inputSchema": { "type": "object" } };
    }
    static TOOLS: Catalog = toolgate::catalog![ORDER];
    let schema = json!({ "type": "object", "properties": { "sku": { "format": "sku" } } });
    let edited = tool(json!({ "name": "order", "inputSchema": schema }));
    // Without the function, asserting would refuse the name.
    assert_eq!(Gate::new().catalog(&TOOLS).admit([edited.clone()]).admitted, [edited]);
}
