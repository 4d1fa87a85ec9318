//! A server's `tools/list` as a file, from which a build script generates validators.
//!
//! Schemas that `#[tool]` and schemars derive exist only at run time, where no macro can see them.
//! One test writes them to a file and keeps that file current:
//!
//! ```
//! # struct Server;
//! # impl rmcp::ServerHandler for Server {}
//! async fn the_snapshot_is_current() {
//!     toolgate_rmcp::snapshot::check(Server, "schemas/tools.json").await.unwrap();
//! }
//! ```
//!
//! A stale snapshot costs speed and asserted formats, but never checks a call against an old schema:
//! generated code serves only a schema equal to the advertised one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fmt, fs, io};

use rmcp::ServerHandler;
use rmcp::model::{ClientConfig, JsonObject, ProtocolVersion, RequestId, Tool};
use rmcp::service::{RequestContext, serve_directly};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use similar::TextDiff;
use toolgate_core::printable::Printable;

use crate::listing;
use crate::rejection::Fault;

/// The environment variable that makes [`check`] rewrite the file, when it is `1`.
const UPDATE_VARIABLE: &str = "TOOLGATE_UPDATE";

/// How much of a line of a diff is shown.
const MOST_LINE_BYTES: usize = 1000;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    tools: Vec<Tool>,
}

/// The text of a snapshot: a pretty-printed `tools/list` result, `{"tools": [...]}`.
///
/// Tools are sorted by name and the keys of their schemas alphabetically, so the text depends
/// neither on the order of a server's hash map nor on `serde_json`'s `preserve_order` feature.
#[must_use]
#[expect(clippy::missing_panics_doc, reason = "a tool holds nothing that JSON cannot")]
pub fn render(tools: &[Tool]) -> String {
    let mut tools = tools.to_vec();
    tools.sort_by(|a, b| a.name.cmp(&b.name));
    for tool in &mut tools {
        sort_keys(Arc::make_mut(&mut tool.input_schema));
        tool.output_schema.iter_mut().map(Arc::make_mut).for_each(sort_keys);
        tool.meta.iter_mut().for_each(|meta| sort_keys(meta));
    }
    serde_json::to_string_pretty(&Snapshot { tools }).expect("tools are JSON") + "\n"
}

fn sort_keys(object: &mut JsonObject) {
    object.sort_keys();
    object.values_mut().for_each(Value::sort_all_objects);
}

/// Checks that the file at `path` holds the tools that `server` lists, whatever its layout.
///
/// Writes the file if there is none, or if `TOOLGATE_UPDATE=1` is set. The list is the one that an
/// anonymous caller of the latest protocol version gets. Must run within a Tokio runtime.
///
/// # Errors
///
/// With a diff if the file has drifted; or if the tools cannot be listed, or the file cannot be read
/// or written.
pub async fn check(server: impl ServerHandler, path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    let failure = |cause| Error { path: path.to_owned(), cause };
    let listed = render(&list(&server).await.map_err(|fault| failure(Cause::List(fault)))?);
    let is_updating = env::var_os(UPDATE_VARIABLE).is_some_and(|value| value == "1");
    reconcile(path, &listed, is_updating).map_err(failure)
}

async fn list(server: &impl ServerHandler) -> Result<Vec<Tool>, Fault> {
    struct Idle;
    impl ServerHandler for Idle {}

    // A context needs a peer, and only a running service has one.
    let caller = ClientConfig::default().with_protocol_version(ProtocolVersion::LATEST);
    let service = serve_directly(Idle, (tokio::io::empty(), tokio::io::sink()), Some(caller));
    let context = RequestContext::new(RequestId::Number(0), service.peer().clone());
    let mut tools = Vec::new();
    listing::for_each_page(server, &context, |page| tools.extend(page)).await?;
    Ok(tools)
}

fn reconcile(path: &Path, listed: &str, is_updating: bool) -> Result<(), Cause> {
    if is_updating || !path.try_exists()? {
        path.parent().map(fs::create_dir_all).transpose()?;
        return Ok(fs::write(path, listed)?);
    }
    let saved = fs::read_to_string(path)?;
    let saved = normalize(saved.trim_start_matches('\u{feff}'))?;
    // Both sides are read back, since serde_json may read a float one bit off what it wrote.
    let listed = normalize(listed)?;
    if saved == listed {
        return Ok(());
    }
    let diff = TextDiff::from_lines(&saved, &listed);
    Err(Cause::Drift(diff.unified_diff().context_radius(6).header("saved", "listed").to_string()))
}

fn normalize(text: &str) -> Result<String, Cause> {
    let snapshot: Snapshot = serde_json::from_str(text).map_err(Cause::Malformed)?;
    Ok(render(&snapshot.tools))
}

/// Why [`check`] failed. `Debug` shows the message too, so `unwrap` and `?` print a readable diff.
pub struct Error {
    path: PathBuf,
    cause: Cause,
}

enum Cause {
    List(Fault),
    Io(io::Error),
    Malformed(serde_json::Error),
    Drift(String),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        match &self.cause {
            Cause::List(fault) => return write!(f, " cannot be checked: {fault}"),
            Cause::Io(error) => return write!(f, ": {error}"),
            Cause::Malformed(error) => {
                let error = error.to_string();
                writeln!(f, " is not a tool list: {}", Printable::new(&error, MOST_LINE_BYTES))?;
            }
            Cause::Drift(diff) => {
                writeln!(f, " differs from the tools that the server lists:")?;
                for line in diff.lines() {
                    writeln!(f, "{}", Printable::new(line, MOST_LINE_BYTES))?;
                }
            }
        }
        write!(f, "To rewrite the file, run this test with {UPDATE_VARIABLE}=1.")
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn updating_replaces_whatever_the_file_holds() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tools.json");
        fs::write(&path, b"<<<<<<< \xff").unwrap();
        assert!(reconcile(&path, &render(&[]), true).is_ok());
        assert_eq!(fs::read_to_string(&path).unwrap(), "{\n  \"tools\": []\n}\n");
    }
}
