//! Turns the parts of a draft into records, once every node that they point at has an id.

use foldhash::HashMap;
use toolgate_core::program::{
    self, At, Bounds, Clause, Const, Digested, List, Member, PatternProperty, StringCheck, Table,
    Text, Types,
};

use super::{Cost, Packed, Pass, address};
use crate::ir::{ArrayRule, Logic, Node, NodeId, ObjectRule, Unevaluated, Values, bulk};

/// The large parts that have been written, by the address of their drafts, which nodes may share.
#[derive(Default)]
pub(super) struct Parts {
    long_names: HashMap<(usize, usize), Text>,
    values: HashMap<usize, At<program::Values>>,
    arrays: HashMap<usize, Packed<Option<At<program::ArrayRule>>>>,
    objects: HashMap<usize, Packed<Option<At<program::ObjectRule>>>>,
    pub has_budgeted_pattern: bool,
}

impl Pass<'_, '_> {
    /// The record for `draft`, the types that it accepts unconditionally, and its cost.
    pub(super) fn node_of(&mut self, draft: &Node<'_>) -> (program::Node, Types, Cost) {
        let (array, array_cost) = draft.array.map(|rule| self.array(rule)).unwrap_or_default();
        let (object, object_cost) = draft.object.map(|rule| self.object(rule)).unwrap_or_default();
        let is_budgeted = |check: &StringCheck| matches!(check, StringCheck::Pattern(pattern) if pattern.is_budgeted);
        let string_cost = Cost::limited_if(draft.string.iter().any(is_budgeted));
        self.parts.has_budgeted_pattern |= string_cost.is_limited;
        let (mut clauses, mut logic_cost) = (Vec::new(), Cost::default());
        for logic in draft.logic {
            let (packed, cost) = self.logic(logic);
            clauses.push(Clause { scope: logic.scope(), logic: packed });
            logic_cost = logic_cost.and(cost);
        }

        // A rule that turned out to accept everything constrains nothing.
        let draft =
            Node { array: array.and(draft.array), object: object.and(draft.object), ..*draft };
        let rules = [
            (Types::STRING, string_cost),
            (Types::ARRAY, array_cost),
            (Types::OBJECT, object_cost),
        ];
        let node = program::Node {
            types: draft.types,
            possible: draft.possible(),
            unchecked: Node { logic: &[], ..draft }.unconstrained(),
            with_logic: clauses.iter().fold(Types::NONE, |kinds, clause| kinds.or(clause.scope)),
            limited: rules
                .iter()
                .filter(|rule| rule.1.is_limited)
                .fold(Types::NONE, |kinds, rule| kinds.or(rule.0)),
            needs_parsing: clauses
                .iter()
                .filter(|clause| matches!(clause.logic, program::Logic::Unevaluated(_)))
                .fold(draft.values.map_or(Types::NONE, |values| values.scope), |kinds, clause| {
                    kinds.or(clause.scope)
                }),
            is_logic_limited: logic_cost.is_limited,
            values: draft.values.map(|values| self.values(values)),
            string: self.writer.list(draft.string.iter().copied()),
            number: self.writer.list(draft.number.iter().copied()),
            array,
            object,
            logic: self.writer.list(clauses),
            simplified: None,
        };
        let own = Cost { may_differ: !draft.logic.is_empty(), ..Cost::LEAF.and(string_cost) };
        (node, draft.unconstrained(), own.and(array_cost.or(object_cost)).and(logic_cost))
    }

    fn text(&mut self, name: &str) -> Text {
        if bulk(name) == 1 {
            return self.writer.text(name);
        }
        *self
            .parts
            .long_names
            .entry((address(name), name.len()))
            .or_insert_with(|| self.writer.text(name))
    }

    fn texts(&mut self, names: &[&str]) -> Vec<Text> {
        names.iter().map(|name| self.text(name)).collect()
    }

    fn nodes(
        &mut self,
        drafts: &[NodeId],
        join: fn(Cost, Cost) -> Cost,
    ) -> Packed<List<program::NodeId>> {
        let nodes: Vec<_> = drafts.iter().map(|&draft| self.node(draft)).collect();
        let cost = nodes.iter().map(|&(_, cost)| cost).fold(Cost::default(), join);
        (self.writer.list(nodes.into_iter().map(|(id, _)| id)), cost)
    }

