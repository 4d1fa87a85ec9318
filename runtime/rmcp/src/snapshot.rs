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
//! A stale snapshot costs speed, but never checks a call against an old schema, since
//! generated code serves only a schema equal to the advertised one.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io, process};

use rmcp::ServerHandler;
use rmcp::model::Tool;
use serde::Deserialize;
use serde_json::json;
use similar::TextDiff;
use toolgate_core::printable::Printable;
use toolgate_mcp::snapshot::{Omission, Snapshot};

use crate::Fault;
use crate::listing;

/// The environment variable that makes [`check`] rewrite the file, when it is `1`.
const UPDATE_VARIABLE: &str = "TOOLGATE_UPDATE";

/// How much of a line of a diff is shown.
const MOST_LINE_BYTES: usize = 1000;

#[derive(Deserialize)]
struct Saved {
    tools: Vec<Tool>,
}

/// The text of a snapshot: a pretty-printed `tools/list` result, `{"tools": [...]}`.
///
/// Tools are sorted by name and the keys of their schemas alphabetically, so the text depends
/// neither on the order of a server's hash map nor on `serde_json`'s `preserve_order` feature. A tool
/// that would keep toolgate from opening the file is left out; [`check`] names it.
#[must_use]
pub fn render(tools: &[Tool]) -> String {
    snapshot_of(tools).to_string()
}

fn snapshot_of(tools: &[Tool]) -> Snapshot {
    let mut snapshot = Snapshot::default();
    for tool in tools {
        snapshot.add(json!(tool).to_string().as_bytes());
    }
    snapshot
}

/// Checks that the file at `path` holds the tools that `server` lists, whatever its layout.
///
/// Writes the file if there is none, or if `TOOLGATE_UPDATE=1` is set. The list is the one that an
/// anonymous caller of the latest protocol version gets. Must run within a Tokio runtime.
///
/// # Errors
///
/// With a diff if the file has drifted; or if the tools cannot be listed, one had to be left out, or
/// the file cannot be read or written.
pub async fn check(server: impl ServerHandler, path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    let failure = |cause| Error { path: path.to_owned(), cause };
    let tools = listing::for_anyone(&server).await.map_err(|fault| failure(Cause::List(fault)))?;
    let snapshot = snapshot_of(&tools);
    let is_updating = env::var_os(UPDATE_VARIABLE).is_some_and(|value| value == "1");
    reconcile(path, &snapshot.to_string(), is_updating).map_err(failure)?;
    match snapshot.omissions() {
        [] => Ok(()),
        omissions => Err(failure(Cause::Incomplete(omissions.to_vec()))),
    }
}

fn reconcile(path: &Path, listed: &str, is_updating: bool) -> Result<(), Cause> {
    if is_updating || !path.try_exists()? {
        return Ok(replace(path, listed)?);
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

/// Writes beside the file and renames, so that a failure leaves the old one whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    path.parent().map(fs::create_dir_all).transpose()?;
    let draft = path.with_added_extension(format!("{}.tmp", process::id()));
    let written = fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn normalize(text: &str) -> Result<String, Cause> {
    let saved: Saved = serde_json::from_str(text).map_err(Cause::Malformed)?;
    let snapshot = snapshot_of(&saved.tools);
    // A file with an entry too many must differ from the list.
    Ok(if snapshot.tool_count() < saved.tools.len() {
        text.to_owned()
    } else {
        snapshot.to_string()
    })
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
    Incomplete(Vec<Omission>),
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
            Cause::Incomplete(omissions) => {
                f.write_str(" cannot hold every tool:")?;
                return omissions.iter().try_for_each(|omission| write!(f, "\n{omission}"));
            }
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
