//! The corpus as generated code, in a library of its own so that editing a test rebuilds none of it.

use toolgate::Validator;
use toolgate_corpus::Group;

include!(concat!(env!("OUT_DIR"), "/catalogs.rs"));

/// A group's generated validator, then its fallback.
#[must_use]
pub fn validators(group: &Group) -> Vec<Validator> {
    group.validators(CATALOGS)
}
