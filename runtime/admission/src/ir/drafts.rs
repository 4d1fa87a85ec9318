//! The nodes of one schema while it is being compiled.

use std::ops::{Index, IndexMut};

use bumpalo::Bump;
use toolgate_core::meter;

use super::{ArrayRule, Logic, Node, NodeId, ObjectRule};

/// A table of nodes under construction. Unlike a program's, they may form cycles with no guard.
pub(crate) struct Drafts<'a> {
    pub arena: &'a Bump,
    nodes: Vec<Node<'a>>,
}

impl<'a> Drafts<'a> {
    pub fn new(arena: &'a Bump, expected: usize) -> Self {
        let mut nodes = Vec::with_capacity(expected + 2);
        nodes.extend([Node::ANY, Node::NEVER]);
        Self { arena, nodes }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn add(&mut self, node: Node<'a>) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    /// Adds a node that is nothing but `logic`.
    pub fn add_logic(&mut self, logic: Logic<'a>) -> NodeId {
        self.add(Node { logic: self.arena.alloc_slice_copy(&[logic]), ..Node::ANY })
    }

    /// Adds a node that is nothing but a rule for objects.
    pub fn add_object(&mut self, rule: ObjectRule<'a>) -> NodeId {
        self.add(Node { object: Some(self.arena.alloc(rule)), ..Node::ANY })
    }

    /// Adds a node that is nothing but a rule for arrays.
    pub fn add_array(&mut self, rule: ArrayRule<'a>) -> NodeId {
        self.add(Node { array: Some(self.arena.alloc(rule)), ..Node::ANY })
    }

    pub fn list(&self, nodes: &[NodeId]) -> &'a [NodeId] {
        self.arena.alloc_slice_copy(nodes)
    }
}

impl<'a> Index<NodeId> for Drafts<'a> {
    type Output = Node<'a>;

    fn index(&self, id: NodeId) -> &Node<'a> {
        meter::count(1);
        &self.nodes[id.index()]
    }
}

impl<'a> IndexMut<NodeId> for Drafts<'a> {
    fn index_mut(&mut self, id: NodeId) -> &mut Node<'a> {
        &mut self.nodes[id.index()]
    }
}