    fn values(&mut self, draft: &Values<'_>) -> At<program::Values> {
        *self.parts.values.entry(address(draft)).or_insert_with(|| {
            let (mut strings, mut others) = (Vec::new(), Vec::new());
            for (value, position) in draft.listed.iter().zip(0..) {
                match value.packed {
                    Const::String(text) => strings.push((text, position)),
                    _ => others.push(Digested { digest: value.digest, position }),
                }
            }
            others.sort_by_key(|other| other.digest);
            let values = program::Values {
                listed: self.writer.list(draft.listed.iter().map(|value| value.packed)),
                others: self.writer.list(others),
                strings: Table::new(self.writer, strings),
                scope: draft.scope,
                is_const: draft.is_const,
            };
            self.writer.part(values)
        })
    }

    /// None if it accepts every array.
    fn array(&mut self, draft: &ArrayRule<'_>) -> Packed<Option<At<program::ArrayRule>>> {
        if let Some(&known) = self.parts.arrays.get(&address(draft)) {
            return known;
        }
        let ((prefix, prefix_cost), (rest, rest_cost)) =
            (self.nodes(draft.prefix, Cost::or), self.node(draft.rest));
        let mut cost = prefix_cost.or(rest_cost).and(Cost::limited_if(draft.unique));
        let contains = draft.contains.map(|contains| {
            let (node, contains_cost) = self.node(contains.node);
            cost = cost.and(contains_cost);
            program::Contains { node, count: contains.count }
        });
        let ArrayRule { length, unique, is_draft7_tuple, .. } = *draft;
        let is_vacuous = rest == program::NodeId::ANY
            && *draft == ArrayRule { rest: draft.rest, ..ArrayRule::ANY };
        let is_a_list = prefix.is_empty() && !unique && contains.is_none();
        let rule = program::ArrayRule {
            rest,
            length,
            is_a_list,
            prefix,
            unique,
            contains,
            is_draft7_tuple,
        };
        let packed = ((!is_vacuous).then(|| self.writer.part(rule)), cost);
        self.parts.arrays.insert(address(draft), packed);
        packed
    }

    /// None if it accepts every object.
    fn object(&mut self, draft: &ObjectRule<'_>) -> Packed<Option<At<program::ObjectRule>>> {
        const ANY: program::NodeId = program::NodeId::ANY;
        const MOST_SOUGHT: usize = 8;
        const MASK_BITS: usize = program::ObjectRule::MASK_BITS;
        if let Some(&known) = self.parts.objects.get(&address(draft)) {
            return known;
        }
        let (additional, mut cost) = self.node(draft.additional);
        let (names, names_cost) = Some(self.node(draft.names))
            .filter(|(id, _)| !id.plain().contains(Types::STRING))
            .unwrap_or((ANY, Cost { may_differ: draft.names != NodeId::ANY, ..Cost::default() }));
        cost = cost.or(names_cost);
        let mut declared = Vec::with_capacity(draft.properties.len() + draft.required.len());
        for &(name, node) in draft.properties {
            let (node, property_cost) = self.node(node);
            declared.push((self.text(name), Some(node)));
            cost = cost.or(property_cost);
        }
        let mut patterns = Vec::new();
        for &(pattern, node) in draft.patterns {
            let (node, pattern_cost) = self.node(node);
            patterns.push(PatternProperty { pattern, node });
            self.parts.has_budgeted_pattern |= pattern.is_budgeted;
            cost = cost.and(pattern_cost).and(Cost::limited_if(pattern.is_budgeted));
        }

        // A name need not be matched if that cannot change what its value must satisfy.
        let is_settled = names == ANY && patterns.iter().all(|pattern| pattern.node == ANY);
        let only = |declared: Option<_>| match declared {
            Some(node) if is_settled => node,
            None if is_settled && (patterns.is_empty() || additional == ANY) => additional,
            _ => program::NodeId::BY_NAME,
        };
        let required = self.texts(draft.required);
        let masked = &required[..required.len().min(MASK_BITS)];
        let bit = |name| {
            masked.iter().position(|&known| known == name).map_or(0, |position| 1 << position)
        };
        declared.extend(required.iter().map(|&name| (name, None)));
        let member = |(name, declared)| {
            (
                name,
                Member {
                    only: only(declared),
                    required_bit: bit(name),
                    property: declared.unwrap_or(program::NodeId::BY_NAME),
                },
            )
        };
        let members: Vec<_> = declared.into_iter().map(member).collect();

        let is_vacuous = members.is_empty()
            && patterns.is_empty()
            && only(None) == ANY
            && draft.length == Bounds::ANY;
        let (unlisted, required_mask) =
            (only(None), masked.iter().fold(0, |mask, _| mask << 1 | 1));
        let is_sparse = members.len() <= MOST_SOUGHT
            && unlisted == ANY
            && draft.length == Bounds::ANY
            && !cost.is_limited;
        let rule = (!is_vacuous).then(|| program::ObjectRule {
            is_sparse,
            needs_more_than_a_pass: draft.length != Bounds::ANY || required.len() > MASK_BITS,
            required: self.writer.list(required),
            patterns: self.writer.list(patterns),
            members: Table::new(self.writer, members),
            required_mask,
            unlisted,
            length: draft.length,
            additional,
            names,
        });
        let packed = (rule.map(|rule| self.writer.part(rule)), cost);
        self.parts.objects.insert(address(draft), packed);
        packed
    }

