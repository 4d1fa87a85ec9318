//! Finds room for deep recursion.
//!
//! Work starts on the caller's stack, and uses only a small part of it. The rare job that needs more
//! starts over on a thread with a larger one. Moving at the point where room runs out would instead
//! cost a thread for every item of an array that happens to stand there.

use std::hint::black_box;
use std::{panic, ptr, thread};

/// What any caller is taken to have left.
pub const SAFE_BYTES: usize = 256 << 10;

/// How much stack a job may use, and where that starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    bytes: usize,
    /// Zero until the job first asks, which most never do.
    start: usize,
}

impl Allowance {
    pub const CALLER: Self = Self { bytes: SAFE_BYTES, start: 0 };

    #[inline(never)]
    pub fn is_spent(&mut self) -> bool {
        let marker = 0_u8;
        let here = ptr::from_ref(black_box(&marker)).addr();
        if self.start == 0 {
            self.start = here;
        }
        self.start.abs_diff(here) > self.bytes
    }
}

/// Runs `attempt` on ever larger stacks, until it says that it had enough.
#[cold]
pub(crate) fn retry(attempt: &mut (dyn FnMut(Allowance) -> bool + Send)) {
    // Only the pages that are touched take memory.
    for bytes in [16 << 20, 128 << 20, 1 << 30] {
        let mut had_enough = false;
        let allowance = Allowance { bytes: bytes - 4 * SAFE_BYTES, start: 0 };
        if !on_new_stack(bytes, &mut || had_enough = attempt(allowance)) || had_enough {
            return;
        }
    }
}

/// Runs `job` on a stack of so many `bytes`. False if the system has no thread to give.
pub fn on_new_stack(bytes: usize, job: &mut (dyn FnMut() + Send)) -> bool {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, job);
        thread
            .map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .is_ok()
    })
}
