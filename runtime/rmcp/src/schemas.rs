//! From an advertised schema to its validator, without reading the schema twice.
//!
//! A schema's identity is its JSON value, which takes time to hash and compare. But rmcp hands
//! schemas out in `Arc`s, mostly the same ones again (one per thread, for derived schemas), so each
//! answer is also cached under the `Arc`'s address.
//!
//! An address alone would prove nothing, so the cache holds a `Weak` for it. While that exists the
//! allocation cannot be reused, `Arc::get_mut` refuses to change the schema, and `Arc::make_mut`
//! moves it to a new address. Unlike an `Arc`, it lets a schema that the server has dropped be freed.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use quick_cache::Equivalent;
use quick_cache::sync::Cache;
use rmcp::model::JsonObject;
use toolgate::{BuildError, Catalog, Formats, Registry, Validator};

static NO_CATALOG: Catalog = Catalog::EMPTY;

type Resolved = Result<Validator, Box<BuildError>>;

/// Where validators come from.
#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) catalogs: Vec<&'static Catalog>,
    pub(crate) formats: Formats,
    pub(crate) capacity: usize,
}

impl Default for Sources {
    fn default() -> Self {
        Self { catalogs: Vec::new(), formats: Formats::default(), capacity: 4096 }
    }
}

pub(crate) struct Schemas {
    sources: Sources,
    /// The catalogs in which some tool asserts formats. With none, no call looks up its name.
    asserting_catalogs: Vec<&'static Catalog>,
    /// In the gate's own format mode.
    fallback: Registry,
    asserting_fallback: Registry,
    by_address: Cache<Held, Resolved>,
}

impl Schemas {
    pub(crate) fn new(sources: Sources) -> Self {
        let registry = |formats| Registry::new(&NO_CATALOG, sources.capacity).formats(formats);
        let mut asserting_catalogs = sources.catalogs.clone();
        asserting_catalogs.retain(|it| it.tools().any(|tool| asserts(it, tool.name())));
        Self {
            asserting_catalogs,
            fallback: registry(sources.formats),
            asserting_fallback: registry(Formats::Assertion),
            by_address: Cache::new(sources.capacity),
            sources,
        }
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The least that the schemas of `tool` must assert. It goes by the name, so that editing a
    /// schema, which takes it out of its catalog, does not stop the assertion.
    pub(crate) fn formats_of(&self, tool: &str) -> Formats {
        let is_asserted = self.asserting_catalogs.iter().any(|catalog| asserts(catalog, tool));
        if is_asserted { Formats::Assertion } else { self.sources.formats }
    }

    pub(crate) fn resolve(&self, schema: &Arc<JsonObject>, formats: Formats) -> Resolved {
        if let Some(resolved) = self.by_address.get(&Key(Arc::as_ptr(schema).addr(), formats)) {
            return resolved;
        }
        let resolved = self.resolve_by_value(schema, formats);
        // A schema that the server built for this one call will not come back.
        if Arc::strong_count(schema) > 1 {
            self.by_address.insert(Held(Arc::downgrade(schema), formats), resolved.clone());
        }
        resolved
    }

    fn resolve_by_value(&self, schema: &JsonObject, formats: Formats) -> Resolved {
        let mut catalogs = self.sources.catalogs.iter();
        match catalogs.find_map(|catalog| catalog.find_object_with(schema, formats)) {
            Some(generated) => Ok(generated.clone()),
            None if formats == self.sources.formats => Ok(self.fallback.resolve_object(schema)?),
            None => Ok(self.asserting_fallback.resolve_object(schema)?),
        }
    }
}

fn asserts(catalog: &Catalog, tool: &str) -> bool {
    catalog.formats_of(tool) == Some(Formats::Assertion)
}

/// An address and a format mode: what the cache is asked for, which costs no reference count to make.
#[derive(PartialEq)]
struct Key(usize, Formats);

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// A key whose address is kept from being reused.
struct Held(Weak<JsonObject>, Formats);

impl Held {
    fn key(&self) -> Key {
        Key(self.0.as_ptr().addr(), self.1)
    }
}

impl Hash for Held {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl PartialEq for Held {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Held {}

impl Equivalent<Held> for Key {
    fn equivalent(&self, held: &Held) -> bool {
        *self == held.key()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn schemas() -> Schemas {
        Schemas::new(Sources { capacity: 16, ..Sources::default() })
    }

    fn at_most(maximum: u32) -> Arc<JsonObject> {
        Arc::new(JsonObject::from_iter([("maximum".to_owned(), json!(maximum))]))
    }

    /// Resolves `schema` as a call does, while the server keeps its own `Arc`.
    fn accepts(schemas: &Schemas, schema: &Arc<JsonObject>, number: u32) -> bool {
        schemas.resolve(&Arc::clone(schema), Formats::Annotation).unwrap().is_valid(&json!(number))
    }

    #[test]
    fn copies_of_a_schema_are_compiled_once_and_each_address_is_remembered() {
        let schemas = schemas();
        for copy in [at_most(1), at_most(1)].iter().cycle().take(6) {
            assert!(accepts(&schemas, copy, 1));
        }
        assert_eq!((schemas.fallback.cached(), schemas.by_address.len()), (1, 2));
    }

    #[test]
    fn a_schema_built_for_one_call_is_not_remembered_by_address() {
        let schemas = schemas();
        schemas.resolve(&at_most(1), Formats::Annotation).unwrap();
        assert_eq!((schemas.fallback.cached(), schemas.by_address.len()), (1, 0));
    }

    #[test]
    fn a_schema_edited_in_place_gets_a_new_validator() {
        let schemas = schemas();
        let mut schema = at_most(9);
        assert!(accepts(&schemas, &schema, 5));
        Arc::make_mut(&mut schema)["maximum"] = json!(1);
        assert!(!accepts(&schemas, &schema, 5));
    }

    #[test]
    fn short_lived_schemas_are_never_confused_and_do_not_pile_up() {
        let schemas = schemas();
        for maximum in 0..500 {
            // The allocator would gladly put each where the last one was.
            let schema = at_most(maximum);
            assert!(accepts(&schemas, &schema, maximum));
            assert!(!accepts(&schemas, &schema, maximum + 1));
        }
        assert!(schemas.fallback.cached() <= 16 && schemas.by_address.len() <= 16);
    }
}
