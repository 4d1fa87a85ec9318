//! What the gate adds to a warm `call_tool`: `cargo bench -p toolgate-rmcp`.
//!
//! The bare side runs the server's own look-up and then its handler. The gated side does the same
//! through the gate, so the difference holds all the rest: copying the request's context for
//! `list_tools`, finding the tool and its validators, and checking the arguments and the result.
//! The sides take turns in many short rounds, and the fastest round of each counts.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientCapabilities, Implementation,
    ListToolsResult, PaginatedRequestParams, ProtocolVersion, RequestId, RequestMetaObject, Tool,
    object,
};
use rmcp::service::{RequestContext, serve_directly};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use toolgate::Catalog;
use toolgate_rmcp::{Gate, Lookup, ToRmcp};

const TOOLS_LISTED: usize = 30;
const ROUNDS: usize = 2000;
const CALLS_PER_ROUND: u32 = 32;

toolgate::validated_tool! {
    static LIST_ISSUES = {
        "name": "list_issues",
        "description": "List the issues of a repository",
        "inputSchema": {
            "type": "object",
            "properties": {
                "owner": { "type": "string", "maxLength": 39 },
                "repo": { "type": "string", "pattern": "^[A-Za-z0-9_.-]+$" },
                "state": { "enum": ["open", "closed", "all"] },
                "labels": { "type": "array", "items": { "type": "string" } },
                "since": { "type": "string" },
                "perPage": { "type": "integer", "minimum": 1, "maximum": 100 }
            },
            "required": ["owner", "repo"],
            "additionalProperties": false
        },
        "outputSchema": {
            "type": "object",
            "properties": { "total": { "type": "integer" }, "next": { "type": ["string", "null"] } },
            "required": ["total"]
        }
    };
}

static CATALOG: Catalog = toolgate::catalog![LIST_ISSUES];

type Context = RequestContext<RoleServer>;

#[derive(Clone)]
struct Server {
    tools: Vec<Tool>,
}

impl ServerHandler for Server {
    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.tools.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        black_box(request);
        let mut result = CallToolResult::default();
        result.structured_content = Some(json!({ "total": 42, "next": null }));
        Ok(result.into())
    }
}

fn main() -> std::io::Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(print_table());
    Ok(())
}

async fn print_table() {
    let mut tools = vec![LIST_ISSUES.to_rmcp(); TOOLS_LISTED];
    for (number, tool) in tools.iter_mut().enumerate().skip(1) {
        tool.name = format!("other_tool_{number}").into();
    }
    let server = Server { tools };

    println!("| Request | Look-up | Validators | Bare, ns | Gated, ns | Added, ns |");
    println!("| --- | --- | --- | ---: | ---: | ---: |");
    for (request, context) in contexts(&server) {
        for lookup in [Lookup::ListTools, Lookup::GetTool] {
            let choices = [("generated", Gate::new().catalog(&CATALOG)), ("fallback", Gate::new())];
            for (validators, gate) in choices {
                let [bare, gated] = compare(&server, gate, lookup, &context).await;
                let added = gated.saturating_sub(bare);
                println!("| {request} | {lookup:?} | {validators} | {bare} | {gated} | {added} |");
            }
        }
    }
}

/// Contexts as rmcp makes them. They differ in what there is to copy.
fn contexts(server: &Server) -> [(&'static str, Context); 3] {
    let service = serve_directly(server.clone(), (tokio::io::empty(), tokio::io::sink()), None);
    let in_session = Context::new(RequestId::Number(1), service.peer().clone());

    let mut self_contained = in_session.clone();
    self_contained.meta = RequestMetaObject::with_client_context(
        ProtocolVersion::V_2026_07_28,
        Implementation::new("client", "1.0.0"),
        ClientCapabilities::default(),
    );

    let mut over_http = self_contained.clone();
    let head = http::Request::post("/mcp")
        .header("host", "localhost:8000")
        .header("accept", "application/json, text/event-stream")
        .header("content-type", "application/json")
        .header("content-length", "400")
        .header("mcp-protocol-version", "2026-07-28")
        .header("mcp-method", "tools/call")
        .header("mcp-name", "list_issues");
    over_http.extensions.insert(head.body(()).expect("the headers are valid").into_parts().0);

    [
        ("stdio, 2025-11-25", in_session),
        ("stdio, 2026-07-28", self_contained),
        ("HTTP, 2026-07-28", over_http),
    ]
}

/// Nanoseconds for one call, bare and gated.
async fn compare(server: &Server, gate: Gate, lookup: Lookup, context: &Context) -> [u128; 2] {
    let gated = gate.lookup(lookup).wrap(server.clone());
    let mut best = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        let bare = time_round(context, async |request, context, spare| {
            match lookup {
                Lookup::GetTool => drop(black_box(server.get_tool(&request.name))),
                Lookup::ListTools => {
                    let context = spare.take().expect("each call has one");
                    drop(black_box(server.list_tools(None, context).await));
                }
            }
            server.call_tool(request, context).await
        });
        best[0] = best[0].min(bare.await);
        let through_gate = time_round(context, async |request, context, _| {
            gated.call_tool(request, context).await
        });
        best[1] = best[1].min(through_gate.await);
    }
    let counters = gated.gate().counters();
    assert!(counters.rejected == 0 && counters.generated + counters.fallback > 0);
    best.map(|round| (round / CALLS_PER_ROUND).as_nanos())
}

/// Times a round of calls whose inputs are made beforehand, each with a spare copy of its context.
async fn time_round<T>(
    context: &Context,
    call: impl AsyncFn(CallToolRequestParams, Context, &mut Option<Context>) -> T,
) -> Duration {
    let request = CallToolRequestParams::new("list_issues").with_arguments(object(json!({
        "owner": "rust-lang",
        "repo": "rust-analyzer",
        "state": "open",
        "labels": ["bug", "help wanted"],
        "perPage": 30,
    })));
    let mut spares = vec![Some(context.clone()); CALLS_PER_ROUND as usize];
    let mut inputs = vec![(request, context.clone()); spares.len()];
    let start = Instant::now();
    for ((request, context), spare) in inputs.drain(..).zip(&mut spares) {
        black_box(call(request, context, spare).await);
    }
    start.elapsed()
}
