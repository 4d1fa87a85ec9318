//! Decides on what a client has sent.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;
use toolgate_mcp::answer::Error;
use toolgate_mcp::contract::Contract;
use toolgate_mcp::raw;
use toolgate_mcp::tasks::HandlerId;

use super::arguments::Text;
use super::{Caller, Expected, Fault, Guard, Lookup, Refusal, Tool, Upstream};
use crate::http::mirror::Mirror;
use crate::message::strict::folds_to;
use crate::message::{Breach, Message, Parcel, method};

/// Leave for a parcel to go to the server.
#[derive(Default)]
pub(crate) struct Passage {
    /// What goes in its place, if a call was repaired.
    pub repaired: Option<Vec<u8>>,
    /// One for each request, in order.
    pub expected: SmallVec<[Expected; 1]>,
    /// The definition that the last call was checked against.
    pub tool: Option<Arc<Tool>>,
}

/// Who sends a parcel, and to whom.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub upstream: &'a Upstream,
    pub caller: Caller,
    /// Whose tasks it means.
    pub handler: HandlerId,
    /// Its HTTP headers, if it has any.
    pub mirror: Option<Mirror<'a>>,
}

impl<'a> Context<'a> {
    /// The only caller of `upstream`.
    pub fn sole(upstream: &'a Upstream) -> Self {
        Self { upstream, caller: Caller::default(), handler: upstream.handler, mirror: None }
    }
}

/// A message that may go to the server.
struct Cleared {
    expected: Expected,
    tool: Option<Arc<Tool>>,
    repaired_arguments: Option<Vec<u8>>,
}

impl From<Expected> for Cleared {
    fn from(expected: Expected) -> Self {
        Self { expected, tool: None, repaired_arguments: None }
    }
}

impl Guard {
    pub fn screen(
        &self,
        parcel: &Parcel<'_>,
        lookup: &Lookup,
        context: Context<'_>,
    ) -> Result<Passage, Refusal> {
        let calls = parcel.messages.iter().filter(|it| it.is(method::CALL)).count();
        self.calls.fetch_add(calls as u64, Relaxed);
        let mut passage = Passage::default();
        if let Some(breach) = &parcel.breach {
            if self.rejects(None, breach) {
                return Err(Refusal::of_breach(parcel, breach));
            }
            passage.expected.extend(parcel.request_ids().map(|_| Expected::Anything));
            return Ok(passage);
        }
        let (mut repairs, mut refusals) = (Vec::new(), Vec::new());
        for (index, message) in parcel.messages.iter().enumerate() {
            match self.screen_message(message, lookup, context) {
                Ok(Cleared { expected, tool, repaired_arguments }) => {
                    passage.expected.extend(message.request_id().map(|_| expected));
                    passage.tool = tool;
                    repairs.extend(message.params.get("arguments").zip(repaired_arguments));
                }
                Err(refusal) if !parcel.is_batch => return Err(refusal),
                Err(refusal) => {
                    refusals.resize_with(parcel.messages.len(), || None);
                    refusals[index] = Some(refusal);
                }
            }
        }
        if !refusals.is_empty() {
            return Err(Refusal::of_batch(parcel, refusals));
        }
        passage.repaired = (!repairs.is_empty()).then(|| raw::replace(parcel.text, repairs));
        Ok(passage)
    }

    fn screen_message(
        &self,
        message: &Message<'_>,
        lookup: &Lookup,
        context: Context<'_>,
    ) -> Result<Cleared, Refusal> {
        let mismatch = || context.mirror?.check(message).err();
        if let Some(breach) = message.breach.clone().or_else(mismatch) {
            return self.turn_away(message, &breach);
        }
        let promises = || {
            let task = message.params.string("taskId").unwrap_or_default();
            self.rules.promises_of(&task, context.handler)
        };
        Ok(Cleared::from(match message.method.as_deref() {
            Some(method::CALL) => return self.screen_call(message, lookup, context),
            Some(method::LIST) => Expected::Page {
                known: context.upstream.known(context.caller, message),
                cursor: message.params.string("cursor").map(String::from),
                empty: Box::new(context.upstream.start_list(message.is_modern())),
            },
            Some(method::GET_TASK) => Expected::Task(promises()),
            Some(method::TASK_RESULT) => Expected::TaskResult(promises()),
            _ => Expected::Anything,
        }))
    }

