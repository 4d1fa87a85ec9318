//! Random schemas, rich in the shapes that the compiler rewrites.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::pools::{self, CONSTANTS, STRINGS, TYPES, one_in, pick, several};
use crate::Dialect;

const DEFINITIONS: usize = 3;
const DEPTH: u32 = 3;
/// In the root or one definition. More would take the other validators exponential time.
const MAX_REFERENCES: u32 = 3;

/// A schema that the policy admits, and whether it asserts formats.
pub(super) fn document(rng: &mut Rng) -> (Value, bool) {
    let is_draft7 = one_in(rng, 5);
    let style = match rng.u32(..8) {
        0..3 => References::None,
        3 if !is_draft7 => References::Anchors,
        4 if !is_draft7 => References::Dynamic,
        _ => References::Pointers,
    };
    let asserts_formats = one_in(rng, 8);
    let mut writer =
        Writer { rng, is_draft7, asserts_formats, style, references_left: MAX_REFERENCES };
    let mut root = writer.keywords(Place { depth: DEPTH, first_safe_target: Some(0) });
    if style != References::None {
        let definitions =
            (0..DEFINITIONS).map(|index| (format!("d{index}"), writer.definition(index)));
        let definitions: Value = definitions.collect();
        root[writer.container()] = definitions;
    }
    if style == References::Dynamic {
        root["$id"] = "https://example.test/root".into();
        if writer.rng.bool() {
            root["$dynamicAnchor"] = "node".into();
        }
    }
    root["$schema"] = if is_draft7 { Dialect::Draft7 } else { Dialect::Draft2020 }.uri().into();
    (root, asserts_formats)
}

/// How a document's definitions are named.
#[derive(Clone, Copy, PartialEq)]
enum References {
    None,
    Pointers,
    Anchors,
    /// Each is a resource with the dynamic anchor `node`.
    Dynamic,
}

/// Where a subschema stands.
#[derive(Clone, Copy)]
pub(super) struct Place {
    depth: u32,
    /// Until a schema descends into the instance, it refers only to later definitions, which rules
    /// out cycles. After that, anything goes.
    first_safe_target: Option<usize>,
}

impl Place {
    /// A subschema that applies to the same instance.
    pub(super) fn beside(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }

    /// A subschema that applies to a member or an item.
    pub(super) fn below(self) -> Self {
        Self { first_safe_target: None, ..self.beside() }
    }
}

pub(super) struct Writer<'a> {
    pub(super) rng: &'a mut Rng,
    pub(super) is_draft7: bool,
    pub(super) asserts_formats: bool,
    style: References,
    references_left: u32,
}

