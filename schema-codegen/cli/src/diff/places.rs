//! What a schema says about one place in a value, whichever way that is spread over subschemas.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};
use toolgate_admission::Keyword;
use toolgate_core::program::{Node, Types};

use super::fuel::Spent;
use super::solver::{Solver, Term, Terms, listed, unguarded};
use super::version::Version;

const LINKS: [&str; 5] = ["$ref", "$dynamicRef", "allOf", "anyOf", "oneOf"];

/// The subschemas that describe a place, by number.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub sure: Vec<usize>,
    /// Those that apply only under a condition.
    pub maybe: Vec<usize>,
}

/// A place with one branch of each union chosen, and references and `allOf` followed.
#[derive(Clone)]
pub struct Variant<'a> {
    pub version: &'a Version<'a>,
    /// Outer subschemas first.
    pub parts: Vec<usize>,
    /// How many of the parts every variant has.
    pub shared: usize,
    maybe: Vec<usize>,
    pub types: Types,
    /// The values of this variant.
    pub term: Term,
    /// Whether it has a `$dynamicRef` whose target depends on the way here.
    pub is_partial: bool,
}

impl Place {
    pub fn root() -> Self {
        Self { sure: vec![0], maybe: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.sure.is_empty() && self.maybe.is_empty()
    }

    /// The values that are allowed there.
    pub fn term(&self, version: &Version<'_>, terms: &mut Terms<'_>) -> Term {
        let nodes = self.sure.iter().filter_map(|&position| version.nodes[position]);
        let parts: Vec<_> = nodes.map(|node| terms.node(node)).collect();
        terms.all(parts)
    }

    pub fn variants<'a>(
        &self,
        version: &'a Version<'a>,
        solver: &mut Solver<'_>,
    ) -> Result<Vec<Variant<'a>>, Spent> {
        /// Past this many, unions that multiply are not taken apart.
        const MOST_PRODUCTS: usize = 64;
        let (term, types) = (self.term(version, &mut solver.terms), Types::ALL);
        let (parts, maybe) = Default::default();
        let mut start =
            Variant { version, parts, shared: 0, maybe, types, term, is_partial: false };
        let mut unions = start.take_in(&self.sure, solver)?;
        start.shared = start.parts.len();
        start.allow_for(self.maybe.clone(), solver)?;
        let widths = unions.iter().map(Vec::len);
        if unions.len() > 1 && widths.fold(1, usize::saturating_mul) > MOST_PRODUCTS {
            start.allow_for(unions.split_off(1).concat(), solver)?;
        }

        let (mut variants, mut pending) = (Vec::new(), vec![(start, unions)]);
        while let Some((mut variant, mut unions)) = pending.pop() {
            variant.types = variant.types.and(solver.terms.kinds(variant.term));
            if variant.types == Types::NONE {
                continue;
            }
            let Some(branches) = unions.pop() else {
                variants.push(variant);
                continue;
            };
            for &branch in branches.iter().rev() {
                solver.fuel.spend(variant.parts.len() + variant.maybe.len() + unions.len())?;
                let mut chosen = variant.clone();
                let own = version.nodes[branch].map_or(Term::ANY, |node| solver.terms.node(node));
                chosen.term = solver.terms.all([variant.term, own]);
                let inner = chosen.take_in(&[branch], solver)?;
                pending.push((chosen, [&unions[..], &inner].concat()));
            }
        }
        Ok(variants)
    }
}

