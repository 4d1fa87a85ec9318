//! Differences in the properties of two variants.

use std::collections::BTreeSet;

use toolgate_core::printable::Printable;
use toolgate_core::program::Types;

use super::candidate::Candidate;
use super::keywords::Keywords;
use super::routes::Descent;
use super::{NEW, OLD, Site, Walk, Weight};
use crate::diff::fuel::Spent;
use crate::diff::places::{Place, Variant};
use crate::diff::solver::Term;

/// What can refuse a member that `properties` does not name.
const ABOUT_OTHERS: [&str; 4] =
    ["additionalProperties", "patternProperties", "propertyNames", "unevaluatedProperties"];

type Pair<'c, 'v, 'a> = [&'c Candidate<'v, 'a>; 2];

impl<'a> Walk<'_, 'a> {
    /// Compares a `pair` of variants. The sites are those of the place and of the pair. `kin` has
    /// the variants of each release that may share objects with the other's in the pair.
    pub(super) fn objects<'v>(
        &mut self,
        [outer, site]: [&Site; 2],
        pair: Pair<'_, 'v, 'a>,
        kin: [&[&Candidate<'v, 'a>]; 2],
    ) -> Result<(), Spent> {
        let variants = pair.map(|it| it.variant);
        if !self.visited_objects.insert(variants.map(Variant::about_objects)) {
            return Ok(());
        }
        self.keywords(site, variants, Types::OBJECT)?;
        let required = pair.map(|it| &it.required);
        let declared = pair.iter().flat_map(|it| it.properties.keys());
        let names: BTreeSet<_> = declared.chain(required.into_iter().flatten()).copied().collect();
        let mut lone = [Vec::new(), Vec::new()];
        for &name in &names {
            let places = [(OLD, NEW), (NEW, OLD)].map(|(own, other)| {
                let mut stand_ins =
                    kin[own].iter().filter(|it| it.requires_no_more(pair[other], name));
                let declared = pair[own].properties.get(name);
                declared.or_else(|| stand_ins.find_map(|it| it.properties.get(name)))
            });
            match places {
                [Some(place), None] => lone[OLD].push((name, place)),
                [None, Some(place)] => lone[NEW].push((name, place)),
                _ => self.requirement(site, name, required.map(|it| it.contains(name))),
            }
            if let [Some(old), Some(new)] = places
                && pair[OLD].properties.contains_key(name)
            {
                let site = if variants[OLD].is_shared(name) { outer } else { site };
                self.descend(site, Descent::Property(name), [old.clone(), new.clone()])?;
            }
        }
        if lone.iter().any(|lone| !lone.is_empty()) {
            self.lone_properties(site, variants, &lone, required)?;
        }
        self.entries(site, variants, names)
    }

    fn requirement(&mut self, site: &Site, name: &'a str, is_required: [bool; 2]) {
        let message = match is_required {
            [false, true] => "is now required",
            [true, false] => "is no longer required",
            _ => return,
        };
        let absent = !self.solver.terms.required([name]);
        let refused = is_required.map(|is| if is { absent } else { Term::NEVER });
        self.note(site, Weight::IfValuesDiffer, message.to_owned(), refused).member =
            Some(name.to_owned());
    }

    /// Notes the properties that only one release declares.
    fn lone_properties(
        &mut self,
        site: &Site,
        pair: [&Variant<'a>; 2],
        lone: &[Vec<(&'a str, &Place)>; 2],
        required: [&BTreeSet<&str>; 2],
    ) -> Result<(), Spent> {
        let terms = &mut self.solver.terms;
        let others = pair.map(|variant| Keywords::of(variant, terms).term(&ABOUT_OTHERS, terms));
        let allowed = [OLD, NEW].map(|release| {
            let each =
                lone[release].iter().map(|(_, place)| place.term(self.versions[release], terms));
            each.collect::<Vec<_>>()
        });
        for (own, other) in [(OLD, NEW), (NEW, OLD)] {
            for (&(name, place), &values) in lone[own].iter().zip(&allowed[own]) {
                self.solver.fuel.spend(16 + (allowed[OLD].len() + allowed[NEW].len()) / 16)?;
                let terms = &mut self.solver.terms;
                let is_newly_required =
                    required[own].contains(name) && !required[other].contains(name);
                let mut refused = [Term::NEVER; 2];
                let present = terms.with_member(name, Term::ANY);
                refused[other] = terms.all([present, !others[other]]);
                refused[own] =
                    if is_newly_required { !present } else { terms.with_member(name, !values) };
                // A map that takes anything says no more about a property than a bare object does.
                let is_entry = !self.is_output
                    && pair[other].is_map(site.route.is_root())
                    && pair[other].entries().term(self.versions[other], terms) != Term::ANY;
                let (weight, message) = match own {
                    OLD if values == Term::NEVER => {
                        (Weight::IfValuesDiffer, "is no longer forbidden".into())
                    }
                    OLD if is_entry => (Weight::Always, "is now just an entry of a map".into()),
                    OLD => (Weight::Dropped, dropped(values, &allowed, &lone[NEW])),
                    _ if values == Term::NEVER => {
                        (Weight::IfValuesDiffer, "is now forbidden".into())
                    }
                    _ if required[NEW].contains(name) => {
                        (Weight::Added { is_newly_required }, "was added as required".into())
                    }
                    _ => (Weight::Added { is_newly_required }, "was added as optional".into()),
                };
                let difference = self.note(site, weight, message, refused);
                difference.member = Some(name.to_owned());
                if let (NEW, Some(&position)) = (own, place.sure.first()) {
                    difference.position = position;
                }
            }
        }
        Ok(())
    }
}

/// If just one property with these `values` went and one came, that looks like a new name.
fn dropped(values: Term, allowed: &[Vec<Term>; 2], added: &[(&str, &Place)]) -> String {
    let alike = allowed.each_ref().map(|all| {
        all.iter().enumerate().filter(|it| *it.1 == values).map(|it| it.0).collect::<Vec<_>>()
    });
    match alike.each_ref().map(Vec::as_slice) {
        [[_], [index]] => {
            format!("was removed, or renamed to {}", Printable::quoted(added[*index].0))
        }
        _ => "was removed".to_owned(),
    }
}
