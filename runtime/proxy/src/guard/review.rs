//! Decides on what a server sends back.

use std::borrow::Cow;
use std::sync::Arc;

use toolgate_mcp::answer::Error;
use toolgate_mcp::contract::Promise;
use toolgate_mcp::raw::{self, Members};
use toolgate_mcp::rules::Outcome;
use toolgate_mcp::tasks::HandlerId;

use super::lists::{Known, List};
use super::{Expected, Guard, Upstream};
use crate::message::{Edit, Message, compose, method};

impl Guard {
    /// What the client gets of `message`. If it is a response, `expected` is for its request.
    pub fn review(
        &self,
        message: &Message<'_>,
        expected: Option<&Expected>,
        upstream: &Upstream,
        handler: HandlerId,
    ) -> Edit {
        if message.response_id().is_some_and(|id| self.is_own(id)) {
            return Edit::Drop;
        }
        let replacement = match message.method.as_deref() {
            Some(method::LIST_CHANGED) => {
                upstream.note_change();
                None
            }
            Some(method::TASK_CHANGED) => {
                let task = message.params.string("taskId").unwrap_or_default();
                let promises = self.rules.promises_of(&task, handler);
                self.review_task(message, "params", &promises)
            }
            // A client may be lax enough to take it for a response all the same.
            Some(_) => self.hide_unpinned(message),
            None => self.review_response(message, expected, handler),
        };
        replacement.map_or(Edit::Keep, Edit::Replace)
    }

    fn review_response(
        &self,
        response: &Message<'_>,
        expected: Option<&Expected>,
        handler: HandlerId,
    ) -> Option<Vec<u8>> {
        let result = response.members.get("result")?;
        if result == b"null" && response.outcome().is_err() {
            return None;
        }
        let members = || Members::of(result).unwrap_or_default();
        let checked = match expected {
            Some(Expected::Anything) => return None,
            None => return self.hide_unpinned(response),
            Some(Expected::Page { known, cursor, empty }) => {
                self.note_page(known, cursor.as_deref(), empty, result);
                return self.hide_unpinned(response);
            }
            Some(Expected::Task(promises)) => {
                return self.review_task(response, "result", promises);
            }
            Some(Expected::TaskResult(promises)) => {
                self.rules.check_task_result(promises, final_outcome(&members(), false))
            }
            Some(Expected::Result { promise, is_modern, is_task }) => {
                let result = members();
                let task = task_in(&result, *is_task);
                let is_interim =
                    result.string("resultType").is_some_and(|it| it == "input_required");
                let outcome = match &task {
                    // To an older client, whatever has structured content is the result.
                    _ if !is_modern && result.present("structuredContent").is_some() => {
                        final_outcome(&result, false)
                    }
                    Some(task) => Outcome::Task(task),
                    None if is_interim => Outcome::Exempt,
                    None => final_outcome(&result, *is_modern),
                };
                let checked = self.rules.check_result(promise, handler, outcome);
                if let Outcome::Task(_) = outcome {
                    // It may have completed already.
                    return self.review_task(response, "result", std::slice::from_ref(promise));
                }
                checked
            }
        };
        checked.err().map(|error| compose::error(response.id.as_ref(), &error))
    }

    /// Makes a failed task of the one under `key`, if it has completed with a bad result. An error
    /// for the request would leave the client polling a task that never ends.
    fn review_task(
        &self,
        message: &Message<'_>,
        key: &str,
        promises: &[Promise],
    ) -> Option<Vec<u8>> {
        let text = message.members.get(key)?;
        let task = Members::of(text)
            .filter(|it| it.string("status").is_some_and(|it| it == "completed"))?;
        let result = Members::of(task.present("result")?).unwrap_or_default();
        let error: Error =
            self.rules.check_task_result(promises, final_outcome(&result, true)).err()?;
        let error = compose::error_object(&error);
        let kept = task
            .iter()
            .filter(|(key, _)| !["status", "statusMessage", "result", "error"].contains(key));
        let failed =
            compose::object(kept.chain([("status", &br#""failed""#[..]), ("error", &error)]));
        Some(raw::replace(message.text, [(text, failed)]))
    }

    /// Learns from a page that passes. Only a list whose pages all pass, in order, is used.
    fn note_page(&self, known: &Known, cursor: Option<&str>, empty: &List, result: &[u8]) {
        let mut state = known.state.lock();
        let mut list = match (cursor, state.draft.take()) {
            (None, _) => empty.clone(),
            (Some(cursor), Some((draft, next))) if cursor == next => draft,
            // The client may now know more than the proxy does.
            (Some(_), _) => return state.list = None,
        };
        state.list = None;
        match self.learn(&mut list, result).map(|page| page.next_cursor) {
            Ok(Some(next)) => state.draft = Some((list, next)),
            Ok(None) => state.list = Some(Arc::new(list)),
            Err(_) => {}
        }
    }

    /// `message` with only the pinned tools, if it is a page that has others.
    fn hide_unpinned(&self, message: &Message<'_>) -> Option<Vec<u8>> {
        self.tools.pin.as_ref().filter(|_| self.enforces())?;
        // Every occurrence of a repeated key, whichever the client keeps.
        let results = message.members.iter().filter(|&(key, _)| key == "result");
        let results: Vec<_> = results.filter_map(|(_, result)| Members::of(result)).collect();
        let lists = results.iter().flat_map(Members::iter).filter(|&(key, _)| key == "tools");
        let changes = lists.filter_map(|(_, list)| {
            let mut entries = raw::items(list)?;
            let listed = entries.len();
            entries.retain(|entry| self.tool(entry).is_some_and(|tool| tool.is_approved));
            (entries.len() < listed).then(|| (list, compose::array(&entries)))
        });
        let changes: Vec<_> = changes.collect();
        (!changes.is_empty()).then(|| raw::replace(message.text, changes))
    }
}

/// The id of the task that stands in for a result.
fn task_in<'a>(result: &Members<'a>, was_asked_for: bool) -> Option<Cow<'a, str>> {
    if result.string("resultType").is_some_and(|it| it == "task") {
        return result.string("taskId");
    }
    was_asked_for.then(|| result.object("task").string("taskId"))?
}

/// From 2026-07-28 on, `null` is structured content like any other.
fn final_outcome<'a>(result: &Members<'a>, is_modern: bool) -> Outcome<'a, &'a [u8]> {
    match result.get("isError") {
        Some(b"true") => Outcome::Exempt,
        _ if is_modern => Outcome::Success(result.get("structuredContent")),
        _ => Outcome::Success(result.present("structuredContent")),
    }
}
