//! The rules of MCP that toolgate's gate and command share.
//!
//! Nothing here reads or writes, or knows an SDK's types: `toolgate-rmcp` adapts these rules to rmcp,
//! and `toolgate-proxy` to bytes. The crate is released in step with those two, and its interface
//! changes in any release.

pub mod answer;
pub mod client;
pub mod contract;
pub mod counters;
pub mod definition;
pub mod errors;
pub mod fault;
pub mod paging;
pub mod raw;
pub mod rules;
pub mod snapshot;
pub mod tasks;
