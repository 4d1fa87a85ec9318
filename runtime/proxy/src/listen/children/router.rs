//! Finds the HTTP stream for each message of a child, which has only one output.

use std::collections::{BTreeMap, HashMap, VecDeque};

use tokio::sync::mpsc::{self, Receiver, Sender};
use toolgate_mcp::errors::ErrorObject;
use toolgate_mcp::raw::{self, Members};

use crate::guard::Caller;
use crate::message::{Id, Message, Parcel, compose, meta, method};

/// How many messages may wait for a slow client before the child is held back.
const MOST_QUEUED: usize = 16;

/// How much is kept of what a session's child says while no stream is open.
const MOST_HELD_BYTES: usize = 1 << 20;

/// One message, on one line.
pub(super) struct Delivery {
    pub line: Vec<u8>,
    /// For a response, its error if it has one.
    pub outcome: Option<Result<(), ErrorObject>>,
}

/// What is waiting for a new stream, and where the rest will come.
pub(super) type Deliveries = (VecDeque<Delivery>, Receiver<Delivery>);

#[derive(Default)]
pub(super) struct Router {
    /// Whether callers share the child. Then the number of a request's stream stands in for its id
    /// and its progress token.
    is_shared: bool,
    next_number: u64,
    posts: BTreeMap<u64, Post>,
    by_id: HashMap<Id, u64>,
    by_token: HashMap<Id, u64>,
    /// The stream that a session has opened with GET.
    listener: Option<(u64, Sender<Delivery>)>,
    held: VecDeque<Delivery>,
    held_bytes: usize,
    /// A request that was given up may still be heard from, during those that were open then and the
    /// next one. This is the number of the one after.
    first_untainted: u64,
    first_caller: Option<Caller>,
    has_had_other_callers: bool,
}

/// The stream that answers one POST.
struct Post {
    sender: Sender<Delivery>,
    unanswered: Vec<Id>,
    tokens: Vec<Id>,
    takes_events: bool,
    is_subscription: bool,
    /// For a shared child, the id and the progress token as the caller wrote them.
    written: Option<[Vec<u8>; 2]>,
}

impl Router {
    pub fn new(is_shared: bool) -> Self {
        Self { is_shared, ..Self::default() }
    }

    pub fn note_caller(&mut self, caller: Caller) {
        self.has_had_other_callers |= *self.first_caller.get_or_insert(caller) != caller;
    }

    /// The id and the text under which `request` goes to a shared child, if it is opened next.
    pub fn disguise(&self, request: &Message<'_>) -> (Id, Vec<u8>) {
        let id = stand_in(self.next_number);
        let ids = request.members.iter().filter(|&(key, _)| key == "id");
        let tokens =
            request.meta.iter().filter(|&(key, it)| key == meta::PROGRESS && it != b"null");
        let text =
            raw::replace(request.text, ids.chain(tokens).map(|(_, old)| (old, id.to_string())));
        (id, text)
    }

    /// Opens the stream for the requests of `parcel`, which the child knows by `ids`.
    pub fn open(
        &mut self,
        parcel: &Parcel<'_>,
        ids: Vec<Id>,
        takes_events: bool,
    ) -> (u64, Deliveries) {
        let (number, sender, deliveries) = self.channel(takes_events);
        let tokens = parcel.messages.iter().filter_map(|it| it.meta.present(meta::PROGRESS));
        let tokens: Vec<_> = if self.is_shared {
            tokens.map(|_| stand_in(number)).collect()
        } else {
            tokens.filter_map(Id::read).collect()
        };
        let written = parcel.single().filter(|_| self.is_shared).map(|request| {
            [request.members.get("id"), request.meta.get(meta::PROGRESS)]
                .map(|it| it.unwrap_or_default().to_vec())
        });
        self.by_id.extend(ids.iter().map(|id| (id.clone(), number)));
        self.by_token.extend(tokens.iter().map(|token| (token.clone(), number)));
        let is_subscription = parcel.is("subscriptions/listen");
        self.posts.insert(
            number,
            Post { sender, unanswered: ids, tokens, takes_events, is_subscription, written },
        );
        (number, deliveries)
    }

    /// Opens the session's own stream, in place of any earlier one.
    pub fn open_listener(&mut self) -> (u64, Deliveries) {
        let (number, sender, deliveries) = self.channel(true);
        self.listener = Some((number, sender));
        (number, deliveries)
    }

    /// Ends a stream, and gives the requests that it has not answered.
    pub fn close(&mut self, number: u64) -> Vec<Id> {
        self.listener.take_if(|(it, _)| *it == number);
        let Some(post) = self.posts.remove(&number) else { return Vec::new() };
        for id in &post.unanswered {
            self.by_id.remove(id);
            self.first_untainted = self.next_number + 1;
        }
        for token in &post.tokens {
            self.by_token.remove(token);
        }
        post.unanswered
    }

    pub fn close_all(&mut self) {
        *self = Self { next_number: self.next_number, ..Self::new(self.is_shared) };
    }

    /// Takes the request `id` to be over. Its stream ends with the last of its requests.
    pub fn settle(&mut self, id: &Id) {
        let Some(number) = self.by_id.remove(id) else { return };
        let Some(post) = self.posts.get_mut(&number) else { return };
        post.unanswered.retain(|it| it != id);
        if post.unanswered.is_empty() {
            self.close(number);
        }
    }

