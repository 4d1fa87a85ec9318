//! A lending library as an MCP server, with every schema enforced by generated code.
//!
//! No handler checks its arguments or its result: the gate does.

mod books;
mod derived;
mod written;

use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::{ServerHandler, tool_handler};
use toolgate_rmcp::Gate;

/// The code that `build.rs` generates from `schemas/tools.json`.
mod snapshot {
    toolgate::include_catalog!();
}

/// The server, which knows nothing of the gate.
#[derive(Clone)]
pub struct Library {
    router: ToolRouter<Self>,
}

impl Default for Library {
    fn default() -> Self {
        Self { router: written::router() + Self::derived_router() }
    }
}

#[tool_handler(router = self.router, name = "library")]
impl ServerHandler for Library {}

/// The gate for [`Library`].
#[must_use]
pub fn gate() -> Gate {
    // The snapshot has the written tools too, but only their own catalog says which assert formats.
    Gate::new().catalog(&written::TOOLS).catalog(&snapshot::CATALOG)
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/mcp.md")]
struct Manual;
