//! rmcp's client, and its answers in a form that tests can compare.
#![expect(clippy::missing_panics_doc, reason = "a panic here fails the test that called")]

use std::fs::File;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientCapabilities, ClientConfig,
    Implementation, ProtocolVersion,
};
use rmcp::service::RunningService;
use rmcp::transport::{IntoTransport, TokioChildProcess};
use rmcp::{ClientLifecycleMode, ClientServiceExt, ErrorData, Peer, RoleClient, ServiceError};
use serde::Deserialize;
use serde_json::Value;
use tokio::process::Command;

/// A connected client that supports tasks.
pub type Client = RunningService<RoleClient, ClientConfig>;

/// The two ways in which a client talks to a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Era {
    /// 2025-11-25, with `initialize` and sessions.
    Legacy,
    /// 2026-07-28, where every request stands alone.
    Modern,
}

/// Connects to the server at the other end of `transport`.
pub async fn connect<E, A>(transport: impl IntoTransport<RoleClient, E, A>, era: Era) -> Client
where
    E: std::error::Error + Send + Sync + 'static,
{
    let (version, lifecycle) = match era {
        Era::Legacy => (ProtocolVersion::V_2025_11_25, ClientLifecycleMode::Initialize),
        Era::Modern => {
            let version = ProtocolVersion::V_2026_07_28;
            (version.clone(), ClientLifecycleMode::Discover { preferred_versions: vec![version] })
        }
    };
    let capabilities = ClientCapabilities::builder().enable_tasks().build();
    let config = ClientConfig::new(capabilities, Implementation::new("testbed", "0"));
    config.with_protocol_version(version).serve_with_lifecycle(transport, lifecycle).await.unwrap()
}

/// Starts `program`, and connects to its standard input and output.
pub async fn spawn(program: &str, arguments: &[&str], era: Era) -> Client {
    let mut command = Command::new(program);
    command.args(arguments);
    connect(TokioChildProcess::new(command).unwrap(), era).await
}

/// What a client got for a call.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// A successful result with this structured content.
    Structured(Value),
    /// A successful result with only this text.
    Text(String),
    /// A result with `isError`, this text and no structured content.
    ToolError(String),
    /// A request for more input.
    InputRequired,
    /// A task with this id.
    Task(String),
    /// A task that has failed with this error.
    FailedTask(ErrorData),
    /// A JSON-RPC error.
    Error(ErrorData),
}

impl Answer {
    /// The -32603 that says nothing of its cause.
    #[must_use]
    pub fn bare_internal_error() -> Self {
        Self::Error(ErrorData::internal_error("Internal error", None))
    }

    /// A task that has failed with the -32603 that says nothing of its cause.
    #[must_use]
    pub fn failed_task() -> Self {
        Self::FailedTask(ErrorData::internal_error("Internal error", None))
    }

    /// The -32602 for a call to `name`.
    #[must_use]
    pub fn unknown_tool(name: &str) -> Self {
        Self::Error(ErrorData::invalid_params(format!("Unknown tool: {name:?}"), None))
    }

    /// The tool error that carries `report`.
    #[must_use]
    pub fn invalid_arguments(report: &str) -> Self {
        Self::ToolError(format!("Invalid arguments:\n{report}"))
    }
}

impl From<CallToolResult> for Answer {
    fn from(result: CallToolResult) -> Self {
        let text = result.content.iter().map(|it| it.as_text().unwrap().text.as_str()).collect();
        match (result.is_error, result.structured_content) {
            (Some(true), None) => Self::ToolError(text),
            (Some(true), Some(content)) => panic!("an error has structured content: {content}"),
            (_, Some(content)) => Self::Structured(content),
            (_, None) => Self::Text(text),
        }
    }
}

impl From<ServiceError> for Answer {
    fn from(error: ServiceError) -> Self {
        let ServiceError::McpError(error) = error else { panic!("no answer: {error}") };
        Self::Error(error)
    }
}

/// A call to `tool`. `Value::Null` leaves the arguments out.
#[must_use]
pub fn request(tool: &str, arguments: Value) -> CallToolRequestParams {
    let mut request = CallToolRequestParams::new(tool.to_owned());
    request.arguments = serde_json::from_value(arguments).unwrap();
    request
}

/// Sends one request, with no follow-up rounds.
pub async fn send(server: &Peer<RoleClient>, request: CallToolRequestParams) -> Answer {
    match server.call_tool_once(request).await {
        Ok(CallToolResponse::Complete(result)) => result.into(),
        Ok(CallToolResponse::InputRequired(_)) => Answer::InputRequired,
        Ok(CallToolResponse::Task(created)) => Answer::Task(created.task.task_id),
        Ok(other) => panic!("a new kind of response: {other:?}"),
        Err(error) => error.into(),
    }
}

/// Calls `tool` with `arguments`.
pub async fn call(server: &Peer<RoleClient>, tool: &str, arguments: Value) -> Answer {
    send(server, request(tool, arguments)).await
}

/// Runs `program` with the file `session` as its standard input. Returns the answers to the calls, by
/// id from 1, and its standard error.
#[must_use]
pub fn play(program: &str, session: &str) -> (Vec<Answer>, String) {
    let session = File::open(session).unwrap();
    let output = std::process::Command::new(program).stdin(session).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{log}");

    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut messages: Vec<_> = messages.map(Result::unwrap).collect();
    messages.retain(|message| message["id"].as_u64() > Some(0));
    messages.sort_by_key(|message| message["id"].as_u64());
    let answer = |message: &Value| match message.get("result") {
        Some(result) => CallToolResult::deserialize(result).unwrap().into(),
        None => Answer::Error(ErrorData::deserialize(&message["error"]).unwrap()),
    };
    (messages.iter().map(answer).collect(), log)
}
