//! Merges nodes that all apply, so that an object or array is visited once.

use foldhash::{HashMap, HashSet};

use super::Simplifier;
use crate::ir::{ArrayRule, Logic, MapNodes, Node, NodeId, ObjectRule, Types};

impl<'a> Simplifier<'a> {
    /// A node that accepts what all of the simplified `parts` do.
    pub(super) fn intersect(&mut self, parts: &[NodeId]) -> NodeId {
        let mut seen = HashSet::default();
        let parts: Vec<_> = parts
            .iter()
            .copied()
            .filter(|&part| self.drafts[part] != Node::ANY && seen.insert(part))
            .collect();
        match parts[..] {
            [] => return NodeId::ANY,
            [only] => return only,
            _ => {}
        }
        let mut merged = Node::ANY;
        let mut apart = Vec::new();
        for part in parts {
            match self.merge(&merged, &self.drafts[part].clone()) {
                Some(node) => merged = node,
                None => apart.push(part),
            }
        }
        if merged.types == Types::NONE {
            return NodeId::NEVER;
        }
        let rest = match apart[..] {
            [] => None,
            [node] => Some(Logic::Ref { node, location: "" }),
            _ => Some(Logic::All(self.drafts.list(&apart))),
        };
        merged.logic =
            self.drafts.arena.alloc_slice_copy(&[merged.logic, rest.as_slice()].concat());
        let merged = self.spread_over_cases(&merged).unwrap_or(merged);
        self.drafts.add(merged)
    }

    /// Moves a small rule for objects into each case of the tagged union beside it, so that an
    /// object is visited by its case alone.
    fn spread_over_cases(&mut self, node: &Node<'a>) -> Option<Node<'a>> {
        const MOST_COPIED: usize = 256;
        let (rule, &[Logic::Tagged(tagged)]) = (node.object?, node.logic) else { return None };
        let copied = (rule.width() + 1) * (tagged.cases.len() + 2);
        (copied <= MOST_COPIED && self.spend(copied)).then_some(())?;
        let (arena, shared) =
            (self.drafts.arena, self.drafts.add(Node { object: Some(rule), ..Node::ANY }));
        let (mut spread, mut is_whole) = (HashMap::default(), true);
        let logic = Logic::Tagged(tagged).map_nodes(arena, &mut |case| {
            *spread.entry(case).or_insert_with(|| {
                let both = self.deeper(|simplifier| simplifier.intersect(&[shared, case]));
                is_whole &= both.is_some();
                both.unwrap_or(case)
            })
        });
        is_whole.then(|| Node { object: None, logic: arena.alloc_slice_copy(&[logic]), ..*node })
    }

    fn merge(&mut self, left: &Node<'a>, right: &Node<'a>) -> Option<Node<'a>> {
        // Logic is copied into every node that it is merged with.
        let copied: usize = right.logic.iter().take(MOST_KEYWORDS).map(Logic::width).sum();
        if left.values.is_some() && right.values.is_some()
            || copied > MOST_KEYWORDS && !self.spend(copied)
        {
            return None;
        }
        Some(Node {
            types: left.types.and(right.types),
            values: left.values.or(right.values),
            string: self.joined(left.string, right.string)?,
            number: self.joined(left.number, right.number)?,
            logic: self.joined(left.logic, right.logic)?,
            array: match (left.array, right.array) {
                (Some(left), Some(right)) => Some(self.merge_arrays(left, right)?),
                (left, right) => left.or(right),
            },
            object: match (left.object, right.object) {
                (Some(left), Some(right)) => Some(self.merge_objects(left, right)?),
                (left, right) => left.or(right),
            },
        })
    }

