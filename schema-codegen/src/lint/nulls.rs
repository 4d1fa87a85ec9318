//! Whether a schema is sure to refuse null, as far as a glance can tell.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::Value;
use toolgate_admission::Dialect;

use super::subschema::hides_siblings;

pub(super) struct Nulls<'a> {
    root: &'a Value,
    dialect: Dialect,
    /// Below another `$id`, a reference does not start at the root.
    has_inner_ids: OnceCell<bool>,
    by_reference: HashMap<&'a str, bool>,
}

impl<'a> Nulls<'a> {
    pub(super) fn new(root: &'a Value, dialect: Dialect) -> Self {
        Self { root, dialect, has_inner_ids: OnceCell::new(), by_reference: HashMap::new() }
    }

    pub(super) fn are_refused_by(&mut self, schema: &'a Value) -> bool {
        let Self { root, dialect, has_inner_ids, by_reference } = self;
        // Only one reference is followed, so a long chain cannot exhaust the stack.
        let mut follow = |reference: &'a str| {
            *by_reference.entry(reference).or_insert_with(|| {
                let target = reference.strip_prefix('#').and_then(|pointer| root.pointer(pointer));
                !has_inner_ids.get_or_init(|| has_id_below(root))
                    && target.is_some_and(|target| refuses(target, *dialect, &mut |_| false))
            })
        };
        refuses(schema, *dialect, &mut follow)
    }
}

fn refuses<'a>(
    schema: &'a Value,
    dialect: Dialect,
    follow: &mut dyn FnMut(&'a str) -> bool,
) -> bool {
    let is_heeded = |key: &str| key == "$ref" || !hides_siblings(schema, dialect);
    let mut members = schema.as_object().into_iter().flatten().filter(|(key, _)| is_heeded(key));
    members.any(|(key, value)| match (key.as_str(), value) {
        ("$ref", Value::String(reference)) => follow(reference),
        ("type", Value::String(name)) => name != "null",
        ("type", Value::Array(names)) => names.iter().all(|name| name != "null"),
        ("enum", Value::Array(values)) => !values.contains(&Value::Null),
        ("const", value) => !value.is_null(),
        ("allOf", Value::Array(branches)) => branches.iter().any(|it| refuses(it, dialect, follow)),
        ("anyOf" | "oneOf", Value::Array(branches)) => {
            branches.iter().all(|it| refuses(it, dialect, follow))
        }
        _ => false,
    })
}

fn has_id_below(value: &Value) -> bool {
    let members = value.as_object().into_iter().flat_map(serde_json::Map::values);
    let mut children = members.chain(value.as_array().into_iter().flatten());
    children.any(|child| child["$id"].is_string() || has_id_below(child))
}
