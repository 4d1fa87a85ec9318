//! Counts the steps of the engines and the compiler, so that a test can put a budget on them.
//!
//! Without the `meter` feature, which only this project's tests turn on, nothing is counted.

#[cfg(feature = "meter")]
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The steps that the whole process has left. None are counted while this is the largest number.
#[cfg(feature = "meter")]
static LEFT: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Counts `steps` of about the cost of reading a record.
///
/// # Panics
/// If they are more than is allowed, so that work without end fails at once.
#[cfg_attr(not(feature = "meter"), inline(always))]
#[cfg_attr(not(feature = "meter"), expect(unused_variables))]
pub fn count(steps: usize) {
    #[cfg(feature = "meter")]
    if LEFT.load(Relaxed) != usize::MAX && LEFT.fetch_sub(steps, Relaxed) < steps {
        allow(usize::MAX);
        panic!("the budget of steps is spent");
    }
}

/// Allows so many more `steps`, and gives how many were left.
#[cfg(feature = "meter")]
pub fn allow(steps: usize) -> usize {
    LEFT.swap(steps, Relaxed)
}
