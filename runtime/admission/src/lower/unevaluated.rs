//! Works out ahead of time what `unevaluatedProperties` and `unevaluatedItems` leave to themselves.
//!
//! No engine collects annotations. Each neighbouring subschema instead gets a *claim*: what it
//! evaluates, and a condition, itself a schema, under which it counts. Only what lies under
//! `anyOf`, `oneOf`, `if` or a dependency has a condition that can fail.

use foldhash::HashMap;
use toolgate_core::refusal::{BuildError, Code};

use super::cycles::in_place_postorder;
use super::{Leftovers, Lowering, Origin};
use crate::bounds::MAX_SUBSCHEMAS;
use crate::ir::{
    Claim, Constant, Logic, Node, NodeId, ObjectRule, StringCheck, Types, Unevaluated, Values,
};

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Properties,
    Items,
}

impl Side {
    fn of(self, origin: &Origin) -> Leftovers {
        if self == Self::Properties { origin.properties } else { origin.items }
    }
}

impl<'a> Lowering<'a, '_, '_> {
    /// Adds the keywords of the first `reachable` origins to their nodes.
    pub(super) fn resolve_unevaluated(&mut self, reachable: usize) -> Result<(), BuildError> {
        let mut work = 0;
        let mut names = HashMap::default();
        let mut additions = Vec::new();
        for index in 0..reachable {
            let origin = self.origins[index];
            for side in [Side::Properties, Side::Items] {
                let own = side.of(&origin);
                let Some(rest) =
                    own.unevaluated.filter(|&rest| rest != NodeId::ANY && !own.are_evaluated)
                else {
                    continue;
                };
                let claims = self.claims(origin.node, side, &mut names, &mut work);
                if work > 10 * MAX_SUBSCHEMAS {
                    let keyword = if side == Side::Properties {
                        "unevaluatedProperties"
                    } else {
                        "unevaluatedItems"
                    };
                    return Err(BuildError::new(
                        Code::Limit,
                        self.document.keyword_pointer(origin.position, keyword),
                        "the `unevaluated` keywords look through over a million subschemas in all",
                        "write the keyword once, in the definition that these schemas share",
                    ));
                }
                let rule = self
                    .arena
                    .alloc(Unevaluated { claims: self.arena.alloc_slice_copy(&claims), rest });
                let keyword = if side == Side::Properties {
                    Logic::UnevaluatedProperties
                } else {
                    Logic::UnevaluatedItems
                };
                additions.push((origin.node, keyword(rule)));
            }
        }
        for (node, keyword) in additions {
            self.drafts[node].logic =
                self.arena.alloc_slice_copy(&[self.drafts[node].logic, &[keyword]].concat());
        }
        Ok(())
    }

    /// `names` holds, for each node, the schema that matches the names of its `properties`.
    fn claims(
        &mut self,
        owner: NodeId,
        side: Side,
        names: &mut HashMap<NodeId, NodeId>,
        work: &mut usize,
    ) -> Vec<Claim> {
        let evaluates_all = |lowering: &Self, node| {
            let leftovers = lowering.origin(node).map(|origin| side.of(origin)).unwrap_or_default();
            node != owner && (leftovers.are_evaluated || leftovers.unevaluated.is_some())
        };
        // Cycles have been refused.
        let order = in_place_postorder(&self.drafts, [owner], |node| evaluates_all(self, node))
            .unwrap_or_default();
        let mut conditions = HashMap::from_iter([(owner, vec![NodeId::ANY])]);
        let mut claims = Vec::new();
        for node in order.into_iter().rev() {
            *work += 1;
            let Some(ways) = conditions.remove(&node).filter(|_| node > NodeId::NEVER) else {
                continue;
            };
            let when = match ways[..] {
                [only] => only,
                _ if ways.contains(&NodeId::ANY) => NodeId::ANY,
                _ => self.drafts.add_logic(Logic::Any(self.drafts.list(&ways))),
            };
            let claim = Claim { when, prefix: 0, covers: NodeId::ANY };
            if evaluates_all(self, node) {
                claims.push(claim);
                continue;
            }
            let before = claims.len();
            match (side, self.drafts[node].object, self.drafts[node].array) {
                (Side::Properties, Some(rule), _) => {
                    let declared = *names.entry(node).or_insert_with(|| self.names_of(rule));
                    let patterns = rule.patterns.iter().map(|&(pattern, _)| {
                        self.drafts.add(Node {
                            string: self.arena.alloc_slice_copy(&[StringCheck::Pattern(pattern)]),
                            ..Node::ANY
                        })
                    });
                    let covers = Some(declared)
                        .filter(|&declared| declared != NodeId::NEVER)
                        .into_iter()
                        .chain(patterns);
                    claims.extend(covers.map(|covers| Claim { covers, ..claim }));
                }
                (Side::Items, _, Some(rule))
                    if !rule.prefix.is_empty() || rule.contains.is_some() =>
                {
                    claims.push(Claim {
                        prefix: rule.prefix.len().try_into().unwrap_or(u32::MAX),
                        covers: rule.contains.map_or(NodeId::NEVER, |contains| contains.node),
                        ..claim
                    });
                }
                _ => {}
            }
            let edges = self.edges(node, when);
            *work += claims.len() - before + edges.len();
            for (inner, condition) in edges {
                conditions.entry(inner).or_default().push(condition);
            }
        }
        claims
    }

    fn names_of(&mut self, rule: &ObjectRule<'a>) -> NodeId {
        let names: Vec<_> = rule
            .properties
            .iter()
            .map(|&(name, _)| Constant::new(name.into(), self.writer))
            .collect();
        if names.is_empty() {
            return NodeId::NEVER;
        }
        self.drafts.add(Node {
            values: Some(self.arena.alloc(Values::new(self.arena, &names, Types::ALL))),
            ..Node::ANY
        })
    }

    /// The nodes whose annotations `node` keeps, each with its condition, if `node` counts `when`.
    ///
    /// A node that counts has passed, and so has every part that it cannot pass without.
    fn edges(&mut self, node: NodeId, when: NodeId) -> Vec<(NodeId, NodeId)> {
        let mut edges = Vec::new();
        for logic in self.drafts[node].logic {
            match *logic {
                Logic::Ref { .. } | Logic::All(_) => {
                    logic.for_each_node(|inner| edges.push((inner, when)));
                }
                Logic::Any(branches) | Logic::One(branches) => {
                    edges.extend(branches.iter().map(|&branch| (branch, self.both(when, branch))));
                }
                Logic::If(condition, then, otherwise) => {
                    let met = self.both(when, condition);
                    let unmet = self.drafts.add_logic(Logic::Not(condition));
                    edges.extend([
                        (condition, met),
                        (then, met),
                        (otherwise, self.both(when, unmet)),
                    ]);
                }
                Logic::Dependency(dependency) => {
                    let triggered = self.drafts.add_object(ObjectRule::new(
                        self.arena,
                        Vec::new(),
                        &[dependency.trigger],
                    ));
                    self.drafts[triggered].types = Types::OBJECT;
                    edges.push((dependency.node, self.both(when, triggered)));
                }
                Logic::Not(_)
                | Logic::UnevaluatedProperties(_)
                | Logic::UnevaluatedItems(_)
                | Logic::For(..)
                | Logic::Tagged(_) => {}
            }
        }
        edges
    }

    fn both(&mut self, first: NodeId, second: NodeId) -> NodeId {
        if first == NodeId::ANY {
            second
        } else {
            self.drafts.add_logic(Logic::All(self.drafts.list(&[first, second])))
        }
    }
}
