//! Where the parts of one schema stand in another.

use std::collections::BTreeMap;

use toolgate_core::pointer;
use toolgate_core::program::{At, List, Move, Writer};
use toolgate_core::refusal::BuildError;

/// Numbers a value of a schema, in the order of the walk. The root is 0.
pub(super) type Place = u32;

/// A tree of the steps that differ between two schemas, and of those that lead to them. Whole
/// pointers could take far more room than the schema.
#[derive(Default)]
pub struct Moves {
    steps: BTreeMap<(Place, String), (Place, String)>,
    /// Steps that hold only once the tree is reversed.
    aliases: Vec<((Place, String), (Place, String))>,
}

impl Moves {
    pub(super) fn len(&self) -> usize {
        self.steps.len() + self.aliases.len()
    }

    /// The steps `from` lead from `parent` to `child`, and are `to` in the other schema.
    pub(super) fn add(&mut self, parent: Place, child: Place, from: String, to: String) {
        self.steps.insert((parent, from), (child, to));
    }

    /// The steps `added`, which only the other schema has, stand for `from`.
    pub(super) fn alias(&mut self, parent: Place, child: Place, from: &str, added: &str) {
        self.aliases.push(((parent, added.to_owned()), (child, from.to_owned())));
    }

    pub(super) fn reversed(self) -> Self {
        let reverse = |((parent, from), (child, to))| ((parent, to), (child, from));
        let steps = self.steps.into_iter().map(reverse).chain(self.aliases).collect();
        Self { steps, aliases: Vec::new() }
    }

    /// `pointer`, which begins at `start`, in the other schema.
    pub(super) fn follow_from(&self, start: Place, pointer: &str) -> String {
        pointer::relocate(pointer, start, |place, steps| {
            self.steps.get(&(place, steps.to_owned())).map(|(child, to)| (*child, to.as_str()))
        })
    }

    /// What a pointer into the translation is in the schema as written.
    #[must_use]
    pub fn written(&self, pointer: &str) -> String {
        self.follow_from(0, pointer)
    }

    /// A refusal of the translation, as one of the schema as written.
    #[must_use]
    pub fn refusal(&self, error: &BuildError) -> BuildError {
        BuildError::new(error.code(), self.written(error.pointer()), error.message(), error.help())
    }

    /// Adds the tree to a program, for its reports.
    pub(crate) fn write(&self, writer: &mut Writer) -> Option<At<List<Move>>> {
        let steps = (self.steps.iter())
            .map(|((parent, from), (child, to))| (*parent, &**from, *child, &**to));
        (!self.steps.is_empty()).then(|| Move::write_all(steps, writer))
    }
}
