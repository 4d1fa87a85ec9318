//! What one server has listed to each of its callers, and for how long that is believed.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use quick_cache::sync::Cache;
use toolgate_mcp::paging::Listed;
use toolgate_mcp::tasks::HandlerId;

use super::{Fault, Tool};
use crate::message::{Message, meta};
use parking_lot::Mutex;

/// No list is asked for twice within this time, unless the server says that it has changed.
pub(super) const LEAST_LIFETIME: Duration = Duration::from_secs(1);

/// Where a notification may never reach the proxy, no list is believed for longer.
const MOST_LIFETIME: Duration = Duration::from_mins(1);

const MOST_CALLERS: usize = 1024;

/// A digest of all that a server may tell one caller from another by. Its key is secret, so nobody
/// can make two callers collide, and no credential is kept.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Caller(pub u64);

impl Caller {
    pub fn of(traits: impl Hash) -> Self {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(KEY.hash_one(traits))
    }

    /// This caller, as it describes itself in `request`.
    fn in_request(self, request: &Message<'_>) -> Self {
        if !request.is_modern() {
            return self;
        }
        Self::of((self, INTRODUCTION.map(|key| request.meta.get(key))))
    }
}

/// The members of `_meta` by which a request that stands alone says who sends it.
pub(super) const INTRODUCTION: [&str; 3] = [meta::VERSION, meta::CAPABILITIES, meta::CLIENT];

/// One server: a child process, or whatever is behind a URL.
pub(crate) struct Upstream {
    /// Whose tasks these are, for a caller with no session of its own.
    pub handler: HandlerId,
    /// Whether the proxy sees every notification that a session gets.
    is_child: bool,
    /// How often the server has said that a list has changed.
    changes: AtomicU64,
    callers: Cache<Caller, Arc<Known>>,
}

impl Upstream {
    pub fn child() -> Self {
        Self { is_child: true, ..Self::remote() }
    }

    pub fn remote() -> Self {
        let callers = Cache::with_weighter(8, MOST_CALLERS as u64, quick_cache::UnitWeighter);
        Self { handler: HandlerId::unique(), is_child: false, changes: AtomicU64::new(0), callers }
    }

    /// A notification does not say whose list it means, so it outdates them all.
    pub fn note_change(&self) {
        self.changes.fetch_add(1, Relaxed);
    }

    pub(super) fn known(&self, caller: Caller, request: &Message<'_>) -> Arc<Known> {
        let new = || Ok::<_, std::convert::Infallible>(Arc::default());
        let Ok(known) = self.callers.get_or_insert_with(&caller.in_request(request), new);
        known
    }

    /// An empty list, for the pages that answer a request which is about to be sent.
    pub(super) fn start_list(&self, is_modern: bool) -> List {
        List {
            tools: HashMap::default(),
            bytes: 0,
            changes: self.changes.load(Relaxed),
            read_at: Instant::now(),
            lifetime: (is_modern || !self.is_child).then_some(MOST_LIFETIME),
            is_modern,
            is_second_look: false,
        }
    }

    pub(super) fn is_unchanged(&self, list: &List) -> bool {
        list.changes == self.changes.load(Relaxed)
    }

    pub(super) fn is_current(&self, list: &List) -> bool {
        self.is_unchanged(list) && !list.has_expired()
    }
}

/// What is known of one caller's list.
#[derive(Default)]
pub(crate) struct Known {
    pub(super) state: Mutex<State>,
    /// Held while the proxy asks for the list, so that concurrent calls wait for one answer.
    pub(super) asking: tokio::sync::Mutex<()>,
}

#[derive(Default)]
pub(super) struct State {
    pub list: Option<Arc<List>>,
    /// The pages that have passed so far, and the cursor of the next.
    pub draft: Option<(List, String)>,
    /// When and why the proxy last failed to get the list.
    pub failure: Option<(Instant, Fault)>,
}

#[derive(Clone)]
pub(crate) struct List {
    pub(super) tools: HashMap<Box<str>, Listed<Arc<Tool>>>,
    /// The size of its pages.
    pub(super) bytes: usize,
    changes: u64,
    pub(super) read_at: Instant,
    /// `None` if it holds until the server says otherwise.
    pub(super) lifetime: Option<Duration>,
    is_modern: bool,
    /// Whether it was asked for because a call did not fit the one before it.
    pub(super) is_second_look: bool,
}

impl List {
    /// Takes in a page of `bytes`, with the server's `ttlMs` for it.
    pub(super) fn add_page(
        &mut self,
        tools: impl Iterator<Item = Arc<Tool>>,
        bytes: usize,
        ttl: Duration,
    ) {
        for tool in tools {
            match self.tools.get_mut(&tool.name) {
                Some(listed) => listed.merge(&tool, Tool::have_same_schemas),
                None => drop(self.tools.insert(tool.name.clone(), Listed::new(tool))),
            }
        }
        self.bytes += bytes;
        self.read_at = Instant::now();
        if self.is_modern {
            self.lifetime = self.lifetime.min(Some(ttl.max(LEAST_LIFETIME)));
        }
    }

    pub(super) fn has_expired(&self) -> bool {
        self.lifetime.is_some_and(|lifetime| self.read_at.elapsed() >= lifetime)
    }

    pub(super) fn find(&self, name: &str) -> Result<&Arc<Tool>, Fault> {
        match self.tools.get(name) {
            None => Err(Fault::UnknownTool),
            Some(listed) if listed.is_conflicting => Err(Fault::ConflictingDefinitions),
            Some(listed) => Ok(&listed.tool),
        }
    }
}
