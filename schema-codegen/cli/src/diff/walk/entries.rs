//! Differences in what two variants say about members that have no name of their own.

use std::collections::{BTreeMap, BTreeSet};

use super::routes::Descent;
use super::{NEW, OLD, Site, Walk, Weight};
use crate::diff::fuel::Spent;
use crate::diff::places::{Place, Variant};
use crate::diff::solver::{Form, Term};
use crate::diff::wording;

impl<'a> Walk<'_, 'a> {
    /// Compares what a `pair` allows beside the properties with these `names`.
    pub(super) fn entries(
        &mut self,
        site: &Site,
        pair: [&Variant<'a>; 2],
        names: BTreeSet<&'a str>,
    ) -> Result<(), Spent> {
        let places = pair.map(Variant::entries);
        let patterns = pair.map(|variant| variant.patterns(&mut self.solver.terms));
        if places.iter().all(Place::is_empty) && patterns.iter().all(BTreeMap::is_empty) {
            return Ok(());
        }
        for (own, other) in [(OLD, NEW), (NEW, OLD)] {
            for (source, (names, place)) in &patterns[own] {
                self.solver.fuel.spend(8)?;
                // A lone pattern on each side is the same map, however it is spelled.
                let lone = patterns[other]
                    .values()
                    .next()
                    .filter(|_| patterns.iter().all(|it| it.len() == 1));
                let counterpart =
                    patterns[other].get(source).or(lone).map_or(&places[other], |it| &it.1);
                if !patterns[other].contains_key(source) {
                    self.pattern(site, source, *names, own);
                }
                let mut both = [place.clone(), counterpart.clone()];
                both.rotate_left(own);
                if !self.is_closed(counterpart, other) && !counterpart.is_empty() {
                    self.descend(site, Descent::Entries(*names), both)?;
                }
            }
        }
        // Where a pattern stood for all entries, those have just been compared.
        let is_by_pattern = |it: usize| places[it].is_empty() && !patterns[it].is_empty();
        if [(OLD, NEW), (NEW, OLD)]
            .iter()
            .any(|it| is_by_pattern(it.0) && patterns[it.1].is_empty())
        {
            return Ok(());
        }
        let terms = &mut self.solver.terms;
        let matched = patterns.iter().flat_map(BTreeMap::values).map(|it| it.0);
        let described: Vec<_> = matched.chain([terms.names(names)]).collect();
        let others = !terms.any(described);
        self.others(site, pair, places, others)
    }

    fn is_closed(&mut self, place: &Place, release: usize) -> bool {
        place.term(self.versions[release], &mut self.solver.terms) == Term::NEVER
    }

    /// Notes a pattern that only one `release` has.
    fn pattern(&mut self, site: &Site, source: &str, names: Term, release: usize) {
        let matching = !self.solver.terms.add(Form::Members { names, values: Term::NEVER });
        let verb = if release == OLD { "removed from" } else { "added to" };
        let message = format!("{} was {verb} patternProperties", wording::value(&source.into()));
        self.note(site, Weight::IfValuesDiffer, message, [matching; 2]);
    }

    /// Compares the `places` of the members with these `names`, which nothing else describes.
    fn others(
        &mut self,
        site: &Site,
        pair: [&Variant<'a>; 2],
        places: [Place; 2],
        names: Term,
    ) -> Result<(), Spent> {
        let is_closed = [OLD, NEW].map(|release| self.is_closed(&places[release], release));
        let is_unmapped = pair[OLD].is_map(site.route.is_root())
            && (is_closed[NEW] || places[NEW].is_empty() && !pair[NEW].properties().is_empty());
        let (weight, message) = match is_closed {
            _ if is_unmapped => (Weight::Dropped, "is no longer a map"),
            [true, true] => return Ok(()),
            [false, false] => return self.descend(site, Descent::Entries(names), places),
            [true, false] => (Weight::IfValuesDiffer, "now allows undeclared properties"),
            [false, true] => (Weight::IfValuesDiffer, "no longer allows undeclared properties"),
        };
        let with_others = !self.solver.terms.add(Form::Members { names, values: Term::NEVER });
        let refused = is_closed.map(|is| if is { with_others } else { Term::NEVER });
        self.note(site, weight, message.to_owned(), refused);
        Ok(())
    }
}
