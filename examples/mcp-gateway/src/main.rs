//! `mcp-gateway [COMMAND...]` serves, over stdio, the tools of the MCP server that `COMMAND` starts,
//! with their schemas enforced. With no command it starts a demonstration server.

mod demo;
mod gateway;

use std::env;
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::process::{ExitCode, Stdio};
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::Tool;
use rmcp::service::NotificationContext;
use rmcp::transport::stdio;
use rmcp::{ClientHandler, Peer, RoleClient, ServiceExt};
use tokio::process::Command;
use tokio::sync::{Notify, watch};
use tokio::time::timeout;
use toolgate_rmcp::sieve::SievedReader;
use toolgate_rmcp::{Gate, Lookup};
use tracing_subscriber::filter::LevelFilter;

use crate::gateway::Gateway;

/// Makes this program the demonstration server, so that the example needs no second one.
const DEMO_FLAG: &str = "--demo-upstream";

/// How long the upstream may take to start.
const PATIENCE: Duration = Duration::from_mins(1);

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<ExitCode> {
    // Standard output belongs to the protocol.
    tracing_subscriber::fmt().with_max_level(LevelFilter::WARN).with_writer(std::io::stderr).init();

    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => runtime.block_on(serve(env::current_exe()?.as_ref(), &[DEMO_FLAG.into()])),
        [flag] if flag == DEMO_FLAG => runtime.block_on(demo::serve()),
        [program, arguments @ ..] => runtime.block_on(serve(program, arguments)),
    };
    // If the upstream ended first, a thread is still waiting for standard input.
    runtime.shutdown_timeout(Duration::from_secs(1));
    if let Err(error) = outcome {
        eprintln!("{error}");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

async fn serve(program: &OsStr, arguments: &[OsString]) -> Outcome {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut child =
        command.spawn().map_err(|error| format!("cannot start {}: {error}", program.display()))?;
    let (output, input) = child.stdout.take().zip(child.stdin.take()).ok_or("no pipes")?;
    // rmcp would drop a whole page of the list for one tool that it cannot parse.
    let transport = (SievedReader::new(output), input);
    let list_changed = Arc::new(Notify::new());
    let client = timeout(PATIENCE, Listener(Arc::clone(&list_changed)).serve(transport)).await??;
    let upstream = client.peer().clone();

    // Every caller gets the same list, so the gate need not ask for all of it on each call.
    let gate = Gate::new().lookup(Lookup::GetTool);
    let (publisher, tools) = watch::channel(admit(&gate, &upstream).await?);
    let gateway = gate.wrap(Gateway { upstream: upstream.clone(), tools });

    let serving = async { Ok(gateway.serve(stdio()).await?.waiting().await.map(drop)?) };
    // One admission at a time, so that an older list never replaces a newer one.
    let readmitting = async {
        loop {
            list_changed.notified().await;
            publisher.send_replace(admit(&gate, &upstream).await.unwrap_or_else(|error| {
                eprintln!("withdrew all tools, as their new list cannot be had: {error}");
                Vec::new()
            }));
        }
    };
    let outcome = tokio::select! {
        outcome = serving => outcome,
        never = readmitting => never,
        _ = client.waiting() => Err("the upstream server has ended".into()),
    };
    // The client is gone, which closes the upstream's input. It is killed only if it lingers.
    let _ = timeout(Duration::from_secs(3), child.wait()).await;
    outcome
}

/// The upstream's tools that can be enforced. The operator is told of the others.
async fn admit(gate: &Gate, upstream: &Peer<RoleClient>) -> Outcome<Vec<Tool>> {
    let admission = gate.admit_upstream(upstream).await?;
    for refusal in &admission.refused {
        eprintln!("{refusal}");
    }
    eprintln!("{} admitted, {} refused", admission.admitted.len(), admission.refused.len());
    Ok(admission.admitted)
}

/// The gateway as the upstream's client, which passes on the news of a changed list.
struct Listener(Arc<Notify>);

impl ClientHandler for Listener {
    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.notify_one();
    }
}
