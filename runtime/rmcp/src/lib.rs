//! Enforces tool schemas on any rmcp server or gateway.

pub mod snapshot;
