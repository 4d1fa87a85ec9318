//! `Parameters<T>` and generated types in `#[tool]` handlers, with no gate in front.

use rmcp::handler::server::common::schema_for_type;
use rmcp::schemars::{self, JsonSchema};
use rmcp::{Json, ServerHandler, tool, tool_handler, tool_router};
use serde::Deserialize;
use serde_json::{Value, json};
use toolgate::Validator;
use toolgate_rmcp::Parameters;
use toolgate_rmcp_testbed::client::{Answer, Era, call};

use crate::session::in_process;

toolgate::validated_tool! {
    #[types]
    #[formats(assertion)]
    static BOOK = {
        "name": "book",
        "inputSchema": {
            "$schema": "http://json-schema.org/draft-07/schema#",
            "type": "object",
            "properties": { "nights": { "$ref": "#/definitions/count" }, "day": { "type": "string", "format": "date" } },
            "required": ["nights"],
            "definitions": { "count": { "type": "integer", "minimum": 1 } },
        },
        "outputSchema": {
            "type": "object",
            "properties": { "price": { "$ref": "#/$defs/count" } },
            "required": ["price"],
            "additionalProperties": false,
            "$defs": { "count": { "type": "integer", "minimum": 0 } },
        },
    };
}

#[derive(Deserialize, JsonSchema)]
struct Page {
    #[schemars(range(min = 1))]
    limit: u32,
}

struct Hotel;

#[tool_router]
impl Hotel {
    #[tool]
    fn page(Parameters(Page { limit }): Parameters<Page>) -> String {
        limit.to_string()
    }

    #[tool]
    fn book(Parameters(input): Parameters<book::Input>) -> Json<book::Output> {
        Json(book::Output { price: input.nights * 80 })
    }

    #[tool]
    fn book_by_rmcp(input: rmcp::handler::server::wrapper::Parameters<book::Input>) -> String {
        let input = input.0;
        input.nights.to_string()
    }
}

#[tool_handler]
impl ServerHandler for Hotel {}

fn refusal(report: &str) -> Answer {
    Answer::ToolError(format!("failed to deserialize parameters:\n{report}"))
}

#[tokio::test]
async fn a_derived_type_takes_what_its_schema_allows_and_reports_the_rest() {
    let client = in_process(Hotel, Era::Modern).await;
    let page = |limit: Value| call(&client, "page", json!({ "limit": limit }));
    assert_eq!(page(json!(5.0)).await, Answer::Text("5".to_owned()));
    assert_eq!(page(json!(0)).await, refusal("/limit: must be at least 1"));
    assert_eq!(page(json!(5e9)).await, refusal("/limit: must be an integer from 0 to 4294967295"));
}

#[tokio::test]
async fn generated_types_advertise_their_schemas_as_written_and_make_their_own_checks() {
    let client = in_process(Hotel, Era::Modern).await;
    let tools = client.list_all_tools().await.unwrap();
    let listed = json!(tools.iter().find(|tool| tool.name == "book"));
    assert_eq!(listed["inputSchema"], *BOOK.input_schema());
    assert_eq!(Some(&listed["outputSchema"]), BOOK.output_schema());

    let book = |arguments| call(&client, "book", arguments);
    assert_eq!(book(json!({ "nights": 2.0 })).await, Answer::Structured(json!({ "price": 160 })));
    assert_eq!(book(json!({ "nights": 0 })).await, refusal("/nights: must be at least 1"));
    let no_date = json!({ "nights": 1, "day": "soon" });
    let report = BOOK.input().validate(&no_date).unwrap_err().to_string();
    assert_eq!(book(no_date).await, refusal(&report));

    let by_rmcp = |nights: f64| call(&client, "book_by_rmcp", json!({ "nights": nights }));
    assert_eq!(by_rmcp(2.0).await, Answer::Text("2".to_owned()));
    assert!(matches!(by_rmcp(0.0).await, Answer::ToolError(text) if text.ends_with("at least 1")));
}

#[test]
fn a_generated_type_within_another_keeps_its_references() {
    let validator = Validator::compile(&json!(*schema_for_type::<Vec<book::Output>>())).unwrap();
    assert!(validator.is_valid(&json!([{ "price": 1 }])));
    assert!(!validator.is_valid(&json!([{ "price": -1 }])));
}
