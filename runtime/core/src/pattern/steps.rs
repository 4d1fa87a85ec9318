//! What one match may still spend.

/// How many entries a list of paths that wait may have. This bounds the memory of a match.
const MOST_WAITING: usize = 1 << 20;

/// A step is an instruction, a character, or a comparison of two paths: a few nanoseconds.
pub(super) struct Steps {
    pub(super) left: u64,
}

/// The result of the match is unknown.
pub(super) struct OutOfSteps;

impl Steps {
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), OutOfSteps> {
        self.left = self.left.checked_sub(steps as u64).ok_or(OutOfSteps)?;
        Ok(())
    }
}

#[inline]
pub(super) fn check_waiting(entries: usize) -> Result<(), OutOfSteps> {
    if entries < MOST_WAITING { Ok(()) } else { Err(OutOfSteps) }
}
