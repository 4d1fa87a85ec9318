//! Fetching an upstream's tool list for a gateway.
//!
//! rmcp's `list_all_tools` fails as a whole on one entry that it cannot read, and may answer from
//! its cache. This sends the requests itself and reads the entries one at a time.

use std::collections::HashSet;

use rmcp::model::{ListToolsRequest, ServerResult, Tool};
use rmcp::{Peer, RoleClient, ServiceError};
use serde::Deserialize;
use serde_json::Value;

use crate::admission::{Admission, Refusal};
use crate::gate::Gate;
use crate::listing::{MOST_PAGES, page_at};
use crate::rejection::Fault;

/// A `tools/list` result whose entries are not yet read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawPage {
    tools: Vec<Value>,
    next_cursor: Option<String>,
}

impl Gate {
    /// Fetches every page of an upstream's tool list afresh, and [admits](Self::admit) it. An entry
    /// that is no tool definition is refused like a bad schema. Needs the `gateway` feature.
    ///
    /// # Errors
    ///
    /// If a request fails, its answer is not a list of tools, or there are more than 1,000 pages.
    pub async fn admit_upstream(
        &self,
        upstream: &Peer<RoleClient>,
    ) -> Result<Admission, ServiceError> {
        let (mut tools, mut malformed) = (Vec::new(), Vec::new());
        let mut cursor = None;
        for _ in 0..MOST_PAGES {
            let request = ListToolsRequest { params: page_at(cursor), ..Default::default() };
            cursor = match upstream.send_request(request.into()).await? {
                ServerResult::ListToolsResult(page) => {
                    tools.extend(page.tools);
                    page.next_cursor
                }
                ServerResult::CustomResult(page) => {
                    let page: RawPage = serde_json::from_value(page.0)
                        .map_err(|_| ServiceError::UnexpectedResponse)?;
                    for entry in &page.tools {
                        match read_tool(entry) {
                            Ok(tool) => tools.push(tool),
                            Err(refusal) => malformed.push(refusal),
                        }
                    }
                    page.next_cursor
                }
                _ => return Err(ServiceError::UnexpectedResponse),
            };
            if cursor.is_none() {
                // Of a name listed twice, the upstream may mean the entry that could not be read.
                let names: HashSet<_> =
                    malformed.iter().filter_map(|refusal| refusal.tool.as_deref()).collect();
                tools.retain(|tool| !names.contains(&*tool.name));
                let mut admission = self.admit(tools);
                admission.refused.append(&mut malformed);
                return Ok(admission);
            }
        }
        Err(ServiceError::ListPaginationExceeded { max_pages: MOST_PAGES })
    }
}

fn read_tool(entry: &Value) -> Result<Tool, Refusal> {
    Tool::deserialize(entry).map_err(|error| Refusal {
        tool: entry["name"].as_str().map(str::to_owned),
        fault: Fault::MalformedDefinition(error.to_string()),
    })
}
