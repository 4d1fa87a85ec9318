//! JSON-RPC messages, cut into parts that stay text.
//!
//! Cutting is lenient, so that the id of a faulty message can still be answered and a server's odd
//! value costs nothing else. What a client sends must also pass [`strict`].

mod breach;
pub(crate) mod compose;
mod id;
mod sighting;
pub(crate) mod strict;

use std::borrow::Cow;

use smallvec::SmallVec;
use toolgate_mcp::raw::{self, Members};

pub(crate) use self::breach::Breach;
pub(crate) use self::id::Id;
pub(crate) use self::sighting::Sighting;

/// The members of `_meta` that MCP defines.
pub(crate) mod meta {
    pub(crate) const VERSION: &str = "io.modelcontextprotocol/protocolVersion";
    pub(crate) const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
    pub(crate) const CLIENT: &str = "io.modelcontextprotocol/clientInfo";
    pub(crate) const SUBSCRIPTION: &str = "io.modelcontextprotocol/subscriptionId";
    pub(crate) const PROGRESS: &str = "progressToken";
}

/// The methods that the proxy acts on.
pub(crate) mod method {
    pub(crate) const CALL: &str = "tools/call";
    pub(crate) const LIST: &str = "tools/list";
    pub(crate) const GET_TASK: &str = "tasks/get";
    pub(crate) const TASK_RESULT: &str = "tasks/result";
    pub(crate) const INITIALIZE: &str = "initialize";
    pub(crate) const INITIALIZED: &str = "notifications/initialized";
    pub(crate) const CANCELLED: &str = "notifications/cancelled";
    pub(crate) const PROGRESS: &str = "notifications/progress";
    pub(crate) const LIST_CHANGED: &str = "notifications/tools/list_changed";
    pub(crate) const TASK_CHANGED: &str = "notifications/tasks";
}

/// One request, notification or response.
pub(crate) struct Message<'a> {
    pub text: &'a [u8],
    pub members: Members<'a>,
    pub method: Option<Cow<'a, str>>,
    pub id: Option<Id>,
    pub params: Members<'a>,
    /// The members of `params._meta`.
    pub meta: Members<'a>,
    /// Why it must not reach a server. Only [`strict`] finds one.
    pub breach: Option<Breach>,
}

impl<'a> Message<'a> {
    fn cut(text: &'a [u8]) -> Option<Self> {
        let members = Members::of(text)?;
        let (method, id) = (members.string("method"), members.get("id").and_then(Id::read));
        let params = members.object("params");
        let meta = params.object("_meta");
        Some(Self { text, members, method, id, params, meta, breach: None })
    }

    pub fn is(&self, method: &str) -> bool {
        self.method.as_deref() == Some(method)
    }

    pub fn is_response(&self) -> bool {
        self.method.is_none()
            && ["result", "error"].iter().any(|key| self.members.get(key).is_some())
    }

    /// Its id, if it is a request.
    pub fn request_id(&self) -> Option<&Id> {
        self.id.as_ref().filter(|_| self.method.is_some())
    }

    /// Its id, if it is a response.
    pub fn response_id(&self) -> Option<&Id> {
        self.id.as_ref().filter(|_| self.is_response())
    }

    /// The text of a response's result, or else of its error.
    pub fn outcome(&self) -> Result<&'a [u8], &'a [u8]> {
        let error = self.members.present("error");
        error.map_or_else(|| Ok(self.members.get("result").unwrap_or_default()), Err)
    }

    /// Whether it stands alone, as requests do from 2026-07-28.
    pub fn is_modern(&self) -> bool {
        self.meta.present(meta::VERSION).is_some()
    }

    /// Whether it asks for a task in the way of 2025-11-25.
    pub fn asks_for_task(&self) -> bool {
        !self.is_modern() && self.params.present("task").is_some()
    }

    /// The request that it cancels.
    pub fn cancelled(&self) -> Option<Id> {
        self.is(method::CANCELLED).then(|| Id::read(self.params.get("requestId")?))?
    }

