//! Why the proxy could not start, or a server's tools could not be had.

use std::net::SocketAddr;
use std::time::Duration;
use std::{fmt, io};

use toolgate_core::printable::Printable;
use toolgate_mcp::errors::ErrorObject;
use toolgate_mcp::paging::Endless;

use crate::http::Failure;

/// Why the proxy could not start, or a server's tools could not be had. Displays as one line that is
/// safe to print.
#[derive(Debug)]
pub enum Error {
    /// The program with this name could not be started.
    Spawn(String, io::Error),
    /// The server's output could not be read, or signals not listened for.
    Io(io::Error),
    /// This address could not be listened on.
    Listen(SocketAddr, io::Error),
    /// An HTTP request failed, for this reason.
    Http(String),
    /// The server closed its output.
    Ended,
    /// The server refused every way to open a connection. This is its first answer.
    Refused(ErrorObject),
    /// The server answered `tools/list` with an error.
    ListFailed(ErrorObject),
    /// The server sent a result whose quotes or brackets do not match.
    Garbled,
    /// The server's answer to `tools/list` is not a page of tools.
    NotAList,
    /// The list does not end.
    Endless(Endless),
    /// The server sent a line of more than this many bytes.
    LineTooLong(usize),
    /// The list has more entries than this.
    TooManyTools(usize),
    /// The list would make a file of more than this many bytes.
    ListTooLarge(usize),
    /// The server took longer than this.
    TimedOut(Duration),
    /// This process was told to end.
    Interrupted,
}

impl From<Endless> for Error {
    fn from(endless: Endless) -> Self {
        Self::Endless(endless)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Http(failure.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NO_LIST: &str = "the server did not list its tools";
        match self {
            Self::Spawn(program, error) => {
                write!(f, "cannot run {}: {error}", Printable::new(program, 1000))
            }
            Self::Io(error) => write!(f, "cannot talk to the server: {error}"),
            Self::Listen(address, error) => write!(f, "cannot listen on {address}: {error}"),
            Self::Http(reason) => f.write_str(reason),
            Self::Ended => f.write_str(
                "the server ended without answering; is it an MCP server on standard input and output?",
            ),
            Self::Refused(error) => write!(f, "the server refused the connection: {error}"),
            Self::ListFailed(error) => write!(f, "{NO_LIST}: {error}"),
            Self::Garbled => write!(f, "{NO_LIST}: it sent a result that is not one line of JSON"),
            Self::NotAList => {
                write!(f, r#"{NO_LIST}: it sent no "tools" array, or a cursor that is no string"#)
            }
            Self::Endless(endless) => write!(f, "{NO_LIST}: {endless}"),
            Self::LineTooLong(most) => {
                write!(f, "the server sent a line of more than {} MiB", most >> 20)
            }
            Self::TooManyTools(most) => write!(f, "the server lists more than {most} tools"),
            Self::ListTooLarge(most) => {
                write!(f, "the list takes more than the {} MiB that a file may hold", most >> 20)
            }
            Self::TimedOut(limit) => write!(f, "{NO_LIST} within {limit:?}"),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {}
