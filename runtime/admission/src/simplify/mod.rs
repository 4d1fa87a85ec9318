//! Derives nodes that give the same verdicts with less work, for every engine at once.
//!
//! References disappear, `allOf` becomes one node, and a union is sorted by type and then by tag,
//! so that most instances meet a single branch.
//!
//! A node is simplified without its members and items, which keep pointing at the nodes as written
//! until `pack` asks for them. Every cycle passes through one of those, so the work always ends.

mod intersection;
mod tags;
mod union;

use foldhash::HashMap;

use crate::ir::{
    ArrayRule, Claim, Drafts, Logic, MapNodes, Node, NodeId, ObjectRule, StringCheck, Types,
    Unevaluated,
};

pub(crate) struct Simplifier<'a> {
    pub drafts: Drafts<'a>,
    /// How many of the drafts were there at the start. The later ones are simple already.
    written: usize,
    /// A node maps to itself while it is being simplified.
    simplified: HashMap<NodeId, NodeId>,
    /// The intersections that merging has asked for, by their sorted parts and the other way round.
    intersections: HashMap<&'a [NodeId], NodeId>,
    parts: HashMap<NodeId, &'a [NodeId]>,
    /// How much more may be copied. Without fuel nodes stay as written, so the output stays linear.
    fuel: usize,
    /// How many nodes and unions are being simplified within each other.
    depth: u32,
    /// Whether any node has been replaced.
    pub has_changed: bool,
}

impl<'a> Simplifier<'a> {
    pub fn new(drafts: Drafts<'a>) -> Self {
        Self {
            fuel: 4096 + 8 * drafts.len(),
            written: drafts.len(),
            drafts,
            simplified: HashMap::default(),
            intersections: HashMap::default(),
            parts: HashMap::default(),
            depth: 0,
            has_changed: false,
        }
    }

    /// A node that accepts the same instances as `id`.
    pub fn simplify(&mut self, id: NodeId) -> NodeId {
        let node = self.drafts[id];
        if node.logic.is_empty() {
            return if node == Node::ANY { NodeId::ANY } else { id };
        }
        if id.index() >= self.written && !self.parts.contains_key(&id) {
            return id;
        }
        if let Some(&known) = self.simplified.get(&id) {
            // `known` may have been under way then, and be finished now.
            return self.simplified.get(&known).copied().unwrap_or(known);
        }
        let result = self.deeper(|simplifier| {
            simplifier.has_changed = true;
            simplifier.simplified.insert(id, id);
            let mut parts = vec![simplifier.drafts.add(Node { logic: &[], ..node })];
            for logic in node.logic {
                simplifier.keyword(logic, &mut parts);
            }
            simplifier.intersect(&parts)
        });
        self.simplified.extend(result.map(|result| (id, result)));
        result.unwrap_or(id)
    }

    /// Recurses, unless that would be too deep for a small stack. What is left as written then gets
    /// its turn when `pack` comes to it.
    fn deeper(&mut self, work: impl FnOnce(&mut Self) -> NodeId) -> Option<NodeId> {
        const DEEPEST: u32 = 32;
        (self.depth < DEEPEST).then(|| {
            self.depth += 1;
            let result = work(self);
            self.depth -= 1;
            result
        })
    }

    /// What `id` has been simplified to, if it has logic and that has been asked for.
    pub fn simplified(&self, id: NodeId) -> Option<NodeId> {
        self.simplified.get(&id).copied()
    }

    /// Takes `cost` from the fuel, if there is that much.
    fn spend(&mut self, cost: usize) -> bool {
        self.fuel.checked_sub(cost).map(|left| self.fuel = left).is_some()
    }

    /// Adds to `parts` what an instance must satisfy because of `logic`.
    fn keyword(&mut self, logic: &Logic<'a>, parts: &mut Vec<NodeId>) {
        let arena = self.drafts.arena;
        let logic = logic.map_nodes(arena, &mut |node| self.simplify(node));
        parts.push(match logic {
            Logic::All(nodes) => return parts.extend(nodes),
            Logic::Ref { node, .. }
            | Logic::If(NodeId::ANY, node, _)
            | Logic::If(NodeId::NEVER, _, node) => node,
            Logic::If(_, then, otherwise) if then == otherwise => then,
            Logic::Any(branches) => self.union(branches, false),
            Logic::One(branches) => self.union(branches, true),
            Logic::Not(node) => self.complement(node),
            Logic::Dependency(rule) if rule.required.is_empty() && rule.node == NodeId::ANY => {
                NodeId::ANY
            }
            Logic::UnevaluatedProperties(rule) => {
                self.closed_object(rule).unwrap_or_else(|| self.drafts.add_logic(logic))
            }
            Logic::UnevaluatedItems(rule) => {
                self.closed_array(rule).unwrap_or_else(|| self.drafts.add_logic(logic))
            }
            Logic::If(..) | Logic::Dependency(_) | Logic::For(..) | Logic::Tagged(_) => {
                self.drafts.add_logic(logic)
            }
        });
    }

    fn complement(&mut self, id: NodeId) -> NodeId {
        let node = &self.drafts[id];
        let splits_numbers = node.types.and(Types::NUMBER) == Types::INTEGER;
        if node.unconstrained() == node.types && !splits_numbers {
            self.drafts.add(Node::of_type(Types::ALL.without(node.types)))
        } else {
            self.drafts.add_logic(Logic::Not(id))
        }
    }

    /// `unevaluatedProperties` as `additionalProperties`, if no claim depends on the instance.
    fn closed_object(&mut self, rule: &Unevaluated<'a>) -> Option<NodeId> {
        if is_vacuous(rule) {
            return Some(NodeId::ANY);
        }
        let (mut names, mut patterns) = (Vec::new(), Vec::new());
        for claim in rule.claims {
            match self.drafts[claim.covers] {
                _ if claim.when != NodeId::ANY => return None,
                Node { values: Some(values), .. } => {
                    self.spend(values.bulk).then_some(())?;
                    names.extend(
                        values.listed.iter().filter_map(|name| Some((name.text?, NodeId::ANY))),
                    );
                }
                Node { string: &[StringCheck::Pattern(pattern)], .. } => {
                    patterns.push((pattern, NodeId::ANY));
                }
                _ => return None,
            }
        }
        let arena = self.drafts.arena;
        let patterns = arena.alloc_slice_copy(&patterns);
        Some(self.drafts.add_object(ObjectRule {
            patterns,
            additional: rule.rest,
            ..ObjectRule::new(arena, names, &[])
        }))
    }

    /// `unevaluatedItems` as `items`, if no claim depends on the instance.
    fn closed_array(&mut self, rule: &Unevaluated<'a>) -> Option<NodeId> {
        if is_vacuous(rule) {
            return Some(NodeId::ANY);
        }
        let is_fixed = |claim: &Claim| claim.when == NodeId::ANY && claim.covers == NodeId::NEVER;
        let length = rule.claims.iter().map(|claim| claim.prefix as usize).max().unwrap_or(0);
        (rule.claims.iter().all(is_fixed) && self.spend(length)).then(|| {
            let prefix = self.drafts.arena.alloc_slice_fill_copy(length, NodeId::ANY);
            self.drafts.add_array(ArrayRule { prefix, rest: rule.rest, ..ArrayRule::ANY })
        })
    }
}

fn is_vacuous(rule: &Unevaluated<'_>) -> bool {
    rule.rest == NodeId::ANY
        || rule.claims.iter().any(|claim| claim.when == NodeId::ANY && claim.covers == NodeId::ANY)
}
