//! The gate as clients see it, and the rules that it shares with the proxy.

mod admission;
mod arguments;
mod conversion;
mod formats;
mod forwarding;
mod lists;
mod operators;
mod output;
mod parameters;
mod router;
mod session;
mod snapshot;
mod table;
mod tasks;
mod translation;
mod upstream;
