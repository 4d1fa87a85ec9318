//! Finds what tells the branches of a union of objects apart.

use foldhash::{HashMap, HashSet};

use super::Simplifier;
use crate::ir::{Constant, Logic, Node, NodeId, ObjectRule, Tagged, Types, Values};

/// How many unions within unions are searched for a tag.
const MOST_LEVELS: u32 = 4;

/// How many required names are searched for one.
const MOST_REQUIRED: usize = 64;

/// What a branch allows as one member. It may allow less, but never more.
#[derive(Default)]
struct Allowed<'a> {
    /// If so, it allows only `listed`. If not, it allows everything else.
    is_closed: bool,
    listed: Vec<Constant<'a>>,
    is_required: bool,
}

/// The branches that remain for each value of one member.
#[derive(Default)]
struct Groups<'a> {
    values: Vec<Constant<'a>>,
    cases: Vec<Vec<NodeId>>,
    other: Vec<NodeId>,
    absent: Vec<NodeId>,
    /// Whether some branch allows more than one value.
    has_choices: bool,
}

impl Groups<'_> {
    fn largest(&self) -> usize {
        self.cases.iter().chain([&self.other]).map(Vec::len).max().unwrap_or(0)
    }
}

impl<'a> Simplifier<'a> {
    /// The union as a choice by one member, if the value of some member rules out branches.
    pub(super) fn tagged(&mut self, branches: &[NodeId], is_exclusive: bool) -> Option<Logic<'a>> {
        let mut names = Vec::new();
        for &branch in [branches.first()?, branches.last()?] {
            self.tag_names(branch, MOST_LEVELS, &mut names);
        }
        names.sort_unstable();
        names.dedup();
        let (tag, groups) = names
            .into_iter()
            .filter_map(|name| Some((name, self.groups(name, branches)?)))
            .min_by_key(|(_, groups)| groups.largest())
            .filter(|(_, groups)| groups.largest() < branches.len())?;