    fn screen_call(
        &self,
        call: &Message<'_>,
        lookup: &Lookup,
        context: Context<'_>,
    ) -> Result<Cleared, Refusal> {
        let name = call.tool().unwrap_or_default();
        let tool = match lookup {
            Lookup::Found(list) | Lookup::Passed(list) => list.find(&name),
            Lookup::Failed(fault) => Err(fault.clone()),
            // No transport gets here with a call, but if one did, the call would not pass.
            Lookup::Needless | Lookup::Wanted { .. } => Err(Fault::EndlessList),
        };
        if let Some(breach) = self.breach_of_name(&name, tool.as_ref().copied(), lookup) {
            return self.turn_away(call, &breach);
        }
        let contract = tool.clone().and_then(|tool| self.tools.contract(tool));
        let tool = tool.ok();
        let mut arguments =
            Text { have_passed: matches!(lookup, Lookup::Passed(_)), ..Text::of(call) };
        let mirrored = context.mirror.zip(tool);
        if let Some(Err(breach)) = mirrored.map(|(it, tool)| it.check_parameters(call, tool)) {
            return self.turn_away(call, &breach);
        }
        if !arguments.json.starts_with(b"{") && !self.becomes_object(&contract, &mut arguments) {
            return self.turn_away(call, &Breach::Params(r#""arguments" must be an object"#));
        }

        let is_modern = call.is_modern();
        let checked = self.rules.check_call(&name, contract, &mut arguments, || is_modern);
        let promise = checked.map_err(|answer| Refusal::of_call(call, answer))?;
        Ok(Cleared {
            expected: Expected::Result { promise, is_modern, is_task: call.asks_for_task() },
            tool: tool.cloned(),
            repaired_arguments: if let Cow::Owned(text) = arguments.json {
                Some(text)
            } else {
                None
            },
        })
    }

    /// Why no call may name `name`, whatever its arguments.
    fn breach_of_name(
        &self,
        name: &str,
        tool: Result<&Arc<Tool>, &Fault>,
        lookup: &Lookup,
    ) -> Option<Breach> {
        match (tool, lookup) {
            (Ok(tool), _) => (!tool.is_approved).then_some(Breach::Unpinned),
            (Err(Fault::UnknownTool), Lookup::Found(list)) if self.rules.allows_unlisted => {
                // What is not listed cannot be compared with the snapshot.
                let unpinned = self.tools.pin.as_ref().map(|_| Breach::Unpinned);
                let is_variant = list.tools.keys().any(|listed| folds_to(name, listed));
                let reason = "the name differs from a listed tool's only in case";
                unpinned.or(is_variant.then_some(Breach::Params(reason)))
            }
            _ => None,
        }
    }

    /// Whether repair makes an object of arguments that are none, such as a string of JSON.
    fn becomes_object(
        &self,
        contract: &Result<&Contract, Fault>,
        arguments: &mut Text<'_>,
    ) -> bool {
        contract.as_ref().is_ok_and(|contract| self.rules.can_repair(contract, arguments))
    }

    #[cold]
    fn turn_away(&self, message: &Message<'_>, breach: &Breach) -> Result<Cleared, Refusal> {
        let tool = message.tool();
        if !self.rejects(tool.as_deref(), breach) {
            return Ok(Expected::Anything.into());
        }
        let error = match (breach, tool) {
            // It is hidden, so to this client it does not exist.
            (Breach::Unpinned, Some(tool)) => Error::unknown_tool(&tool),
            _ => breach.to_error(),
        };
        Err(Refusal::of_message(message, &error, breach.status()))
    }
}
