//! Random unions of objects that one member tells apart, or only seems to.

use serde_json::{Value, json};

use super::pools::{self, one_in, pick, several};
use super::shapes::{Place, Writer};

impl Writer<'_> {
    /// A tagged union, often under a keyword that turns a failure into a pass.
    pub(super) fn tagged_union(&mut self, place: Place) -> Value {
        let mut tags = ["a", "b", "é", "1"].map(Value::from).to_vec();
        if self.rng.bool() {
            tags.extend([json!(1), json!(0), json!(1.5), json!(true), json!(false), json!(null)]);
            tags.extend(one_in(self.rng, 4).then(|| json!([1])));
        }
        self.rng.shuffle(&mut tags);
        tags.truncate(4);
        let union = self.union_by("kind", &tags, place, 2);
        match self.rng.u32(..10) {
            0 => json!({"not": union}),
            1 => json!({"if": union, "then": self.payload(place), "else": self.payload(place)}),
            2 => json!({"oneOf": [union, self.payload(place)]}),
            _ => union,
        }
    }

    /// Unions nest up to `levels` further, by the same member or by another.
    fn union_by(&mut self, name: &str, tags: &[Value], place: Place, levels: u32) -> Value {
        let mut branches = Vec::new();
        for tag in several(self.rng, tags, tags.len()) {
            branches.push(match self.rng.u32(..12) {
                0 if levels > 0 => self.union_by(name, tags, place.beside(), levels - 1),
                1 if levels > 0 => {
                    let inner = self.union_by("b", tags, place.beside(), levels - 1);
                    json!({"allOf": [self.tagged_branch(name, &tag, tags, place), inner]})
                }
                2 => self.schema(place.beside()),
                _ => self.tagged_branch(name, &tag, tags, place),
            });
        }
        self.union(branches)
    }

    fn tagged_branch(&mut self, name: &str, tag: &Value, tags: &[Value], place: Place) -> Value {
        let mut branch = self.payload(place);
        if !one_in(self.rng, 8) {
            branch["type"] = self.type_of("object");
        }
        if !one_in(self.rng, 6) {
            branch["required"] = json!([name]);
        }
        let some_tags = several(self.rng, tags, 3);
        branch["properties"][name] = match self.rng.u32(..16) {
            0 => json!(true),
            1 => json!({"const": tags[0]}),
            2 | 3 => json!({"enum": some_tags}),
            4 | 5 => json!({"not": {"enum": some_tags}}),
            6 => json!({"type": pick(self.rng, &pools::TYPES), "not": {"const": tag}}),
            7 => json!({"not": {"type": pick(self.rng, &pools::TYPES), "enum": some_tags}}),
            8 => self.schema(place.below()),
            9 | 10 => json!({"enum": [tag]}),
            _ => json!({"const": tag}),
        };
        branch
    }

    /// The rest of a branch. It is mostly easy to satisfy, so that the tag decides.
    fn payload(&mut self, place: Place) -> Value {
        match self.rng.u32(..6) {
            0 | 1 => self.object(place.beside()),
            2 => {
                json!({"properties": {"a": {"properties": {"a": {"const": pools::number(self.rng)}}}}})
            }
            3 => json!({"required": [pools::name(self.rng)]}),
            _ => json!({}),
        }
    }
}
