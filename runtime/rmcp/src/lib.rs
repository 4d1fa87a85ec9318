//! Enforces tool schemas on any [`rmcp`] server or gateway.
//!
//! MCP servers must validate tool arguments and return structured results that conform to their
//! output schemas. rmcp checks neither. A [`Gate`] wraps any [`ServerHandler`](rmcp::ServerHandler)
//! and checks both, against the schemas that the server advertises to the caller:
//!
//! ```
//! use rmcp::{ServerHandler, ServiceExt};
//! use tokio::io::{AsyncRead, AsyncWrite};
//! use toolgate_rmcp::Gate;
//!
//! async fn serve(
//!     server: impl ServerHandler,
//!     transport: impl AsyncRead + AsyncWrite + Send + 'static,
//! ) -> Result<(), Box<dyn std::error::Error>> {
//!     Gate::new().wrap(server).serve(transport).await?.waiting().await?;
//!     Ok(())
//! }
//! ```
//!
//! | Case | The client gets |
//! | --- | --- |
//! | Invalid arguments | A tool result with `isError` and the report, or see [`InvalidArguments`] |
//! | Unknown tool | -32602 |
//! | A schema that admission refuses | -32603, for that tool only; [`Gate::check`] finds it first |
//! | Structured output that is invalid or missing | A bare -32603 |
//!
//! [`Parameters`] reads a `#[tool]` handler's arguments as their schema means them.
//! [`ToRmcp`] advertises a `validated_tool!` definition, [`snapshot`] brings derived schemas to a
//! build script, and [`Gate::admit`] sorts out an upstream's tools for a gateway.

mod admission;
mod call;
mod contract;
mod convert;
mod forward;
mod gate;
mod gated;
mod listing;
mod log;
mod parameters;
mod router;
mod schemas;
#[cfg(feature = "gateway")]
pub mod sieve;
pub mod snapshot;
#[cfg(feature = "gateway")]
mod upstream;

pub use admission::{Admission, CheckError, Refusal};
pub use convert::ToRmcp;
pub use gate::{Gate, Lookup};
pub use gated::Gated;
pub use parameters::Parameters;
pub use router::{IntoHandler, Routed};
pub use toolgate::{Formats, Repairs};
pub use toolgate_mcp::counters::Counters;
pub use toolgate_mcp::definition::Defect;
pub use toolgate_mcp::rules::{InvalidArguments, Mode, Repair};

/// What is wrong with a call, its result or its tool. Displays as one line, with no value from
/// arguments or results.
pub type Fault = toolgate_mcp::fault::Fault<rmcp::ErrorData>;

/// A call, or a task's result, that failed a check.
pub type Rejection = toolgate_mcp::fault::Rejection<rmcp::ErrorData>;
