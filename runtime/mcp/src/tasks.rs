//! What each task has promised, kept until its result is fetched.
//!
//! `tasks/get` names no tool, and by then the tool's schema may have changed, so the promise is
//! recorded when the call returns its task. A result can be fetched any number of times, so records
//! leave only to make room.
//!
//! An id alone does not identify a task: handlers that share a gate may each count from one. Nor can
//! a fetch be tied to its handler, since stateless HTTP makes a new one for every request. So a fetch
//! is held to its own handler's record if there is one, and otherwise to every record of that id.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::contract::Promise;

/// Tells one handler, child process or session from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HandlerId(pub u64);

impl HandlerId {
    /// One that this process has not given out before.
    #[must_use]
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The task's id comes first, so that its records are neighbours.
type Key = (String, HandlerId);

pub(crate) struct Tasks {
    capacity: usize,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    records: BTreeMap<Key, Record>,
    by_last_use: BTreeMap<u64, Key>,
    clock: u64,
}

struct Record {
    promise: Promise,
    last_use: u64,
}

impl Tasks {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { capacity, table: Mutex::default() }
    }

    pub(crate) fn record(&self, task: &str, handler: HandlerId, promise: Promise) {
        let mut table = self.lock();
        table.put((task.to_owned(), handler), promise);
        if table.records.len() > self.capacity
            && let Some((_, stalest)) = table.by_last_use.pop_first()
        {
            table.records.remove(&stalest);
        }
    }

    /// The promises that the result of `task` must keep: none if the task is unknown.
    pub(crate) fn recall(&self, task: &str, handler: HandlerId) -> Vec<Promise> {
        let key = |handler| (task.to_owned(), handler);
        let mut table = self.lock();
        let keys = if table.records.contains_key(&key(handler)) {
            key(handler)..=key(handler)
        } else {
            key(HandlerId(0))..=key(HandlerId(u64::MAX))
        };
        let (keys, promises): (Vec<_>, Vec<_>) =
            table.records.range(keys).map(|(key, it)| (key.clone(), it.promise.clone())).unzip();
        for (key, promise) in keys.into_iter().zip(&promises) {
            table.put(key, promise.clone());
        }
        promises
    }

    fn lock(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Table {
    /// Stores a record as the most recently used.
    fn put(&mut self, key: Key, promise: Promise) {
        self.clock += 1;
        self.by_last_use.insert(self.clock, key.clone());
        if let Some(old) = self.records.insert(key, Record { promise, last_use: self.clock }) {
            self.by_last_use.remove(&old.last_use);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use toolgate::Validator;

    use super::*;

    fn promise_of(tool: &'static str) -> Promise {
        let validator = Validator::compile(&json!({})).unwrap();
        Promise::Structured { tool: tool.into(), validator, is_required: true }
    }

    fn tools(promises: &[Promise]) -> Vec<&str> {
        promises.iter().map(|promise| promise.check::<()>(None::<&[u8]>).unwrap_err().0).collect()
    }

    #[test]
    fn handlers_that_use_the_same_id_keep_their_own_promises() {
        let tasks = Tasks::new(8);
        let [first, second, stranger] = std::array::from_fn(|_| HandlerId::unique());
        tasks.record("1", first, promise_of("a"));
        tasks.record("1", second, promise_of("b"));
        tasks.record("10", first, promise_of("c"));
        assert_eq!(tools(&tasks.recall("1", first)), ["a"]);
        assert_eq!(tools(&tasks.recall("1", second)), ["b"]);
        assert_eq!(tools(&tasks.recall("1", stranger)), ["a", "b"]);
        assert!(tasks.recall("2", first).is_empty());
    }

    #[test]
    fn the_table_is_bounded_and_keeps_a_task_that_is_being_polled() {
        let tasks = Tasks::new(8);
        let handler = HandlerId::unique();
        tasks.record("polled", handler, promise_of("a"));
        for id in 0..100 {
            tasks.record(&id.to_string(), handler, Promise::Anything);
            assert_eq!(tools(&tasks.recall("polled", handler)), ["a"]);
        }
        let table = tasks.lock();
        assert_eq!((table.records.len(), table.by_last_use.len()), (8, 8));
    }
}
