//! Turns an admitted document into nodes, keyword for keyword.
//!
//! A subschema becomes one node for each dynamic scope that it is reached in, which resolves every
//! `$dynamicRef` ahead of time. Subschemas that nothing reaches are lowered too, for their errors.

mod cycles;
mod keywords;
mod schema;
mod scopes;
mod unevaluated;

use bumpalo::Bump;
use foldhash::HashMap;
use serde_json::Value;
use toolgate_core::program::{Pattern, Writer};
use toolgate_core::refusal::BuildError;

use self::scopes::{ScopeId, Scopes};
use crate::Asserted;
use crate::bounds::{MAX_SUBSCHEMAS, too_many_subschemas};
use crate::document::{Document, PositionId};
use crate::ir::{Drafts, Node, NodeId, ObjectRule, Values};
use crate::pattern::{self, Patterns};

/// What lowering writes to, beside the drafts. It serves every schema of a catalog.
pub(crate) struct Shared<'p> {
    pub writer: Writer,
    pub patterns: Patterns<'p>,
}

/// The nodes of `document`, and the one for its root.
pub(crate) fn lower<'a>(
    document: &Document<'a>,
    formats: Asserted<'_>,
    arena: &'a Bump,
    shared: &mut Shared<'_>,
) -> Result<(Drafts<'a>, NodeId), BuildError> {
    let (lowering, root) = Lowering::of_root(document, formats, arena, shared)?;
    Ok((lowering.drafts, root))
}

/// As [`lower`], and the node of each position, unless dynamic scopes give it several.
pub(crate) fn with_positions<'a>(
    document: &Document<'a>,
    arena: &'a Bump,
    shared: &mut Shared<'_>,
) -> Result<(Drafts<'a>, NodeId, Vec<Option<NodeId>>), BuildError> {
    let (lowering, root) = Lowering::of_root(document, Asserted::NONE, arena, shared)?;
    let node = |position: PositionId| match *document[position].value {
        Value::Bool(accepts) => Some(if accepts { NodeId::ANY } else { NodeId::NEVER }),
        _ => Some(lowering.first_node[position]?.1),
    };
    let mut nodes: Vec<_> = (0..document.len()).map(node).collect();
    for &(position, _) in lowering.other_nodes.keys() {
        nodes[position] = None;
    }
    Ok((lowering.drafts, root, nodes))
}

/// The nodes that `positions` reach, and one for an object that has each of them as a property,
/// named by its number.
pub(crate) fn as_properties<'a>(
    document: &Document<'a>,
    positions: &[PositionId],
    formats: Asserted<'_>,
    arena: &'a Bump,
    shared: &mut Shared<'_>,
) -> Result<(Drafts<'a>, NodeId), BuildError> {
    let mut lowering = Lowering::new(document, formats, arena, shared);
    // What a subschema means then depends on the way to it from the root.
    if document.resources.iter().any(|resource| !resource.dynamic_anchors.is_empty()) {
        lowering.node_at(0, Scopes::EMPTY);
    } else {
        for &id in positions {
            lowering.node_at(id, Scopes::EMPTY);
        }
    }
    lowering.complete(positions.iter().copied())?;
    let property = |&id: &PositionId| {
        (&*arena.alloc_str(&id.to_string()), lowering.node_at(id, Scopes::EMPTY))
    };
    let rule = ObjectRule::new(arena, positions.iter().map(property).collect(), &[]);
    let root = lowering.drafts.add_object(rule);
    Ok((lowering.drafts, root))
}

/// Where a node comes from, and what it says that the node itself does not record.
#[derive(Clone, Copy)]
struct Origin {
    node: NodeId,
    position: PositionId,
    scope: ScopeId,
    properties: Leftovers,
    items: Leftovers,
}

/// How a subschema treats the members or items that it does not name.
#[derive(Clone, Copy, Default)]
struct Leftovers {
    /// It has `additionalProperties` or `items`, even if as `true`.
    are_evaluated: bool,
    /// Its `unevaluatedProperties` or `unevaluatedItems`.
    unevaluated: Option<NodeId>,
}

