//! Differences in the keywords of two variants that are compared as a whole, such as bounds.

use serde_json::Value;
use toolgate_core::program::Types;

use super::{NEW, OLD, Site, Walk, Weight, is_copy};
use crate::diff::fuel::Spent;
use crate::diff::places::Variant;
use crate::diff::solver::{Term, Terms};
use crate::diff::wording;

/// The keywords that say one thing together, by the kind of value that they say it of.
const TOPICS: [(Types, &[&str]); 17] = [
    (Types::NUMBER, &["minimum", "exclusiveMinimum"]),
    (Types::NUMBER, &["maximum", "exclusiveMaximum"]),
    (Types::NUMBER, &["multipleOf"]),
    (Types::STRING, &["minLength"]),
    (Types::STRING, &["maxLength"]),
    (Types::STRING, &["pattern"]),
    (Types::ARRAY, &["minItems"]),
    (Types::ARRAY, &["maxItems"]),
    (Types::ARRAY, &["uniqueItems"]),
    (Types::ARRAY, &["contains", "minContains", "maxContains"]),
    (Types::ARRAY, &["unevaluatedItems"]),
    (Types::OBJECT, &["minProperties"]),
    (Types::OBJECT, &["maxProperties"]),
    (Types::OBJECT, &["propertyNames"]),
    (Types::OBJECT, &["dependencies", "dependentRequired", "dependentSchemas"]),
    (Types::ALL, &["not"]),
    (Types::ALL, &["if", "then", "else"]),
];

/// The terms of a variant's keywords.
pub struct Keywords(Vec<(&'static str, Term)>);

type Written<'a> = Vec<(&'static str, &'a Value)>;

impl Keywords {
    pub fn of(variant: &Variant<'_>, terms: &mut Terms<'_>) -> Self {
        let nodes = variant.parts.iter().filter_map(|&part| variant.version.nodes[part]);
        Self(nodes.flat_map(|node| terms.keywords(node)).collect())
    }

    /// The values that these `keywords` allow.
    pub fn term(&self, keywords: &[&str], terms: &mut Terms<'_>) -> Term {
        terms.all(self.0.iter().filter(|it| keywords.contains(&it.0)).map(|it| it.1))
    }
}

impl Walk<'_, '_> {
    /// Notes a `oneOf` that takes the place of an `anyOf`, or the other way round.
    pub(super) fn exclusion(&mut self, site: &Site, variants: [&[Variant<'_>]; 2]) {
        let [Some(old), Some(new)] = variants.map(<[_]>::first) else { return };
        let count = |it: &Variant<'_>| ["anyOf", "oneOf"].map(|key| it.written(key).count());
        let (strict, message) = match [old, new].map(count) {
            [[1, 0], [0, 1]] => (NEW, "anyOf became oneOf, which refuses what matches twice"),
            [[0, 1], [1, 0]] => (OLD, "oneOf became anyOf, which allows what matches twice"),
            _ => return,
        };
        let (variant, terms) = ([old, new][strict], &mut self.solver.terms);
        let version = variant.version;
        let branches = variant.written("oneOf").filter_map(Value::as_array).flatten();
        let nodes = branches.filter_map(|it| version.nodes[version.document.number_of(it)?]);
        let branches: Vec<_> = nodes.map(|node| terms.node(node)).collect();
        let overlap = [terms.any(branches), !Keywords::of(variant, terms).term(&["oneOf"], terms)];
        let mut refused = [Term::NEVER; 2];
        refused[strict] = terms.all(overlap);
        self.note(site, Weight::IfValuesDiffer, message.to_owned(), refused);
    }

    pub(super) fn keywords(
        &mut self,
        site: &Site,
        pair: [&Variant<'_>; 2],
        kind: Types,
    ) -> Result<(), Spent> {
        if site.part[OLD] == site.part[NEW] {
            return Ok(());
        }
        self.solver.fuel.spend(16 * (pair[OLD].parts.len() + pair[NEW].parts.len()))?;
        let all = pair.map(|variant| Keywords::of(variant, &mut self.solver.terms));
        for (_, topic) in TOPICS.into_iter().filter(|topic| topic.0.intersects(kind)) {
            let terms = &mut self.solver.terms;
            let allowed = all.each_ref().map(|keywords| keywords.term(topic, terms));
            if allowed[OLD] == allowed[NEW] {
                continue;
            }
            let [old, new]: [Written<'_>; 2] = pair.map(|variant| {
                topic
                    .iter()
                    .flat_map(|&key| variant.written(key).map(move |it| (key, it)))
                    .collect()
            });
            // What `unevaluatedItems` means changes with its neighbours, which are reported themselves.
            let is_kept = |(old, new): (&(_, _), &(_, _))| old.0 == new.0 && is_copy(old.1, new.1);
            if old.len() != new.len() || !old.iter().zip(&new).all(is_kept) {
                let refused = allowed.map(|allowed| terms.of_kind(kind, !allowed));
                self.note(site, Weight::IfValuesDiffer, reworded(&old, &new), refused);
            }
        }
        Ok(())
    }
}

fn reworded(old: &Written<'_>, new: &Written<'_>) -> String {
    let all = || old.iter().chain(new);
    match (&old[..], &new[..]) {
        ([(keyword, old)], [(other, new)]) if keyword == other && !old.is_object() => {
            wording::changed(keyword, Some(old), Some(new))
        }
        ([(keyword, old)], []) => wording::changed(keyword, Some(old), None),
        ([], [(keyword, new)]) => wording::changed(keyword, None, Some(new)),
        _ if !old.is_empty() && !new.is_empty() && !all().any(|it| it.1.is_object()) => {
            let [old, new] = [old, new].map(|written| {
                let each = written.iter().map(|(key, it)| format!("{key} {}", wording::value(it)));
                each.take(4).collect::<Vec<_>>().join(" and ")
            });
            format!("{old} changed to {new}")
        }
        _ => {
            let mut keywords = Vec::new();
            for &(keyword, _) in all() {
                keywords.extend((!keywords.contains(&keyword)).then_some(keyword));
            }
            let verb = match (old.is_empty(), new.is_empty()) {
                (true, _) => "was added",
                (_, true) => "was removed",
                _ => "changed",
            };
            format!("the rule under {} {verb}", keywords.join("/"))
        }
    }
}
