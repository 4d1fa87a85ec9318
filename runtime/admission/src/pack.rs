//! Copies the nodes that a schema uses into its program, one copy of each, and places the guards.
//!
//! A guard stands on every edge that closes a cycle, and in front of every node that has grown
//! heavy. Between two guards an engine therefore does a bounded amount of recursion, and checks one
//! value against a bounded number of nodes.

use std::hash::Hash;
use std::ptr;

use bumpalo::Bump;
use foldhash::{HashMap, HashSet};
use toolgate_core::context::with_stack;
use toolgate_core::program::{
    ArrayRule, Logic, Node, NodeId, NumberCheck, ObjectRule, Roots, StringCheck, Types, Values,
};

use crate::drafts::Drafts;
use crate::rewrite::MapNodes;
use crate::simplify::Simplifier;

/// The most nodes that may check any one value between guards.
const HEAVIEST: u32 = 48;

/// A node whose large parts have been shared already, so that their addresses identify them.
type NodeKey<'a> =
    (Types, [usize; 3], &'a [StringCheck<'a>], &'a [NumberCheck], &'a [Logic<'a>], Option<NodeId>);

/// Keeps one copy of each distinct `T`.
struct Shared<'a, T>(HashSet<&'a T>);

impl<'a, T: Eq + Hash> Shared<'a, T> {
    fn share(&mut self, arena: &'a Bump, part: T) -> &'a T {
        self.0.get(&part).copied().unwrap_or_else(|| {
            let part = &*arena.alloc(part);
            self.0.insert(part);
            part
        })
    }
}

pub(crate) struct Packer<'a> {
    nodes: Drafts<'a>,
    /// For each node, the most nodes that check one value from it to the next guards.
    weights: Vec<u32>,
    ids: HashMap<NodeKey<'a>, NodeId>,
    values: Shared<'a, Values<'a>>,
    arrays: Shared<'a, ArrayRule<'a>>,
    objects: Shared<'a, ObjectRule<'a>>,
}

impl<'a> Packer<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self {
            nodes: Drafts::new(arena, 0),
            weights: vec![0, 0],
            ids: HashMap::from_iter([
                (key(&Node::ANY), NodeId::ANY),
                (key(&Node::NEVER), NodeId::NEVER),
            ]),
            values: Shared(HashSet::default()),
            arrays: Shared(HashSet::default()),
            objects: Shared(HashSet::default()),
        }
    }

    pub fn pack(&mut self, mut source: Simplifier<'a>, root: NodeId) -> Roots {
        let mut pass = Pass::new(self, &mut source, None);
        let verdict = pass.node(root);
        let (scannable, states) = (!pass.has_budgeted_pattern, pass.states);
        let written = if source.has_changed {
            Pass::new(self, &mut source, Some(states)).node(root)
        } else {
            verdict
        };
        Roots { verdict, written, scannable }
    }

    pub fn finish(self) -> &'a [Node<'a>] {
        self.nodes.into_slice()
    }

    fn add(&mut self, node: &Node<'a>, weight: u32) -> NodeId {
        *self.ids.entry(key(node)).or_insert_with(|| {
            self.weights.push(weight);
            NodeId::new(self.nodes.add(*node).index(), node.unconstrained())
        })
    }

    fn guard(&self, target: NodeId) -> Node<'a> {
        Node { logic: self.nodes.arena.alloc_slice_copy(&[Logic::Guard(target)]), ..Node::ANY }
    }

    fn weight(&self, node: NodeId) -> u32 {
        self.weights[node.index()]
    }

    fn heaviest(&self, nodes: impl Iterator<Item = NodeId>) -> u32 {
        nodes.map(|node| self.weight(node)).max().unwrap_or(0)
    }

    fn array_weight(&self, rule: &ArrayRule<'_>) -> u32 {
        self.heaviest(rule.prefix.iter().copied().chain([rule.rest]))
            + self.heaviest(rule.contains.iter().map(|contains| contains.node))
    }

    fn object_weight(&self, rule: &ObjectRule<'_>) -> u32 {
        let by_name = self
            .heaviest(rule.properties().map(|(_, node)| node).chain([rule.additional, rule.names]));
        by_name + rule.patterns.iter().map(|&(_, node)| self.weight(node)).sum::<u32>()
    }

    fn logic_weight(&self, logic: &Logic<'_>) -> u32 {
        let (mut sum, mut most) = (0, 0);
        logic.for_each_node(|node| {
            (sum, most) = (sum + self.weight(node), most.max(self.weight(node)));
        });
        if matches!(logic, Logic::Tagged(_)) { most } else { sum }
    }
}

fn address<T>(part: Option<&T>) -> usize {
    part.map_or(0, |part| ptr::from_ref(part).addr())
}

fn key<'a>(node: &Node<'a>) -> NodeKey<'a> {
    (
        node.types,
        [address(node.values), address(node.array), address(node.object)],
        node.string,
        node.number,
        node.logic,
        node.simplified,
    )
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// Being packed. If something has come back to it meanwhile, this is the guard on that edge.
    Open(Option<NodeId>),
    Packed(NodeId),
}

