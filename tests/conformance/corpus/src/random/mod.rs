//! Seeded random schemas with near-valid instances.
//!
//! Names, strings and numbers come from small pools, so that the keywords of a schema meet each
//! other and an instance meets them at their bounds. Schema `n` depends only on the seed and `n`.

mod instance;
mod keywords;
mod pools;
mod shapes;
mod tags;

use std::env;
use std::ops::Range;

use fastrand::Rng;

use crate::{Case, Entry, Group};

pub(crate) use pools::{any_value, pick};

const INSTANCES_PER_SCHEMA: usize = 16;

/// A number that an environment variable overrides.
pub struct Setting {
    /// The variable's name.
    pub variable: &'static str,
    default: u64,
}

/// The seed of everything random.
pub const SEED: Setting = Setting { variable: "TOOLGATE_SEED", default: 1 };
/// How many random schemas go through the code generator.
pub const EMITTED_SCHEMAS: Setting = Setting { variable: "TOOLGATE_EMITTED_SCHEMAS", default: 300 };
/// How many more random schemas the fallback is tested with.
pub const FALLBACK_SCHEMAS: Setting =
    Setting { variable: "TOOLGATE_FALLBACK_SCHEMAS", default: 1000 };
/// How many damaged texts are made from each instance.
pub const MUTATIONS: Setting = Setting { variable: "TOOLGATE_MUTATIONS", default: 8 };

impl Setting {
    /// The variable's value, or the default.
    #[must_use]
    pub fn get(&self) -> u64 {
        env::var(self.variable).map_or(self.default, |value| {
            value.parse().unwrap_or_else(|error| panic!("{}={value}: {error}", self.variable))
        })
    }
}

/// The generator for one of the seed's independent streams.
#[must_use]
pub fn stream(index: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(SEED.get()).u64(..).wrapping_add(index)).fork()
}

/// The random schemas with these numbers. Their instances have no labels.
pub fn groups(numbers: Range<u64>) -> impl Iterator<Item = Group> {
    numbers.map(|number| {
        let mut rng = stream(number);
        let (schema, asserts_formats) = shapes::document(&mut rng);
        let case = |_| Case { data: instance::near_valid(&schema, &mut rng), valid: None };
        Group {
            description: format!("random schema {number} of seed {}", SEED.get()),
            cases: (0..INSTANCES_PER_SCHEMA).map(case).collect(),
            schema,
            asserts_formats,
            translates: false,
            entry: Entry::Schema { stem: format!("random-{number}") },
            refusal: None,
        }
    })
}
