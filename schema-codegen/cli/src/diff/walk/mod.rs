//! Goes through two schemas side by side, by the places in a value, and notes what differs.
//!
//! It passes no verdict. Each difference comes with terms for the values that it takes away and
//! adds, and one that does neither is only a matter of spelling.

mod annotations;
mod candidate;
mod entries;
mod keywords;
mod objects;
mod pairing;
mod routes;
mod values;

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashSet;
use serde_json::Value;
use toolgate_core::program::Types;

use self::routes::{Descent, Route, Routes};
use super::fuel::Spent;
use super::places::{Place, Variant};
use super::solver::{Solver, Term};
use super::version::Version;

/// Indices into the pairs of things that the two releases have.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    IfValuesDiffer,
    /// A model reads it, so it is a change even if no value is affected.
    Always,
    /// A new property, which is always a change too.
    Added {
        is_newly_required: bool,
    },
    /// Callers lose something that was declared.
    Dropped,
}

pub struct Difference {
    pub route: Route,
    /// The member of that place which it is about.
    pub member: Option<String>,
    pub message: String,
    pub label: Option<Rc<str>>,
    pub weight: Weight,
    /// The values that, for this reason, only the old or only the new schema allows at the place.
    pub only_in: [Term; 2],
    /// The nearest subschema of the new schema.
    pub position: usize,
}

#[derive(Default)]
pub struct Differences<'a> {
    pub list: Vec<Difference>,
    pub routes: Routes<'a>,
    /// False if the work ran out.
    pub is_complete: bool,
}

/// Where the walk is.
#[derive(Clone)]
struct Site {
    route: Route,
    position: usize,
    /// What each schema allows at the place, and the part of that which is being compared.
    whole: [Term; 2],
    part: [Term; 2],
    /// Names the variant of a tagged union that this is in.
    label: Option<Rc<str>>,
}

struct Walk<'w, 'a> {
    versions: [&'a Version<'a>; 2],
    /// Callers rely on a result's properties, so more ways of losing one count there.
    is_output: bool,
    solver: &'w mut Solver<'a>,
    found: Differences<'a>,
    /// Breadth first, so that a shared definition is reported where it is first used.
    pending: VecDeque<(Site, [Place; 2])>,
    visited: HashSet<[Place; 2]>,
    visited_objects: HashSet<[Vec<usize>; 2]>,
}

pub fn walk<'a>(
    versions: [&'a Version<'a>; 2],
    is_output: bool,
    solver: &mut Solver<'a>,
) -> Differences<'a> {
    let kept = solver.fuel.take_half();
    let (found, pending, visited, visited_objects) = Default::default();
    let mut walk = Walk { versions, is_output, solver, found, pending, visited, visited_objects };
    let whole = versions.map(|version| Place::root().term(version, &mut walk.solver.terms));
    let root = Site { route: Route::ROOT, position: 0, whole, part: whole, label: None };
    walk.pending.push_back((root, [Place::root(), Place::root()]));
    let is_complete = walk.drain().is_ok();
    walk.solver.fuel.add(kept);
    Differences { is_complete, ..walk.found }
}

impl<'a> Walk<'_, 'a> {
    fn drain(&mut self) -> Result<(), Spent> {
        while let Some((site, [old, new])) = self.pending.pop_front() {
            let old = old.variants(self.versions[OLD], self.solver)?;
            let new = new.variants(self.versions[NEW], self.solver)?;
            let variants = [&old[..], &new];
            self.annotations(&site, variants)?;
            if site.whole[OLD] != site.whole[NEW] {
                self.types_and_values(&site, variants)?;
                self.exclusion(&site, variants);
            }
            for kind in [Types::OBJECT, Types::ARRAY, Types::STRING, Types::NUMBER] {
                if site.whole[OLD] != site.whole[NEW]
                    || matches!(kind, Types::OBJECT | Types::ARRAY)
                {
                    self.pair_up(&site, variants, kind)?;
                }
            }
        }
        Ok(())
    }

    fn items(&mut self, site: &Site, pair: [&Variant<'a>; 2]) -> Result<(), Spent> {
        let prefix = pair[OLD].prefix().max(pair[NEW].prefix());
        for index in 0..=prefix {
            let step =
                if index < prefix { Descent::Item(index) } else { Descent::Items { from: prefix } };
            self.descend(site, step, pair.map(|variant| variant.item(index)))?;
        }
        Ok(())
    }

    /// Plans to compare a pair of places one `step` further in.
    fn descend(&mut self, site: &Site, step: Descent<'a>, places: [Place; 2]) -> Result<(), Spent> {
        self.solver.fuel.spend(8)?;
        let whole = [OLD, NEW].map(|it| places[it].term(self.versions[it], &mut self.solver.terms));
        let is_same = whole[OLD] == whole[NEW] && self.are_written_alike(&places);
        if is_same || !self.visited.insert(places.clone()) {
            return Ok(());
        }
        // What an untagged union has at a place is compared once for all its variants.
        let within = if site.label.is_some() { site.part } else { [Term::ANY; 2] };
        let route = self.found.routes.add(site.route, step, within);
        let position = places[NEW].sure.first().copied().unwrap_or(site.position);
        let inner = Site { route, position, whole, part: whole, label: site.label.clone() };
        self.pending.push_back((inner, places));
        Ok(())
    }

    fn are_written_alike(&self, [old, new]: &[Place; 2]) -> bool {
        let [before, after] = self.versions.map(|version| &version.document);
        let are_alike = |old: &[usize], new: &[usize]| {
            old.len() == new.len()
                && old
                    .iter()
                    .zip(new)
                    .all(|(&old, &new)| is_copy(before.written(old), after.written(new)))
        };
        are_alike(&old.sure, &new.sure) && are_alike(&old.maybe, &new.maybe)
    }

    /// Notes a difference. `refused` has, for each schema, the values that it refuses for that reason.
    fn note(
        &mut self,
        site: &Site,
        weight: Weight,
        message: String,
        refused: [Term; 2],
    ) -> &mut Difference {
        let only_in = [(OLD, NEW), (NEW, OLD)].map(|(own, other)| {
            self.solver.terms.all([site.part[own], refused[other], !site.whole[other]])
        });

        let (route, position) = (site.route, site.position);
        self.found.list.push_mut(Difference {
            route,
            member: None,
            message,
            label: site.label.clone(),
            weight,
            only_in,
            position,
        })
    }
}

/// Whether two schemas are the same text, and that text is all there is to them.
fn is_copy(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_copy(old, new))
        }
        (Value::Object(old), Value::Object(new)) => {
            let is_kept = |(key, old): (&String, _)| {
                key != "$ref"
                    && key != "$dynamicRef"
                    && new.get(key).is_some_and(|it| is_copy(old, it))
            };
            old.len() == new.len() && old.iter().all(is_kept)
        }
        _ => old == new,
    }
}
