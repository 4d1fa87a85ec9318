//! A catalog finds a schema by its JSON value: key order and white space do not matter, and
//! everything else does.

use fastrand::Rng;
use serde_json::Value;
use toolgate::{Catalog, Registry};

use super::{Catalogs, Fault, Tally, agree_on_value};
use crate::{Group, descendants, random, replaced};

/// Checks that each schema finds generated code once its keys are reordered, and does not once any
/// one number or some one string in it is changed.
pub fn check_identity(groups: impl IntoIterator<Item = Group>, catalogs: &Catalogs) -> Tally {
    let (mut tally, mut rng) = (Tally::default(), random::stream(0));
    for group in groups.into_iter().filter(|group| group.refusal.is_none()) {
        let catalog = group.generated_catalog(catalogs);
        tally.record(&group, finds(catalog, &group, &reordered(&group.schema, &mut rng)));
        for (pointer, replacement) in changes(&group.schema, &mut rng) {
            let changed = replaced(&group.schema, &pointer, replacement);
            let found = catalog.find(&changed).map(|_| format!("found though {pointer} changed"));
            tally.record(&group, found.map_or(Ok(()), Err));
        }
    }
    tally
}

fn finds(catalog: &'static Catalog, group: &Group, schema: &Value) -> Result<(), Fault> {
    let registry = Registry::new(catalog, 1);
    let mut validators = vec![
        catalog.find(schema).ok_or("not found by `find`")?.clone(),
        registry.resolve(schema).map_err(|error| error.to_string())?,
    ];
    if let Value::Object(members) = schema {
        validators.push(catalog.find_object(members).ok_or("not found by `find_object`")?.clone());
    }
    if !validators.iter().all(toolgate::Validator::is_generated) || registry.cached() != 0 {
        return Err("resolved to the fallback".into());
    }
    validators.push(group.fallback());
    group.cases.iter().try_for_each(|case| agree_on_value(&validators, &case.data).map(drop))
}

/// An equal value whose members were inserted in another order.
fn reordered(value: &Value, rng: &mut Rng) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| reordered(item, rng)).collect(),
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            rng.shuffle(&mut members);
            members.into_iter().map(|(key, member)| (key, reordered(member, rng))).collect()
        }
        scalar => scalar.clone(),
    }
}

/// Replacements that no schema of the corpus has in the same place.
fn changes(schema: &Value, rng: &mut Rng) -> Vec<(String, Value)> {
    let places = descendants(schema);
    let numbers = places.iter().filter(|(_, value)| value.is_number());
    let string = rng.choose_multiple(places.iter().filter(|(_, value)| value.is_string()), 1);
    let changed = |value: &Value| match value.as_str() {
        Some(text) => format!("{text}\u{2063}").into(),
        None => 7_391_537.into(),
    };
    numbers.chain(string).map(|(pointer, value)| (pointer.clone(), changed(value))).collect()
}
