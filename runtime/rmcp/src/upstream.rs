//! Fetching an upstream's tool list for a gateway.
//!
//! rmcp's `list_all_tools` fails as a whole on one entry that it cannot read, may answer from its
//! cache, and waits for ever on a page that its transport has dropped. This sends the requests
//! itself and reads the entries one at a time.

use std::collections::HashSet;
use std::time::Duration;

use rmcp::model::{ListToolsRequest, ServerResult, Tool};
use rmcp::service::PeerRequestOptions;
use rmcp::{ErrorData, Peer, RoleClient, ServiceError};
use serde::Deserialize;
use toolgate_mcp::paging::{Endless, MOST_PAGES, Page, read_list};

use crate::Fault;
use crate::admission::{Admission, Refusal};
use crate::gate::Gate;
use crate::listing::page_at;
use crate::sieve::{UNREADABLE_KEY, Unreadable, read_entries};

type Entry = Result<Tool, Unreadable>;

impl Gate {
    /// Gives [`admit_upstream`](Self::admit_upstream) this long for each page; the default is 30
    /// seconds. Needs the `gateway` feature.
    #[must_use]
    pub fn upstream_timeout(self, upstream_timeout: Duration) -> Self {
        Self { upstream_timeout, ..self }
    }

    /// Fetches every page of an upstream's tool list afresh, and [admits](Self::admit) it. An entry
    /// that is no tool definition is refused like a bad schema. Connect through a
    /// [`sieve`](crate::sieve), since rmcp's own transports lose the whole page of some such entries.
    /// Needs the `gateway` feature.
    ///
    /// # Errors
    ///
    /// If a request fails or [times out](Self::upstream_timeout), its answer is not a list of tools,
    /// or the list repeats a page or has more than 1,000.
    pub async fn admit_upstream(
        &self,
        upstream: &Peer<RoleClient>,
    ) -> Result<Admission, ServiceError> {
        let (mut tools, mut malformed) = (Vec::new(), Vec::new());
        let fetch = |cursor| fetch_page(upstream, cursor, self.upstream_timeout);
        let visit = |entries: Vec<Entry>| {
            for entry in entries {
                match entry {
                    Ok(tool) => tools.push(tool),
                    Err(Unreadable { name, cause }) => malformed
                        .push(Refusal { tool: name, fault: Fault::MalformedDefinition(cause) }),
                }
            }
            Ok(())
        };
        read_list(MOST_PAGES, name_of, fetch, visit).await.map_err(|Failure(error)| error)?;

        // Of a name listed twice, the upstream may mean the entry that could not be read.
        let names: HashSet<_> = malformed.iter().filter_map(|it| it.tool.as_deref()).collect();
        tools.retain(|tool| !names.contains(&*tool.name));
        let mut admission = self.admit(tools);
        admission.refused.append(&mut malformed);
        Ok(admission)
    }
}

async fn fetch_page(
    upstream: &Peer<RoleClient>,
    cursor: Option<String>,
    timeout: Duration,
) -> Result<Page<Entry>, Failure> {
    let request = ListToolsRequest { params: page_at(cursor), ..Default::default() };
    let options = PeerRequestOptions::with_timeout(timeout);
    let pending = upstream.send_request_with_option(request.into(), options).await?;
    let response = pending.await_response().await.inspect_err(|error| {
        if matches!(error, ServiceError::Timeout { .. }) {
            advise_sieve("no page of tools came; rmcp drops one that it cannot parse");
        }
    });
    let ((tools, unreadable), next_cursor) = match response? {
        ServerResult::ListToolsResult(page) => {
            let sifted = page.meta.as_ref().and_then(|meta| meta.get(UNREADABLE_KEY));
            let sifted = sifted.and_then(|sifted| Vec::deserialize(sifted).ok());
            ((page.tools, sifted.unwrap_or_default()), page.next_cursor)
        }
        ServerResult::CustomResult(result) => {
            let text = result.0.to_string();
            let page = Page::read(text.as_bytes()).ok_or(ServiceError::UnexpectedResponse)?;
            advise_sieve("rmcp sends no Mcp-Param-* headers for a page that has a malformed tool");
            (read_entries(page.tools), page.next_cursor)
        }
        _ => return Err(ServiceError::UnexpectedResponse.into()),
    };
    let entries = tools.into_iter().map(Ok).chain(unreadable.into_iter().map(Err));
    Ok(Page { tools: entries.collect(), next_cursor })
}

/// A `Peer` shows neither its transport nor the bytes that came, so this is all that can be done.
fn advise_sieve(loss: &str) {
    tracing::warn!(target: "toolgate_rmcp", "{loss}, unless it connects through toolgate_rmcp::sieve");
}

fn name_of(entry: &Entry) -> &str {
    match entry {
        Ok(tool) => &tool.name,
        Err(unreadable) => unreadable.name.as_deref().unwrap_or_default(),
    }
}

/// An error that an endless list can be turned into.
struct Failure(ServiceError);

impl From<ServiceError> for Failure {
    fn from(error: ServiceError) -> Self {
        Self(error)
    }
}

impl From<Endless> for Failure {
    fn from(endless: Endless) -> Self {
        Self(match endless {
            Endless::TooManyPages(max_pages) => ServiceError::ListPaginationExceeded { max_pages },
            Endless::RepeatedCursor(_) => {
                ServiceError::McpError(ErrorData::internal_error(endless.to_string(), None))
            }
        })
    }
}
