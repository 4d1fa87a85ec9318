//! Rewrites a private copy of a schema into one of the two dialects, where its author can have
//! meant only one thing. Admission then holds the copy to the whole policy.
//!
//! `walk` goes through the subschemas and copies only what changes, so a schema that needs nothing
//! costs one look at each keyword. `draft` reads `$schema`, `keywords` has the rules for one
//! subschema, and `links` keeps identifiers and references true. Whatever ends up in another place
//! is recorded in `moves`, by which errors and reports point into the schema as written.

mod draft;
mod keywords;
mod links;
mod moves;
mod walk;

use serde_json::Value;
use toolgate_core::refusal::BuildError;

pub use draft::Draft;
pub use moves::Moves;
use walk::Walk;

/// A schema that translation has changed.
pub struct Translation {
    /// The copy to admit.
    pub schema: Value,
    /// Leads from the copy to the schema as written.
    pub moves: Moves,
    /// One entry for each kind of change.
    pub changes: Vec<Change>,
}

/// One kind of change to a schema.
pub struct Change {
    /// What was done, as a sentence.
    pub what: &'static str,
    /// One of the places, in the schema as written.
    pub pointer: String,
    /// At how many places.
    pub count: usize,
}

/// The translation of `schema`, or `None` if it needs none.
///
/// # Errors
/// If the copy would be admitted only because it has lost a fault of `schema`.
pub fn translate(schema: &Value) -> Result<Option<Translation>, BuildError> {
    let mut walk = Walk::new(schema, None);
    let mut copy = walk.run()?;
    // A reference may come before the thing that it must follow.
    if walk.links.need_second_walk(&walk.moves) {
        walk = Walk::new(schema, Some((walk.links, walk.moves)));
        copy = walk.run()?;
    }
    let Walk { moves, changes, .. } = walk;
    Ok(copy.map(|schema| Translation { schema, moves: moves.reversed(), changes }))
}
