//! Random schemas against changed copies: no instance may refute a "compatible".

use serde_json::{Value, json};
use toolgate::Validator;
use toolgate_admission::Keyword;
use toolgate_corpus::random::{self, FALLBACK_SCHEMAS};
use toolgate_corpus::{Group, descendants, replaced};

use super::{Verdict, compare, validator, worst};

/// Two schemas, with instances that are near to both.
struct Trial {
    schemas: [Value; 2],
    instances: Vec<Value>,
}

/// A copy of `group`'s schema with one thing taken out, nudged, or replaced from `donor`.
fn changed(group: &Group, donor: &Group, number: u64) -> Option<Value> {
    let mut rng = random::stream(u64::MAX - number);
    let (pointer, part) = rng.choice(descendants(&group.schema))?;
    let mut part = part.clone();
    match &mut part {
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(it) => part = json!(it.as_i64()?.checked_add(rng.choice([-1, 1])?)?),
        Value::Array(items) if !items.is_empty() => drop(items.remove(rng.usize(..items.len()))),
        Value::Object(members) if rng.bool() => {
            let key = rng.choice(members.keys().cloned().collect::<Vec<_>>())?;
            let removed = members.remove(&key)?;
            if key == "anyOf" || key == "oneOf" {
                members.insert(rng.choice(["allOf", "anyOf", "oneOf"])?.to_owned(), removed);
            }
        }
        Value::Object(members) => {
            let parts = descendants(&donor.schema).into_iter().filter_map(|it| it.1.as_object());
            // The reader of files takes any other key at the root for a misplaced property.
            let fitting = parts.flatten().filter(|it| !pointer.is_empty() || Keyword::exists(it.0));
            let (key, value) = rng.choice(fitting.collect::<Vec<_>>())?;
            members.insert(key.clone(), value.clone());
        }
        _ => return None,
    }
    let copy = replaced(&group.schema, &pointer, part);
    (copy != group.schema && Validator::compile(&copy).is_ok()).then_some(copy)
}

fn trials() -> Vec<Trial> {
    let groups: Vec<_> = random::groups(0..FALLBACK_SCHEMAS.get() / 5).collect();
    let mut trials = Vec::new();
    for (number, pair) in (0..).zip(groups.windows(2)) {
        let cases = pair.iter().flat_map(|group| &group.cases);
        let instances: Vec<_> = cases.map(|case| case.data.clone()).collect();
        let mut copies =
            (0..8).filter_map(|attempt| changed(&pair[0], &pair[1], number * 8 + attempt));
        let Some(copy) = copies.next() else { continue };
        for schemas in [[pair[0].schema.clone(), copy.clone()], [copy, pair[0].schema.clone()]] {
            trials.push(Trial { schemas, instances: instances.clone() });
        }
    }
    trials
}

/// Whether `schema` declares all that `value` holds in the plainest way. Fewer values pass here
/// than the command takes to be declared, so this shares none of its rules.
fn is_plainly_declared(value: &Value, schema: &Value) -> bool {
    let schema = if schema.get("$ref").is_some() { &Value::Null } else { schema };
    match value {
        Value::Object(members) => members.iter().all(|(name, member)| {
            schema["properties"].get(name).is_some_and(|it| is_plainly_declared(member, it))
        }),
        Value::Array(items) => items.iter().all(|item| is_plainly_declared(item, &Value::Null)),
        _ => true,
    }
}

#[test]
fn no_instance_refutes_a_compatible() {
    let trials = trials();
    let pairs: Vec<_> = trials.iter().map(|trial| trial.schemas.each_ref()).collect();
    let [exact, practical] = ["--exact", ""].map(|flags| compare(&pairs, flags));
    let (mut tested, mut undecided) = (0, 0);
    for ((trial, exact), practical) in trials.iter().zip(&exact).zip(&practical) {
        let [old, new] = &trial.schemas;
        let [accepts_before, accepts_after] = [old, new].map(validator);
        // What one reading has found is a good try against the other.
        let examples = exact.iter().chain(practical).filter_map(|change| change.example.as_ref());
        for instance in
            trial.instances.iter().chain(examples).filter(|it| accepts_before.is_valid(it))
        {
            let is_covered = worst(exact) == Verdict::Compatible
                || worst(practical) == Verdict::Compatible && is_plainly_declared(instance, old);
            tested += usize::from(is_covered);
            assert!(!is_covered || accepts_after.is_valid(instance), "{instance}\n{old}\n{new}");
        }
        if worst(exact) == Verdict::Unknown {
            println!("undecided: {old} {new}");
            undecided += 1;
        }
    }
    println!("{} pairs, {undecided} undecided, {tested} instances under a proof", trials.len());
    assert!(tested > trials.len() && undecided * 100 <= trials.len() * 3);
}
