//! A client connected to the scripted server, over each transport and protocol era in turn.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolResult, ContentBlock, CustomRequest, GetTaskParams, ListToolsResult, ServerResult,
    TaskPayload, Tool,
};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{
    StreamableHttpClientTransport, StreamableHttpServerConfig, StreamableHttpService,
};
use rmcp::{ServerHandler, ServiceExt};
use serde_json::{Value, from_value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpListener;
use tokio::process::Command;
use toolgate_rmcp_testbed::client::{self, Answer, Client, Era};
use toolgate_rmcp_testbed::scripted::{ANYONE, Journal, Reply, Script, Scripted, Setting};

/// What the handler answers when a call names no reply.
pub const RAN: Answer = Answer::Text(String::new());

/// Runs `test` against a new server over stdio and over HTTP, in both eras.
pub async fn everywhere(settings: &[Setting], test: impl AsyncFn(Session)) {
    for era in [Era::Legacy, Era::Modern] {
        println!("{era:?} over stdio");
        let program = env!("CARGO_BIN_EXE_scripted-server");
        let client = client::spawn(program, &[&json!(settings).to_string()], era).await;
        test(Session { client, era }).await;

        println!("{era:?} over HTTP");
        let gated = Scripted::gated(settings);
        let url = serve_http(move || gated.gate().wrap(gated.inner().clone())).await;
        let transport = StreamableHttpClientTransport::from_uri(url);
        test(Session { client: client::connect(transport, era).await, era }).await;
    }
}

/// Runs `test` against a new server with no gate, through a proxy with each transport on each side,
/// in both eras.
pub async fn through_every_proxy(settings: &[Setting], test: impl AsyncFn(Session)) {
    let (proxy, settings) = (env!("CARGO_BIN_EXE_scripted-proxy"), json!(settings).to_string());
    for era in [Era::Legacy, Era::Modern] {
        for (listens, has_url) in [(false, false), (false, true), (true, false), (true, true)] {
            println!("{era:?} through a proxy; listens: {listens}, has a URL: {has_url}");
            let bare = Scripted::gated(&[]).inner().clone();
            let url = serve_http(move || bare.clone()).await;
            let server = if has_url { &url } else { env!("CARGO_BIN_EXE_scripted-server") };
            if !listens {
                test(Session {
                    client: client::spawn(proxy, &[&settings, server], era).await,
                    era,
                })
                .await;
                continue;
            }
            let mut command = Command::new(proxy);
            command.args([&settings, server, "listen"]).stderr(Stdio::piped()).kill_on_drop(true);
            let mut process = command.spawn().unwrap();
            let mut log = BufReader::new(process.stderr.take().unwrap()).lines();
            let line = log.next_line().await.unwrap().unwrap();
            let transport =
                StreamableHttpClientTransport::from_uri(line.rsplit(' ').next().unwrap());
            test(Session { client: client::connect(transport, era).await, era }).await;
        }
    }
}

/// Serves on loopback until the test ends, with a new handler for each session or request.
async fn serve_http<S: ServerHandler>(handler: impl Fn() -> S + Send + Sync + 'static) -> String {
    let service = StreamableHttpService::new(
        move || Ok(handler()),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default(),
    );
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    let router = axum::Router::new().nest_service("/mcp", service);
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

/// Connects to `server` within this process, for tests that look at it directly.
pub async fn in_process(server: impl ServerHandler, era: Era) -> Client {
    let (near, far) = tokio::io::duplex(1 << 16);
    tokio::spawn(async { server.serve(far).await.unwrap().waiting().await });
    client::connect(near, era).await
}

pub fn tool(definition: Value) -> Tool {
    from_value(definition).unwrap()
}

/// A tool whose argument `n` may be at most `maximum`.
pub fn capped(name: &str, maximum: u32) -> Tool {
    let schema = json!({ "type": "object", "properties": { "n": { "maximum": maximum } } });
    tool(json!({ "name": name, "inputSchema": schema }))
}

/// A schema that admission refuses as `unresolved-reference`.
pub fn dangling() -> Value {
    json!({ "type": "object", "$ref": "#/$defs/missing" })
}

/// One list, each page of which leads to the next.
pub fn pages<const N: usize>(tools: [Vec<Tool>; N]) -> Vec<ListToolsResult> {
    let page = |(next, tools): (usize, _)| ListToolsResult {
        next_cursor: (next < N).then(|| next.to_string()),
        ..ListToolsResult::with_all_items(tools)
    };
    (1..).zip(tools).map(page).collect()
}

pub fn tool_error(text: &str) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(text)])
}

pub struct Session {
    pub client: Client,
    pub era: Era,
}

impl Session {
    pub async fn script(&self, script: Script) {
        self.control("script", json!(script)).await;
    }

    pub async fn advertise_pages(&self, pages: Vec<ListToolsResult>) {
        self.script(Script { lists: [(ANYONE.into(), pages)].into(), gettable: Vec::new() }).await;
    }

    pub async fn advertise(&self, tools: impl Into<Vec<Tool>>) {
        self.advertise_pages(pages([tools.into()])).await;
    }

    pub async fn journal(&self) -> Journal {
        from_value(self.control("journal", json!({})).await).unwrap()
    }

    /// The kinds of the faults that the callback has had.
    pub async fn faults(&self) -> Vec<String> {
        self.journal().await.rejections.into_iter().map(|(kind, ..)| kind).collect()
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Answer {
        client::call(&self.client, tool, arguments).await
    }

    pub async fn call_with_meta(&self, tool: &str, arguments: Value, meta: Value) -> Answer {
        let mut request = client::request(tool, arguments);
        request.meta = from_value(meta).unwrap();
        client::send(&self.client, request).await
    }

    /// What the client gets when the handler of `tool` gives `reply`.
    pub async fn reply(&self, tool: &str, reply: Reply) -> Answer {
        self.call_with_meta(tool, json!({}), json!({ "reply": reply })).await
    }

    /// Calls `tool` for a task that ends in `result`, and returns the task's id.
    pub async fn start_task(&self, tool: &str, result: CallToolResult) -> String {
        let Answer::Task(id) = self.reply(tool, Reply::Later(Ok(result))).await else {
            panic!("the call gave no task")
        };
        id
    }

    /// Polls a task until it has ended.
    pub async fn fetch(&self, task: &str) -> Answer {
        loop {
            match self.client.get_task(GetTaskParams::new(task)).await.map(|it| it.task.payload) {
                Ok(TaskPayload::Completed { result }) => {
                    return from_value::<CallToolResult>(result.into()).unwrap().into();
                }
                Ok(TaskPayload::Failed { error }) => {
                    return Answer::FailedTask(from_value(error.into()).unwrap());
                }
                Ok(_) => tokio::time::sleep(Duration::from_millis(2)).await,
                Err(error) => return error.into(),
            }
        }
    }

    async fn control(&self, method: &str, params: Value) -> Value {
        let request = CustomRequest::new(method, Some(params));
        match self.client.send_request(request.into()).await.unwrap() {
            ServerResult::CustomResult(result) => result.0,
            other => panic!("not a custom result: {other:?}"),
        }
    }
}
