//! Refuses references that come back to a schema without descending into the instance.

use toolgate_core::refusal::{BuildError, Code};

use super::Lowering;
use crate::ir::{Drafts, Logic, NodeId};

/// Visits the nodes that `roots` apply to the same instance, each after all that it applies.
/// Nodes that `is_leaf` are visited but not looked into.
///
/// # Errors
/// With the nodes of a cycle, in order.
pub(super) fn in_place_postorder(
    drafts: &Drafts<'_>,
    roots: impl IntoIterator<Item = NodeId>,
    is_leaf: impl Fn(NodeId) -> bool,
) -> Result<Vec<NodeId>, Vec<NodeId>> {
    let mut is_finished = foldhash::HashMap::default();
    let (mut order, mut open) = (Vec::new(), Vec::new());
    // `None` closes the innermost open node. A stack of our own lets chains be of any length.
    let mut pending: Vec<_> = roots.into_iter().map(Some).collect();
    pending.reverse();
    while let Some(next) = pending.pop() {
        match next.map(|node| (node, is_finished.get(&node))) {
            Some((_, Some(true))) => {}
            Some((node, Some(false))) => {
                return Err(open.into_iter().skip_while(|&outer| outer != node).collect());
            }
            Some((node, None)) => {
                is_finished.insert(node, false);
                open.push(node);
                pending.push(None);
                if !is_leaf(node) {
                    drafts[node]
                        .logic
                        .iter()
                        .for_each(|logic| logic.for_each_node(|inner| pending.push(Some(inner))));
                }
            }
            None => order.extend(open.pop().inspect(|&node| _ = is_finished.insert(node, true))),
        }
    }
    Ok(order)
}

impl Lowering<'_, '_, '_> {
    pub(super) fn refuse_cycles(&self) -> Result<(), BuildError> {
        let has_reference = |&node: &NodeId| {
            self.drafts[node].logic.iter().any(|logic| matches!(logic, Logic::Ref { .. }))
        };
        let roots = self.origins.iter().map(|origin| origin.node).filter(has_reference);
        let Err(cycle) = in_place_postorder(&self.drafts, roots, |_| false) else { return Ok(()) };
        let edges = cycle.iter().zip(cycle.iter().cycle().skip(1));
        let closing = edges.filter_map(|(&from, &to)| self.reference_between(from, to)).last();
        Err(BuildError::new(
            Code::ReferenceCycle,
            closing.unwrap_or_default(),
            "this reference comes back to itself without moving into a property or an item, so validation would never end",
            "put it under `properties` or `items`, or remove it",
        ))
    }

    /// The pointer of the document's own reference that leads from one node to the other.
    fn reference_between(&self, from: NodeId, to: NodeId) -> Option<String> {
        let origin = self
            .origin(from)
            .filter(|origin| self.document.own_positions().contains(&origin.position))?;
        let position = &self.document[origin.position];
        let wanted = self.origin(to)?.position;
        let references =
            [("$ref", position.reference), ("$dynamicRef", position.dynamic_reference)];
        let leads_there = |target| self.scopes.resolve(origin.scope, target) == wanted;
        let (keyword, _) =
            references.into_iter().find(|(_, target)| target.is_some_and(leads_there))?;
        Some(self.document.keyword_pointer(origin.position, keyword))
    }
}
