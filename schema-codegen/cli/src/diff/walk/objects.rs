//! Differences in the properties of two variants.

use std::collections::BTreeSet;

use toolgate_core::printable::Printable;
use toolgate_core::program::Types;

use super::keywords::Keywords;
use super::pairing::Candidate;
use super::routes::Step;
use super::{NEW, OLD, Site, Walk, Weight};
use crate::diff::fuel::Spent;
use crate::diff::outline::{Place, Variant};
use crate::diff::solver::{Form, Term};

/// What can refuse a member that `properties` does not name.
const ABOUT_OTHERS: [&str; 4] =
    ["additionalProperties", "patternProperties", "propertyNames", "unevaluatedProperties"];

type Pair<'c, 'v, 'a> = [&'c Candidate<'v, 'a>; 2];

impl<'a> Walk<'_, 'a> {
    /// Compares a `pair` of variants. The sites are those of the place and of the pair. `kin` has
    /// the variants of each release that may share objects with the other's in the pair.
    pub(super) fn objects(
        &mut self,
        [outer, site]: [&Site; 2],
        pair: Pair<'_, '_, 'a>,
        kin: &[Vec<&Candidate<'_, 'a>>; 2],
    ) -> Result<(), Spent> {
        let variants = pair.map(|it| it.variant);
        if !self.visited_objects.insert(variants.map(Variant::about_objects)) {
            return Ok(());
        }
        self.keywords(site, variants, Types::OBJECT)?;
        let required = variants.map(Variant::required);
        let declared = pair.iter().flat_map(|it| it.properties.keys());
        let names: BTreeSet<_> = declared.chain(required.iter().flatten()).copied().collect();
        let mut lone = [Vec::new(), Vec::new()];
        for &name in &names {
            let places = [OLD, NEW].map(|release| {
                let mut all = [pair[release]].into_iter().chain(kin[release].iter().copied());
                all.find_map(|it| it.properties.get(name))
            });
            match places {
                [Some(place), None] => lone[OLD].push((name, place)),
                [None, Some(place)] => lone[NEW].push((name, place)),
                _ => self.requirement(site, name, required.each_ref().map(|it| it.contains(name))),
            }
            if let [Some(old), Some(new)] = places
                && pair[OLD].properties.contains_key(name)
            {
                let site = if variants[OLD].is_shared(name) { outer } else { site };
                self.descend(site, Step::Property(name), [old.clone(), new.clone()])?;
            }
        }
        if lone.iter().any(|lone| !lone.is_empty()) {
            self.lone_properties(site, variants, &lone, &required)?;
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
        required: &[BTreeSet<&str>; 2],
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
                let (weight, message) = match own {
                    _ if values == Term::NEVER && own == OLD => {
                        (Weight::IfValuesDiffer, "is no longer forbidden".to_owned())
                    }
                    _ if values == Term::NEVER => {
                        (Weight::IfValuesDiffer, "is now forbidden".to_owned())
                    }
                    OLD => (Weight::Dropped, dropped(values, &allowed, &lone[NEW])),
                    _ if required[NEW].contains(name) => {
                        (Weight::Always, "was added, and is required".to_owned())
                    }
                    _ => (Weight::Always, "was added, and is optional".to_owned()),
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

    /// Compares what the variants allow beside the properties with these `names`.
    fn entries(
        &mut self,
        site: &Site,
        pair: [&Variant<'a>; 2],
        names: BTreeSet<&'a str>,
    ) -> Result<(), Spent> {
        let places = pair.map(Variant::entries);
        if places.iter().all(Place::is_empty) {
            return Ok(());
        }
        let terms = &mut self.solver.terms;
        let is_closed =
            [OLD, NEW].map(|it| places[it].term(self.versions[it], terms) == Term::NEVER);
        if is_closed == [true; 2] {
            return Ok(());
        }
        let names = !terms.names(names);
        if is_closed == [false; 2] {
            return self.descend(site, Step::Entries(names), places);
        }
        let with_others = !terms.add(Form::Members { names, values: Term::NEVER });
        let (weight, message) = match is_closed {
            [true, _] => (Weight::IfValuesDiffer, "now allows undeclared properties"),
            _ if pair[OLD].is_map(site.route.is_root()) => {
                (Weight::Dropped, "is no longer a map of any names")
            }
            _ => (Weight::IfValuesDiffer, "no longer allows undeclared properties"),
        };
        let refused = is_closed.map(|is| if is { with_others } else { Term::NEVER });
        self.note(site, weight, message.to_owned(), refused);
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
