//! Writes the nodes that a schema uses to its program, and places the guards.
//!
//! A guard stands on every edge that closes a cycle, and in front of every node that has grown
//! heavy. Between two guards an engine therefore does a bounded amount of recursion, and checks one
//! value against a bounded number of nodes.

mod parts;
mod shortcut;

use std::ptr;

use foldhash::HashMap;
use toolgate_core::program::{self, Clause, Logic, Roots, Shortcut, Types, Writer};

use self::parts::Parts;
use crate::ir::{Node, NodeId};
use crate::simplify::Simplifier;

/// The most nodes that may check any one value between guards.
const HEAVIEST: u32 = 48;

/// Writes both forms of the schema that starts at `root`.
pub(crate) fn pack(writer: &mut Writer, source: Simplifier<'_>, root: NodeId) -> Roots {
    pack_and_find(writer, source, root, &[]).0
}

/// Also gives the written form of each of the drafts `sought`, if the root leads to it.
pub(crate) fn pack_and_find(
    writer: &mut Writer,
    mut source: Simplifier<'_>,
    root: NodeId,
    sought: &[Option<NodeId>],
) -> (Roots, Vec<Option<program::NodeId>>) {
    writer.reserve(source.drafts.len());
    let mut pass = Pass::new(writer, &mut source, None);
    let verdict = pass.walk(root);
    let (scannable, mut written) = (!pass.parts.has_budgeted_pattern, verdict);
    if pass.source.has_changed {
        pass = Pass::new(pass.writer, pass.source, Some(pass.states));
        written = pass.walk(root);
    }
    let found = sought.iter().map(|&draft| pass.find(draft?)).collect();
    (Roots { verdict, written, scannable, moves: None }, found)
}

/// What checking a value against something may take.
#[derive(Clone, Copy, Default)]
struct Cost {
    /// The most nodes that check one value, from here to the next guards.
    weight: u32,
    /// Whether a limit can be reached.
    is_limited: bool,
    /// Whether anything from here on may differ between the two forms of the schema.
    may_differ: bool,
}

impl Cost {
    const LEAF: Self = Self { weight: 1, is_limited: false, may_differ: false };
    const GUARD: Self = Self { weight: 1, is_limited: true, may_differ: true };

    fn limited_if(is_limited: bool) -> Self {
        Self { is_limited, ..Self::default() }
    }

    /// Of two things that both check a value.
    fn and(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            is_limited: self.is_limited || other.is_limited,
            may_differ: self.may_differ || other.may_differ,
        }
    }

    /// Of two things of which only one does.
    fn or(self, other: Self) -> Self {
        Self { weight: self.weight.max(other.weight), ..self.and(other) }
    }
}

/// Something that has been written.
type Packed<T> = (T, Cost);

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// Being packed. If something has come back to it meanwhile, this is the guard on that edge.
    Open(Option<program::NodeId>),
    Packed(Packed<program::NodeId>),
}

/// What is left of a walk. A stack of our own lets chains be of any length.
#[derive(Clone, Copy)]
enum Task {
    Enter(NodeId),
    Leave(NodeId),
}

/// Packs one form of one schema.
struct Pass<'a, 'p> {
    writer: &'p mut Writer,
    source: &'p mut Simplifier<'a>,
    /// The states that packing the simplified form ended with, if this packs the written one.
    simplified: Option<Vec<State>>,
    /// For each draft, the one that is packed in its place.
    chosen: Vec<Option<NodeId>>,
    states: Vec<State>,
    /// Merged nodes have rules in common. This holds their addresses, and whether each is packed.
    rules: HashMap<usize, bool>,
    parts: Parts,
}

impl<'a, 'p> Pass<'a, 'p> {
    fn new(
        writer: &'p mut Writer,
        source: &'p mut Simplifier<'a>,
        simplified: Option<Vec<State>>,
    ) -> Self {
        let keep = |state: &State| match *state {
            State::Packed((_, cost)) if !cost.may_differ => *state,
            _ => State::Unseen,
        };
        let mut states = Vec::with_capacity(source.drafts.len());
        match &simplified {
            Some(earlier) => states.extend(earlier.iter().map(keep)),
            None => states.extend(
                [program::NodeId::ANY, program::NodeId::NEVER]
                    .map(|id| packed(id, Cost::default())),
            ),
        }
        Self {
            writer,
            source,
            simplified,
            chosen: Vec::new(),
            states,
            rules: HashMap::default(),
            parts: Parts::default(),
        }
    }

    fn walk(&mut self, root: NodeId) -> program::NodeId {
        let (mut tasks, mut waiting) =
            (Vec::with_capacity(self.source.drafts.len() + 4), Vec::new());
        tasks.push(Task::Enter(root));
        while let Some(task) = tasks.pop() {
            match task {
                Task::Enter(draft) => waiting.extend(self.enter(draft, &mut tasks)),
                Task::Leave(draft) => self.close(draft),
            }
            if tasks.is_empty()
                && let Some(draft) = waiting.pop()
            {
                self.open(draft, &mut tasks);
            }
        }
        self.node(root).0
    }

    fn find(&self, draft: NodeId) -> Option<program::NodeId> {
        let chosen = self.chosen.get(draft.index()).copied().flatten().unwrap_or(draft);
        match self.states.get(chosen.index())? {
            State::Packed((id, _)) => Some(*id),
            State::Unseen | State::Open(_) => None,
        }
    }

