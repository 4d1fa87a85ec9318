//! The ways in which a value can satisfy some subschemas.
//!
//! References and `allOf` are gathered, and `anyOf` and `oneOf` multiplied out. A type must hold every
//! valid value and need refuse none, so any keyword can be left out, and past a limit they are.

use std::cell::Cell;
use std::collections::HashSet;

use serde_json::{Map, Value};
use toolgate_admission::Resolved;
use toolgate_core::number::Num;
use toolgate_core::program::Types;
use toolgate_core::view::Json;

const MOST_WAYS: usize = 1024;
const MOST_PARTS: usize = 128;
/// The steps that one schema may take, after which every place is a `Value`.
const BUDGET: usize = 2_000_000;

/// Lists of subschemas. A value at this place satisfies all of at least one list.
pub(super) type Place = Vec<Vec<usize>>;

/// Subschemas that a value satisfies all at once.
#[derive(Clone)]
pub(super) struct Way {
    /// Each subschema, with the one that led to it.
    parts: Vec<(usize, Option<usize>)>,
    pub kinds: Types,
    /// Whether subschemas that apply to the same value have been left out.
    pub is_partial: bool,
}

impl Way {
    const ANY: Self = Self { parts: Vec::new(), kinds: Types::ALL, is_partial: false };

    pub fn ids(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().map(|&(id, _)| id)
    }

    /// A part, and those that led to it.
    pub fn lineage(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |id| self.parts.iter().find(|part| part.0 == *id)?.1)
    }
}

/// A way whose subschemas have not all been looked at.
#[derive(Clone)]
struct Open<'s> {
    way: Way,
    waiting: Vec<(usize, Option<usize>)>,
    unions: Vec<(usize, &'s [Value])>,
}

/// An admitted schema.
pub(super) struct Schema<'s> {
    pub document: Resolved<'s>,
    steps: Cell<usize>,
}

impl<'s> Schema<'s> {
    pub fn new(document: Resolved<'s>) -> Self {
        Self { document, steps: Cell::new(0) }
    }

