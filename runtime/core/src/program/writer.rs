//! Makes a program, with one copy of each string, part and node.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{
    At, Const, Entry, FormatId, List, Member, Named, Node, NodeId, Pattern, Program, Record,
    Shortcut, Text, Types,
};
use crate::format::Format;
use crate::meter;
use crate::number::Num;
use crate::view::View;

/// A program under construction.
pub struct Writer {
    program: Program,
    nodes: Copies,
    parts: Copies,
    pool: Copies,
    by_type: SmallVec<[NodeId; 8]>,
}

/// Where each distinct run of bytes stands in one array, by its hash.
#[derive(Default)]
struct Copies {
    /// With the last round in which each was asked for.
    places: HashMap<u64, (Range<usize>, u32)>,
    round: u32,
    /// The bytes of the distinct runs that this round has asked for.
    used: usize,
}

impl Copies {
    /// Where `wanted` stands in `array`. If nowhere yet, it is taken to follow the array's end.
    fn find_or_add(&mut self, array: &[u8], wanted: &[u8]) -> usize {
        meter::count(1 + wanted.len() / 64);
        let mut hash = self.places.hasher().hash_one(wanted);
        loop {
            let at_the_end = (array.len()..array.len() + wanted.len(), u32::MAX);
            let (known, round) = self.places.entry(hash).or_insert(at_the_end);
            if array.get(known.clone()).is_none_or(|known| known == wanted) {
                if std::mem::replace(round, self.round) != self.round {
                    self.used += wanted.len();
                }
                return known.start;
            }
            hash = hash.wrapping_add(1);
        }
    }

    /// Starts a round, and gives what the last one used.
    fn next_round(&mut self) -> usize {
        self.round += 1;
        std::mem::take(&mut self.used)
    }

    /// Where the bytes from `start` on stand, once they are dropped if they are a second copy.
    fn share(&mut self, array: &mut Vec<u8>, start: usize) -> usize {
        let (earlier, new) = array.split_at(start);
        let found = self.find_or_add(earlier, new);
        if found < start {
            array.truncate(start);
        }
        found
    }
}

impl Default for Writer {
    fn default() -> Self {
        const AN_ORDINARY_TOOL: usize = 32;
        let copies = || Copies {
            places: HashMap::with_capacity_and_hasher(AN_ORDINARY_TOOL, <_>::default()),
            ..Copies::default()
        };
        let mut parts = Vec::with_capacity(AN_ORDINARY_TOOL * 64);
        // What a table's vacant slots lead to: an entry whose name is longer than any.
        parts.resize(Entry::<Member>::SIZE, u8::MAX);
        let program = Program {
            nodes: Vec::with_capacity(AN_ORDINARY_TOOL * Node::SIZE / 2).into(),
            parts: parts.into(),
            pool: String::with_capacity(AN_ORDINARY_TOOL * 8).into(),
            formats: Vec::new().into(),
        };
        let mut writer = Self {
            program,
            nodes: copies(),
            parts: copies(),
            pool: copies(),
            by_type: SmallVec::new(),
        };
        writer.node(Node::of_type(Types::ALL));
        writer.node(Node::of_type(Types::NONE));
        writer
    }
}

impl Writer {
    /// An offset or a length as a program stores it.
    pub(super) fn narrow(offset: usize) -> u32 {
        offset.try_into().expect("a schema's limits keep a catalog's program far below 4 GiB")
    }

    /// Makes room for a schema of so many `subschemas`.
    pub fn reserve(&mut self, subschemas: usize) {
        const BYTES_EACH: usize = 128;
        self.program.parts.to_mut().reserve(subschemas * BYTES_EACH);
        self.parts.places.reserve(subschemas);
        self.pool.places.reserve(subschemas);
    }

    /// What has been written so far.
    #[must_use]
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The bytes of the distinct records that were added since the last call, new or not.
    pub fn take_size(&mut self) -> usize {
        self.nodes.next_round() + self.parts.next_round()
    }

    /// The whole program.
    #[must_use]
    pub fn finish(mut self) -> Program {
        self.program.parts.to_mut().shrink_to_fit();
        self.program
    }

