//! Differences in the types that a place allows, and in its listed values.

use serde_json::Value;
use toolgate_core::program::Types;
use toolgate_core::view::Json;

use super::{NEW, OLD, Site, Walk, Weight};
use crate::diff::fuel::Spent;
use crate::diff::places::Variant;
use crate::diff::solver::{Term, whole_kinds};
use crate::diff::wording;

/// What the variants of one schema list.
struct Listing {
    values: Vec<Value>,
    /// The kinds of value that some variant allows without a list.
    open: Types,
}

impl Walk<'_, '_> {
    pub(super) fn types_and_values(
        &mut self,
        site: &Site,
        variants: [&[Variant<'_>]; 2],
    ) -> Result<(), Spent> {
        let types =
            variants.map(|all| all.iter().fold(Types::NONE, |types, it| types.or(it.types)));
        if types[OLD] != types[NEW] {
            let refused = types.map(|types| !self.solver.terms.of_types(types));
            let has_properties = |it: &Variant<'_>| {
                it.types.intersects(Types::OBJECT) && !it.properties().is_empty()
            };
            let drops_property = types[NEW] == Types::NONE
                && self.found.routes.is_property(site.route)
                || !types[NEW].intersects(Types::OBJECT)
                    && variants[OLD].iter().any(has_properties);
            let weight = if self.is_output && drops_property {
                Weight::Dropped
            } else {
                Weight::IfValuesDiffer
            };
            self.note(site, weight, retyped(types), refused);
        }
        let shared = whole_kinds(types[OLD]).and(whole_kinds(types[NEW]));
        let listings = [self.listing(variants[OLD], shared)?, self.listing(variants[NEW], shared)?];
        for (own, other) in [(OLD, NEW), (NEW, OLD)] {
            let mut refused = [Term::NEVER; 2];
            let mut only = Vec::new();
            for value in &listings[own].values {
                if !self.solver.holds(site.whole[other], value)? && !only.contains(&value) {
                    self.solver.fuel.spend(only.len() / 16)?;
                    only.push(value);
                }
            }
            if !only.is_empty() {
                let verb = if own == OLD { "no longer allows" } else { "now also allows" };
                refused[other] = self.solver.terms.among(only.iter().copied());
                let message = format!("{verb} {}", wording::values(&only));
                self.note(site, Weight::IfValuesDiffer, message, refused);
            }

            let [open, open_in_other] = [own, other].map(|it| listings[it].open);
            let limited = whole_kinds(open).without(open_in_other).and(shared);
            let is_limited = |value: &&Value| limited.intersects(value.view().kind());
            let allowed: Vec<_> = listings[other].values.iter().filter(is_limited).collect();
            if !allowed.is_empty() {
                let verb = if own == OLD { "is now limited to" } else { "is no longer limited to" };
                refused[other] = self.solver.terms.of_types(limited);
                let message = format!("{verb} {}", wording::values(&allowed));
                self.note(site, Weight::IfValuesDiffer, message, refused);
            }
        }
        Ok(())
    }

    fn listing(&mut self, variants: &[Variant<'_>], kinds: Types) -> Result<Listing, Spent> {
        let mut listing = Listing { values: Vec::new(), open: Types::NONE };
        for variant in variants {
            let Some(values) = variant.listed(&self.solver.terms) else {
                listing.open = listing.open.or(variant.types);
                continue;
            };
            for value in values {
                if kinds.intersects(value.view().kind())
                    && self.solver.holds(variant.term, &value)?
                {
                    listing.values.push(value);
                }
            }
        }
        Ok(listing)
    }
}

fn retyped([old, new]: [Types; 2]) -> String {
    let is_part =
        |part: Types, whole: Types| whole != Types::ALL && whole.without(part).or(part) == whole;
    if new == Types::NONE {
        "no longer allows any value".to_owned()
    } else if is_part(new, old) {
        format!("no longer allows {}", wording::types(old.without(new)))
    } else if is_part(old, new) {
        format!("now also allows {}", wording::types(new.without(old)))
    } else if old == Types::NONE {
        "now allows any value".to_owned()
    } else {
        format!("type changed from {} to {}", wording::types(old), wording::types(new))
    }
}