struct Lowering<'a, 'l, 'p> {
    document: &'l Document<'a>,
    formats: Asserted<'l>,
    arena: &'a Bump,
    writer: &'l mut Writer,
    patterns: &'l mut Patterns<'p>,
    /// What has been written for a source or a list of values, by its address, as each may recur.
    written_patterns: HashMap<*const str, Pattern>,
    written_values: HashMap<*const Value, &'a Values<'a>>,
    pattern_budget: pattern::Budget,
    drafts: Drafts<'a>,
    /// In the order of their nodes. Those from `lowered` on are still to be filled in.
    origins: Vec<Origin>,
    lowered: usize,
    first_node: Vec<Option<(ScopeId, NodeId)>>,
    other_nodes: HashMap<(PositionId, ScopeId), NodeId>,
    scopes: Scopes<'a>,
    /// What reports call each target of a reference.
    locations: HashMap<PositionId, &'a str>,
    is_reachable: bool,
}

impl<'a, 'l, 'p> Lowering<'a, 'l, 'p> {
    /// The whole of `document`, and the node of its root.
    fn of_root(
        document: &'l Document<'a>,
        formats: Asserted<'l>,
        arena: &'a Bump,
        shared: &'l mut Shared<'p>,
    ) -> Result<(Self, NodeId), BuildError> {
        let mut lowering = Self::new(document, formats, arena, shared);
        let root = lowering.node_at(0, Scopes::EMPTY);
        lowering.complete(document.own_positions())?;
        Ok((lowering, root))
    }

    fn new(
        document: &'l Document<'a>,
        formats: Asserted<'l>,
        arena: &'a Bump,
        shared: &'l mut Shared<'p>,
    ) -> Self {
        Self {
            document,
            formats,
            arena,
            writer: &mut shared.writer,
            patterns: &mut shared.patterns,
            written_patterns: HashMap::default(),
            written_values: HashMap::default(),
            pattern_budget: pattern::Budget::default(),
            drafts: Drafts::new(arena, document.len()),
            origins: Vec::with_capacity(document.len()),
            lowered: 0,
            first_node: vec![None; document.len()],
            other_nodes: HashMap::default(),
            scopes: Scopes::new(document),
            locations: HashMap::default(),
            is_reachable: true,
        }
    }

    /// Fills in the nodes so far and all that they reach. Those of `others` that they do not reach
    /// follow, without their patterns and `unevaluated*`.
    fn complete(&mut self, others: impl Iterator<Item = PositionId>) -> Result<(), BuildError> {
        self.drain()?;
        let reachable = self.origins.len();
        self.is_reachable = false;
        for position in others {
            self.node_at(position, Scopes::EMPTY);
        }
        self.drain()?;
        self.refuse_cycles()?;
        self.resolve_unevaluated(reachable)
    }

    /// The node for `position` when it is reached in the scope `outer`. It is filled in later.
    fn node_at(&mut self, position: PositionId, outer: ScopeId) -> NodeId {
        if let Value::Bool(accepts) = *self.document[position].value {
            return if accepts { NodeId::ANY } else { NodeId::NEVER };
        }
        let scope = if self.is_reachable {
            self.scopes.enter(outer, self.document[position].resource)
        } else {
            outer
        };
        let known = match self.first_node[position] {
            Some((first, node)) if first == scope || !self.is_reachable => Some(node),
            Some(_) => self.other_nodes.get(&(position, scope)).copied(),
            None => None,
        };
        known.unwrap_or_else(|| {
            let node = self.drafts.add(Node::ANY);
            if self.first_node[position].get_or_insert((scope, node)).1 != node {
                self.other_nodes.insert((position, scope), node);
            }
            self.origins.push(Origin {
                node,
                position,
                scope,
                properties: Leftovers::default(),
                items: Leftovers::default(),
            });
            node
        })
    }

    fn drain(&mut self) -> Result<(), BuildError> {
        // A subschema is copied for each scope, with its lists, so their bulk is limited too.
        const MOST_COPIED_BYTES: usize = 256 << 20;
        let before = self.arena.allocated_bytes();
        while let Some(&origin) = self.origins.get(self.lowered) {
            let is_bloated = !self.other_nodes.is_empty()
                && self.arena.allocated_bytes() - before > MOST_COPIED_BYTES;
            if self.origins.len() > MAX_SUBSCHEMAS || self.scopes.is_overgrown() || is_bloated {
                return Err(too_many_subschemas(String::new()));
            }
            let (node, origin) = self.keywords(origin)?;
            self.drafts[origin.node] = node;
            self.origins[self.lowered] = origin;
            self.lowered += 1;
        }
        Ok(())
    }

    /// The origin of a node that stands for a subschema other than `true` or `false`.
    fn origin(&self, node: NodeId) -> Option<&Origin> {
        self.origins
            .binary_search_by_key(&node, |origin| origin.node)
            .ok()
            .map(|index| &self.origins[index])
    }
}
