//! The limits that a validation can reach.

/// How many levels of an instance validation follows.
pub const MAX_DEPTH: u32 = 128;

/// How many guards may be open at once.
pub(crate) const MAX_OPEN_GUARDS: u32 = 8192;

/// A limit that a validation reached. The instance is then refused, whatever encloses the place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The instance is nested deeper than [`MAX_DEPTH`].
    Depth,
    /// Subschemas are applied within each other too many times.
    Nesting,
    /// The stack ran low. This is final only where no larger one can be had.
    Stack,
    /// A pattern ran out of steps.
    PatternSteps,
}

/// The depth of the members or items of a container at `depth`.
pub(crate) fn descend(depth: u32) -> Result<u32, Limit> {
    if depth < MAX_DEPTH { Ok(depth + 1) } else { Err(Limit::Depth) }
}