    /// The tool that it calls.
    pub fn tool(&self) -> Option<Cow<'a, str>> {
        self.is(method::CALL).then(|| self.params.string("name"))?
    }
}

/// What one line or one HTTP body holds: a message, a batch of them, or none.
pub(crate) struct Parcel<'a> {
    pub text: &'a [u8],
    pub messages: Vec<Message<'a>>,
    pub is_batch: bool,
    /// Why it must not reach a server, whatever its messages are. Only [`strict`] finds one.
    pub breach: Option<Breach>,
}

impl<'a> Parcel<'a> {
    pub fn cut(text: &'a [u8]) -> Self {
        let json = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii();
        let batch = raw::items(json);
        let messages = match &batch {
            Some(items) => items.iter().copied().filter_map(Message::cut).collect(),
            None => Message::cut(json).into_iter().collect(),
        };
        Self { text, messages, is_batch: batch.is_some(), breach: None }
    }

    /// Its message, unless it is a batch or holds none.
    pub fn single(&self) -> Option<&Message<'a>> {
        self.messages.first().filter(|_| !self.is_batch)
    }

    pub fn is(&self, method: &str) -> bool {
        self.single().is_some_and(|message| message.is(method))
    }

    pub fn is_modern(&self) -> bool {
        self.single().is_some_and(Message::is_modern)
    }

    pub fn request_ids(&self) -> impl Iterator<Item = &Id> + Clone {
        self.messages.iter().filter_map(Message::request_id)
    }

    /// The text once each message has had its `edit`, or `None` if no message is left of it.
    pub fn edited(&self, mut edit: impl FnMut(&Message<'a>) -> Edit) -> Option<Cow<'a, [u8]>> {
        let edits: SmallVec<[_; 1]> = self.messages.iter().map(|it| (it.text, edit(it))).collect();
        if edits.iter().all(|(_, edit)| matches!(edit, Edit::Keep)) {
            return Some(self.text.into());
        }
        let kept = edits.iter().filter_map(|(text, edit)| match edit {
            Edit::Keep => Some(*text),
            Edit::Replace(new) => Some(&new[..]),
            Edit::Drop => None,
        });
        let kept: Vec<_> = kept.collect();
        let new = if self.is_batch { compose::array(&kept) } else { kept.concat() };
        (!kept.is_empty()).then(|| raw::replace(self.text, [(self.text.trim_ascii(), new)]).into())
    }
}

/// What becomes of one message of a parcel.
pub(crate) enum Edit {
    Keep,
    Replace(Vec<u8>),
    Drop,
}

#[cfg(test)]
mod tests {
    use super::*;

    const BATCH: &str = "\u{feff}[{\"id\":\"a\",\"method\":\"ping\"}, {\"method\":\"note\"},\
                         {\"error\":null,\"result\":{},\"id\":1.0}]\r\n";

    #[test]
    fn a_batch_holds_each_kind() {
        let parcel = Parcel::cut(BATCH.as_bytes());
        let [request, notification, response] = &parcel.messages[..] else { panic!() };
        assert_eq!(request.request_id(), Some(&Id::Text("a".into())));
        assert!(notification.is("note") && notification.request_id().is_none());
        assert_eq!(response.response_id(), Some(&Id::Number(1)));
        assert_eq!(response.outcome(), Ok(&b"{}"[..]));
    }

    #[test]
    fn only_an_edit_changes_the_text() {
        let parcel = Parcel::cut(BATCH.as_bytes());
        assert_eq!(parcel.edited(|_| Edit::Keep).unwrap(), BATCH.as_bytes());
        assert_eq!(parcel.edited(|_| Edit::Drop), None);
        let edited = parcel.edited(|it| match it.method.as_deref() {
            Some("ping") => Edit::Replace(b"{}".into()),
            Some(_) => Edit::Keep,
            None => Edit::Drop,
        });
        assert_eq!(edited.unwrap(), &b"[{},{\"method\":\"note\"}]\r\n"[..]);
    }
}
