//! Finding the list that a call is checked against, and asking the server for it if need be.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use bytes::Bytes;
use hyper::{HeaderMap, StatusCode};
use serde_json::Value;
use tokio::time::timeout;
use toolgate_mcp::errors::ErrorObject;
use toolgate_mcp::paging::{MOST_PAGES, Page, read_list};
use toolgate_mcp::raw::Members;

use super::arguments::Text;
use super::lists::{INTRODUCTION, Known, LEAST_LIFETIME, List};
use super::{Caller, Fault, Guard, Tool, Upstream};
use crate::message::{Breach, Id, Message, Parcel, compose, method};
use parking_lot::Mutex;

/// How often a list is read if the server keeps changing it.
const MOST_READINGS: usize = 3;

/// A way to put the proxy's own request to a server.
pub(crate) trait Ask: Sync {
    /// The text of the result.
    fn ask(
        &self,
        id: &Id,
        request: Vec<u8>,
    ) -> impl Future<Output = Result<Vec<u8>, ListError>> + Send;
}

/// Why a request of the proxy's own has no result. Displays without the server's words, which may
/// quote a credential.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ListError {
    /// The text of a JSON-RPC error, and the HTTP status and headers that it came with.
    Error(Vec<u8>, StatusCode, HeaderMap),
    /// An HTTP failure with some other body.
    Status(Bytes, StatusCode, HeaderMap),
    TimedOut(Duration),
    /// No answer came, for this reason.
    Unanswered(String),
}

impl ListError {
    pub fn of_child(error: &[u8]) -> Self {
        Self::Error(error.to_vec(), StatusCode::OK, HeaderMap::new())
    }

    fn code(&self) -> Option<i64> {
        if let Self::Error(text, ..) = self { ErrorObject::read(text).code } else { None }
    }
}

impl fmt::Display for ListError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.code()) {
            (_, Some(code)) => write!(f, "error {code}"),
            (Self::Error(..), None) => f.write_str("an error"),
            (Self::Status(_, status, _), _) => write!(f, "HTTP {status}"),
            (Self::TimedOut(limit), _) => write!(f, "no answer within {limit:?}"),
            (Self::Unanswered(reason), _) => write!(f, "no answer: {reason}"),
        }
    }
}

/// The list for the calls of one parcel.
pub(crate) enum Lookup {
    /// It holds no call.
    Needless,
    Found(Arc<List>),
    /// It was found, and the arguments of every call have passed it.
    Passed(Arc<List>),
    Failed(Fault),
    /// The server must be asked. The `earlier` list is one that has not been said to have changed. It
    /// `is_doubted` if it is still current, but refuses the call.
    Wanted {
        known: Arc<Known>,
        earlier: Option<Arc<List>>,
        is_doubted: bool,
    },
}

impl Lookup {
    pub fn is_wanted(&self) -> bool {
        matches!(self, Self::Wanted { .. })
    }
}

impl Guard {
    /// Looks among the lists that are known.
    pub fn look_up(&self, parcel: &Parcel<'_>, upstream: &Upstream, caller: Caller) -> Lookup {
        let Some(call) = parcel.sound_calls().next() else { return Lookup::Needless };
        let known = upstream.known(caller, call);
        let earlier = known.state.lock().list.clone().filter(|list| upstream.is_unchanged(list));
        let is_fresh = earlier.as_ref().is_some_and(|list| !list.has_expired());
        let Some(list) = earlier.as_ref().filter(|_| is_fresh) else {
            return Lookup::Wanted { known, earlier, is_doubted: false };
        };
        // Not every server says when its list changes, so a call is not refused on an old one.
        let is_old = list.read_at.elapsed() >= LEAST_LIFETIME;
        let mut tools =
            parcel.sound_calls().map(|call| (call, list.find(&call.tool().unwrap_or_default())));
        if is_old && list.lifetime.is_some() {
            if tools.all(|(call, tool)| tool.is_ok_and(|tool| self.passes(call, tool))) {
                return Lookup::Passed(Arc::clone(list));
            }
        } else if list.is_second_look && !is_old
            || tools.all(|(_, it)| !matches!(it, Err(Fault::UnknownTool)))
        {
            return Lookup::Found(Arc::clone(list));
        }
        Lookup::Wanted { known, earlier, is_doubted: true }
    }

    /// Turns a wanted list into one that was found or has failed, for a parcel that came at `since`.
    pub async fn complete(
        &self,
        lookup: Lookup,
        parcel: &Parcel<'_>,
        upstream: &Upstream,
        server: &impl Ask,
        since: Instant,
    ) -> Lookup {
        let (Lookup::Wanted { known, earlier, is_doubted }, Some(call)) =
            (&lookup, parcel.sound_calls().next())
        else {
            return lookup;
        };
        // Boxed, since few calls get here and every one would carry its room.
        let asked = Box::pin(self.ask_once(known, call, upstream, server, since, *is_doubted));
        match (asked.await, earlier.clone()) {
            (Ok(list), _) => Lookup::Found(list),
            // A server that is busy with an earlier call has taken nothing back.
            (Err(fault), Some(list)) if *is_doubted || is_silence(&fault) => Lookup::Found(list),
            (Err(fault), _) => Lookup::Failed(fault),
        }
    }

