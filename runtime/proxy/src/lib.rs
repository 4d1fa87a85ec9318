//! The MCP transports and the raw client of the `toolgate` command.
//!
//! Messages stay bytes here, so nothing that a server sends is lost to an SDK's types. The rules are
//! in `toolgate-mcp`. The crate is released in step with the command, and its interface changes in
//! any release.

mod child;
mod connection;
mod error;
mod listing;
mod signals;

pub use error::Error;
pub use listing::fetch_tools;
