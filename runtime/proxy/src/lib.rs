//! The proxy and the raw client of the `toolgate` command.
//!
//! Messages stay bytes here, so nothing that either side sends is lost to an SDK's types. The rules
//! are in `toolgate-mcp`. The crate is released in step with the command, and its interface changes
//! in any release.
//!
//! | Module | Job |
//! | --- | --- |
//! | `message` | Cuts text into messages, and refuses what could be read two ways |
//! | `guard` | Applies the rules to those messages, with no I/O of its own |
//! | `stdio`, `listen` | The two client sides, each to a child or to a URL |
//! | `pipe`, `http` | The two server sides |
//! | `snapshot` | A client that only reads a server's list |

mod error;
mod guard;
mod http;
mod listen;
mod log;
mod message;
mod pending;
mod pipe;
mod run;
mod settings;
mod signals;
mod snapshot;
mod stdio;

pub use error::Error;
pub use guard::Pin;
pub use http::Endpoint;
pub use log::Log;
pub use run::{Ending, run};
pub use settings::{Command, Listen, Server, Settings};
pub use snapshot::fetch_tools;
pub use toolgate_mcp::rules::Mode;

/// Reads `line` as the proxy reads a client's, for the fuzzer: the `method`, the `name` and the text
/// of the `arguments` of each message, unless the line is refused.
#[doc(hidden)]
#[must_use]
pub fn read_line(line: &[u8]) -> Option<Vec<[Option<Vec<u8>>; 3]>> {
    let parcel = message::strict::read_line(line);
    message::Sighting::of(line);
    let parts = |it: &message::Message<'_>| {
        let method = it.method.as_ref().map(|method| method.as_bytes().to_vec());
        let tool = it.tool().map(|tool| tool.as_bytes().to_vec());
        it.breach.is_none().then(|| [method, tool, it.params.get("arguments").map(<[u8]>::to_vec)])
    };
    parcel.messages.iter().map(parts).collect::<Option<_>>().filter(|_| parcel.breach.is_none())
}
