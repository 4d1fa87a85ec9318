//! Reads the keywords of one subschema.

use serde_json::{Map, Value};
use toolgate_core::number::Num;
use toolgate_core::program::{Bounds, Types};

use super::Origin;
use crate::dialect::Dialect;
use crate::document::sorted;
use crate::keyword::{Keyword, Role};

/// A subschema that is being lowered.
#[derive(Clone, Copy)]
pub(super) struct Schema<'s> {
    pub keywords: &'s Map<String, Value>,
    pub dialect: Dialect,
    pub origin: Origin,
}

impl<'s> Schema<'s> {
    pub fn get(&self, keyword: &str) -> Option<&'s Value> {
        self.keywords.get(keyword)
    }

    /// A keyword that draft-07 does not have.
    pub fn get_2020(&self, keyword: &str) -> Option<&'s Value> {
        self.get(keyword).filter(|_| self.dialect == Dialect::Draft2020)
    }

    pub fn members(&self, keyword: &str) -> impl Iterator<Item = (&'s str, &'s Value)> + use<'s> {
        self.get(keyword).and_then(Value::as_object).into_iter().flat_map(sorted)
    }

    pub fn number(&self, keyword: &str) -> Option<Num> {
        self.get(keyword).and_then(Value::as_number).map(Num::of)
    }

    /// The counts that two keywords allow.
    pub fn bounds(&self, min: &str, max: &str) -> Bounds {
        Bounds { min: self.count(min).unwrap_or(0), max: self.count(max).unwrap_or(u64::MAX) }
    }

    /// A count too large to hold is as good as the largest.
    pub fn count(&self, keyword: &str) -> Option<u64> {
        self.number(keyword).map(|count| {
            count.as_integer().and_then(|count| count.try_into().ok()).unwrap_or(u64::MAX)
        })
    }
}

/// Which groups of keywords a subschema has. Most have one at most, and looking up every keyword
/// in turn would be most of the work of compiling them.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub(super) struct Groups {
    pub values: bool,
    pub scalar: bool,
    pub array: bool,
    pub object: bool,
    pub logic: bool,
}

impl Groups {
    pub fn of(keywords: &Map<String, Value>) -> Self {
        let mut groups = Self::default();
        for keyword in keywords.keys().filter_map(|name| Keyword::named(name)) {
            *match keyword.role {
                Role::Values => &mut groups.values,
                Role::Scalar => &mut groups.scalar,
                Role::Array => &mut groups.array,
                Role::Object => &mut groups.object,
                Role::Logic => &mut groups.logic,
                Role::Type | Role::Companion | Role::Inert => continue,
            } = true;
        }
        groups
    }
}

pub(super) fn types(written: Option<&Value>) -> Types {
    let named = |name: &Value| name.as_str().and_then(Types::named).unwrap_or(Types::NONE);
    match written {
        None => Types::ALL,
        Some(Value::Array(list)) => list.iter().map(named).fold(Types::NONE, Types::or),
        Some(name) => named(name),
    }
}
