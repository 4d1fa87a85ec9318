//! Random keywords for each type of instance.

use serde_json::{Value, json};

use super::pools::{self, PATTERNS, TYPES, one_in, pick, several};
use super::shapes::{Place, Writer};

impl Writer<'_> {
    /// A value for `type` that allows `name`, now and then with another.
    pub(super) fn type_of(&mut self, name: &str) -> Value {
        let other = if self.rng.bool() { "null" } else { pick(self.rng, &TYPES) };
        if other != name && one_in(self.rng, 4) { json!([name, other]) } else { name.into() }
    }

    /// A schema that usually states its type.
    fn typed(&mut self, name: &str) -> Value {
        if one_in(self.rng, 4) { json!({}) } else { json!({"type": self.type_of(name)}) }
    }

    fn sometimes(
        &mut self,
        odds: u32,
        schema: &mut Value,
        keyword: &str,
        value: impl FnOnce(&mut Self) -> Value,
    ) {
        if one_in(self.rng, odds) {
            schema[keyword] = value(self);
        }
    }

    fn counts(&mut self, odds: u32, schema: &mut Value, [min, max]: [&str; 2]) {
        self.sometimes(odds, schema, min, |writer| writer.rng.u32(0..=2).into());
        self.sometimes(odds, schema, max, |writer| writer.rng.u32(0..=4).into());
    }

    /// A schema for the members or items that nothing else describes.
    pub(super) fn remainder(&mut self, place: Place) -> Value {
        if self.rng.bool() { false.into() } else { self.schema(place.below()) }
    }

    pub(super) fn number(&mut self) -> Value {
        let name = pick(self.rng, &["integer", "number"]);
        let mut schema = self.typed(name);
        for bound in ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"] {
            self.sometimes(4, &mut schema, bound, |writer| pools::number(writer.rng));
        }
        self.sometimes(4, &mut schema, "multipleOf", |writer| {
            pick(writer.rng, &[json!(1), json!(2), json!(3), json!(0.5), json!(1.5)])
        });
        schema
    }

    pub(super) fn string(&mut self) -> Value {
        let mut schema = self.typed("string");
        self.counts(3, &mut schema, ["minLength", "maxLength"]);
        self.sometimes(3, &mut schema, "pattern", |writer| pick(writer.rng, &PATTERNS).into());
        if self.asserts_formats {
            self.sometimes(2, &mut schema, "format", |writer| {
                pick(writer.rng, &["date", "ipv4"]).into()
            });
        }
        schema
    }

    pub(super) fn array(&mut self, place: Place) -> Value {
        let mut schema = self.typed("array");
        let (prefix, rest) =
            if self.is_draft7 { ("items", "additionalItems") } else { ("prefixItems", "items") };
        if self.rng.bool() {
            schema[prefix] = self.schemas(place.below(), 3);
            self.sometimes(3, &mut schema, rest, |writer| writer.remainder(place));
        } else {
            self.sometimes(2, &mut schema, "items", |writer| writer.schema(place.below()));
        }
        if one_in(self.rng, 3) {
            schema["contains"] = self.schema(place.below());
            self.counts(3, &mut schema, ["minContains", "maxContains"]);
        }
        self.counts(5, &mut schema, ["minItems", "maxItems"]);
        self.sometimes(5, &mut schema, "uniqueItems", |writer| (!one_in(writer.rng, 4)).into());
        schema
    }

    pub(super) fn object(&mut self, place: Place) -> Value {
        let mut schema = self.typed("object");
        let names = pools::names(self.rng, 3);
        if !one_in(self.rng, 6) {
            schema["properties"] =
                names.iter().map(|&name| (name, self.schema(place.below()))).collect();
        }
        self.sometimes(2, &mut schema, "required", |writer| {
            if one_in(writer.rng, 4) {
                pools::names(writer.rng, 2)
            } else {
                several(writer.rng, &names, 2)
            }
            .into()
        });
        self.sometimes(5, &mut schema, "patternProperties", |writer| {
            let patterns = several(writer.rng, &PATTERNS, 2).into_iter();
            patterns.map(|pattern| (pattern, writer.schema(place.below()))).collect()
        });
        self.sometimes(3, &mut schema, "additionalProperties", |writer| writer.remainder(place));
        self.sometimes(12, &mut schema, "propertyNames", |writer| {
            if writer.rng.bool() { writer.string() } else { writer.schema(place.below()) }
        });
        let dependent = if self.is_draft7 { "dependencies" } else { "dependentRequired" };
        self.sometimes(
            10,
            &mut schema,
            dependent,
            |writer| json!({pick(writer.rng, &names): pools::names(writer.rng, 2)}),
        );
        self.counts(10, &mut schema, ["minProperties", "maxProperties"]);
        schema
    }
}
