//! The lines that wait behind a call, while the proxy asks for the list that the call needs.

use std::collections::VecDeque;
use std::mem;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::message::Id;

/// Past either of these, the client is held back.
const MOST_LINES: usize = 4096;
const MOST_BYTES: usize = 16 << 20;

/// One task adds lines, and another takes them.
#[derive(Default)]
pub(super) struct Backlog {
    state: Mutex<State>,
    added: Notify,
    removed: Notify,
}

#[derive(Default)]
struct State {
    /// The first stays until it has been dealt with, so that no later line passes it.
    entries: VecDeque<Entry>,
    bytes: usize,
    is_closed: bool,
}

struct Entry {
    line: Vec<u8>,
    id: Option<Id>,
    came_at: Instant,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting,
    Cancelled,
    Leaving,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.state.lock().entries.is_empty()
    }

    /// Adds a line, with its id if it is a request.
    pub async fn push(&self, line: &[u8], id: Option<&Id>) {
        let entry = Entry {
            line: line.into(),
            id: id.cloned(),
            came_at: Instant::now(),
            stage: Stage::Waiting,
        };
        {
            let mut state = self.state.lock();
            state.bytes += line.len();
            state.entries.push_back(entry);
        }
        self.added.notify_one();
        let is_full = |state: &State| state.entries.len() > MOST_LINES || state.bytes > MOST_BYTES;
        while is_full(&self.state.lock()) {
            self.removed.notified().await;
        }
    }

    /// Keeps the request `id` from the server if it still waits. Says whether its cancellation may go
    /// ahead, which it may not if that would put it before the request.
    pub fn cancel(&self, id: &Id) -> bool {
        let mut state = self.state.lock();
        match state.entries.iter_mut().find(|entry| entry.id.as_ref() == Some(id)) {
            Some(Entry { stage: Stage::Leaving, .. }) => return false,
            Some(entry) => entry.stage = Stage::Cancelled,
            None => {}
        }
        true
    }

    /// Keeps every request that waits from the server, and gives their ids.
    pub fn abandon(&self) -> Vec<Id> {
        let mut state = self.state.lock();
        let waiting = state.entries.iter_mut().filter(|entry| entry.stage == Stage::Waiting);
        let abandon = |entry: &mut Entry| {
            entry.stage = Stage::Cancelled;
            entry.id.take()
        };
        waiting.filter_map(abandon).collect()
    }

    /// No more lines will come.
    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.added.notify_one();
    }

    /// The first line and when it came, once there is one.
    pub async fn first(&self) -> Option<(Vec<u8>, Instant)> {
        loop {
            {
                let mut state = self.state.lock();
                if let Some(entry) = state.entries.front_mut() {
                    let first = (mem::take(&mut entry.line), entry.came_at);
                    state.bytes -= first.0.len();
                    return Some(first);
                }
                if state.is_closed {
                    return None;
                }
            }
            self.added.notified().await;
        }
    }

    /// Says whether the first line is still to go. From now on it cannot be cancelled here.
    pub fn release_first(&self) -> bool {
        let mut state = self.state.lock();
        let first = state.entries.front_mut();
        first.is_some_and(|entry| mem::replace(&mut entry.stage, Stage::Leaving) == Stage::Waiting)
    }

    pub fn remove_first(&self) {
        self.state.lock().entries.pop_front();
        self.removed.notify_one();
    }
}
