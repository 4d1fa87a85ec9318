//! Serves the library over stdio, or over streamable HTTP with `--http ADDRESS`.

use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;

use mcp_server::{Library, gate};
use rmcp::ServiceExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tracing_subscriber::filter::LevelFilter;

#[tokio::main]
async fn main() -> ExitCode {
    // Standard output belongs to the protocol.
    tracing_subscriber::fmt().with_max_level(LevelFilter::WARN).with_writer(std::io::stderr).init();

    let outcome = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => serve_stdio().await,
        [flag, address] if flag == "--http" => serve_http(&address.to_string_lossy()).await,
        _ => Err("usage: mcp-server [--http ADDRESS]".into()),
    };
    if let Err(error) = outcome {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

async fn serve_stdio() -> Result<(), Box<dyn Error>> {
    let gate = gate();
    gate.check(&Library::default()).await?;
    gate.wrap(Library::default()).serve(rmcp::transport::stdio()).await?.waiting().await?;
    eprintln!("{:?}", gate.counters());
    Ok(())
}

async fn serve_http(address: &str) -> Result<(), Box<dyn Error>> {
    // rmcp makes a handler for every session or request. They all share this gate.
    let gate = gate();
    gate.check(&Library::default()).await?;
    let service = StreamableHttpService::new(
        move || Ok(gate.wrap(Library::default())),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default(),
    );
    let listener = TcpListener::bind(address).await?;
    println!("http://{}/mcp", listener.local_addr()?);
    Ok(axum::serve(listener, axum::Router::new().nest_service("/mcp", service)).await?)
}