    /// Whether `id` is that of a request of the proxy's own.
    pub fn is_own(&self, id: &Id) -> bool {
        matches!(id, Id::Text(text) if text.starts_with(&self.own_prefix))
    }

    /// Takes the text of a result into `list`, and gives the cursor of the next page.
    pub(super) fn learn(
        &self,
        list: &mut List,
        result: &[u8],
    ) -> Result<Page<Arc<Tool>>, ListError> {
        let unanswered = |reason: &str| ListError::Unanswered(reason.to_owned());
        let page =
            Page::read(result).ok_or_else(|| unanswered("the result is no page of tools"))?;
        if list.bytes + result.len() > self.most_bytes {
            return Err(unanswered("the pages together are over the limit for a message"));
        }
        let ttl = Members::of(result).and_then(|it| serde_json::from_slice(it.get("ttlMs")?).ok());
        let tools: Vec<_> = page.tools.into_iter().filter_map(|entry| self.tool(entry)).collect();
        list.add_page(tools.iter().cloned(), result.len(), Duration::from_millis(ttl.unwrap_or(0)));
        Ok(Page { tools, next_cursor: page.next_cursor })
    }

    pub(super) fn tool(&self, entry: &[u8]) -> Option<Arc<Tool>> {
        self.tools.get(entry, |tool| {
            if !tool.is_approved {
                self.log.finding(
                    "hidden-tool",
                    Some(&tool.name),
                    Breach::Unpinned,
                    self.enforces(),
                );
            }
        })
    }

    fn passes(&self, call: &Message<'_>, tool: &Tool) -> bool {
        self.tools
            .contract(tool)
            .is_ok_and(|it| self.rules.preview(it, &mut Text::of(call)).is_ok())
    }

    /// Asks the server, unless an answer has come since `since`.
    async fn ask_once(
        &self,
        known: &Known,
        call: &Message<'_>,
        upstream: &Upstream,
        server: &impl Ask,
        since: Instant,
        is_second_look: bool,
    ) -> Result<Arc<List>, Fault> {
        let _asking = known.asking.lock().await;
        {
            let state = known.state.lock();
            match (&state.list, &state.failure) {
                (Some(list), _) if list.read_at > since && upstream.is_current(list) => {
                    return Ok(Arc::clone(list));
                }
                (_, Some((failed_at, fault))) if *failed_at > since => return Err(fault.clone()),
                _ => {}
            }
        }
        let read =
            timeout(self.list_timeout, self.read_until_settled(call, upstream, server)).await;
        let timed_out =
            |_| Err(Fault::ListFailed(Box::new(ListError::TimedOut(self.list_timeout))));
        let read = read.unwrap_or_else(timed_out);
        let read = read.map(|mut list| {
            list.is_second_look = is_second_look;
            Arc::new(list)
        });
        let mut state = known.state.lock();
        match &read {
            Ok(list) => (state.list, state.failure) = (Some(Arc::clone(list)), None),
            Err(fault) => state.failure = Some((Instant::now(), fault.clone())),
        }
        read
    }

    async fn read_until_settled(
        &self,
        call: &Message<'_>,
        upstream: &Upstream,
        server: &impl Ask,
    ) -> Result<List, Fault> {
        for _ in 1..MOST_READINGS {
            let list = self.read_pages(call, upstream, server).await?;
            if upstream.is_current(&list) {
                return Ok(list);
            }
        }
        self.read_pages(call, upstream, server).await
    }

    async fn read_pages(
        &self,
        call: &Message<'_>,
        upstream: &Upstream,
        server: &impl Ask,
    ) -> Result<List, Fault> {
        let list = Mutex::new(upstream.start_list(call.is_modern()));
        let pages = &list;
        let fetch = |cursor: Option<String>| async move {
            let is_first = cursor.is_none();
            let id = format!("{}{}", self.own_prefix, self.own_requests.fetch_add(1, Relaxed));
            let id = Id::Text(id.into());
            let request = compose::request(&id, method::LIST, &list_params(call, cursor));
            let page = match server.ask(&id, request).await {
                Ok(result) => self.learn(&mut pages.lock(), &result),
                Err(error) => {
                    error.code().and_then(|code| Page::of_error(code, is_first)).ok_or(error)
                }
            };
            page.map_err(|error| Fault::ListFailed(Box::new(error)))
        };
        read_list(MOST_PAGES, name_of, fetch, |_| Ok(())).await?;
        Ok(list.into_inner())
    }
}

fn is_silence(fault: &Fault) -> bool {
    matches!(fault, Fault::ListFailed(error) if matches!(**error, ListError::TimedOut(_)))
}

fn name_of(tool: &Arc<Tool>) -> &str {
    &tool.name
}

/// The parameters that ask for the page at `cursor`, in the name of whoever sent `call`.
fn list_params(call: &Message<'_>, cursor: Option<String>) -> Vec<u8> {
    let introduction = call.meta.iter().filter(|(key, _)| INTRODUCTION.contains(key));
    let meta = call.is_modern().then(|| compose::object(introduction));
    let cursor = cursor.map(|cursor| Value::from(cursor).to_string().into_bytes());
    let members = [("cursor", &cursor), ("_meta", &meta)];
    compose::object(members.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?))))
}
