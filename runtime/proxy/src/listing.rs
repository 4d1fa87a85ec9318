//! Getting the whole tool list of a server that is started for the purpose.

use std::ffi::{OsStr, OsString};
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::sleep;
use toolgate_mcp::client::Opening;
use toolgate_mcp::paging::{Page, read_list};
use toolgate_mcp::snapshot::{MOST_FILE_BYTES, Snapshot};

use crate::connection::Connection;
use crate::error::Error;
use crate::signals::Signals;

/// The most entries of a list, and the most pages, so that a server may send one at a time.
const MOST_TOOLS: usize = 100_000;

/// How often a list is read if the server keeps changing it.
const MOST_READINGS: usize = 3;

/// Starts `program`, reads its tool list over standard input and output within `limit`, and stops it
/// and its children, whatever the outcome.
///
/// This takes over the signals that would end the process, which then give [`Error::Interrupted`].
///
/// # Errors
/// If the list cannot be had. An entry that cannot be read is no error, but an omission.
pub async fn fetch_tools(
    program: &OsStr,
    arguments: &[OsString],
    limit: Duration,
) -> Result<Snapshot, Error> {
    let mut signals = Signals::listen().map_err(Error::Io)?;
    let mut deadline = std::pin::pin!(sleep(limit));
    let mut opening = Opening::Initialize;
    let mut first_refusal = None;
    loop {
        // Each opening gets a new process, since a server may end after refusing one.
        let mut connection = Connection::open(program, arguments)?;
        let outcome = tokio::select! {
            outcome = open_and_list(&mut connection, opening) => outcome,
            () = &mut deadline => Err(Error::TimedOut(limit)),
            () = signals.next() => Err(Error::Interrupted),
        };
        connection.close().await;
        match outcome {
            Err(Error::Refused(refusal)) => {
                let next = opening.after(&refusal);
                let first = first_refusal.get_or_insert(refusal);
                opening = next.ok_or_else(|| Error::Refused(first.clone()))?;
            }
            Err(Error::Ended) => return Err(first_refusal.map_or(Error::Ended, Error::Refused)),
            outcome => return outcome,
        }
    }
}

async fn open_and_list(connection: &mut Connection, opening: Opening) -> Result<Snapshot, Error> {
    let (method, params) = opening.request();
    connection.request(method, params).await?.map_err(Error::Refused)?;
    if let Some(method) = opening.acknowledgement() {
        connection.notify(method);
    }
    for _ in 1..MOST_READINGS {
        let snapshot = list(connection, opening).await?;
        if !connection.take_list_outdated() {
            return Ok(snapshot);
        }
    }
    list(connection, opening).await
}

async fn list(connection: &mut Connection, opening: Opening) -> Result<Snapshot, Error> {
    let connection = &Mutex::new(connection);
    let fetch = |cursor| async move { page(*connection.lock().await, opening, cursor).await };
    let mut snapshot = Snapshot::default();
    let mut entries = 0;
    let visit = |tools: Vec<Vec<u8>>| {
        entries += tools.len();
        if entries > MOST_TOOLS {
            return Err(Error::TooManyTools(MOST_TOOLS));
        }
        for tool in tools {
            snapshot.add(&tool);
            if snapshot.is_too_large() {
                return Err(Error::ListTooLarge(MOST_FILE_BYTES));
            }
        }
        Ok(())
    };
    read_list(MOST_TOOLS, Vec::as_slice, fetch, visit).await?;
    Ok(snapshot)
}

async fn page(
    connection: &mut Connection,
    opening: Opening,
    cursor: Option<String>,
) -> Result<Page<Vec<u8>>, Error> {
    let mut params = opening.params();
    if let Some(cursor) = cursor {
        params["cursor"] = cursor.into();
    }
    let result = connection.request("tools/list", params).await?.map_err(Error::ListFailed)?;
    let Page { tools, next_cursor } = Page::read(&result).ok_or(Error::NotAList)?;
    // One entry too many is enough to tell.
    let tools = tools.into_iter().take(MOST_TOOLS + 1).map(<[u8]>::to_vec).collect();
    Ok(Page { tools, next_cursor })
}