    /// Counts work, and says whether the budget allows it.
    pub fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        self.steps.get() <= BUDGET
    }

    /// There is none if no value is valid at `place`.
    pub fn ways(&self, place: &[Vec<usize>]) -> Vec<Way> {
        let open = |all: &Vec<usize>| Open {
            way: Way::ANY,
            waiting: all.iter().rev().map(|&id| (id, None)).collect(),
            unions: Vec::new(),
        };
        let (mut ways, mut pending) =
            (Vec::new(), place.iter().rev().map(open).collect::<Vec<_>>());
        while let Some(mut open) = pending.pop() {
            while let Some(part) = open.waiting.pop() {
                self.absorb(&mut open, part);
            }
            if !self.spend(1 + open.way.parts.len() + open.unions.len()) {
                return vec![Way { is_partial: true, ..Way::ANY }];
            }
            match open.unions.pop() {
                _ if open.way.kinds == Types::NONE => {}
                None => ways.push(open.way),
                Some((_, branches)) if ways.len() + pending.len() + branches.len() > MOST_WAYS => {
                    open.way.is_partial = true;
                    pending.push(open);
                }
                Some((parent, branches)) => {
                    let taking = |id| Open { waiting: vec![(id, Some(parent))], ..open.clone() };
                    pending.extend(self.numbers(branches).rev().map(taking));
                }
            }
        }
        ways
    }

    fn absorb(&self, open: &mut Open<'s>, (id, parent): (usize, Option<usize>)) {
        let (way, keyword) = (&mut open.way, |name| self.document.keyword(id, name));
        way.is_partial |= way.parts.len() == MOST_PARTS;
        if way.parts.len() == MOST_PARTS || way.ids().any(|known| known == id) {
            return;
        }
        way.parts.push((id, parent));
        way.kinds = way.kinds.and(self.kinds(id));
        let list = |name| keyword(name).and_then(Value::as_array).map(Vec::as_slice);
        let all = self.numbers(list("allOf").unwrap_or_default());
        open.waiting.extend(all.rev().map(|part| (part, Some(id))));
        for target in self.document.targets(id) {
            way.is_partial |= target.is_none();
            open.waiting.extend(target.map(|target| (target, Some(id))));
        }
        open.unions.extend(["anyOf", "oneOf"].into_iter().filter_map(list).map(|it| (id, it)));
    }

    /// The types that one subschema allows by itself.
    fn kinds(&self, id: usize) -> Types {
        let keyword = |name| self.document.keyword(id, name);
        let is_true = |it: &Value| it == true || it.as_object().is_some_and(Map::is_empty);
        if self.document.written(id) == false || keyword("not").is_some_and(is_true) {
            return Types::NONE;
        }
        let named = |name: &Value| name.as_str().and_then(Types::named).unwrap_or(Types::NONE);
        let declared = keyword("type").map_or(Types::ALL, |written| {
            let list = written.as_array().map_or(std::slice::from_ref(written), Vec::as_slice);
            list.iter().map(named).fold(Types::NONE, Types::or)
        });
        let kind = |value: &Value| match value.as_number() {
            Some(number) if Num::of(number).is_integer() => Types::INTEGER,
            _ => value.view().kind(),
        };
        let listed = self.lists(id).map(|list| list.iter().map(kind).fold(Types::NONE, Types::or));
        listed.fold(declared, Types::and)
    }

    /// Its `const` and its `enum`.
    fn lists(&self, id: usize) -> impl Iterator<Item = &'s [Value]> + use<'s> {
        let listed = self.document.keyword(id, "enum").and_then(Value::as_array).map(Vec::as_slice);
        self.spend(listed.map_or(0, <[_]>::len) / 8);
        self.document.keyword(id, "const").map(std::slice::from_ref).into_iter().chain(listed)
    }

    pub fn numbers(&self, subschemas: &'s [Value]) -> impl DoubleEndedIterator<Item = usize> {
        subschemas.iter().filter_map(|subschema| self.document.number_of(subschema))
    }

    /// Every value that the parts of `way` give a keyword.
    pub fn each(&self, way: &Way, keyword: &str) -> impl Iterator<Item = &'s Value> {
        way.ids().filter_map(move |id| self.document.keyword(id, keyword))
    }

    pub fn has_any(&self, way: &Way, keywords: &[&str]) -> bool {
        way.ids().any(|id| self.uses_any(id, keywords))
    }

    pub fn uses_any(&self, id: usize, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.document.keyword(id, keyword).is_some())
    }

    /// Values among which are all that `way` allows, if it lists them.
    pub fn listed(&self, way: &Way) -> Option<&'s [Value]> {
        way.ids().flat_map(|id| self.lists(id)).min_by_key(|list| list.len())
    }

    /// The strings that `way` allows, if it lists them.
    pub fn strings(&self, way: &Way) -> Option<Vec<&'s str>> {
        let of = |list: &'s [Value]| list.iter().filter_map(Value::as_str);
        let mut strings: Vec<_> = of(self.listed(way)?).collect();
        for list in way.ids().flat_map(|id| self.lists(id)) {
            let mut allowed: HashSet<_> = of(list).collect();
            strings.retain(|string| allowed.remove(string));
        }
        Some(strings)
    }

    /// An annotation that is text.
    pub fn text(&self, id: usize, name: &str) -> Option<&'s str> {
        self.document.written(id).get(name)?.as_str().filter(|text| !text.trim().is_empty())
    }

    /// The first annotation `name` among the parts that all `ways` have.
    pub fn shared(&self, ways: &[Way], name: &str) -> Option<&'s Value> {
        let is_shared = |id: &usize| ways.iter().all(|way| way.ids().any(|other| other == *id));
        ways.first()?.ids().filter(is_shared).find_map(|id| self.document.written(id).get(name))
    }
}

/// Those of `ways` that allow a value of this `kind`.
pub(super) fn allowing(ways: &[Way], kind: Types) -> Vec<Way> {
    ways.iter().filter(|way| way.kinds.intersects(kind)).cloned().collect()
}

/// `place` without the lists that repeat.
pub(super) fn distinct(mut place: Place) -> Place {
    let mut seen = HashSet::new();
    place.retain(|all| seen.insert(all.clone()));
    place
}