    fn joined<T: Copy + PartialEq>(&mut self, left: &'a [T], right: &'a [T]) -> Option<&'a [T]> {
        if left.len() + right.len() > MOST_KEYWORDS {
            return None;
        }
        let mut all = left.to_vec();
        all.extend(right.iter().filter(|keyword| !left.contains(keyword)));
        Some(self.drafts.arena.alloc_slice_copy(&all))
    }

    fn merge_arrays(
        &mut self,
        left: &ArrayRule<'a>,
        right: &ArrayRule<'a>,
    ) -> Option<&'a ArrayRule<'a>> {
        let length = left.prefix.len().max(right.prefix.len());
        if left.contains.is_some() && right.contains.is_some() || !self.spend(length + 1) {
            return None;
        }
        let arena = self.drafts.arena;
        Some(arena.alloc(ArrayRule {
            prefix: arena.alloc_slice_fill_with(length, |index| {
                self.both(left.item(index), right.item(index))
            }),
            rest: self.both(left.rest, right.rest),
            is_draft7_tuple: false,
            length: left.length.and(right.length),
            unique: left.unique || right.unique,
            contains: left.contains.or(right.contains),
        }))
    }

    fn merge_objects(
        &mut self,
        left: &ObjectRule<'a>,
        right: &ObjectRule<'a>,
    ) -> Option<&'a ObjectRule<'a>> {
        // A pattern takes members away from its own rule's `additional` only, so the other rule
        // must have nothing there.
        let clashes = |simplifier: &mut Self, one: &ObjectRule<'_>, other: &ObjectRule<'_>| {
            !one.patterns.is_empty()
                && (simplifier.simplify(other.additional) != NodeId::ANY
                    || simplifier.simplify(one.additional) != NodeId::ANY
                        && (!other.patterns.is_empty()
                            || other
                                .properties
                                .iter()
                                .any(|(name, _)| one.property(name).is_none())))
        };
        if left.width() + right.width() >= MOST_MEMBERS
            || !self.spend(left.bulk() + right.bulk() + 1)
            || clashes(self, left, right)
            || clashes(self, right, left)
        {
            return None;
        }
        let arena = self.drafts.arena;
        let schema_of =
            |rule: &ObjectRule<'_>, name| rule.property(name).unwrap_or(rule.additional);
        let only_right = right.properties.iter().filter(|(name, _)| left.property(name).is_none());
        let properties: Vec<_> = left
            .properties
            .iter()
            .chain(only_right)
            .map(|&(name, _)| (name, self.both(schema_of(left, name), schema_of(right, name))))
            .collect();
        let mut seen = HashSet::default();
        let required: Vec<_> = left
            .required
            .iter()
            .chain(right.required)
            .copied()
            .filter(|&name| seen.insert(name))
            .collect();
        Some(arena.alloc(ObjectRule {
            patterns: arena.alloc_slice_copy(&[left.patterns, right.patterns].concat()),
            additional: self.both(left.additional, right.additional),
            names: self.both(left.names, right.names),
            length: left.length.and(right.length),
            ..ObjectRule::new(arena, properties, &required)
        }))
    }

    /// The schema of a member or item that two rules speak of. It is simplified when it is needed,
    /// and the same parts always give the same node, which is what closes a recursive merge.
    fn both(&mut self, left: NodeId, right: NodeId) -> NodeId {
        if left == NodeId::NEVER || right == NodeId::NEVER {
            return NodeId::NEVER;
        }
        let flatten = |node: &NodeId| {
            self.parts.get(node).map_or_else(|| vec![*node], |parts| parts.to_vec())
        };
        let mut parts: Vec<_> = [left, right]
            .iter()
            .flat_map(flatten)
            .filter(|&part| self.drafts[part] != Node::ANY)
            .collect();
        parts.sort_unstable();
        parts.dedup();
        self.fuel = self.fuel.saturating_sub(parts.len().saturating_sub(2));
        match parts[..] {
            [] => NodeId::ANY,
            [only] => only,
            _ => self.intersections.get(&parts[..]).copied().unwrap_or_else(|| {
                let parts = self.drafts.list(&parts);
                let node = self.drafts.add_logic(Logic::All(parts));
                self.intersections.insert(parts, node);
                self.parts.insert(node, parts);
                node
            }),
        }
    }
}

/// Longer lists are left where they are, or a chain of references would copy them at every link.
const MOST_KEYWORDS: usize = 16;
const MOST_MEMBERS: usize = 1024;
