//! Shorthands for the terms that schemas and questions are made of.

use serde_json::Value;
use toolgate_core::number::Num;
use toolgate_core::program::{Bounds, Types};

use super::term::{Count, Form, Term, Terms, whole_kinds};

impl<'a> Terms<'a> {
    pub fn of_types(&mut self, types: Types) -> Term {
        let kinds = self.add(Form::Kinds(whole_kinds(types)));
        if types.and(Types::NUMBER) != Types::INTEGER {
            return kinds;
        }
        let whole = self.add(Form::Whole);
        self.all([kinds, whole])
    }

    /// Holds the values of other `kinds`, and those that `term` does.
    pub fn only_for(&mut self, kinds: Types, term: Term) -> Term {
        let applies = self.of_types(whole_kinds(kinds));
        self.any([!applies, term])
    }

    pub fn if_else(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        self.add(Form::Cases(self.arena.alloc([(condition, then), (!condition, otherwise)])))
    }

    /// The lower and the upper bound on the length of a `kind` of container.
    pub fn size(&mut self, kind: Types, bounds: Bounds) -> [Term; 2] {
        sides(bounds).map(|side| self.add(Form::Size(kind, side)))
    }

    pub fn contains(&mut self, matching: Term, bounds: Bounds) -> Term {
        let sides = sides(bounds).map(|bounds| Count { from: 0, matching, bounds });
        let sides = sides.map(|count| self.add(Form::Count(count)));
        self.all(sides)
    }

    /// Every item `from` an index on is in `term`.
    pub fn items(&mut self, from: usize, term: Term) -> Term {
        self.add(Form::Count(Count { from, matching: !term, bounds: Bounds { min: 0, max: 0 } }))
    }

    pub fn required(&mut self, names: impl IntoIterator<Item = &'a str>) -> Term {
        self.add(Form::Required(self.sorted(names)))
    }

    pub fn properties(&mut self, each: impl IntoIterator<Item = (&'a str, Term)>) -> Term {
        let constraining = each.into_iter().filter(|&(_, term)| term != Term::ANY);
        self.add(Form::Properties(self.sorted(constraining)))
    }

    /// The objects that have a member `name` which is in `term`.
    pub fn with_member(&mut self, name: &'a str, term: Term) -> Term {
        !self.properties([(name, !term)])
    }

    /// As names of members, these and no others.
    pub fn names(&mut self, names: impl IntoIterator<Item = &'a str>) -> Term {
        match self.sorted(names) {
            [] => Term::NEVER,
            names => self.add(Form::Strings(names)),
        }
    }

    /// Exactly these values.
    pub fn among<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Term {
        let (mut strings, mut numbers, mut options) = (Vec::new(), Vec::new(), Vec::new());
        for value in values {
            match value {
                Value::Null => options.push((Types::NULL, Term::ANY)),
                Value::Bool(true) => options.push((Types::BOOLEAN, self.add(Form::True))),
                Value::Bool(false) => options.push((Types::BOOLEAN, !self.add(Form::True))),
                Value::Number(number) => numbers.push(Num::of(number)),
                Value::String(text) => strings.push(&*self.arena.alloc_str(text)),
                Value::Array(items) => {
                    let mut parts = self.size(Types::ARRAY, exactly(items.len())).to_vec();
                    for (index, item) in items.iter().enumerate() {
                        let item = self.among([item]);
                        parts.push(self.add(Form::Item(index, item)));
                    }
                    options.push((Types::ARRAY, self.all(parts)));
                }
                Value::Object(members) => {
                    let mut each = Vec::new();
                    for (name, value) in members {
                        each.push((&*self.arena.alloc_str(name), self.among([value])));
                    }
                    let [_, no_more] = self.size(Types::OBJECT, exactly(members.len()));
                    let required = self.required(each.iter().map(|&(name, _)| name));
                    let parts = [no_more, required, self.properties(each)];
                    options.push((Types::OBJECT, self.all(parts)));
                }
            }
        }
        if !strings.is_empty() {
            options.push((Types::STRING, self.names(strings)));
        }
        if !numbers.is_empty() {
            options.push((Types::NUMBER, self.add(Form::Numbers(self.sorted(numbers)))));
        }
        let options: Vec<_> =
            options.into_iter().map(|(kind, it)| self.of_kind(kind, it)).collect();
        self.any(options)
    }

    /// The values of one `kind` that are in `term`.
    pub fn of_kind(&mut self, kind: Types, term: Term) -> Term {
        let kind = self.of_types(kind);
        self.all([kind, term])
    }

    fn sorted<T: Copy + Ord>(&self, items: impl IntoIterator<Item = T>) -> &'a [T] {
        let mut items: Vec<_> = items.into_iter().collect();
        items.sort_unstable();
        items.dedup();
        self.arena.alloc_slice_copy(&items)
    }
}

fn sides(Bounds { min, max }: Bounds) -> [Bounds; 2] {
    [Bounds { min, ..Bounds::ANY }, Bounds { max, ..Bounds::ANY }]
}

fn exactly(count: usize) -> Bounds {
    Bounds { min: count as u64, max: count as u64 }
}
