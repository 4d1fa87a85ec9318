//! The answers to what does not go to the server.

use hyper::StatusCode;
use toolgate_mcp::answer::{Answer, Error};
use toolgate_mcp::errors::INVALID_PARAMS;

use super::ListError;
use crate::message::{Breach, Message, Parcel, compose};

/// What a client gets for a parcel that does not go to the server.
pub(crate) struct Refusal {
    /// The responses, unless it holds no request.
    pub answer: Option<Vec<u8>>,
    pub status: StatusCode,
    /// The server's own refusal of the caller, which an HTTP client must see to act on.
    pub cause: Option<Box<ListError>>,
}

impl Refusal {
    /// Answers every request of `parcel` with `error`.
    pub fn of_all(parcel: &Parcel<'_>, error: &Error, status: StatusCode) -> Self {
        let mut answers: Vec<_> =
            parcel.request_ids().map(|id| compose::error(Some(id), error)).collect();
        let answer = match answers.len() {
            0 => compose::error(None, error),
            _ if parcel.is_batch => compose::array(&answers),
            _ => answers.swap_remove(0),
        };
        Self { answer: Some(answer), status, cause: None }
    }

    pub fn of_breach(parcel: &Parcel<'_>, breach: &Breach) -> Self {
        Self::of_all(parcel, &breach.to_error(), breach.status())
    }

    pub(super) fn of_message(message: &Message<'_>, error: &Error, status: StatusCode) -> Self {
        // A notification gets no answer, and one to a response would be taken for another's.
        let is_awaited = message.members.present("id").is_some() && !message.is_response();
        let answer = is_awaited.then(|| compose::error(message.id.as_ref(), error));
        Self { answer, status, cause: None }
    }

    pub(super) fn of_call(call: &Message<'_>, answer: Answer<ListError>) -> Self {
        let id = call.id.as_ref();
        let (answer, cause) = match answer {
            // A result would have to be a task, and the server has none.
            Answer::ToolError(report) if call.asks_for_task() => {
                (compose::error(id, &Error::new(INVALID_PARAMS, report)), None)
            }
            Answer::ToolError(report) => (compose::tool_error(id, &report, call.is_modern()), None),
            Answer::Error(error) => (compose::error(id, &error), None),
            Answer::ListError(cause) => match &*cause {
                ListError::Error(error, ..) => (compose::response(id, "error", error), Some(cause)),
                _ => (compose::error(id, &Error::INTERNAL), Some(cause)),
            },
        };
        Self { answer: Some(answer), status: StatusCode::OK, cause }
    }

    /// A batch goes whole or not at all, since its answers must come back as one.
    pub(super) fn of_batch(parcel: &Parcel<'_>, refusals: Vec<Option<Self>>) -> Self {
        let bystander = Breach::InRefusedBatch.to_error();
        let mut cause = None;
        let answers = parcel.messages.iter().zip(refusals).filter_map(|(message, refusal)| {
            let refusal =
                refusal.unwrap_or_else(|| Self::of_message(message, &bystander, StatusCode::OK));
            cause =
                cause.take().or(refusal.cause.filter(|it| matches!(**it, ListError::Status(..))));
            refusal.answer
        });
        let answers: Vec<_> = answers.collect();
        let answer = (!answers.is_empty()).then(|| compose::array(&answers));
        let status = if answer.is_some() { StatusCode::OK } else { StatusCode::BAD_REQUEST };
        Self { answer, status, cause }
    }
}