    /// The stream for `message`, and the message as its client must see it.
    pub fn route(&mut self, message: &Message<'_>) -> Option<(u64, Sender<Delivery>, Delivery)> {
        if let Some(id) = message.response_id() {
            let (id, number) = self.request(id)?;
            let routed = self.to_post(number, message);
            self.settle(&id);
            return routed;
        }
        let related = self
            .related_to(message)
            .filter(|number| self.posts.get(number).is_some_and(|it| it.takes_events));
        if self.is_shared {
            return self.to_post(related.or_else(|| self.sole_request(message))?, message);
        }
        let latest = || {
            self.posts.iter().rev().find(|(_, post)| post.takes_events).map(|(number, _)| *number)
        };
        let is_news = message
            .method
            .as_ref()
            .is_some_and(|it| it.ends_with("/list_changed") || it.ends_with("/updated"));
        let post = related.or_else(|| latest().filter(|_| !is_news || self.listener.is_none()));
        if let Some(number) = post {
            return self.to_post(number, message);
        }
        let delivery = Delivery { line: compose::line(message.text), outcome: None };
        let Some((number, sender)) = self.listener.clone() else {
            self.hold(delivery);
            return None;
        };
        Some((number, sender, delivery))
    }

    /// The stream of the request that a notification names.
    fn related_to(&self, message: &Message<'_>) -> Option<u64> {
        if message.is(method::PROGRESS) {
            return self.by_token.get(&Id::read(message.params.get(meta::PROGRESS)?)?).copied();
        }
        let cancelled = message.cancelled().filter(|_| self.is_shared);
        let id = cancelled.or_else(|| Id::read(message.meta.get(meta::SUBSCRIPTION)?))?;
        self.request(&id).map(|(_, number)| number)
    }

    /// The request that the child means by `id`, and its stream. Some servers quote a number.
    fn request(&self, id: &Id) -> Option<(Id, u64)> {
        let found =
            self.by_id.get_key_value(id).or_else(|| self.by_id.get_key_value(&id.as_number()?));
        found.map(|(id, number)| (id.clone(), *number))
    }

    /// The request that a message which names none, such as a log line, must belong to. If it could
    /// be another caller's, it goes to nobody.
    fn sole_request(&self, message: &Message<'_>) -> Option<u64> {
        let is_addressed = [method::PROGRESS, method::CANCELLED, method::TASK_CHANGED]
            .iter()
            .any(|it| message.is(it))
            || message.meta.get(meta::SUBSCRIPTION).is_some();
        if is_addressed || self.has_had_other_callers {
            return None;
        }
        let mut requests = self.posts.iter().filter(|(_, post)| !post.is_subscription);
        let (&number, post) = requests.next().filter(|_| requests.next().is_none())?;
        (post.takes_events && number >= self.first_untainted).then_some(number)
    }

    fn to_post(
        &self,
        number: u64,
        message: &Message<'_>,
    ) -> Option<(u64, Sender<Delivery>, Delivery)> {
        let post = self.posts.get(&number)?;
        let line = match &post.written {
            Some(written) => compose::line(&undisguise(message, written)),
            None => compose::line(message.text),
        };
        let outcome =
            message.is_response().then(|| message.outcome().map(drop).map_err(ErrorObject::read));
        Some((number, post.sender.clone(), Delivery { line, outcome }))
    }

    fn hold(&mut self, delivery: Delivery) {
        self.held_bytes += delivery.line.len();
        self.held.push_back(delivery);
        while self.held_bytes > MOST_HELD_BYTES && self.held.len() > 1 {
            self.held_bytes -= self.held.pop_front().map_or(0, |oldest| oldest.line.len());
        }
    }

    fn channel(&mut self, takes_events: bool) -> (u64, Sender<Delivery>, Deliveries) {
        let (sender, receiver) = mpsc::channel(MOST_QUEUED);
        let mut held = VecDeque::new();
        if takes_events {
            (held, self.held_bytes) = (std::mem::take(&mut self.held), 0);
        }
        self.next_number += 1;
        (self.next_number - 1, sender, (held, receiver))
    }
}

/// From 1, since some servers take an id of 0 for none.
fn stand_in(number: u64) -> Id {
    Id::Number(number.cast_signed() + 1)
}

/// `message` with the caller's own id and progress token, wherever the child has put its stand-in.
fn undisguise(message: &Message<'_>, [id, token]: &[Vec<u8>; 2]) -> Vec<u8> {
    let result = message
        .members
        .get("result")
        .filter(|it| memchr::memmem::find(it, b"subscriptionId").is_some());
    let result_meta = result.and_then(Members::of).map(|it| it.object("_meta")).unwrap_or_default();
    let places = [
        (message.members.get("id"), id),
        (message.meta.get(meta::SUBSCRIPTION), id),
        (result_meta.get(meta::SUBSCRIPTION), id),
        (message.params.get("requestId").filter(|_| message.is(method::CANCELLED)), id),
        (message.params.get(meta::PROGRESS).filter(|_| message.is(method::PROGRESS)), token),
    ];
    raw::replace(message.text, places.into_iter().filter_map(|(old, new)| Some((old?, new))))
}
