//! Asking a server what it advertises to one caller.
//!
//! Nothing here is cached. A list can differ by caller and change without notice, and the gate
//! cannot tell what a server goes by, so only an answer given for this very request will do.

use rmcp::model::{ClientConfig, PaginatedRequestParams, ProtocolVersion, RequestId, Tool};
use rmcp::service::{RequestContext, serve_directly};
use rmcp::{RoleServer, ServerHandler};
use toolgate_mcp::paging::{Listed, MOST_PAGES, Page, read_list};

use crate::Fault;
use crate::contract::have_same_schemas;

/// The parameters that ask for the page at `cursor`.
pub(crate) fn page_at(cursor: Option<String>) -> Option<PaginatedRequestParams> {
    cursor.map(|cursor| PaginatedRequestParams::default().with_cursor(Some(cursor)))
}

/// The definition of `name` in the caller's list. Reads to the end, where another may stand.
pub(crate) async fn find(
    server: &impl ServerHandler,
    name: &str,
    context: &RequestContext<RoleServer>,
) -> Result<Listed<Tool>, Fault> {
    let mut found: Option<Listed<_>> = None;
    for_each_page(server, context, |mut page| {
        for tool in page.extract_if(.., |tool| tool.name == name) {
            match &mut found {
                None => found = Some(Listed::new(tool)),
                Some(listed) => listed.merge(&tool, have_same_schemas),
            }
        }
        Ok(())
    })
    .await?;
    found.ok_or(Fault::UnknownTool)
}

/// The list that an anonymous caller of the latest protocol version gets.
pub(crate) async fn for_anyone(server: &impl ServerHandler) -> Result<Vec<Tool>, Fault> {
    struct Idle;
    impl ServerHandler for Idle {}

    // A context needs a peer, and only a running service has one.
    let caller = ClientConfig::default().with_protocol_version(ProtocolVersion::LATEST);
    let service = serve_directly(Idle, (tokio::io::empty(), tokio::io::sink()), Some(caller));
    let context = RequestContext::new(RequestId::Number(0), service.peer().clone());
    let mut tools = Vec::new();
    for_each_page(server, &context, |page| {
        tools.extend(page);
        Ok(())
    })
    .await?;
    Ok(tools)
}

fn for_each_page(
    server: &impl ServerHandler,
    context: &RequestContext<RoleServer>,
    visit: impl FnMut(Vec<Tool>) -> Result<(), Fault>,
) -> impl Future<Output = Result<(), Fault>> {
    let fetch = move |cursor: Option<String>| async move {
        let is_first = cursor.is_none();
        let mut context = context.clone();
        // The token is the call's. A listing's progress under it would reach the caller as the tool's.
        context.meta.remove("progressToken");
        match server.list_tools(page_at(cursor), context).await {
            Ok(page) => Ok(Page { tools: page.tools, next_cursor: page.next_cursor }),
            Err(error) => Page::of_error(error.code.0.into(), is_first)
                .ok_or_else(|| Fault::ListFailed(Box::new(error))),
        }
    };
    read_list(MOST_PAGES, name_of, fetch, visit)
}

fn name_of(tool: &Tool) -> &str {
    &tool.name
}
