//! The gate as clients see it.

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
mod tasks;
mod translation;
mod upstream;