impl<'a> Variant<'a> {
    /// Adds subschemas that apply, with all that they bring along. Returns their unions.
    fn take_in(
        &mut self,
        positions: &[usize],
        solver: &mut Solver<'_>,
    ) -> Result<Vec<Vec<usize>>, Spent> {
        let mut unions = Vec::new();
        let mut pending: Vec<_> = positions.iter().rev().copied().collect();
        while let Some(position) = pending.pop() {
            solver.fuel.spend(1 + self.parts.len() / 16)?;
            if self.parts.contains(&position) {
                continue;
            }
            self.parts.push(position);
            let node = self.node(position, &solver.terms);
            self.is_partial |= node.is_none();
            self.types = self.types.and(node.map_or(Types::ALL, |node| node.possible));
            if node.is_some_and(|node| node.logic.is_empty()) {
                continue;
            }
            pending.extend(self.conjuncts(position).into_iter().rev());
            let branches = ["anyOf", "oneOf"].map(|keyword| self.under(position, keyword));
            unions.extend(branches.into_iter().filter(|branches| !branches.is_empty()));
            self.allow_for(self.conditionals(position), solver)?;
        }
        Ok(unions)
    }

    /// Adds subschemas that may apply, with all that they may bring along.
    fn allow_for(&mut self, mut pending: Vec<usize>, solver: &mut Solver<'_>) -> Result<(), Spent> {
        while let Some(position) = pending.pop() {
            solver.fuel.spend(4 + self.maybe.len() / 16)?;
            if !self.maybe.contains(&position) {
                self.maybe.push(position);
                pending.extend(self.conjuncts(position));
                pending.extend(self.conditionals(position));
                pending.extend(["anyOf", "oneOf"].iter().flat_map(|it| self.under(position, it)));
            }
        }
        Ok(())
    }

    fn conjuncts(&mut self, position: usize) -> Vec<usize> {
        let targets = || self.version.document.targets(position);
        self.is_partial |= targets().any(|target| target.is_none());
        targets().flatten().chain(self.under(position, "allOf")).collect()
    }

    fn conditionals(&self, position: usize) -> Vec<usize> {
        let document = &self.version.document;
        let has_if = document.keyword(position, "if").is_some();
        let plain = ["if", "then", "else"].into_iter().filter(|_| has_if);
        let maps = ["dependentSchemas", "dependencies"].into_iter();
        let named = maps.filter_map(|keyword| document.keyword(position, keyword)?.as_object());
        let named = named.flatten().filter_map(|(_, schema)| document.number_of(schema));
        plain.flat_map(|keyword| self.under(position, keyword)).chain(named).collect()
    }

    /// The subschemas in a keyword's list.
    fn under(&self, position: usize, keyword: &str) -> Vec<usize> {
        let document = &self.version.document;
        let schemas = match document.keyword(position, keyword) {
            Some(Value::Array(list)) => list,
            other => other.map_or(&[][..], std::slice::from_ref),
        };
        schemas.iter().filter_map(|schema| document.number_of(schema)).collect()
    }

    fn node(&self, position: usize, terms: &Terms<'_>) -> Option<Node> {
        Some(terms.program.node(unguarded(terms.program, self.version.nodes[position]?)))
    }

    /// The values of a keyword in the parts that are sure to apply.
    pub fn written(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.parts.iter().filter_map(move |&part| self.version.document.keyword(part, keyword))
    }

    /// The same in every part, with its number.
    pub fn mentioned(&self, keyword: &str) -> impl Iterator<Item = (usize, &'a Value)> {
        let all = self.parts.iter().chain(&self.maybe);
        all.filter_map(move |&part| Some((part, self.version.document.keyword(part, keyword)?)))
    }

    /// The values that an `enum` or a `const` limits it to. Other keywords may refuse some.
    pub fn listed(&self, terms: &Terms<'_>) -> Option<Vec<Value>> {
        let values = self.parts.iter().find_map(|&part| self.node(part, terms)?.values)?;
        Some(listed(terms.program, values).collect())
    }

    pub fn is_listed(&self, terms: &Terms<'_>) -> bool {
        self.parts.iter().any(|&part| self.node(part, terms).is_some_and(|it| it.values.is_some()))
    }