    /// Packs `draft` or plans to. Gives it back if it must wait for a rule that is being packed.
    fn enter(&mut self, draft: NodeId, tasks: &mut Vec<Task>) -> Option<NodeId> {
        let draft = self.choose(draft);
        let State::Unseen = self.states[draft.index()] else { return None };
        if let Some(types) = self.only_types(draft) {
            self.states[draft.index()] = packed(self.writer.node_of_type(types), Cost::LEAF);
            return None;
        }
        self.states[draft.index()] = State::Open(None);
        // If its own rule leads to it, that is a cycle too.
        if self.rules_of(draft).any(|rule| self.rules.get(&rule) == Some(&false)) {
            return Some(draft);
        }
        self.open(draft, tasks);
        None
    }

    /// The draft that stands for `draft` in this form.
    fn choose(&mut self, draft: NodeId) -> NodeId {
        if let Some(&Some(chosen)) = self.chosen.get(draft.index()) {
            return chosen;
        }
        let chosen = if self.simplified.is_none() { self.source.simplify(draft) } else { draft };
        self.states.resize(self.source.drafts.len(), State::Unseen);
        self.chosen.resize(self.source.drafts.len(), None);
        self.chosen[draft.index()] = Some(chosen);
        chosen
    }

    /// A draft without the rules of types that it does not allow.
    fn trimmed(&self, draft: NodeId) -> Node<'a> {
        let node = self.source.drafts[draft];
        let allows = |kind| node.types.intersects(kind);
        Node {
            string: if allows(Types::STRING) { node.string } else { &[] },
            number: if allows(Types::NUMBER) { node.number } else { &[] },
            array: node.array.filter(|_| allows(Types::ARRAY)),
            object: node.object.filter(|_| allows(Types::OBJECT)),
            ..node
        }
    }

    /// The types of a draft that asks nothing else. A lone `integer` needs a shortcut, so it is not one.
    fn only_types(&self, draft: NodeId) -> Option<Types> {
        let node = &self.source.drafts[draft];
        let splits_numbers = node.types.and(Types::NUMBER) == Types::INTEGER;
        (*node == Node::of_type(node.types) && !splits_numbers).then_some(node.types)
    }

    fn rules_of(&self, draft: NodeId) -> impl Iterator<Item = usize> + use<> {
        let node = self.trimmed(draft);
        [node.array.map(address), node.object.map(address)].into_iter().flatten()
    }

    /// Plans to pack all that `draft` points at, and then itself.
    fn open(&mut self, draft: NodeId, tasks: &mut Vec<Task>) {
        tasks.push(Task::Leave(draft));
        let (node, first) = (self.trimmed(draft), tasks.len());
        let mut is_new = |rule| !*self.rules.entry(rule).or_insert(false);
        if let Some(rule) = node.array.filter(|&rule| is_new(address(rule))) {
            tasks.extend(rule.nodes().map(Task::Enter));
        }
        if let Some(rule) = node.object.filter(|&rule| is_new(address(rule))) {
            tasks.extend(rule.nodes().map(Task::Enter));
        }
        for logic in node.logic {
            logic.for_each_node(|inner| tasks.push(Task::Enter(inner)));
        }
        tasks[first..].reverse();
    }

    fn close(&mut self, draft: NodeId) {
        let (mut node, plain, cost) = self.node_of(&self.trimmed(draft));
        self.rules.extend(self.rules_of(draft).map(|rule| (rule, true)));
        node.simplified = self.twin(draft).filter(|&twin| self.writer.program().node(twin) != node);
        let shortcut = shortcut::of(self.writer, &node, plain);
        let id = program::NodeId::new(self.writer.node(node), plain, shortcut);
        if let State::Open(Some(reserved)) = self.states[draft.index()] {
            let guard = self.guard(id);
            self.writer.fill_node(reserved, guard);
        }
        self.states[draft.index()] = if cost.weight > HEAVIEST {
            let guard = self.guard(id);
            let shortcut = Shortcut::Clause(guard.logic.start);
            packed(
                program::NodeId::new(self.writer.node(guard), Types::NONE, shortcut),
                Cost::GUARD,
            )
        } else {
            packed(id, cost)
        };
    }

    /// What an edge to `draft`, which has been entered, points at.
    fn node(&mut self, draft: NodeId) -> Packed<program::NodeId> {
        let (written, draft) = (draft, self.choose(draft));
        match self.states[draft.index()] {
            State::Packed((id, cost)) => {
                (id, Cost { may_differ: cost.may_differ || draft != written, ..cost })
            }
            State::Open(Some(guard)) => (guard, Cost::GUARD),
            State::Open(None) | State::Unseen => {
                // Its target is filled in once there is one.
                let guard =
                    program::NodeId::new(self.writer.reserve_node(), Types::NONE, Shortcut::None);
                self.states[draft.index()] = State::Open(Some(guard));
                (guard, Cost::GUARD)
            }
        }
    }

    fn guard(&mut self, target: program::NodeId) -> program::Node {
        program::Node {
            with_logic: Types::ALL,
            is_logic_limited: true,
            logic: self.writer.list([Clause { scope: Types::ALL, logic: Logic::Guard(target) }]),
            ..program::Node::of_type(Types::ALL)
        }
    }

    /// The packed, simplified form of a written node that has logic. A report asks it for verdicts.
    fn twin(&self, draft: NodeId) -> Option<program::NodeId> {
        match self.simplified.as_ref()?.get(self.source.simplified(draft)?.index())? {
            State::Packed((twin, _)) => Some(*twin),
            State::Unseen | State::Open(_) => None,
        }
    }
}

fn packed(id: program::NodeId, cost: Cost) -> State {
    let is_free = id == program::NodeId::ANY || id == program::NodeId::NEVER;
    State::Packed((
        id,
        if is_free { Cost { may_differ: cost.may_differ, ..Cost::default() } } else { cost },
    ))
}

fn address<T: ?Sized>(part: &T) -> usize {
    ptr::from_ref(part).addr()
}