impl Writer<'_> {
    pub(super) fn schema(&mut self, place: Place) -> Value {
        match self.rng.u32(..30) {
            0 => false.into(),
            1 => true.into(),
            2 => json!({}),
            _ => self.keywords(place),
        }
    }

    pub(super) fn schemas(&mut self, place: Place, most: usize) -> Value {
        (0..self.rng.usize(1..=most)).map(|_| self.schema(place)).collect()
    }

    /// A schema that is an object.
    fn keywords(&mut self, place: Place) -> Value {
        if place.depth == 0 || (place.depth < DEPTH && one_in(self.rng, 1 + place.depth)) {
            return self.leaf(place);
        }
        let mut schema = self.shape(place);
        if one_in(self.rng, 5) {
            let sibling = if self.rng.bool() { self.leaf(place) } else { self.shape(place) };
            merge(&mut schema, sibling);
        }
        schema
    }

    fn shape(&mut self, place: Place) -> Value {
        match self.rng.u32(..40) {
            0..6 => self.object(place),
            6..10 => self.array(place),
            10..12 => self.nullable(place),
            12..15 => self.mixed_union(place),
            15..22 => self.tagged_union(place),
            22..26 => json!({"allOf": self.objects(place)}),
            26..31 => self.applicator(place, Self::schema),
            31..34 if !self.is_draft7 => self.unevaluated(place, "unevaluatedItems", Self::array),
            34..39 if !self.is_draft7 => {
                self.unevaluated(place, "unevaluatedProperties", Self::object)
            }
            39 if place.depth == DEPTH => self.wide_object(),
            _ => self.applicator(place, Self::object),
        }
    }

    fn leaf(&mut self, place: Place) -> Value {
        match self.rng.u32(..14) {
            0..4 => self.reference(place).unwrap_or_else(|| self.string()),
            4 | 5 => self.number(),
            6 => self.string(),
            7 => json!({"const": pools::any_value(self.rng)}),
            8 => json!({"enum": several(self.rng, &CONSTANTS, 24)}),
            9 => json!({"type": self.type_of("string"), "enum": several(self.rng, &STRINGS, 5)}),
            10 => json!({"type": several(self.rng, &TYPES, 4)}),
            11 => json!({"required": pools::names(self.rng, 2)}),
            _ => json!({"type": pick(self.rng, &TYPES)}),
        }
    }

    fn container(&self) -> &'static str {
        if self.is_draft7 { "definitions" } else { "$defs" }
    }

    fn definition(&mut self, index: usize) -> Value {
        self.references_left = MAX_REFERENCES;
        let mut schema = self.keywords(Place { depth: 2, first_safe_target: Some(index + 1) });
        match self.style {
            References::Anchors => schema["$anchor"] = format!("d{index}").into(),
            References::Dynamic => {
                merge(&mut schema, json!({"$id": format!("d{index}"), "$dynamicAnchor": "node"}));
            }
            References::None | References::Pointers => {}
        }
        schema
    }

    fn reference(&mut self, place: Place) -> Option<Value> {
        self.references_left = self.references_left.checked_sub(1)?;
        let target = self.rng.choice(place.first_safe_target.unwrap_or(0)..DEFINITIONS)?;
        let recurses = place.first_safe_target.is_none() && one_in(self.rng, 3);
        Some(match self.style {
            References::None => return None,
            References::Dynamic if recurses => json!({"$dynamicRef": format!("d{target}#node")}),
            References::Dynamic => json!({"$ref": format!("d{target}")}),
            _ if recurses => json!({"$ref": "#"}),
            References::Anchors => json!({"$ref": format!("#d{target}")}),
            References::Pointers => json!({"$ref": format!("#/{}/d{target}", self.container())}),
        })
    }

    pub(super) fn union(&mut self, mut branches: Vec<Value>) -> Value {
        self.rng.shuffle(&mut branches);
        json!({pick(self.rng, &["anyOf", "oneOf"]): branches})
    }

    fn nullable(&mut self, place: Place) -> Value {
        let null = pick(self.rng, &[json!({"type": "null"}), json!({"const": null})]);
        let other = self.schema(place.beside());
        self.union(vec![other, null])
    }

    fn mixed_union(&mut self, place: Place) -> Value {
        let branch = |_| match self.rng.u32(..5) {
            0 => self.string(),
            1 => self.number(),
            2 => self.array(place.beside()),
            3 => self.object(place.beside()),
            _ => self.leaf(place),
        };
        let branches = (0..3).map(branch).collect();
        self.union(branches)
    }

    fn objects(&mut self, place: Place) -> Value {
        (0..self.rng.usize(2..=3)).map(|_| self.object(place.beside())).collect()
    }

    /// One in-place applicator, whose subschemas `part` writes or which nest further.
    fn applicator(&mut self, place: Place, part: fn(&mut Self, Place) -> Value) -> Value {
        let kind = self.rng.u32(..11);
        let name = pools::name(self.rng);
        let dependent = if self.is_draft7 { "dependencies" } else { "dependentSchemas" };
        let mut part = || match self.rng.u32(..8) {
            0 if place.depth > 1 => self.applicator(place.beside(), part),
            1 => self.schema(place.beside()),
            2 => self.reference(place).unwrap_or(json!(true)),
            _ => part(self, place.beside()),
        };
        match kind {
            0 => json!({"allOf": [part(), part()]}),
            1 | 2 => json!({"anyOf": [part(), part(), part()]}),
            3 => json!({"oneOf": [part(), part()]}),
            4 => json!({"not": part()}),
            5 => json!({"not": {"not": part()}}),
            6 => json!({"if": part(), "then": part(), "else": part()}),
            7 => json!({"if": part(), "then": part()}),
            8 => json!({"if": part(), "else": part()}),
            9 => json!({"if": part()}),
            _ => json!({dependent: {name: part()}}),
        }
    }

    fn unevaluated(
        &mut self,
        place: Place,
        keyword: &str,
        part: fn(&mut Self, Place) -> Value,
    ) -> Value {
        let mut schema = self.applicator(place, part);
        if self.rng.bool() {
            merge(&mut schema, part(self, place.beside()));
        }
        if one_in(self.rng, 4) {
            merge(&mut schema, self.reference(place).unwrap_or_default());
        }
        schema[keyword] = self.remainder(place);
        schema
    }

    /// More names than one machine word has bits for.
    fn wide_object(&mut self) -> Value {
        let names =
            (0..pick(self.rng, &[63, 64, 65, 70, 130])).map(|index| format!("field_{index}"));
        let described = names.clone().skip(self.rng.usize(..3));
        let properties: Map<_, _> =
            described.map(|name| (name, json!({"type": "boolean"}))).collect();
        let required: Vec<_> = names.skip(pick(self.rng, &[0, 0, 60])).collect();
        json!({"properties": properties, "required": required, "additionalProperties": self.rng.bool()})
    }
}

fn merge(schema: &mut Value, other: Value) {
    if let (Value::Object(schema), Value::Object(other)) = (schema, other) {
        schema.extend(other);
    }
}
