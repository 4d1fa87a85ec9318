//! Getting the whole tool list of a server.

mod over_http;
mod over_pipes;

use std::time::Duration;

use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::sleep;
use toolgate_mcp::client::Opening;
use toolgate_mcp::errors::ErrorObject;
use toolgate_mcp::paging::{Page, read_list};
use toolgate_mcp::snapshot::{MOST_FILE_BYTES, Snapshot};

use self::over_http::OverHttp;
use self::over_pipes::OverPipes;
use crate::error::Error;
use crate::settings::Server;
use crate::signals::Signals;

/// The most entries of a list, and the most pages, so that a server may send one at a time.
const MOST_TOOLS: usize = 100_000;

/// How often a list is read if the server keeps changing it.
const MOST_READINGS: usize = 3;

const MOST_MESSAGE_BYTES: usize = 64 << 20;

/// A way to a server, for one request at a time.
trait Connection {
    /// The text of the result, or the server's error. Its own requests are answered meanwhile.
    async fn request(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<Result<Vec<u8>, ErrorObject>, Error>;

    async fn notify(&mut self, method: &str) -> Result<(), Error>;

    /// Whether the server's tools may have changed since this was last asked.
    fn take_list_outdated(&mut self) -> bool;

    async fn close(self);
}

/// Reads the tool list of `server` within `limit`. Whatever the outcome, a child is stopped with its
/// own children, and a session is ended.
///
/// This takes over the signals that would end the process, which then give [`Error::Interrupted`].
///
/// # Errors
/// If the list cannot be had. An entry that cannot be read is no error, but an omission.
pub async fn fetch_tools(server: &Server, limit: Duration) -> Result<Snapshot, Error> {
    match server {
        Server::Child(command) => fetch(|| OverPipes::open(command), limit).await,
        Server::Url(endpoint) => fetch(|| Ok(OverHttp::open(endpoint)), limit).await,
    }
}

async fn fetch<C: Connection>(
    open: impl Fn() -> Result<C, Error>,
    limit: Duration,
) -> Result<Snapshot, Error> {
    let mut signals = Signals::listen(false).map_err(Error::Io)?;
    let mut deadline = std::pin::pin!(sleep(limit));
    let mut opening = Opening::Initialize;
    let mut first_refusal = None;
    loop {
        // Each opening starts afresh, since a server may end after refusing one.
        let mut connection = open()?;
        let outcome = tokio::select! {
            outcome = open_and_list(&mut connection, opening) => outcome,
            () = &mut deadline => Err(Error::TimedOut(limit)),
            _ = signals.ending() => Err(Error::Interrupted),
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

async fn open_and_list(
    connection: &mut impl Connection,
    opening: Opening,
) -> Result<Snapshot, Error> {
    let (method, params) = opening.request();
    connection.request(method, params).await?.map_err(Error::Refused)?;
    if let Some(method) = opening.acknowledgement() {
        connection.notify(method).await?;
    }
    for _ in 1..MOST_READINGS {
        let snapshot = list(connection, opening).await?;
        if !connection.take_list_outdated() {
            return Ok(snapshot);
        }
    }
    list(connection, opening).await
}

async fn list(connection: &mut impl Connection, opening: Opening) -> Result<Snapshot, Error> {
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
    connection: &mut impl Connection,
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
