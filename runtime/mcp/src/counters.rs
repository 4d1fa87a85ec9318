//! How many calls went which way.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;

/// What has been seen so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counters {
    /// Calls, valid or not, to a tool whose schemas all have generated code.
    pub generated: u64,
    /// Calls, valid or not, to a tool with a schema that was compiled at run time.
    pub fallback: u64,
    /// Calls and task results that were rejected or, when observing, would have been.
    pub rejected: u64,
    /// Calls that were repaired or, when observing, would have been.
    pub repaired: u64,
}

/// The live form of [`Counters`].
#[derive(Default)]
pub(crate) struct Tally {
    generated: AtomicU64,
    fallback: AtomicU64,
    rejected: AtomicU64,
    repaired: AtomicU64,
}

impl Tally {
    pub(crate) fn count_call(&self, is_generated: bool) {
        let counter = if is_generated { &self.generated } else { &self.fallback };
        counter.fetch_add(1, Relaxed);
    }

    pub(crate) fn count_rejection(&self) {
        self.rejected.fetch_add(1, Relaxed);
    }

    pub(crate) fn count_repair(&self) {
        self.repaired.fetch_add(1, Relaxed);
    }

    pub(crate) fn read(&self) -> Counters {
        Counters {
            generated: self.generated.load(Relaxed),
            fallback: self.fallback.load(Relaxed),
            rejected: self.rejected.load(Relaxed),
            repaired: self.repaired.load(Relaxed),
        }
    }
}
