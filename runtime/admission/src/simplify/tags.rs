//! Finds what tells the branches of a union of objects apart.

use std::collections::BTreeMap;

use foldhash::HashMap;
use toolgate_core::program::{Logic, NodeId, ObjectRule, Table, Tagged, Types};

use super::Simplifier;

/// The branches that allow each value of a tag.
type Groups<'a> = BTreeMap<&'a str, Vec<NodeId>>;

impl<'a> Simplifier<'a> {
    /// The union as a choice by one member, if every branch limits that member to listed strings.
    pub(super) fn tagged(&mut self, branches: &[NodeId], is_exclusive: bool) -> Option<Logic<'a>> {
        let rules: Vec<_> =
            branches.iter().map(|&branch| self.drafts[branch].object).collect::<Option<_>>()?;
        let largest = |groups: &Groups<'_>| groups.values().map(Vec::len).max().unwrap_or(0);
        let smallest_rule = rules.iter().min_by_key(|rule| rule.members.entries.len())?;
        self.spend(smallest_rule.members.entries.len()).then_some(())?;
        let (tag, groups) = smallest_rule
            .properties()
            .filter_map(|(name, _)| {
                Some((name, self.groups(name, branches, &rules, is_exclusive)?))
            })
            .min_by_key(|(_, groups)| largest(groups))
            .filter(|(_, groups)| largest(groups) < branches.len())?;

        let mut unions = HashMap::default();
        let cases: Vec<_> = groups
            .iter()
            .map(|(&value, group)| {
                (
                    value,
                    *unions.entry(group).or_insert_with(|| {
                        toolgate_core::context::with_stack(|| self.union(group, is_exclusive))
                    }),
                )
            })
            .collect();
        let without_tag =
            branches.iter().zip(&rules).filter(|(_, rule)| !rule.required.contains(&tag));
        let absent = self
            .unsorted(&without_tag.map(|(&branch, _)| branch).collect::<Vec<_>>(), is_exclusive);
        let arena = self.drafts.arena;
        Some(Logic::Tagged(arena.alloc(Tagged { tag, cases: Table::new(arena, cases), absent })))
    }

    fn groups(
        &mut self,
        tag: &str,
        branches: &[NodeId],
        rules: &[&ObjectRule<'a>],
        is_exclusive: bool,
    ) -> Option<Groups<'a>> {
        let mut groups = Groups::new();
        let mut has_choices = false;
        for (&branch, rule) in branches.iter().zip(rules) {
            let schema = self.simplify(rule.property(tag)?);
            let schema = self.drafts[schema];
            let values = schema.values.filter(|values| values.scope.contains(Types::STRING))?;
            (self.spend(values.listed.len()) && schema.possible() == Types::STRING).then_some(())?;
            has_choices |= values.strings.entries.len() > 1;
            for value in values.strings.entries {
                groups.entry(value.name).or_default().push(branch);
            }
        }
        // Text can repeat the tag. A branch that allows both values must not hide that the second
        // one matches another branch too.
        let overlaps = groups.values().any(|group| group.len() > 1);
        (!(is_exclusive && has_choices && overlaps)).then_some(groups)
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