    /// Adds a string.
    pub fn text(&mut self, text: &str) -> Text {
        if text.is_empty() {
            return Text::new(0, 0);
        }
        let pool = self.program.pool.to_mut();
        let start = self.pool.find_or_add(pool.as_bytes(), text.as_bytes());
        if start == pool.len() {
            pool.push_str(text);
        }
        Text::new(Self::narrow(start), Self::narrow(text.len()))
    }

    /// Adds one record.
    pub fn part<T: Record>(&mut self, record: T) -> At<T> {
        self.list([record]).start
    }

    /// Adds a list of records.
    #[inline]
    pub fn list<T: Record>(&mut self, records: impl IntoIterator<Item = T>) -> List<T> {
        let mut records = records.into_iter().peekable();
        if records.peek().is_none() {
            return List::EMPTY;
        }
        let parts = self.program.parts.to_mut();
        let start = parts.len();
        for record in records {
            append(parts, record);
        }
        self.share_list(start)
    }

    /// Adds a compiled pattern.
    pub fn pattern(&mut self, pattern: &crate::pattern::Pattern<'_>) -> Pattern {
        let parts = self.program.parts.to_mut();
        let start = parts.len();
        parts.extend_from_slice(pattern.code);
        let code = self.share_list(start);
        Pattern { code, source: self.text(pattern.source), is_budgeted: pattern.is_budgeted() }
    }

    /// The list of all that has been appended to the parts from `start` on.
    fn share_list<T: Record>(&mut self, start: usize) -> List<T> {
        let parts = self.program.parts.to_mut();
        let length = Self::narrow((parts.len() - start) / T::SIZE);
        if length == 0 {
            return List::EMPTY;
        }
        List { start: At::new(Self::narrow(self.parts.share(parts, start))), length }
    }

    /// Adds a format.
    pub fn format(&mut self, format: Format) -> FormatId {
        let formats = self.program.formats.to_mut();
        let index = formats.iter().position(|&known| known == format).unwrap_or_else(|| {
            formats.push(format);
            formats.len() - 1
        });
        FormatId { index: Self::narrow(index) }
    }

    /// Adds a value whose depth the caller has bounded.
    pub fn constant(&mut self, value: View<'_>) -> Const {
        match value {
            View::Null => Const::Null,
            View::Bool(flag) => Const::Bool(flag),
            View::Number(number) => Const::Number(Num::of(number).canonical()),
            View::String(text) => Const::String(self.text(text)),
            View::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| self.constant(item.into())).collect();
                Const::Array(self.list(items))
            }
            View::Object(members) => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_unstable_by_key(|&(name, _)| name);
                let named = |(name, value): (&String, &serde_json::Value)| Named {
                    name: self.text(name),
                    value: self.constant(value.into()),
                };
                let members: Vec<_> = members.into_iter().map(named).collect();
                Const::Object(self.list(members))
            }
        }
    }

    /// Adds a node, and gives its position.
    pub fn node(&mut self, node: Node) -> usize {
        let nodes = self.program.nodes.to_mut();
        let start = nodes.len();
        append(nodes, node);
        self.nodes.share(nodes, start) / Node::SIZE
    }

    /// Keeps a position for a node that others must name before it can be written.
    pub fn reserve_node(&mut self) -> usize {
        let nodes = self.program.nodes.to_mut();
        append(nodes, Node::of_type(Types::NONE));
        nodes.len() / Node::SIZE - 1
    }

    /// Writes a node that was reserved.
    pub fn fill_node(&mut self, id: NodeId, node: Node) {
        let bytes = &mut self.program.nodes.to_mut()[id.index() * Node::SIZE..][..Node::SIZE];
        bytes.fill(0);
        node.write(bytes);
    }

    /// Adds the node that checks nothing but the type. Most are of this kind.
    pub fn node_of_type(&mut self, types: Types) -> NodeId {
        let known = self.by_type.iter().find(|id| id.plain() == types);
        known.copied().unwrap_or_else(|| {
            let id = NodeId::new(self.node(Node::of_type(types)), types, Shortcut::None);
            self.by_type.push(id);
            id
        })
    }
}

#[inline]
fn append<T: Record>(array: &mut Vec<u8>, record: T) {
    let start = array.len();
    array.resize(start + T::SIZE, 0);
    record.write(&mut array[start..start + T::SIZE]);
}
