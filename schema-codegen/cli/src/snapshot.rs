//! `toolgate snapshot`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::{ClientCapabilities, ClientConfig, Implementation, ProtocolVersion, Tool};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::TokioChildProcess;
use serde_json::json;
use tokio::process::Command;
use tokio::{runtime, signal, task, time};

use crate::report::{Report, Stop, counted, shown};

type Client = RunningService<RoleClient, ClientConfig>;

#[derive(clap::Args)]
pub struct Args {
    /// The JSON file to write.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How long the server may take to start and to list its tools.
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    /// The server's program and its arguments.
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number")
}

pub fn run(args: &Args, report: &mut Report) -> Result<(), Stop> {
    let runtime = runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Stop::Failed(format!("cannot start: {error}")))?;
    let tools = runtime.block_on(fetch(args)).map_err(|message| Stop::Failed(shown(message)))?;
    crate::output::replace(&args.output, &toolgate_rmcp::snapshot::render(&tools))?;
    let sentence =
        format!("saved {} to {}", counted(tools.len(), "tool"), shown(args.output.display()));
    let record = json!({ "file": args.output.to_string_lossy(), "tools": tools.len() });
    report.result(&[], &sentence, record)
}

async fn fetch(args: &Args) -> Result<Vec<Tool>, String> {
    let mut client = None;
    let list = async {
        let listed = client.insert(connect(&args.command).await?).list_all_tools().await;
        listed.map_err(|error| format!("the server did not list its tools: {error}"))
    };
    let tools = tokio::select! {
        tools = list => tools,
        () = time::sleep(args.timeout) => Err(format!(
            "the server did not list its tools within {:?}; if it is slow, raise --timeout",
            args.timeout,
        )),
        // The server has a process group of its own, which the terminal's interrupt does not reach.
        Ok(()) = signal::ctrl_c() => Err("interrupted".to_owned()),
    };
    match client {
        // How the server ends does not change what it listed.
        Some(client) => drop(client.cancel().await),
        // A dropped transport kills its process in a task, which must get its turn.
        None => task::yield_now().await,
    }
    tools
}

/// Starts with `initialize`, since many older servers exit or hang on any other first request.
/// A server that refuses it may speak only the protocol versions that have no handshake.
async fn connect(command: &[OsString]) -> Result<Client, String> {
    let implementation = Implementation::new("toolgate", env!("CARGO_PKG_VERSION"));
    let config = ClientConfig::new(ClientCapabilities::default(), implementation);
    let older = config.clone().with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
    let connected =
        match older.serve_with_lifecycle(spawn(command)?, ClientLifecycleMode::Initialize).await {
            Err(refusal @ ClientInitializeError::JsonRpcError(_)) => {
                let preferred_versions = vec![ProtocolVersion::LATEST];
                let lifecycle = ClientLifecycleMode::Discover { preferred_versions };
                config.serve_with_lifecycle(spawn(command)?, lifecycle).await.or(Err(refusal))
            }
            connected => connected,
        };
    connected.map_err(|error| match error {
        ClientInitializeError::ConnectionClosed(_)
        | ClientInitializeError::TransportError { .. } => {
            "the server ended without answering; is it an MCP server on standard input and output?"
                .to_owned()
        }
        _ => format!("the server refused the connection: {error}"),
    })
}

fn spawn(command: &[OsString]) -> Result<TokioChildProcess, String> {
    let (program, arguments) = command.split_first().ok_or("no command was given")?;
    let mut command = Command::new(program);
    command.args(arguments);
    TokioChildProcess::new(command)
        .map_err(|error| format!("cannot run {}: {error}", program.display()))
}
