//! Serves the scripted server over stdio. The one argument is a JSON array of settings for its
//! gate, or `null` for no gate.

use rmcp::ServiceExt;
use rmcp::transport::stdio;
use toolgate_rmcp_testbed::scripted::{Scripted, Setting};

#[tokio::main(worker_threads = 2)]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let settings = std::env::args().nth(1).ok_or("usage: scripted-server SETTINGS")?;
    let settings: Option<Vec<Setting>> = serde_json::from_str(&settings)?;
    match settings {
        Some(settings) => Scripted::gated(&settings).serve(stdio()).await?.waiting().await?,
        None => Scripted::gated(&[]).inner().clone().serve(stdio()).await?.waiting().await?,
    };
    Ok(())
}
