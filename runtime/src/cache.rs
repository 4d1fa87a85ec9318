//! The outcomes of compiling the schemas that a registry has seen lately.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use serde_json::Value;
use toolgate_admission::check_bounds;
use toolgate_core::equality::equal;
use toolgate_core::refusal::BuildError;
use toolgate_core::view::View;

use crate::options::Options;
use crate::validator::Validator;

/// A hit takes only a read lock, and no lock is held while a schema compiles.
pub(crate) struct Cache {
    capacity: usize,
    table: RwLock<Table>,
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    /// Where in `entries` each digest is.
    places: HashMap<u64, usize>,
    evictions: u64,
}

struct Entry {
    digest: u64,
    schema: Value,
    compiled: Result<Validator, BuildError>,
    /// Whether it has been hit since an eviction last passed it over.
    is_used: AtomicBool,
}

impl Cache {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, table: RwLock::default() }
    }

    pub fn emptied(self) -> Self {
        Self::new(self.capacity)
    }

    pub fn len(&self) -> usize {
        self.read().entries.len()
    }

    /// The `options` must be the same every time.
    pub fn resolve(
        &self,
        schema: View<'_>,
        digest: u64,
        options: &Options,
        copy: impl FnOnce() -> Value,
    ) -> Result<Validator, BuildError> {
        if let Some(known) = self.read().get(digest)
            && equal((&known.schema).into(), schema, 0) == Ok(true)
        {
            known.is_used.store(true, Relaxed);
            return known.compiled.clone();
        }
        // What is past the limits is neither copied nor kept.
        check_bounds(schema)?;
        let schema = copy();
        let compiled = Validator::compile_as(&schema, options);
        if self.capacity > 0 {
            let is_used = AtomicBool::new(false);
            let entry = Entry { digest, schema, compiled: compiled.clone(), is_used };
            let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
            table.insert(entry, self.capacity);
        }
        compiled
    }

    fn read(&self) -> RwLockReadGuard<'_, Table> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Table {
    fn get(&self, digest: u64) -> Option<&Entry> {
        self.places.get(&digest).map(|&place| &self.entries[place])
    }

    fn insert(&mut self, entry: Entry, capacity: usize) {
        if let Some(&place) = self.places.get(&entry.digest) {
            self.entries[place] = entry;
        } else if self.entries.len() < capacity {
            self.places.insert(entry.digest, self.entries.len());
            self.entries.push(entry);
        } else {
            let place = self.choose_victim();
            self.places.insert(entry.digest, place);
            let evicted = mem::replace(&mut self.entries[place], entry);
            self.places.remove(&evicted.digest);
        }
    }

    /// The first idle entry from a random place on. Evicting by age instead would miss every time on
    /// a cycle of one more schema than there is room for.
    #[expect(clippy::cast_possible_truncation, reason = "any of the bits will do")]
    fn choose_victim(&mut self) -> usize {
        self.evictions += 1;
        let mut place = self.places.hasher().hash_one(self.evictions) as usize % self.entries.len();
        while mem::take(self.entries[place].is_used.get_mut()) {
            place = (place + 1) % self.entries.len();
        }
        place
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// How many of the schemas with these numbers had to be compiled.
    fn misses(cache: &Cache, numbers: impl Iterator<Item = u64>) -> usize {
        let mut misses = 0;
        for number in numbers {
            let schema = json!({ "const": number });
            let validator = cache.resolve((&schema).into(), number, &Options::new(), || {
                misses += 1;
                schema.clone()
            });
            assert!(validator.unwrap().is_valid(&json!(number)));
        }
        misses
    }

    #[test]
    fn a_cycle_that_does_not_quite_fit_mostly_hits() {
        let misses = misses(&Cache::new(100), (0..101).cycle().take(2020));
        assert!((101..500).contains(&misses), "{misses}");
    }

    #[test]
    fn a_schema_in_use_outlasts_a_stream_of_others() {
        let numbers = (1..=500).flat_map(|other| [0, other]);
        assert_eq!(misses(&Cache::new(20), numbers), 501);
    }

    #[test]
    fn schemas_with_one_digest_are_not_confused() {
        let cache = Cache::new(8);
        for schema in [json!(true), json!(false), json!(true)] {
            let validator = cache.resolve((&schema).into(), 7, &Options::new(), || schema.clone());
            assert_eq!(validator.unwrap().is_valid(&json!(1)), schema);
        }
    }
}
