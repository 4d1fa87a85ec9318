//! Finds, for each old variant of a place, the new ones that take over from it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use toolgate_core::printable::Printable;
use toolgate_core::program::Types;

use super::candidate::{Candidate, is_among, tagged};
use super::{NEW, OLD, Site, Walk, Weight};
use crate::diff::fuel::Spent;
use crate::diff::places::{Place, Variant};
use crate::diff::solver::Term;
use crate::diff::wording;

const MOST_TAG_VALUES: usize = 16;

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
        let mut forebears = Vec::new();
        for after in &new {
            self.solver.fuel.spend(old.len() * (1 + after.tags.len()))?;
            let mut all: Vec<_> = old.iter().filter(|it| it.may_meet(after)).collect();
            self.solver.fuel.spend(all.len() * after.members.len())?;
            all.sort_by_cached_key(|before| Reverse(after.likeness(before)));
            forebears.push(all);
        }
        let mut is_taken = vec![false; new.len()];
        for before in &old {
            let mut heirs: Vec<_> =
                (0..new.len()).filter(|&it| before.may_meet(&new[it])).collect();
            self.solver.fuel.spend(heirs.len() * before.members.len())?;
            heirs.retain(|&it| {
                forebears[it].first().is_none_or(|closest| !new[it].is_foreign_to(before, closest))
            });
            heirs.sort_by_cached_key(|&it| Reverse((before.likeness(&new[it]), !is_taken[it])));
            // A scalar's variant is not the heir of one that it stood beside.
            let stood_beside = |after: &Candidate<'_, '_>| {
                after.branch != before.branch && old.iter().any(|it| it.branch == after.branch)
            };
            if heirs.first().is_none_or(|&best| kind != Types::OBJECT && stood_beside(&new[best])) {
                self.alternative(site, before, &new, OLD, kind);
                continue;
            }
            let chosen = self.share_out(site, before, &new, &heirs)?;
            let is_split = chosen.len() > 1;
            for index in chosen {
                is_taken[index] = true;
                let after = &new[index];
                let mut part = [before, after].map(|it| it.variant.term);
                let mut labels = [before.label(&old), after.label(&new)];
                if is_split {
                    let tags = after.narrower_tags(before).map(|it| (it, after.members[it]));
                    let share = self.solver.terms.properties(tags);
                    part[OLD] = self.solver.terms.all([part[OLD], share]);
                    labels.reverse();
                }
                let position = after.variant.parts.last().copied().unwrap_or(site.position);
                let label = labels.into_iter().flatten().next().map(Into::into);
                let inner =
                    Site { part, position, label: label.or(site.label.clone()), ..site.clone() };
                if kind == Types::OBJECT {
                    let siblings = heirs.iter().map(|&it| &new[it]);
                    let siblings: Vec<_> =
                        siblings.filter(|it| it.covers_tags_of(before)).collect();
                    let outer = if is_split { &inner } else { site };
                    self.objects([outer, &inner], [before, after], [&forebears[index], &siblings])?;
                    continue;
                }
                self.keywords(&inner, [before.variant, after.variant], kind)?;
                if kind == Types::ARRAY {
                    self.items(&inner, [before.variant, after.variant])?;
                }
            }
        }
        for (after, _) in new.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken) {
            self.alternative(site, after, &old, NEW, kind);
        }
        Ok(())
    }

    /// The first of the `heirs`, and those that take the values of a tag that it leaves. Notes the
    /// values that none of them takes.
    fn share_out<'v>(
        &mut self,
        site: &Site,
        before: &Candidate<'v, 'a>,
        new: &[Candidate<'v, 'a>],
        heirs: &[usize],
    ) -> Result<Vec<usize>, Spent> {
        let mut chosen = vec![heirs[0]];
        let tags: Vec<_> = new[heirs[0]].narrower_tags(before).collect();
        for &heir in heirs[1..].iter().filter(|&&it| tags.iter().any(|tag| new[it].declares(tag))) {
            self.solver.fuel.spend(chosen.len() * tags.len())?;
            if !chosen.iter().any(|&it| new[it].covers_tags_of(&new[heir])) {
                chosen.push(heir);
            }
        }
        for name in tags.into_iter().filter(|_| chosen.len() > 1) {
            let lists: Option<Vec<_>> = chosen.iter().map(|&it| new[it].tag(name)).collect();
            let Some(lists) = lists else { continue };
            let kept = lists.concat();
            let listed = self.solver.terms.among(&kept);
            let refused = [Term::NEVER, self.solver.terms.with_member(name, !listed)];
            let message = match before.tag(name) {
                Some(values) => {
                    let lost: Vec<_> = values.iter().filter(|it| !is_among(it, &kept)).collect();
                    format!("no longer allows {}", wording::values(&lost))
                }
                None => {
                    format!("is now limited to {}", wording::values(&Vec::from_iter(&kept)))
                }
            };
            let own = Site { part: [before.variant.term, site.part[NEW]], ..site.clone() };
            self.note(&own, Weight::IfValuesDiffer, message, refused).member =
                Some(name.to_owned());
        }
        Ok(chosen)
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
            let required = if kind == Types::OBJECT { variant.required() } else { BTreeSet::new() };
            if is_union {
                let sure = variant.parts[variant.shared..].last().or(variant.parts.last());
                let place = Place { sure: sure.into_iter().copied().collect(), maybe: Vec::new() };
                branch = place.term(variant.version, &mut self.solver.terms);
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
            candidates.push(Candidate { variant, properties, required, branch, members, tags });
        }
        Ok(candidates)
    }

    /// Notes a variant that only one `release` has. The other release has the `others`.
    fn alternative(
        &mut self,
        site: &Site,
        only: &Candidate<'_, 'a>,
        others: &[Candidate<'_, 'a>],
        release: usize,
        kind: Types,
    ) {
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
        let mut relied_on = only.properties.keys().filter(|_| self.is_output && release == OLD);
        match relied_on.find(|name| !others.iter().any(|it| it.declares(name))) {
            Some(lost) => {
                let message = format!("{message}, and with it {}", Printable::quoted(lost));
                self.note(site, Weight::Dropped, message, refused)
            }
            None => self.note(site, Weight::IfValuesDiffer, message, refused),
        };
    }
}
