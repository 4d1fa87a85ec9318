//! The members whose values tell the branches of a union apart.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::explain::{Explainer, Site};
use super::fault::{Fault, distinct};
use super::location::Segment;
use super::union::{Branch, MOST_ALTERNATIVES};
use crate::program::{Const, NodeId};
use crate::view::Json;

/// A member that several branches restrict to listed values.
pub(super) struct Tag<'a> {
    pub name: &'a str,
    /// Each such branch, with its schema for the member.
    pub users: Vec<(Branch, NodeId)>,
    pub values: Vec<Const>,
}

impl<'a> Explainer<'a> {
    /// The members that tell the `candidates` apart, the most widely used first.
    pub fn tags(&mut self, candidates: &[Branch]) -> Vec<Tag<'a>> {
        let program = self.program;
        let mut by_name = HashMap::<&str, Tag<'a>>::default();
        for &branch in candidates {
            let rules = self.rules(branch.1, false);
            for (name, node) in rules.iter().flat_map(|&rule| program.get(rule).properties(program))
            {
                let mut values = Vec::new();
                if self.outline().list(node, &mut values) {
                    let tag = by_name.entry(name).or_insert_with(|| Tag {
                        name,
                        users: Vec::new(),
                        values: Vec::new(),
                    });
                    if tag.users.last().is_none_or(|user| user.0 != branch) {
                        tag.users.push((branch, node));
                        tag.values.append(&mut values);
                    }
                }
            }
        }
        let tells_apart = |tag: &Tag<'_>| {
            tag.values.len() == 1 || tag.users.iter().any(|user| user.1 != tag.users[0].1)
        };
        let mut tags: Vec<_> = by_name
            .into_values()
            .filter(tells_apart)
            .map(|tag| Tag { values: distinct(tag.values), ..tag })
            .collect();
        tags.sort_unstable_by_key(|tag| {
            (Reverse(tag.users.len()), Reverse(tag.values.len()), tag.name)
        });
        tags
    }

    pub fn missing_tag<J: Json>(&mut self, tag: &Tag<'a>, site: &Site<'a, '_, J>) {
        let fault = &Fault::MissingTag { name: tag.name, values: &self.tag_values(tag, site) };
        let advice = self.on_missing(tag.name, site);
        self.advising(advice, |this| this.state(site, fault));
    }

    /// The values of `tag` that their own branches, and the object's other keywords, would take.
    pub fn tag_values<J: Json>(&mut self, tag: &Tag<'a>, object: &Site<'a, '_, J>) -> Vec<Const> {
        if self.trial.is_some() {
            return Vec::new();
        }
        let mut allowed = Vec::new();
        for &((_, branch), node) in &tag.users {
            let mut values = Vec::new();
            self.outline().list(node, &mut values);
            if allowed.len() < MOST_ALTERNATIVES {
                let nodes = self.member_schemas(branch, tag.name, object);
                values.retain(|&value| self.allows::<J>(&nodes, value));
            }
            allowed.append(&mut values);
        }
        let (path, depth) = (&object.path.then(Segment::Name(tag.name)), object.depth + 1);
        let member = &Site { path, depth, node: NodeId::ANY, outer: Some(object), ..*object };
        let allowed = self.allowed_values(distinct(allowed), member);
        if allowed.is_empty() { tag.values.clone() } else { allowed }
    }
}
