//! The gate as clients see it.

mod admission;
mod arguments;
mod conversion;
mod forwarding;
mod lists;
mod operators;
mod output;
mod session;
mod snapshot;
mod tasks;
