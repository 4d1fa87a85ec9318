//! Makes a schema that refers to other files of its build into one that stands alone.
//!
//! `library` knows every subschema of the files that were given, and what names them. `copy` then
//! writes the schema again, with each subschema that it reaches in another file among its own
//! definitions, and each reference as a pointer from its root. Any client can follow those, and the
//! definition holds no more than it uses. No file is read here.

mod copy;
mod library;

use self::library::Library;
use crate::diagnostic::{Diagnostic, Finding, Source};
use crate::read::Document;
use crate::read::entry::Entry;

/// How many times the size of a build's files the bundles of its bare schemas may take, beyond
/// [`FREE_BYTES`]. In a cycle of files, each holds a copy of every other.
const MOST_GROWTH: usize = 64;
const FREE_BYTES: usize = 1 << 20;

/// A reference that cannot be bundled.
struct Fault<'a> {
    source: &'a Source,
    /// The place in the bundle.
    pointer: Box<str>,
    finding: Finding,
}

/// Bundles the schemas of `entries`, which are all that a build holds. Gives the errors of each.
pub(crate) fn all<'a>(
    entries: &mut [(&'a Document, &mut Entry<'a>)],
    translates: bool,
) -> Vec<Vec<Diagnostic>> {
    let mut library = Library::new(translates);
    for (document, entry) in &*entries {
        entry.schemas().into_iter().flatten().for_each(|schema| library.add(document, schema));
    }
    let (room, mut used) = (FREE_BYTES + library.bytes.saturating_mul(MOST_GROWTH), 0);
    let bundle = |(_, entry): &mut (_, &mut Entry<'a>)| {
        let mut errors = Vec::new();
        for (side, schema) in entry.schemas().into_iter().enumerate() {
            let has_room = entry.is_tool || used <= room;
            match schema.map_or(Ok(None), |schema| library.bundle(schema, has_room)) {
                Ok(bundle) => {
                    used +=
                        bundle.as_ref().filter(|_| !entry.is_tool).map_or(0, |it| it.text.len());
                    entry.bundles[side] = bundle;
                }
                Err(Fault { source, pointer, finding }) => {
                    let range = finding.range.clone();
                    let finding = entry.at_pointer(side == 1, &pointer, finding);
                    errors.push(finding.at(range).in_source(source));
                }
            }
        }
        errors
    };
    entries.iter_mut().map(bundle).collect()
}