/// Packs one form of one schema.
struct Pass<'a, 'p> {
    packer: &'p mut Packer<'a>,
    source: &'p mut Simplifier<'a>,
    /// The states that packing the simplified form ended with, if this packs the written one.
    simplified: Option<Vec<State>>,
    states: Vec<State>,
    /// Merged nodes have parts in common, which are packed once: these hold them by draft address.
    values: HashMap<usize, &'a Values<'a>>,
    arrays: HashMap<usize, (Option<&'a ArrayRule<'a>>, u32)>,
    objects: HashMap<usize, (Option<&'a ObjectRule<'a>>, u32)>,
    has_budgeted_pattern: bool,
}

impl<'a, 'p> Pass<'a, 'p> {
    fn new(
        packer: &'p mut Packer<'a>,
        source: &'p mut Simplifier<'a>,
        simplified: Option<Vec<State>>,
    ) -> Self {
        Self {
            packer,
            source,
            simplified,
            states: vec![State::Packed(NodeId::ANY), State::Packed(NodeId::NEVER)],
            values: HashMap::default(),
            arrays: HashMap::default(),
            objects: HashMap::default(),
            has_budgeted_pattern: false,
        }
    }

    fn node(&mut self, draft: NodeId) -> NodeId {
        let draft = if self.simplified.is_none() { self.source.simplify(draft) } else { draft };
        self.states.resize(self.source.drafts.len(), State::Unseen);
        match self.states[draft.index()] {
            State::Packed(id) | State::Open(Some(id)) => return id,
            State::Open(None) => {
                // Its target is filled in below, once there is one.
                let guard = self.packer.nodes.add(Node::NEVER);
                self.packer.weights.push(1);
                self.states[draft.index()] = State::Open(Some(guard));
                return guard;
            }
            State::Unseen => self.states[draft.index()] = State::Open(None),
        }
        let (node, weight) = with_stack(|| self.parts(&self.source.drafts[draft].clone()));
        let simplified =
            self.twin(draft).filter(|twin| self.packer.ids.get(&key(&node)) != Some(twin));
        let mut id = self.packer.add(&Node { simplified, ..node }, weight);
        if let State::Open(Some(guard)) = self.states[draft.index()] {
            self.packer.nodes[guard] = self.packer.guard(id);
        }
        if weight > HEAVIEST {
            id = self.packer.add(&self.packer.guard(id), 1);
        }
        self.states[draft.index()] = State::Packed(id);
        id
    }

    /// The packed, simplified form of a written node that has logic. A report asks it for verdicts.
    fn twin(&self, draft: NodeId) -> Option<NodeId> {
        match self.simplified.as_ref()?.get(self.source.simplified(draft)?.index())? {
            State::Packed(twin) => Some(*twin),
            State::Unseen | State::Open(_) => None,
        }
    }

    /// Packs what `draft` points at, leaving out the rules of types that it does not allow.
    fn parts(&mut self, draft: &Node<'a>) -> (Node<'a>, u32) {
        let arena = self.packer.nodes.arena;
        let allows = |kind| draft.types.intersects(kind);
        let values = draft.values.map(|values| {
            *self
                .values
                .entry(address(Some(values)))
                .or_insert_with(|| self.packer.values.share(arena, *values))
        });
        let string = if allows(Types::STRING) { draft.string } else { &[] };
        let number = if allows(Types::NUMBER) { draft.number } else { &[] };
        self.has_budgeted_pattern |= string
            .iter()
            .any(|check| matches!(check, StringCheck::Pattern(pattern) if pattern.is_budgeted()));
        let (array, array_weight) =
            draft.array.filter(|_| allows(Types::ARRAY)).map_or((None, 0), |rule| self.array(rule));
        let (object, object_weight) = draft
            .object
            .filter(|_| allows(Types::OBJECT))
            .map_or((None, 0), |rule| self.object(rule));
        let logic = &*arena.alloc_slice_fill_iter(
            draft.logic.iter().map(|logic| logic.map_nodes(arena, &mut |node| self.node(node))),
        );

        let node = Node { values, string, number, array, object, logic, ..*draft };
        let logic_weight: u32 = logic.iter().map(|logic| self.packer.logic_weight(logic)).sum();
        (node, 1 + array_weight.max(object_weight) + logic_weight)
    }

    fn array(&mut self, draft: &'a ArrayRule<'a>) -> (Option<&'a ArrayRule<'a>>, u32) {
        if let Some(&known) = self.arrays.get(&address(Some(draft))) {
            return known;
        }
        let arena = self.packer.nodes.arena;
        let rule = draft.map_nodes(arena, &mut |node| self.node(node));
        let packed = (
            (rule != ArrayRule::ANY).then(|| self.packer.arrays.share(arena, rule)),
            self.packer.array_weight(&rule),
        );
        self.arrays.insert(address(Some(draft)), packed);
        packed
    }

    fn object(&mut self, draft: &'a ObjectRule<'a>) -> (Option<&'a ObjectRule<'a>>, u32) {
        if let Some(&known) = self.objects.get(&address(Some(draft))) {
            return known;
        }
        let arena = self.packer.nodes.arena;
        let mut rule = draft.map_nodes(arena, &mut |node| self.node(node));
        if rule.names.plain().contains(Types::STRING) {
            rule.names = NodeId::ANY;
        }
        self.has_budgeted_pattern |= rule.patterns.iter().any(|(pattern, _)| pattern.is_budgeted());
        let packed = (
            (rule != ObjectRule::ANY).then(|| self.packer.objects.share(arena, rule)),
            self.packer.object_weight(&rule),
        );
        self.objects.insert(address(Some(draft)), packed);
        packed
    }
}
