//! Asking a server what it advertises to one caller.
//!
//! Nothing here is cached. A list can differ by caller and change without notice, and the gate
//! cannot tell what a server goes by, so only an answer given for this very request will do.

use rmcp::model::{ErrorCode, PaginatedRequestParams, Tool};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler};

use crate::contract::have_same_schemas;
use crate::rejection::Fault;

/// Where a list is taken to be endless. Cursors are opaque, so one that repeats proves nothing.
pub(crate) const MOST_PAGES: usize = 1000;

/// The parameters that ask for the page at `cursor`.
pub(crate) fn page_at(cursor: Option<String>) -> Option<PaginatedRequestParams> {
    cursor.map(|cursor| PaginatedRequestParams::default().with_cursor(Some(cursor)))
}

/// Hands each page of the caller's list to `visit`.
pub(crate) async fn for_each_page(
    server: &impl ServerHandler,
    context: &RequestContext<RoleServer>,
    mut visit: impl FnMut(Vec<Tool>),
) -> Result<(), Fault> {
    let mut cursor = None;
    for number in 0..MOST_PAGES {
        let page = match server.list_tools(page_at(cursor), context.clone()).await {
            Ok(page) => page,
            // This is how a server says that it has no tools.
            Err(error) if number == 0 && error.code == ErrorCode::METHOD_NOT_FOUND => return Ok(()),
            Err(error) => return Err(Fault::ListFailed(Box::new(error))),
        };
        visit(page.tools);
        cursor = page.next_cursor;
        if cursor.is_none() {
            return Ok(());
        }
    }
    Err(Fault::EndlessList)
}

/// The definition of `name` in the caller's list. Reads to the end, where another may stand.
pub(crate) async fn find(
    server: &impl ServerHandler,
    name: &str,
    context: &RequestContext<RoleServer>,
) -> Result<Tool, Fault> {
    let mut found = None;
    let mut is_conflicting = false;
    for_each_page(server, context, |mut page| {
        for tool in page.extract_if(.., |tool| tool.name == name) {
            match &found {
                Some(first) => is_conflicting |= !have_same_schemas(first, &tool),
                None => found = Some(tool),
            }
        }
    })
    .await?;
    match found {
        Some(_) if is_conflicting => Err(Fault::ConflictingDefinitions),
        Some(tool) => Ok(tool),
        None => Err(Fault::UnknownTool),
    }
}