    fn logic(&mut self, draft: &Logic<'_>) -> Packed<program::Logic> {
        let mut list = |drafts, make: fn(_) -> program::Logic| {
            let (nodes, cost) = self.nodes(drafts, Cost::and);
            (make(nodes), cost)
        };
        match *draft {
            Logic::All(drafts) => list(drafts, program::Logic::All),
            Logic::Any(drafts) => list(drafts, program::Logic::Any),
            Logic::One(drafts) => list(drafts, program::Logic::One),
            Logic::Ref { node, location } => {
                let (node, cost) = self.node(node);
                (program::Logic::Ref(node, self.text(location)), cost)
            }
            Logic::For(_, node) => self.logic(&Logic::Ref { node, location: "" }),
            Logic::Not(node) => {
                let (node, cost) = self.node(node);
                (program::Logic::Not(node), cost)
            }
            Logic::If(condition, then, otherwise) => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|draft| self.node(draft));
                (
                    program::Logic::If(condition.0, then.0, otherwise.0),
                    condition.1.and(then.1).and(otherwise.1),
                )
            }
            Logic::Dependency(rule) => {
                let ((node, cost), required) = (self.node(rule.node), self.texts(rule.required));
                let (trigger, required) = (self.text(rule.trigger), self.writer.list(required));
                let rule = program::Dependency { trigger, required, node, keyword: rule.keyword };
                (program::Logic::Dependency(self.writer.part(rule)), cost)
            }
            Logic::UnevaluatedProperties(rule) | Logic::UnevaluatedItems(rule) => {
                self.unevaluated(rule)
            }
            Logic::Tagged(rule) => {
                let (cases, cost) = self.nodes(rule.cases, Cost::or);
                let (other, absent) = (self.node(rule.other), self.node(rule.absent));
                let (tag, values) = (self.text(rule.tag), self.values(rule.values));
                let rule = program::Tagged { tag, values, cases, other: other.0, absent: absent.0 };
                (program::Logic::Tagged(self.writer.part(rule)), cost.or(other.1).or(absent.1))
            }
        }
    }

    fn unevaluated(&mut self, draft: &Unevaluated<'_>) -> Packed<program::Logic> {
        let ((rest, mut cost), mut claims) = (self.node(draft.rest), Vec::new());
        for claim in draft.claims {
            let (when, covers) = (self.node(claim.when), self.node(claim.covers));
            claims.push(program::Claim { when: when.0, prefix: claim.prefix, covers: covers.0 });
            cost = cost.and(when.1).and(covers.1);
        }
        (
            program::Logic::Unevaluated(program::Unevaluated {
                claims: self.writer.list(claims),
                rest,
            }),
            cost,
        )
    }
}
