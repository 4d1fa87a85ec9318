//! The values that hold only properties which a schema declares.
//!
//! In doubt a property counts as declared: that can only make a diff stricter.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde_json::Value;
use toolgate_core::program::Types;

use super::fuel::Spent;
use super::places::{Place, Variant};
use super::solver::{Form, Solver, Term};
use super::version::Version;

/// The term is meant for values that the schema accepts.
pub fn declared<'a>(version: &'a Version<'a>, is_tool: bool, solver: &mut Solver<'a>) -> Term {
    let kept = solver.fuel.take_half();
    let (terms, pending) = Default::default();
    let mut reader = Reader { version, solver, terms, pending };
    let root = reader.term_of(Place::root());
    while let Some((place, term)) = reader.pending.pop() {
        let Ok(definition) = reader.define(&place, is_tool && term == root) else { break };
        reader.solver.terms.define(term, definition);
    }
    solver.fuel.add(kept);
    root
}

struct Reader<'r, 'a> {
    version: &'a Version<'a>,
    solver: &'r mut Solver<'a>,
    terms: HashMap<Place, Term>,
    /// The terms that are still to be defined.
    pending: Vec<(Place, Term)>,
}

impl<'a> Reader<'_, 'a> {
    fn term_of(&mut self, place: Place) -> Term {
        let terms = &mut self.solver.terms;
        let allowed = place.term(self.version, terms);
        if place.is_empty() || !terms.kinds(allowed).intersects(Types::OBJECT.or(Types::ARRAY)) {
            return Term::ANY;
        }
        *self.terms.entry(place).or_insert_with_key(|place| {
            let term = terms.recursive();
            self.pending.push((place.clone(), term));
            term
        })
    }

    fn define(&mut self, place: &Place, is_arguments: bool) -> Result<Term, Spent> {
        let variants = place.variants(self.version, self.solver)?;
        let [objects, arrays] = [Types::OBJECT, Types::ARRAY].map(|kind| {
            let of_kind: Vec<_> = variants.iter().filter(|it| it.types.intersects(kind)).collect();
            let guard = |it: &Variant<'_>| if of_kind.len() == 1 { Term::ANY } else { it.term };
            of_kind.iter().map(|&it| (guard(it), it)).collect::<Vec<_>>()
        });
        let (objects, arrays) = (self.objects(&objects, is_arguments)?, self.arrays(&arrays)?);
        let terms = &mut self.solver.terms;
        let both = [terms.only_for(Types::OBJECT, objects), terms.only_for(Types::ARRAY, arrays)];
        Ok(terms.all(both))
    }

    fn arrays(&mut self, variants: &[(Term, &Variant<'a>)]) -> Result<Term, Spent> {
        let mut options = Vec::new();
        for &(guard, variant) in variants {
            let (mut parts, prefix) = (vec![guard], variant.prefix());
            for index in (0..=prefix).filter(|_| !variant.is_partial) {
                self.solver.fuel.spend(4 * variant.parts.len())?;
                let item = self.term_of(variant.item(index));
                parts.push(if index < prefix {
                    self.solver.terms.add(Form::Item(index, item))
                } else {
                    self.solver.terms.items(prefix, item)
                });
            }
            options.push(self.solver.terms.all(parts));
        }
        Ok(self.solver.terms.any(options))
    }

    /// A member is declared if a variant that the object matches declares it.
    fn objects(
        &mut self,
        variants: &[(Term, &Variant<'a>)],
        is_arguments: bool,
    ) -> Result<Term, Spent> {
        let (mut options, mut patterns) = (Vec::new(), Vec::new());
        let mut declarations = BTreeMap::<&str, Vec<(Term, Term)>>::new();
        for &(guard, variant) in variants {
            let members = members(variant);
            self.solver.fuel.spend(8 * (1 + members.len()))?;
            let own_patterns = variant.patterns(&mut self.solver.terms);
            if self.is_free_form(variant, members.len(), is_arguments) {
                options.push(guard);
            } else if variant.is_map(is_arguments) {
                let names = !self.solver.terms.any(own_patterns.values().map(|it| it.0));
                let values = self.term_of(variant.entries());
                let entries = self.solver.terms.add(Form::Members { names, values });
                options.push(self.solver.terms.all([guard, entries]));
            } else {
                for (name, place) in members {
                    declarations.entry(name).or_default().push((guard, self.term_of(place)));
                }
                patterns.extend(own_patterns.into_values());
            }
        }
        let unnamed = !self.solver.terms.names(declarations.keys().copied());
        let mut parts = Vec::new();
        // Where patterns may overlap, no one of them has all that a member declares.
        if let [(matching, place)] = &patterns[..] {
            let names = self.solver.terms.all([unnamed, *matching]);
            let values = self.term_of(place.clone());
            parts.push(self.solver.terms.add(Form::Members { names, values }));
        }
        let terms = &mut self.solver.terms;
        let names = terms.all(patterns.iter().map(|it| !it.0).chain([unnamed]));
        parts.push(terms.add(Form::Members { names, values: Term::NEVER }));
        let mut unguarded = Vec::new();
        for (name, ways) in declarations {
            if ways.len() == variants.len() && ways.iter().all(|way| way.1 == ways[0].1) {
                unguarded.push((name, ways[0].1));
                continue;
            }
            let mut options = vec![!terms.with_member(name, Term::ANY)];
            for (guard, value) in ways {
                let member = terms.properties([(name, value)]);
                options.push(terms.all([guard, member]));
            }
            parts.push(terms.any(options));
        }
        parts.push(terms.properties(unguarded));
        options.push(terms.all(parts));
        Ok(terms.any(options))
    }

    /// Whether objects are described in some other way than by their properties, or not at all.
    fn is_free_form(&self, variant: &Variant<'a>, declared: usize, is_arguments: bool) -> bool {
        let is_described = ["type", "properties"]
            .iter()
            .any(|keyword| variant.mentioned(keyword).next().is_some());
        let needs_more =
            |(_, least): (_, &Value)| least.as_u64().is_none_or(|least| least > declared as u64);
        variant.is_partial
            || variant.is_listed(&self.solver.terms)
            || variant.mentioned("minProperties").any(needs_more)
            || !(is_described || is_arguments)
    }
}

/// The properties, and the names that are only required.
fn members<'a>(variant: &Variant<'a>) -> BTreeMap<&'a str, Place> {
    let mut members = variant.properties();
    let maps = ["dependentRequired", "dependencies", "dependentSchemas"].into_iter();
    let maps = maps.flat_map(|keyword| variant.mentioned(keyword));
    let dependencies = maps.filter_map(|(_, map)| map.as_object()).flatten();
    let (triggers, lists): (Vec<_>, Vec<_>) = dependencies.unzip();
    let lists = variant.mentioned("required").map(|(_, list)| list).chain(lists);
    let required = lists.filter_map(Value::as_array).flatten().filter_map(Value::as_str);
    for name in required.chain(triggers.into_iter().map(String::as_str)) {
        members.entry(name).or_default();
    }
    members
}
