//! The subschemas of a schema as an API finds them, which is in any dialect at once.

use std::iter::successors;
use std::ops::Index;

use serde_json::{Map, Value};
use toolgate_admission::{Dialect, Holds};
use toolgate_core::pointer::escape;

use super::faults::Fault;

/// Parents come first.
pub struct Outline<'a>(Vec<Position<'a>>);

struct Position<'a> {
    value: &'a Value,
    parent: Option<usize>,
    /// The keyword of the parent that holds it.
    keyword: &'a str,
    selector: Selector<'a>,
    /// The number after that of its last descendant.
    end: usize,
}

/// What leads from a keyword to a subschema.
#[derive(Clone, Copy)]
pub enum Selector<'a> {
    None,
    Index(usize),
    Name(&'a str),
}

impl<'a> Outline<'a> {
    pub fn new(root: &'a Value) -> Self {
        let mut outline = Self(Vec::new());
        outline.add(root, None, "", Selector::None);
        outline
    }

    fn add(
        &mut self,
        value: &'a Value,
        parent: Option<usize>,
        keyword: &'a str,
        selector: Selector<'a>,
    ) {
        if !value.is_object() && !value.is_boolean() {
            return;
        }
        let id = self.0.len();
        self.0.push(Position { value, parent, keyword, selector, end: id });
        for (key, held) in members(value).filter(|(_, held)| !held.is_string()) {
            let mut add = |value, selector| self.add(value, Some(id), key, selector);
            match (holds(key), held) {
                (Holds::Schemas, Value::Array(items)) => {
                    items.iter().enumerate().for_each(|(at, item)| add(item, Selector::Index(at)));
                }
                (Holds::Schemas, _) => add(held, Selector::None),
                (Holds::NamedSchemas, _) => {
                    members(held).for_each(|(name, it)| add(it, Selector::Name(name)));
                }
                _ => {}
            }
        }
        self.0[id].end = self.0.len();
    }

    pub fn root(&self) -> Subschema<'_> {
        self.get(0)
    }

    pub fn get(&self, id: usize) -> Subschema<'_> {
        Subschema { outline: self, id }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Subschema<'_>> {
        (0..self.0.len()).map(|id| self.get(id))
    }
}

fn holds(key: &str) -> Holds {
    match (key, Holds::under(key, Dialect::Draft2020)) {
        // Gemini's spellings.
        ("defs", _) => Holds::NamedSchemas,
        ("any_of", _) => Holds::Schemas,
        (_, Holds::Data) => Holds::under(key, Dialect::Draft7),
        (_, holds) => holds,
    }
}

/// The members of an object. Other values have none.
pub fn members(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flat_map(Map::iter).map(|(key, value)| (key.as_str(), value))
}

/// The items of an array. Other values have none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Indexing gives the value of a keyword, or null.
#[derive(Clone, Copy)]
pub struct Subschema<'a> {
    pub outline: &'a Outline<'a>,
    pub id: usize,
}

impl<'a> Subschema<'a> {
    fn position(self) -> &'a Position<'a> {
        &self.outline.0[self.id]
    }

    pub fn value(self) -> &'a Value {
        self.position().value
    }

    /// The keyword that it stands under. The root's is empty.
    pub fn keyword(self) -> &'a str {
        self.position().keyword
    }

    pub fn selector(self) -> Selector<'a> {
        self.position().selector
    }

    pub fn parent(self) -> Option<Self> {
        self.position().parent.map(|id| self.outline.get(id))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |id| (id < self.position().end).then(|| self.outline.get(id));
        successors(within(self.id + 1), move |child| within(child.position().end))
    }

    pub fn has(self, keyword: &str) -> bool {
        self.value().get(keyword).is_some()
    }

    /// The names under `type`.
    pub fn types(self) -> impl Iterator<Item = &'a str> {
        let written = &self.value()["type"];
        written.as_str().into_iter().chain(items(written).iter().filter_map(Value::as_str))
    }

    /// Whether `type` has this name, which Gemini writes in upper case.
    pub fn has_type(self, name: &str) -> bool {
        self.types().any(|written| written.eq_ignore_ascii_case(name))
    }

    pub fn is_definition(self) -> bool {
        matches!(self.keyword(), "$defs" | "definitions" | "defs")
    }

    /// Whether it describes the same instance as its parent.
    pub fn is_in_place(self) -> bool {
        matches!(
            self.keyword(),
            "allOf"
                | "anyOf"
                | "any_of"
                | "oneOf"
                | "not"
                | "if"
                | "then"
                | "else"
                | "dependentSchemas"
                | "dependencies"
        )
    }

    /// Whether it stands where strict modes expect all that is to be said about a value.
    pub fn is_whole(self) -> bool {
        matches!(self.keyword(), "" | "properties" | "items" | "anyOf") || self.is_definition()
    }

    /// A fault at the place that `below` leads to.
    pub fn fault(self, below: &[&str], what: impl Into<String>, help: impl Into<String>) -> Fault {
        let mut pointer = String::new();
        self.write_pointer(&mut pointer);
        for selector in below {
            pointer.extend(["/", &escape(selector)]);
        }
        Fault::in_schema(pointer, what, help)
    }

    fn write_pointer(self, out: &mut String) {
        let Some(parent) = self.parent() else { return };
        parent.write_pointer(out);
        out.extend(["/", self.keyword()]);
        match self.selector() {
            Selector::None => {}
            Selector::Index(index) => out.extend(["/", &index.to_string()]),
            Selector::Name(name) => out.extend(["/", &escape(name)]),
        }
    }
}

impl Index<&str> for Subschema<'_> {
    type Output = Value;

    fn index(&self, keyword: &str) -> &Value {
        &self.value()[keyword]
    }
}
