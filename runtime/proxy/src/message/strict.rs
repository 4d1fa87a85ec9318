//! Makes sure that a server can read a client's message in only one way, which is ours.
//!
//! Parsers differ in which of two equal keys they keep, in whether case matters, and in what they
//! take besides JSON. What the checks rest on must be beyond those differences: every envelope, and
//! the whole of a call.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use toolgate_core::scan::{Ambiguity, check_unambiguous};
use toolgate_mcp::raw::{self, Members};

use super::{Breach, Message, Parcel, meta, method};

/// So that answers cannot outgrow their batch by much.
const MOST_BATCH_MESSAGES: usize = 1000;

/// Reads a line of standard input, with its end.
pub(crate) fn read_line(line: &[u8]) -> Parcel<'_> {
    let mut parcel = read(line);
    if memchr::memchr(b'\r', line.trim_ascii()).is_some() {
        parcel.breach = Some(Breach::Ambiguous("a carriage return stands inside the line"));
    }
    parcel
}

/// Reads an HTTP body.
pub(crate) fn read(text: &[u8]) -> Parcel<'_> {
    if let Some(breach) = check_batch(text) {
        return Parcel { text, breach: Some(breach), ..Parcel::cut(b"") };
    }
    let mut parcel = Parcel::cut(text);
    // Nearly every message passes this, which settles its syntax and every repeat at once.
    let is_plain = check_unambiguous(text).is_ok();
    if !is_plain && !is_json(text) {
        parcel.breach = Some(Breach::NotJson);
    } else if parcel.messages.is_empty() {
        parcel.breach = Some(Breach::Envelope("a message must be an object"));
    } else if parcel.is_batch && parcel.messages.iter().any(Message::is_modern) {
        parcel.breach = Some(Breach::Envelope("this protocol version has no batches"));
    }
    for message in &mut parcel.messages {
        message.breach = check(message, is_plain).err();
    }
    parcel
}

impl<'a> Parcel<'a> {
    /// The calls in it, unless something is wrong with how it is written.
    pub fn sound_calls(&self) -> impl Iterator<Item = &Message<'a>> {
        let is_sound = |it: &&Message<'_>| self.breach.is_none() && it.breach.is_none();
        self.messages.iter().filter(|it| it.is(method::CALL)).filter(is_sound)
    }
}

/// Whether two names are one to Go's `encoding/json`, given that one of them is ASCII.
pub(crate) fn folds_to(written: &str, known: &str) -> bool {
    let fold = |character: char| match character {
        '\u{17f}' => 's',
        '\u{212a}' => 'k',
        _ => character.to_ascii_lowercase(),
    };
    written.chars().map(fold).eq(known.chars().map(fold))
}

/// This takes any depth, any number and half a surrogate pair, which only a call may not have.
fn is_json(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|text| serde_json::from_str::<IgnoredAny>(text).is_ok())
}

fn check_batch(text: &[u8]) -> Option<Breach> {
    let items = raw::items(text)?;
    let is_fit = (1..=MOST_BATCH_MESSAGES).contains(&items.len())
        && items.iter().all(|item| item.starts_with(b"{"));
    match (is_fit, is_fit || is_json(text)) {
        (true, _) => None,
        (_, true) => Some(Breach::Envelope("a batch must hold from 1 to 1,000 objects")),
        _ => Some(Breach::NotJson),
    }
}

fn check(message: &Message<'_>, is_plain: bool) -> Result<(), Breach> {
    let Message { members, params, .. } = message;
    check_keys(members, &["jsonrpc", "id", "method", "params", "result", "error"], is_plain)?;
    let Some(method) = message.method.as_deref() else {
        return match members.present("method") {
            Some(_) => Err(Breach::Envelope("the method must be a string")),
            None => Ok(()),
        };
    };
    if message.id.is_none() && members.present("id").is_some() {
        return Err(Breach::Envelope(
            "an id must be an integer below 2^53, or a string of up to 1 KiB",
        ));
    }
    let known: &[_] = match method {
        method::CALL => &["_meta", "name", "arguments", "task"],
        method::LIST => &["_meta", "cursor"],
        method::GET_TASK | method::TASK_RESULT => &["_meta", "taskId"],
        _ => return Ok(()),
    };
    check_keys(params, known, is_plain)?;
    check_keys(&message.meta, &[meta::VERSION, meta::CAPABILITIES], is_plain)?;
    if method == method::CALL { check_call(message, is_plain) } else { Ok(()) }
}

fn check_keys(members: &Members<'_>, known: &[&'static str], is_plain: bool) -> Result<(), Breach> {
    for (key, _) in members.iter().filter(|(key, _)| !known.contains(key)) {
        if let Some(known) = known.iter().find(|known| folds_to(key, known)) {
            return Err(Breach::CaseVariant(known));
        }
    }
    if is_plain {
        return Ok(());
    }
    let mut seen = HashSet::new();
    let repeat = members.iter().find(|(key, _)| !seen.insert(*key));
    repeat.map_or(Ok(()), |(key, _)| Err(Breach::RepeatedKey(key.to_owned())))
}

fn check_call(message: &Message<'_>, is_plain: bool) -> Result<(), Breach> {
    if message.id.is_none() {
        return Err(Breach::Envelope("a call must have an id"));
    }
    if message.tool().is_none() {
        return Err(Breach::Params("a call must have a string for \"name\""));
    }
    if is_plain {
        return Ok(());
    }
    let envelope = message.members.iter().filter(|&(key, _)| key != "params");
    let params = message.params.iter().map(|(key, value)| (value, key == "arguments"));
    for (value, is_arguments) in envelope.map(|(_, value)| (value, false)).chain(params) {
        return Err(match check_unambiguous(value) {
            Ok(()) => continue,
            // The validator refuses these too, and its report tells a model what to change.
            Err(Ambiguity::Malformed) if is_arguments => continue,
            Err(Ambiguity::Malformed) => Breach::Ambiguous(
                "the call holds half a surrogate pair, a number out of range or too many levels",
            ),
            Err(Ambiguity::Repeated(key)) => Breach::RepeatedKey(key),
            Err(Ambiguity::Reserved) => Breach::Ambiguous("a key is one that serde_json reserves"),
        });
    }
    Ok(())
}
