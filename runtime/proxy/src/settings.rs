//! What the proxy is told to do.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::time::Duration;

use toolgate::{Options, Repairs};
use toolgate_mcp::rules::Mode;

use crate::guard::Pin;
use crate::http::Endpoint;
use crate::log::Log;

/// Where the MCP server is.
pub enum Server {
    /// A program to start, which speaks over standard input and output.
    Child(Command),
    /// A URL that speaks Streamable HTTP.
    Url(Box<Endpoint>),
}

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct Command {
    /// It is looked for on `PATH`.
    pub program: OsString,
    /// They are passed as they are.
    pub arguments: Vec<OsString>,
}

/// How messages are checked.
pub struct Settings {
    /// How the server's schemas are read.
    pub options: Options,
    /// Whether to reject, or only to report.
    pub mode: Mode,
    /// The slips that are repaired.
    pub repairs: Repairs,
    /// Whether a near miss of a declared property is a fault in an open schema too.
    pub rejects_misspellings: bool,
    /// Whether a call to a tool that is not listed passes.
    pub allows_unlisted: bool,
    /// The only tools that may be listed and called.
    pub pin: Option<Pin>,
    /// The size of the largest message, in either direction.
    pub most_bytes: usize,
    /// How long a call waits for the list that the proxy asks for.
    pub list_timeout: Duration,
    /// How to write to standard error.
    pub log: Log,
}

/// How clients are served over HTTP.
pub struct Listen {
    /// Where to listen.
    pub address: SocketAddr,
    /// The origins whose pages may call, besides those on loopback.
    pub origins: Vec<String>,
    /// The names by which a loopback address may be reached, besides its own.
    pub hosts: Vec<String>,
    /// How many sessions may have a child at once.
    pub most_sessions: usize,
    /// How long a child lives with no request and no open stream.
    pub idle_timeout: Duration,
}
