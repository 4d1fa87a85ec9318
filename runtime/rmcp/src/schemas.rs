//! From an advertised schema to its validator, without reading the schema twice.
//!
//! A schema's identity is its JSON value, which takes time to hash and compare. But rmcp hands
//! schemas out in `Arc`s, mostly the same ones again (one per thread, for derived schemas), so each
//! answer is also cached under the `Arc`'s address.
//!
//! An address alone would prove nothing, so the cache holds a `Weak` for it. While that exists the
//! allocation cannot be reused, `Arc::get_mut` refuses to change the schema, and `Arc::make_mut`
//! moves it to a new address. Unlike an `Arc`, it lets a schema that the server has dropped be freed.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use quick_cache::Equivalent;
use quick_cache::sync::Cache;
use rmcp::model::JsonObject;
use toolgate::{BuildError, Catalog, Options, Registry, Validator};

static NO_CATALOG: Catalog = Catalog::EMPTY;

type Resolved = Result<Validator, Box<BuildError>>;

/// Where validators come from.
#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) catalogs: Vec<&'static Catalog>,
    pub(crate) options: Options,
    pub(crate) capacity: usize,
}

impl Default for Sources {
    fn default() -> Self {
        Self { catalogs: Vec::new(), options: Options::new(), capacity: 4096 }
    }
}

/// The index of one way to read schemas. The gate's own is 0.
type Reading = usize;

pub(crate) struct Schemas {
    sources: Sources,
    /// For each reading, its options and its fallback.
    readings: Vec<(Options, Registry)>,
    /// The tools that assert more formats in a catalog than the gate does.
    stricter_tools: HashMap<&'static str, Reading>,
    by_address: Cache<Held, Resolved>,
}

impl Schemas {
    pub(crate) fn new(sources: Sources) -> Self {
        let (mut all, mut stricter_tools) = (vec![sources.options.clone()], HashMap::new());
        for tool in sources.catalogs.iter().flat_map(|catalog| catalog.tools()) {
            let add = |options, catalog: &&Catalog| catalog.with_formats_of(tool.name(), options);
            let options = sources.catalogs.iter().fold(sources.options.clone(), add);
            let reading = all.iter().position(|known| *known == options).unwrap_or_else(|| {
                all.push(options);
                all.len() - 1
            });
            stricter_tools.extend((reading > 0).then_some((tool.name(), reading)));
        }
        let with_fallback = |options: Options| {
            (options.clone(), Registry::new(&NO_CATALOG, sources.capacity).options(options))
        };
        Self {
            readings: all.into_iter().map(with_fallback).collect(),
            stricter_tools,
            by_address: Cache::new(sources.capacity),
            sources,
        }
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The least that the schemas of `tool` must assert. It goes by the name, so that editing a
    /// schema, which takes it out of its catalog, does not stop the assertion.
    pub(crate) fn reading_of(&self, tool: &str) -> Reading {
        self.stricter_tools.get(tool).copied().unwrap_or_default()
    }

    pub(crate) fn resolve(&self, schema: &Arc<JsonObject>, reading: Reading) -> Resolved {
        if let Some(resolved) = self.by_address.get(&Key(Arc::as_ptr(schema).addr(), reading)) {
            return resolved;
        }
        let resolved = self.resolve_by_value(schema, reading);
        // A schema that the server built for this one call will not come back.
        if Arc::strong_count(schema) > 1 {
            self.by_address.insert(Held(Arc::downgrade(schema), reading), resolved.clone());
        }
        resolved
    }

    fn resolve_by_value(&self, schema: &JsonObject, reading: Reading) -> Resolved {
        let (options, fallback) = &self.readings[reading];
        let mut catalogs = self.sources.catalogs.iter();
        match catalogs.find_map(|catalog| catalog.find_object_with(schema, options)) {
            Some(generated) => Ok(generated.clone()),
            None => Ok(fallback.resolve_object(schema)?),
        }
    }
}

/// An address and a reading: what the cache is asked for, which costs no reference count to make.
#[derive(PartialEq)]
struct Key(usize, Reading);

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// A key whose address is kept from being reused.
struct Held(Weak<JsonObject>, Reading);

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
        schemas.resolve(&Arc::clone(schema), 0).unwrap().is_valid(&json!(number))
    }

    #[test]
    fn copies_of_a_schema_are_compiled_once_and_each_address_is_remembered() {
        let schemas = schemas();
        for copy in [at_most(1), at_most(1)].iter().cycle().take(6) {
            assert!(accepts(&schemas, copy, 1));
        }
        assert_eq!((schemas.readings[0].1.cached(), schemas.by_address.len()), (1, 2));
    }

    #[test]
    fn a_schema_built_for_one_call_is_not_remembered_by_address() {
        let schemas = schemas();
        schemas.resolve(&at_most(1), 0).unwrap();
        assert_eq!((schemas.readings[0].1.cached(), schemas.by_address.len()), (1, 0));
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
        assert!(schemas.readings[0].1.cached() <= 16 && schemas.by_address.len() <= 16);
    }
}
