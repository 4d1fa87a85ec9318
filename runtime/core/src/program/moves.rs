//! Where the parts of a translated schema were written.

use super::record::{Record, record};
use super::{At, List, Program, Text, Writer};
use crate::pointer;
use crate::printable::Printable;

record! {
    /// An edge of a tree whose root is 0: steps of a pointer, in a translation and as written.
    pub struct Move {
        parent: u32,
        translated: Text,
        child: u32,
        written: Text,
    }
}

impl Move {
    /// Adds these edges to a program, spelled as its reports spell pointers.
    pub fn write_all<'a>(
        edges: impl Iterator<Item = (u32, &'a str, u32, &'a str)>,
        writer: &mut Writer,
    ) -> At<List<Self>> {
        let shown = |steps| Printable::new(steps, usize::MAX).to_string();
        let mut edges: Vec<_> = edges
            .map(|(parent, from, child, to)| (parent, shown(from), child, shown(to)))
            .collect();
        edges.sort_unstable();
        let to_record = |(parent, from, child, to): (u32, String, u32, String)| Self {
            parent,
            translated: writer.text(&from),
            child,
            written: writer.text(&to),
        };
        let records: Vec<_> = edges.into_iter().map(to_record).collect();
        let list = writer.list(records);
        writer.part(list)
    }
}

impl Program {
    /// What a report's `pointer` into a translation is in the schema as written.
    pub(crate) fn written_pointer(&self, moves: At<List<Move>>, pointer: &str) -> String {
        let moves = self.get(moves);
        let key = |edge: Move| (edge.parent, self.text(edge.translated));
        pointer::relocate(pointer, 0, |parent, steps| {
            let edge = self.item(moves, self.bisect(moves, |edge| key(edge) < (parent, steps)))?;
            (key(edge) == (parent, steps)).then(|| (edge.child, self.text(edge.written)))
        })
    }
}
