//! The requests that clients have cancelled lately.
//!
//! Over HTTP a cancellation is a request of its own, so it overtakes a call that waits for its list.

use quick_cache::UnitWeighter;
use quick_cache::sync::Cache;

use crate::guard::Caller;
use crate::message::{Id, Message, Parcel};

const MOST_REMEMBERED: u64 = 4096;

pub(super) struct Cancelled(Cache<(Caller, Id), ()>);

impl Cancelled {
    pub fn new() -> Self {
        Self(Cache::with_weighter(16, MOST_REMEMBERED, UnitWeighter))
    }

    /// Notes the cancellations in `parcel`.
    pub fn note(&self, session: Caller, parcel: &Parcel<'_>) {
        for id in parcel.messages.iter().filter_map(Message::cancelled) {
            self.0.insert((session, id), ());
        }
    }

    /// Whether `id` has been cancelled. That is then forgotten, since the id may be used again.
    pub fn take(&self, session: Caller, id: &Id) -> bool {
        self.0.remove(&(session, id.clone())).is_some()
    }

    /// [`take`](Self::take), for the request that `parcel` is.
    pub fn take_request(&self, session: Caller, parcel: &Parcel<'_>) -> bool {
        parcel.single().and_then(Message::request_id).is_some_and(|id| self.take(session, id))
    }
}