        let mut unions = HashMap::default();
        let mut union = |group| {
            *unions.entry(group).or_insert_with(|| {
                let sorted = self.deeper(|simplifier| simplifier.union(group, is_exclusive));
                sorted.unwrap_or_else(|| self.unsorted(group, is_exclusive))
            })
        };
        let cases: Vec<_> = groups.cases.iter().map(|group| union(&group[..])).collect();
        let other = union(&groups.other);
        let arena = self.drafts.arena;
        let tagged = Logic::Tagged(arena.alloc(Tagged {
            tag,
            values: arena.alloc(Values::new(arena, &groups.values, Types::ALL)),
            cases: self.drafts.list(&cases),
            other,
            absent: self.unsorted(&groups.absent, is_exclusive),
        }));
        // Text can repeat the tag, and a branch that allows both values would hide that the second
        // matches another branch too. Under `oneOf` the scanner looks for repeats first.
        if is_exclusive && groups.has_choices && groups.largest() > 1 {
            let only = self.drafts.add_logic(tagged);
            return Some(Logic::One(self.drafts.list(&[only])));
        }
        Some(tagged)
    }

    /// Adds the members that `branch` limits to listed values.
    fn tag_names(&mut self, branch: NodeId, levels: u32, names: &mut Vec<&'a str>) {
        let node = self.drafts[branch];
        if let Some(rule) = node.object.filter(|rule| self.spend(rule.width() / 4)) {
            names.extend(
                rule.properties
                    .iter()
                    .copied()
                    .filter(|&(_, schema)| self.listed_by(schema).is_closed)
                    .map(|(name, _)| name),
            );
        }
        for logic in node.logic.iter().filter(|_| levels > 0) {
            match *logic {
                Logic::Tagged(tagged) => names.push(tagged.tag),
                Logic::For(_, inner) | Logic::Any(&[inner, ..]) | Logic::One(&[inner, ..])
                    if self.spend(1) =>
                {
                    self.tag_names(inner, levels - 1, names);
                }
                _ => {}
            }
        }
    }

    /// The scalars that `schema` is limited to, or that it excludes.
    fn listed_by(&mut self, schema: NodeId) -> Allowed<'a> {
        let schema = self.simplify(schema);
        let node = self.drafts[schema];
        let (list, is_closed) = match node.logic {
            [Logic::Not(inner)] if node.values.is_none() => (self.drafts[*inner], false),
            _ => (node, true),
        };
        let Some(values) = list.values.filter(|values| self.spend(values.bulk)) else {
            return Allowed::default();
        };
        let is_exact = if is_closed {
            values.scope.contains(list.types)
        } else {
            Node { values: None, ..list }.unconstrained().contains(values.kinds.and(values.scope))
        };
        if !is_exact
            || values
                .listed
                .iter()
                .any(|value| value.kind().intersects(Types::ARRAY.or(Types::OBJECT)))
        {
            return Allowed::default();
        }
        Allowed { is_closed, listed: values.listed.to_vec(), is_required: false }
    }

    /// What `branch` allows as the member `tag`.
    fn allowed(&mut self, branch: NodeId, tag: &str, levels: u32) -> Allowed<'a> {
        let node = self.drafts[branch];
        let mut own = node
            .object
            .and_then(|rule| rule.property(tag))
            .map(|schema| self.listed_by(schema))
            .unwrap_or_default();
        own.is_required = node
            .object
            .is_some_and(|rule| rule.required.iter().take(MOST_REQUIRED).any(|&name| name == tag));
        for logic in
            node.logic.iter().filter(|logic| levels > 0 && logic.scope().contains(Types::OBJECT))
        {
            if own.is_closed
                || !matches!(
                    logic,
                    Logic::For(..) | Logic::Any(_) | Logic::One(_) | Logic::Tagged(_)
                )
            {
                continue;
            }
            // An object passes through one of these nodes, so it is allowed by one of them.
            let mut any = Allowed { is_closed: true, listed: Vec::new(), is_required: true };
            let mut seen = HashSet::from_iter([NodeId::NEVER]);
            logic.for_each_node(|inner| {
                if any.is_closed && seen.insert(inner) {
                    let mut allowed = if self.spend(1) {
                        self.allowed(inner, tag, levels - 1)
                    } else {
                        Allowed::default()
                    };
                    any.is_closed &= allowed.is_closed;
                    any.is_required &= allowed.is_required;
                    any.listed.append(&mut allowed.listed);
                }
            });
            if any.is_closed {
                own = Allowed { is_required: own.is_required || any.is_required, ..any };
            }
        }
        own
    }

    fn groups(&mut self, tag: &str, branches: &[NodeId]) -> Option<Groups<'a>> {
        self.spend(branches.len()).then_some(())?;
        let mut groups = Groups::default();
        let mut positions = HashMap::default();
        for &branch in branches {
            let allowed = self.allowed(branch, tag, MOST_LEVELS);
            let mut listed = HashSet::default();
            for &value in &allowed.listed {
                listed.insert(*positions.entry(value).or_insert_with(|| {
                    groups.values.push(value);
                    groups.cases.push(groups.other.clone());
                    self.fuel = self.fuel.saturating_sub(groups.other.len());
                    groups.cases.len() - 1
                }));
                (self.fuel > 0).then_some(())?;
            }
            groups.has_choices |= !allowed.is_closed || listed.len() > 1;
            groups.absent.extend((!allowed.is_required).then_some(branch));
            if allowed.is_closed {
                for position in listed {
                    groups.cases[position].push(branch);
                }
            } else {
                self.spend(groups.cases.len()).then_some(())?;
                let cases = groups
                    .cases
                    .iter_mut()
                    .enumerate()
                    .filter(|(position, _)| !listed.contains(position));
                cases.for_each(|(_, group)| group.push(branch));
                groups.other.push(branch);
            }
        }
        Some(groups)
    }

    /// Whether no object can match two of `branches`, because one requires what the other forbids.
    /// `oneOf` can then stop at the first match.
    pub(super) fn are_disjoint_objects(&mut self, branches: &[NodeId]) -> bool {
        let rules: Option<Vec<_>> =
            branches.iter().map(|&branch| self.drafts[branch].object).collect();
        rules.is_some_and(|rules| {
            let required: usize = rules.iter().map(|rule| rule.required.len() + 1).sum();
            self.spend(required.saturating_mul(rules.len()) / 4)
                && rules.iter().enumerate().all(|(index, one)| {
                    rules[..index]
                        .iter()
                        .all(|other| self.excludes(one, other) || self.excludes(other, one))
                })
        })
    }

    fn excludes(&mut self, one: &ObjectRule<'a>, other: &ObjectRule<'a>) -> bool {
        one.required
            .iter()
            .any(|name| !self.member_types(one, name).intersects(self.member_types(other, name)))
    }

    fn member_types(&mut self, rule: &ObjectRule<'a>, name: &str) -> Types {
        let unmatched = if rule.patterns.is_empty() { rule.additional } else { NodeId::ANY };
        let schema = self.simplify(rule.property(name).unwrap_or(unmatched));
        self.drafts[schema].types
    }
}