    pub fn required(&self) -> BTreeSet<&'a str> {
        let lists = self.written("required").filter_map(Value::as_array);
        lists.flatten().filter_map(Value::as_str).collect()
    }

    pub fn properties(&self) -> BTreeMap<&'a str, Place> {
        self.named("properties")
    }

    /// For each pattern of `patternProperties`, the names that it matches and their place.
    pub fn patterns(&self, terms: &mut Terms<'_>) -> BTreeMap<&'a str, (Term, Place)> {
        let parts = self.mentioned("patternProperties");
        let nodes = parts.filter_map(|(part, _)| self.version.nodes[part]);
        let names: BTreeMap<_, _> = nodes.flat_map(|node| terms.name_patterns(node)).collect();
        let places = self.named("patternProperties").into_iter();
        let names_of = |source| names.get(source).copied().unwrap_or(Term::ANY);
        places.map(|(source, place)| (source, (names_of(source), place))).collect()
    }

    fn named(&self, keyword: &str) -> BTreeMap<&'a str, Place> {
        let (document, mut places) = (&self.version.document, BTreeMap::<_, Place>::new());
        for (index, &part) in self.parts.iter().chain(&self.maybe).enumerate() {
            let members = document.keyword(part, keyword).and_then(Value::as_object);
            for (name, schema) in members.into_iter().flatten() {
                let place = places.entry(name.as_str()).or_default();
                let list =
                    if index < self.parts.len() { &mut place.sure } else { &mut place.maybe };
                list.extend(document.number_of(schema));
            }
        }
        places
    }

    /// Whether every variant has the property `name` from the same subschema.
    pub fn is_shared(&self, name: &str) -> bool {
        let declares = |&part: &usize| {
            self.version
                .document
                .keyword(part, "properties")
                .is_some_and(|it| it.get(name).is_some())
        };
        !self.parts[self.shared..].iter().any(declares)
    }

    /// Its parts without those that only lead to others, and so differ for each use of a definition.
    pub fn about_objects(&self) -> Vec<usize> {
        let says_more = |key: &String| Keyword::constrains(key) && !LINKS.contains(&key.as_str());
        let keys =
            |part| self.version.document.written(part).as_object().into_iter().flat_map(Map::keys);
        self.parts
            .iter()
            .chain(&self.maybe)
            .copied()
            .filter(|&it| keys(it).any(says_more))
            .collect()
    }

    /// The place of the members that have no name of their own.
    pub fn entries(&self) -> Place {
        self.place_of(|part| {
            let keyword = |name| self.version.document.keyword(part, name);
            keyword("additionalProperties").or_else(|| keyword("unevaluatedProperties"))
        })
    }

    /// How many leading items have a schema of their own.
    pub fn prefix(&self) -> usize {
        let lists = self.mentioned("prefixItems").chain(self.mentioned("items"));
        lists.filter_map(|(_, list)| list.as_array()).map(Vec::len).max().unwrap_or(0)
    }

    /// The place of the item at `index`.
    pub fn item(&self, index: usize) -> Place {
        self.place_of(|part| {
            let keyword = |name| self.version.document.keyword(part, name);
            match keyword("items") {
                Some(Value::Array(tuple)) => {
                    tuple.get(index).or_else(|| keyword("additionalItems"))
                }
                rest => keyword("prefixItems").and_then(|tuple| tuple.get(index)).or(rest),
            }
        })
    }

    fn place_of(&self, child: impl Fn(usize) -> Option<&'a Value>) -> Place {
        let [sure, maybe] = [&self.parts, &self.maybe].map(|parts| {
            parts.iter().filter_map(|&it| self.version.document.number_of(child(it)?)).collect()
        });
        Place { sure, maybe }
    }

    /// Whether it is an object that has a schema for its entries, and declares no property. At
    /// the root, an empty `properties` is how a tool says that it has no arguments.
    pub fn is_map(&self, is_root: bool) -> bool {
        let keywords = ["additionalProperties", "unevaluatedProperties", "propertyNames"];
        let schemas = || keywords.into_iter().flat_map(|keyword| self.written(keyword));
        let has_names =
            |(_, it): (_, &Value)| is_root || it.as_object().is_some_and(|it| !it.is_empty());
        schemas().next().is_some()
            && schemas().all(|schema| schema != false)
            && !self.mentioned("properties").any(has_names)
    }
}
