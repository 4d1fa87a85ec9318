//! rmcp's `Router` behind the gate.

use std::future::ready;

use rmcp::ServerHandler;
use rmcp::handler::server::router::Router;
use rmcp::handler::server::router::prompt::PromptRoute;
use rmcp::model::{CallToolResult, GetPromptRequestParams, GetPromptResult, JsonObject, Prompt};
use serde_json::json;
use toolgate_rmcp::{Gate, Lookup, ToRmcp};
use toolgate_rmcp_testbed::client::{Answer, Era};
use toolgate_rmcp_testbed::scripted::{COUNT, Scripted};

use crate::session::{RAN, Session, capped, dangling, in_process, tool};

fn router() -> Router<Scripted> {
    let echo = |arguments: JsonObject| CallToolResult::structured(arguments.into());
    let greet = PromptRoute::new_dyn(Prompt::new("greet", None::<&str>, None), |_| {
        Box::pin(ready(Ok(GetPromptResult::new(Vec::new()).into())))
    });
    Router::new(Scripted::gated(&[]).inner().clone())
        .with_tool((capped("routed", 1), echo))
        .with_tool((COUNT.to_rmcp(), echo))
        .with_prompt(greet)
}

#[tokio::test]
async fn the_routes_of_a_router_are_enforced_and_its_prompts_still_served() {
    for (era, lookup) in [(Era::Legacy, Lookup::GetTool), (Era::Modern, Lookup::ListTools)] {
        let server = Gate::new().lookup(lookup).wrap(router());
        assert!(server.get_info().capabilities.prompts.is_some());
        let session = Session { client: in_process(server, era).await, era };
        let answer = session.call("routed", json!({ "n": 1 })).await;
        assert_eq!(answer, Answer::Structured(json!({ "n": 1 })));
        let answer = session.call("routed", json!({ "n": 2 })).await;
        assert_eq!(answer, Answer::invalid_arguments("/n: must be at most 1"));
        let answer = session.call("count", json!({ "total": -3 })).await;
        assert_eq!(answer, Answer::bare_internal_error());
        assert_eq!(session.call("other", json!({})).await, Answer::unknown_tool("other"));

        assert!(session.client.peer_info().unwrap().capabilities.prompts.is_some());
        assert_eq!(session.client.list_all_prompts().await.unwrap()[0].name, "greet");
        session.client.get_prompt(GetPromptRequestParams::new("greet")).await.unwrap();
    }
}

#[tokio::test]
async fn a_wrapped_router_can_be_checked_at_start_up() {
    let gate = Gate::new();
    gate.check(&gate.wrap(router())).await.unwrap();

    let bad = tool(json!({ "name": "bad", "inputSchema": dangling() }));
    let server = gate.wrap(router().with_tool((bad, |_: JsonObject| String::new())));
    let refused = gate.check(&server).await.unwrap_err().refused;
    assert_eq!((refused.len(), refused[0].tool.as_deref()), (1, Some("bad")));
}

#[tokio::test]
async fn the_tools_and_tasks_of_the_handler_inside_a_router_are_enforced_too() {
    let mut router = router();
    router.tool_router.remove_route("count");
    router.tool_router.transparent_when_not_found = true;
    let era = Era::Modern;
    let session = Session { client: in_process(Gate::new().wrap(router), era).await, era };
    session.advertise([capped("inner", 2), COUNT.to_rmcp()]).await;
    assert_eq!(session.call("inner", json!({ "n": 2 })).await, RAN);
    let answer = session.call("inner", json!({ "n": 3 })).await;
    assert_eq!(answer, Answer::invalid_arguments("/n: must be at most 2"));

    let task = session.start_task("count", CallToolResult::default()).await;
    assert_eq!(session.fetch(&task).await, Answer::failed_task());
}
