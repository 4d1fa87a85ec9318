//! Names in `required` that no property has.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::iter::successors;

use serde_json::{Map, Value};
use toolgate_admission::Subschemas;
use toolgate_core::printable::Printable;
use toolgate_core::spelling::closest;

use super::warning;
use crate::diagnostic::{Finding, Lint};

/// Each undeclared name is compared with each property, which would take quadratic time.
const MOST_COMPARISONS: usize = 100_000;

/// The keywords whose subschemas describe the same instance as the schema around them.
const IN_PLACE: [&str; 9] =
    ["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"];

const REFERENCES: [&str; 2] = ["$ref", "$dynamicRef"];

pub(super) struct Required<'a, 's> {
    all: &'a Subschemas<'s>,
    /// The name of every property, wherever it is in the document.
    declared: OnceCell<HashSet<&'s str>>,
    extends_a_reference: OnceCell<bool>,
    comparisons: usize,
}

impl<'a, 's> Required<'a, 's> {
    pub fn new(all: &'a Subschemas<'s>) -> Self {
        Self {
            all,
            declared: OnceCell::new(),
            extends_a_reference: OnceCell::new(),
            comparisons: 0,
        }
    }

    /// Passes on each finding about the `required` of a subschema, with the index of its name.
    pub fn check(&mut self, id: usize, required: &Value, out: &mut dyn FnMut(usize, Finding)) {
        let schema = self.all.get(id);
        let names = || required.as_array().into_iter().flatten().filter_map(Value::as_str);
        let properties = &schema["properties"];
        let mut undeclared =
            names().enumerate().filter(|(_, name)| properties.get(name).is_none()).peekable();
        if undeclared.peek().is_none() || keys(&schema["patternProperties"]).next().is_some() {
            return;
        }
        let is_closed = schema["additionalProperties"] == false;
        let is_combined = self.is_combined(id);
        let optional = self.optional_properties(id, &names().collect());
        for (index, name) in undeclared {
            let meant = self.meant(name, &optional).map(Printable::quoted);
            let suggestion = meant.map(|meant| format!("did you mean {meant}?"));
            let quoted = Printable::quoted(name);
            if is_closed {
                let message =
                    format!("{quoted} is required, but \"additionalProperties\": false forbids it");
                let help = suggestion
                    .as_deref()
                    .unwrap_or("add it to \"properties\", or correct the name");
                out(
                    index,
                    warning(
                        Lint::ForbiddenRequired,
                        message,
                        format!("no object can pass: {help}"),
                    ),
                );
            } else if let Some(help) =
                suggestion.filter(|_| !(is_combined && self.is_declared(name)))
            {
                let message = format!("{quoted} is required, but no property has that name");
                out(index, warning(Lint::MisspelledRequired, message, help));
            }
        }
    }

    /// The properties that are not `required`, of a subschema and of those that it is a branch of.
    fn optional_properties(&mut self, id: usize, required: &HashSet<&str>) -> Vec<&'s str> {
        let all = self.all;
        let outer = |&id: &usize| all.parent(id).filter(|(_, key)| IN_PLACE.contains(key));
        let schemas = successors(Some(id), |id| outer(id).map(|(parent, _)| parent));
        let names = schemas.flat_map(|id| keys(&all.get(id)["properties"]));
        let names = names.take(MOST_COMPARISONS.saturating_sub(self.comparisons));
        names.inspect(|_| self.comparisons += 1).filter(|name| !required.contains(name)).collect()
    }

    fn meant(&mut self, name: &str, candidates: &[&'s str]) -> Option<&'s str> {
        self.comparisons += candidates.len();
        let candidates = (self.comparisons <= MOST_COMPARISONS).then_some(candidates)?;
        // `line2` is no misspelling of `line1`.
        let digits = |name: &str| name.replace(|it: char| !it.is_ascii_digit(), "");
        closest(name, candidates.iter().copied()).filter(|meant| digits(meant) == digits(name))
    }

    /// Whether other subschemas may describe the same instance, and declare more of its properties.
    fn is_combined(&self, id: usize) -> bool {
        let extends_a_reference = || {
            let mut referring =
                self.all.iter().enumerate().filter(|(_, (_, schema))| {
                    REFERENCES.iter().any(|key| schema.get(key).is_some())
                });
            referring.any(|(id, _)| self.around(id).any(|(id, _)| self.has_several_parts(id)))
        };
        self.around(id).any(|(id, key)| {
            self.has_several_parts(id)
                || matches!(key, "$defs" | "definitions")
                    && *self.extends_a_reference.get_or_init(extends_a_reference)
        })
    }

    /// A subschema and those around it, each with its keyword that holds the one before.
    fn around(&self, id: usize) -> impl Iterator<Item = (usize, &'s str)> {
        successors(Some((id, "")), |&(id, _)| self.all.parent(id))
    }

    /// Whether a subschema can get properties from more than one place at once.
    fn has_several_parts(&self, id: usize) -> bool {
        let parts = |key: &&str| match (*key, self.all.get(id).get(key)) {
            (_, None) => 0,
            ("allOf", Some(Value::Array(branches))) => branches.len(),
            ("dependentSchemas" | "dependencies", Some(Value::Object(named))) => named.len(),
            _ => 1,
        };
        IN_PLACE.iter().chain(&REFERENCES).chain(&["properties"]).map(parts).sum::<usize>() > 1
    }

    fn is_declared(&self, name: &str) -> bool {
        let names =
            || self.all.iter().flat_map(|(_, schema)| keys(&schema["properties"])).collect();
        self.declared.get_or_init(names).contains(name)
    }
}

fn keys(object: &Value) -> impl Iterator<Item = &str> {
    object.as_object().into_iter().flat_map(Map::keys).map(String::as_str)
}
