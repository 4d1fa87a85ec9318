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
use toolgate::{BuildError, Catalog, Registry, Validator};

static NO_CATALOG: Catalog = Catalog::EMPTY;

type Resolved = Result<Validator, Box<BuildError>>;

pub(crate) struct Schemas {
    catalogs: Vec<&'static Catalog>,
    capacity: usize,
    fallback: Registry,
    by_address: Cache<Held, Resolved>,
}

impl Schemas {
    pub(crate) fn new(catalogs: Vec<&'static Catalog>, capacity: usize) -> Self {
        let fallback = Registry::new(&NO_CATALOG, capacity);
        Self { catalogs, capacity, fallback, by_address: Cache::new(capacity) }
    }

    pub(crate) fn with_catalog(&self, catalog: &'static Catalog) -> Self {
        Self::new([&self.catalogs[..], &[catalog]].concat(), self.capacity)
    }

    pub(crate) fn with_capacity(&self, capacity: usize) -> Self {
        Self::new(self.catalogs.clone(), capacity)
    }

    pub(crate) fn resolve(&self, schema: &Arc<JsonObject>) -> Resolved {
        if let Some(resolved) = self.by_address.get(&Address(Arc::as_ptr(schema).addr())) {
            return resolved;
        }
        let resolved = self.resolve_by_value(schema);
        // A schema that the server built for this one call will not come back.
        if Arc::strong_count(schema) > 1 {
            self.by_address.insert(Held(Arc::downgrade(schema)), resolved.clone());
        }
        resolved
    }

    fn resolve_by_value(&self, schema: &JsonObject) -> Resolved {
        match self.catalogs.iter().find_map(|catalog| catalog.find_object(schema)) {
            Some(generated) => Ok(generated.clone()),
            None => self.fallback.resolve_object(schema).map_err(Box::new),
        }
    }
}

/// What the cache is asked for, which costs no reference count to make.
#[derive(PartialEq, Hash)]
struct Address(usize);

/// An address that is kept from being reused.
struct Held(Weak<JsonObject>);

impl Held {
    fn address(&self) -> Address {
        Address(self.0.as_ptr().addr())
    }
}

impl Hash for Held {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl PartialEq for Held {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Held {}

impl Equivalent<Held> for Address {
    fn equivalent(&self, held: &Held) -> bool {
        *self == held.address()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn at_most(maximum: u32) -> Arc<JsonObject> {
        Arc::new(JsonObject::from_iter([("maximum".to_owned(), json!(maximum))]))
    }

    /// Resolves `schema` as a call does, while the server keeps its own `Arc`.
    fn accepts(schemas: &Schemas, schema: &Arc<JsonObject>, number: u32) -> bool {
        schemas.resolve(&Arc::clone(schema)).unwrap().is_valid(&json!(number))
    }

    #[test]
    fn copies_of_a_schema_are_compiled_once_and_each_address_is_remembered() {
        let schemas = Schemas::new(Vec::new(), 16);
        for copy in [at_most(1), at_most(1)].iter().cycle().take(6) {
            assert!(accepts(&schemas, copy, 1));
        }
        assert_eq!((schemas.fallback.cached(), schemas.by_address.len()), (1, 2));
    }

    #[test]
    fn a_schema_built_for_one_call_is_not_remembered_by_address() {
        let schemas = Schemas::new(Vec::new(), 16);
        schemas.resolve(&at_most(1)).unwrap();
        assert_eq!((schemas.fallback.cached(), schemas.by_address.len()), (1, 0));
    }

    #[test]
    fn a_schema_edited_in_place_gets_a_new_validator() {
        let schemas = Schemas::new(Vec::new(), 16);
        let mut schema = at_most(9);
        assert!(accepts(&schemas, &schema, 5));
        Arc::make_mut(&mut schema)["maximum"] = json!(1);
        assert!(!accepts(&schemas, &schema, 5));
    }

    #[test]
    fn short_lived_schemas_are_never_confused_and_do_not_pile_up() {
        let schemas = Schemas::new(Vec::new(), 16);
        for maximum in 0..500 {
            // The allocator would gladly put each where the last one was.
            let schema = at_most(maximum);
            assert!(accepts(&schemas, &schema, maximum));
            assert!(!accepts(&schemas, &schema, maximum + 1));
        }
        assert!(schemas.fallback.cached() <= 16 && schemas.by_address.len() <= 16);
    }
}
