//! Lists and tuples.

use serde_json::Value;

use super::derive::{Deriver, Form};
use super::model::{Body, Hint, Type};
use super::names;
use super::ways::{Way, distinct};

const MOST_PLACES: usize = 32;

impl<'s> Deriver<'_, 's> {
    pub fn of_arrays(&mut self, ways: &[Way], hint: &Hint) -> Type {
        if let [way] = ways
            && (1..=MOST_PLACES).contains(&self.places(way))
        {
            return self.define(Form::Tuple, ways, hint);
        }
        let this = &*self;
        let items = ways
            .iter()
            .flat_map(|way| (0..=this.places(way)).map(move |index| this.item(way, index)));
        let place = distinct(items.collect());
        let owners = self.owners(ways, Form::Tuple);
        let name = names::element(&self.named(&owners, hint).name, "Item");
        let items = self.of_contents(place, &Hint { name, is_definition: false, ..hint.clone() });
        let list = Type::List(items.unwrap_or(Type::Any).into());
        if ways.len() > 1 {
            self.watched.push(list.clone());
        }
        list
    }

    pub fn tuple(&mut self, way: &Way, hint: &Hint) -> Body {
        let counts = |keyword| self.schema.each(way, keyword).filter_map(Value::as_u64);
        let counts = |keyword| counts(keyword).filter_map(|count| usize::try_from(count).ok());
        let (least, most) = (counts("minItems").max().unwrap_or(0), counts("maxItems").min());
        let (length, hint) = (self.places(way), hint.child(names::element(&hint.name, "Item")));
        // One more than the places, for the rest.
        let mut places: Vec<_> = (0..=length)
            .take(most.unwrap_or(usize::MAX))
            .map_while(|index| self.of_contents(vec![self.item(way, index)], &hint))
            .collect();
        let rest = if places.len() > length { places.pop() } else { None };
        Body::Tuple { required: least.min(places.len()), places, rest }
    }

    /// The subschemas of the first items of one part, and that of the rest.
    fn items(&self, id: usize) -> (&'s [Value], Option<&'s Value>) {
        let keyword = |name| self.schema.document.keyword(id, name);
        match (keyword("items"), keyword("prefixItems")) {
            (Some(Value::Array(prefix)), _) => (prefix, keyword("additionalItems")),
            (rest, Some(Value::Array(prefix))) => (prefix, rest),
            (rest, _) => (&[], rest),
        }
    }

    fn places(&self, way: &Way) -> usize {
        way.ids().map(|id| self.items(id).0.len()).max().unwrap_or(0)
    }

    /// The subschemas that apply to the item at `index`.
    fn item(&self, way: &Way, index: usize) -> Vec<usize> {
        if !self.schema.spend(1) {
            return Vec::new();
        }
        let applying = way
            .ids()
            .map(|id| self.items(id))
            .filter_map(|(prefix, rest)| prefix.get(index).or(rest));
        applying.filter_map(|subschema| self.schema.document.number_of(subschema)).collect()
    }
}
