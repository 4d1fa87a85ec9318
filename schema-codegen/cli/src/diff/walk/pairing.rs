//! Finds, for each old variant of a place, the new one that takes over from it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::Value;
use toolgate_core::equality::equal;
use toolgate_core::printable::Printable;
use toolgate_core::program::Types;

use super::{NEW, OLD, Site, Walk, Weight};
use crate::diff::fuel::Spent;
use crate::diff::outline::{Place, Variant};
use crate::diff::solver::Term;
use crate::diff::wording;

const MOST_TAG_VALUES: usize = 16;

/// A variant, with what tells it from the others.
pub struct Candidate<'v, 'a> {
    pub variant: &'v Variant<'a>,
    pub properties: BTreeMap<&'a str, Place>,
    /// What its own branch allows, and what each property does.
    branch: Term,
    members: BTreeMap<&'a str, Term>,
    /// The properties that have one value, or are required and have a few.
    tags: Vec<(&'a str, Vec<Value>)>,
}

impl<'a> Walk<'_, 'a> {
    /// Compares what the variants say about one `kind` of value.
    pub(super) fn pair_up(
        &mut self,
        site: &Site,
        variants: [&[Variant<'a>]; 2],
        kind: Types,
    ) -> Result<(), Spent> {
        let [old, new] = variants.map(|all| {
            let is_described =
                |it: &&Variant<'_>| it.types.intersects(kind) && !it.is_listed(&self.solver.terms);
            all.iter().filter(is_described).collect::<Vec<_>>()
        });
        if old.is_empty() || new.is_empty() {
            return Ok(());
        }
        let is_union = old.len() > 1 || new.len() > 1;
        let old = self.candidates(&old, kind, is_union)?;
        let new = self.candidates(&new, kind, is_union)?;
        let mut is_taken = vec![false; new.len()];
        for before in &old {
            self.solver.fuel.spend(new.len() * (1 + before.tags.len()))?;
            let heirs: Vec<_> = new.iter().enumerate().filter(|it| before.may_meet(it.1)).collect();
            self.solver.fuel.spend(heirs.len() * before.members.len())?;
            let best = heirs
                .iter()
                .min_by_key(|(index, after)| Reverse((before.likeness(after), !is_taken[*index])));
            // A scalar's variant is not the heir of one that it stood beside.
            let stood_beside = |after: &Candidate<'_, '_>| {
                after.branch != before.branch && old.iter().any(|it| it.branch == after.branch)
            };
            let Some(&(index, after)) =
                best.filter(|it| kind == Types::OBJECT || !stood_beside(it.1))
            else {
                self.alternative(site, before, OLD, kind);
                continue;
            };
            is_taken[index] = true;
            let part = [before, after].map(|it| it.variant.term);
            let position = after.variant.parts.last().copied().unwrap_or(site.position);
            let label = before.label(&old).or_else(|| after.label(&new)).map(Into::into);
            let inner =
                Site { part, position, label: label.or(site.label.clone()), ..site.clone() };
            if kind == Types::OBJECT {
                let forebears = old.iter().filter(|it| it.may_meet(after)).collect();
                let heirs = heirs.iter().map(|heir| heir.1).collect();
                self.objects([site, &inner], [before, after], &[forebears, heirs])?;
                continue;
            }
            self.keywords(&inner, [before.variant, after.variant], kind)?;
            if kind == Types::ARRAY {
                self.items(&inner, [before.variant, after.variant])?;
            }
        }
        for (after, _) in new.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken) {
            self.alternative(site, after, NEW, kind);
        }
        Ok(())
    }

    fn candidates<'v>(
        &mut self,
        variants: &[&'v Variant<'a>],
        kind: Types,
        is_union: bool,
    ) -> Result<Vec<Candidate<'v, 'a>>, Spent> {
        let mut candidates = Vec::new();
        for &variant in variants {
            let properties =
                if kind == Types::OBJECT { variant.properties() } else { BTreeMap::new() };
            self.solver.fuel.spend(1 + 4 * properties.len())?;
            let (mut branch, mut members, mut tags) = (Term::ANY, BTreeMap::new(), Vec::new());
            if is_union {
                let sure = variant.parts[variant.shared..].last().or(variant.parts.last());
                let place = Place { sure: sure.into_iter().copied().collect(), maybe: Vec::new() };
                branch = place.term(variant.version, &mut self.solver.terms);
                let required = variant.required();
                for (&name, place) in &properties {
                    members.insert(name, place.term(variant.version, &mut self.solver.terms));
                    let options = place.variants(variant.version, self.solver)?;
                    let lists = options.iter().map(|it| it.listed(&self.solver.terms));
                    let values = lists.collect::<Option<Vec<_>>>().unwrap_or_default().concat();
                    self.solver.fuel.spend(values.len())?;
                    let most = if required.contains(name) { MOST_TAG_VALUES } else { 1 };
                    tags.extend((1..=most).contains(&values.len()).then_some((name, values)));
                }
            }
            candidates.push(Candidate { variant, properties, branch, members, tags });
        }
        Ok(candidates)
    }

    /// Notes a variant that only one `release` has.
    fn alternative(&mut self, site: &Site, only: &Candidate<'_, 'a>, release: usize, kind: Types) {
        let variant = only.variant;
        let branch = variant.parts.last().map(|&part| variant.version.document.written(part));
        let what = match (only.tags.first(), branch) {
            (Some(tag), _) => format!("where {}", tagged(tag)),
            (None, Some(branch)) => wording::value(branch),
            (None, None) => wording::types(kind),
        };
        let mut refused = [Term::NEVER; 2];
        refused[if release == OLD { NEW } else { OLD }] =
            self.solver.terms.of_kind(kind, variant.term);
        let verb = if release == OLD { "removed" } else { "added" };
        let message = format!("the alternative {what} was {verb}");
        self.note(site, Weight::IfValuesDiffer, message, refused);
    }
}

impl Candidate<'_, '_> {
    /// False if a tag tells the two apart.
    fn may_meet(&self, other: &Self) -> bool {
        self.tags.iter().all(|tag| !other.contradicts(tag))
    }

    fn contradicts(&self, (name, values): &(&str, Vec<Value>)) -> bool {
        let is_among =
            |own: &Value| values.iter().any(|it| equal(own.into(), it.into(), 0) == Ok(true));
        self.tags.iter().any(|tag| tag.0 == *name && !tag.1.iter().any(is_among))
    }

    fn likeness(&self, other: &Self) -> (usize, usize, Reverse<usize>, bool) {
        let shared =
            self.members.iter().filter_map(|(name, own)| Some(own == other.members.get(name)?));
        let (count, same) =
            shared.fold((0, 0), |(all, same), is| (all + 1, same + usize::from(is)));
        (count, same, Reverse(other.members.len()), self.branch == other.branch)
    }

    /// Names it by a tag that sets it apart from one of its `siblings`.
    fn label(&self, siblings: &[Self]) -> Option<String> {
        self.tags.iter().find(|tag| siblings.iter().any(|it| it.contradicts(tag))).map(tagged)
    }
}

fn tagged((name, values): &(&str, Vec<Value>)) -> String {
    format!(
        "{} is {}",
        Printable::quoted(name),
        wording::values(&values.iter().collect::<Vec<_>>())
    )
}
