//! Serves the scripted server over stdio. The one argument is a JSON array of settings.

use rmcp::ServiceExt;
use toolgate_rmcp_testbed::scripted::{Scripted, Setting};

#[tokio::main(worker_threads = 2)]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let settings = std::env::args().nth(1).ok_or("usage: scripted-server SETTINGS")?;
    let settings: Vec<Setting> = serde_json::from_str(&settings)?;
    Scripted::gated(&settings).serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
