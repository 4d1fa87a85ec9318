//! Structs and maps.

use std::collections::HashSet;

use serde_json::Value;
use toolgate_core::program::Types;

use super::defaults::Candidate;
use super::derive::{Deriver, Form};
use super::model::{Body, Field, Hint, Id, Presence, Type};
use super::names;
use super::ways::{Place, Way, distinct};

impl<'s> Deriver<'_, 's> {
    pub fn of_objects(&mut self, ways: &[Way], hint: &Hint) -> Type {
        if self.choice(ways).is_some() {
            return self.define(Form::Union { kinds: Types::OBJECT, is_open: false }, ways, hint);
        }
        self.merged(ways, hint)
    }

    /// One type for the objects of all the `ways`.
    pub fn merged(&mut self, ways: &[Way], hint: &Hint) -> Type {
        let is_filled =
            |it: &Value| it.as_object().is_some_and(|it| !it.is_empty()) || it.get(0).is_some();
        let has_fields = |way| {
            ["properties", "required"].iter().any(|it| self.schema.each(way, it).any(is_filled))
        };
        let ty = if !ways.iter().any(has_fields)
            && let Some(members) =
                self.undeclared(ways, &self.named(&self.owners(ways, Form::Object), hint))
        {
            Type::Map(members.into())
        } else {
            self.define(Form::Object, ways, hint)
        };
        if ways.len() > 1 {
            self.watched.push(ty.clone());
        }
        ty
    }

    pub fn object(&mut self, id: Id, ways: &[Way], hint: &Hint) -> Body {
        let required: Vec<HashSet<_>> =
            ways.iter().map(|way| self.required(way).collect()).collect();
        let mut fields = Vec::new();
        for key in self.keys(ways) {
            let place = distinct(ways.iter().filter_map(|way| self.property(way, key)).collect());
            let values = self.schema.ways(&place);
            if values.is_empty() {
                continue;
            }
            let ty = self.of_ways(&values, &hint.child(names::pascal(key)));
            let is_required = required.iter().all(|names| names.contains(key));
            if let ([all], Some(value), false) =
                (&*place, self.schema.shared(&values, "default"), is_required)
            {
                self.defaults.push(Candidate {
                    owner: id,
                    field: fields.len(),
                    value,
                    under: all.clone(),
                });
            }
            let described = self.schema.shared(&values, "description").and_then(Value::as_str);
            let doc = described.or_else(|| {
                place.iter().flatten().find_map(|&id| self.schema.text(id, "description"))
            });
            fields.push(Field {
                key: key.to_owned(),
                doc: doc.map(str::to_owned),
                ty,
                presence: if is_required { Presence::Required } else { Presence::Optional },
                default: None,
            });
        }
        Body::Object { fields, tag: None, extra: self.undeclared(ways, hint) }
    }

    /// The names that are declared or required, in the order in which they are written.
    pub fn keys(&self, ways: &[Way]) -> Vec<&'s str> {
        let (mut keys, mut seen) = (Vec::new(), HashSet::new());
        for id in ways.iter().flat_map(Way::ids).filter(|&id| seen.insert(id)) {
            let Some(Value::Object(properties)) = self.schema.document.keyword(id, "properties")
            else {
                continue;
            };
            let pointer = self.schema.document.pointer(id);
            let written = self.written.and_then(|root| root.nearest(&pointer).get("properties"));
            let start = keys.len();
            keys.extend(properties.keys().map(String::as_str));
            keys[start..].sort_by_cached_key(|&key| {
                (written.and_then(|it| Some(it.get(key)?.label.start)), key)
            });
        }
        keys.extend(ways.iter().flat_map(|way| self.required(way)));
        self.schema.spend(keys.len());
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(*key));
        keys
    }

    pub fn required(&self, way: &Way) -> impl Iterator<Item = &'s str> {
        let lists = self.schema.each(way, "required").filter_map(Value::as_array);
        lists.flatten().filter_map(Value::as_str)
    }

    /// The subschemas that apply to the member `key`, unless there cannot be one.
    pub fn property(&self, way: &Way, key: &str) -> Option<Vec<usize>> {
        let document = &self.schema.document;
        if !self.schema.spend(1) {
            return Some(Vec::new());
        }
        let declared = |id| document.keyword(id, "properties")?.get(key);
        if self.is_sealed(way) && way.ids().all(|id| declared(id).is_none()) {
            return None;
        }
        let applying = way.ids().filter_map(|id| declared(id).or_else(|| self.additional(id)));
        Some(applying.filter_map(|subschema| document.number_of(subschema)).collect())
    }

    /// The subschema of every member that a part does not declare, if no pattern has a say.
    fn additional(&self, id: usize) -> Option<&'s Value> {
        let document = &self.schema.document;
        document
            .keyword(id, "additionalProperties")
            .filter(|_| !self.schema.uses_any(id, &["patternProperties"]))
    }

    /// Whether `unevaluatedProperties` is sure to refuse every member that `way` does not declare.
    pub fn is_sealed(&self, way: &Way) -> bool {
        const MAY_EVALUATE: &[&str] = &[
            "additionalProperties",
            "anyOf",
            "dependencies",
            "dependentSchemas",
            "if",
            "patternProperties",
        ];
        let mut unevaluated = self.schema.each(way, "unevaluatedProperties").peekable();
        unevaluated.peek().is_some()
            && unevaluated.all(|subschema| subschema == false)
            && !way.is_partial
            && !self.schema.has_any(way, MAY_EVALUATE)
    }

    /// The type of the members that `ways` do not declare, if there can be any.
    fn undeclared(&mut self, ways: &[Way], hint: &Hint) -> Option<Type> {
        let open = ways.iter().filter(|way| !self.is_sealed(way));
        let place = distinct(open.flat_map(|way| self.undeclared_place(way)).collect());
        self.of_contents(place, &hint.child(names::element(&hint.name, "Value")))
    }

    fn undeclared_place(&self, way: &Way) -> Place {
        let document = &self.schema.document;
        let always = way.ids().filter_map(|id| document.number_of(self.additional(id)?));
        let always: Vec<_> = always.collect();
        let patterned = way.ids().find_map(|id| {
            let patterns = document.keyword(id, "patternProperties")?.as_object()?;
            Some((patterns, document.keyword(id, "additionalProperties")?))
        });
        let Some((patterns, otherwise)) = patterned else { return vec![always] };
        let mut choices: Vec<_> =
            patterns.values().chain([otherwise]).filter_map(|it| document.number_of(it)).collect();
        choices.sort_unstable();
        choices.into_iter().map(|id| [&always[..], &[id]].concat()).collect()
    }
}
