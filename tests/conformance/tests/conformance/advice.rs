//! Advice is true: each suggestion is followed, and must not be refused in its turn.

use serde_json::{Value, json};
use toolgate::{Validator, Violation};
use toolgate_corpus::{Group, Source, descendants, random, renamed, replaced};

/// The JSON values that `message` lists after the first of the `leads` that it has.
fn listed(message: &str, leads: &[&str]) -> Vec<Value> {
    let Some((_, mut rest)) = leads.iter().find_map(|lead| message.split_once(lead)) else {
        return Vec::new();
    };
    let mut values = Vec::new();
    loop {
        let ends = rest.match_indices([',', ';', '?']).map(|(at, _)| at).chain([rest.len()]);
        let mut parsed = ends.filter_map(|end| Some((rest[..end].parse::<Value>().ok()?, end)));
        let Some((value, end)) = parsed.next().filter(|it| !rest[..it.1].contains('…')) else {
            return values;
        };
        values.push(value);
        rest = rest[end..].trim_start_matches(", ");
    }
}

#[derive(Default)]
struct Followed {
    count: usize,
    untrue: Vec<String>,
}

impl Followed {
    fn at(validator: &Validator, instance: &Value, path: &str) -> Vec<Violation> {
        let report = validator.validate(instance).err().unwrap_or_default();
        report.iter().filter(|it| it.path() == path).cloned().collect()
    }

    fn record(&mut self, group: &Group, sent: &Value, advice: &Violation, next: Option<Violation>) {
        self.count += 1;
        let schema = &group.schema;
        self.untrue.extend(next.map(|next| format!("{schema}\n  {sent}\n  {advice}\n  {next}")));
    }

    /// Sends a value that is not listed, and then each of those that are.
    fn values(&mut self, group: &Group, validator: &Validator, call: &Value, pointer: &str) {
        let sent = replaced(call, pointer, json!("not listed"));
        for advice in Self::at(validator, &sent, pointer) {
            for value in listed(advice.message(), &["must be one of ", "must be "]) {
                let next = Self::at(validator, &replaced(call, pointer, value), pointer).pop();
                self.record(group, &sent, &advice, next);
            }
        }
    }

    /// Empties or misnames the member `name`, and then does as it is told.
    fn names(
        &mut self,
        group: &Group,
        validator: &Validator,
        call: &Value,
        [object, name]: [&str; 2],
    ) {
        let path = format!("{object}/{name}");
        let sent = replaced(call, &path, Value::Null);
        for advice in Self::at(validator, &sent, &path) {
            if advice.message().ends_with("no value, leave it out") {
                let next = Self::at(validator, &renamed(call, object, name, None), object).pop();
                self.record(group, &sent, &advice, next);
            }
        }
        for wrong in [format!("{name}q"), "unheard".to_owned()] {
            let sent = renamed(call, object, name, Some(&wrong));
            for advice in Self::at(validator, &sent, &format!("{object}/{wrong}")) {
                for choice in listed(advice.message(), &["you mean ", "choices are ", "left is "]) {
                    let choice = choice.as_str().unwrap();
                    let next = renamed(&sent, object, &wrong, Some(choice));
                    let mut next = Self::at(validator, &next, &format!("{object}/{choice}"));
                    // The value was written for another property, so only the name is on trial.
                    next.retain(|it| {
                        ["unknown", "is not allowed", "property name"]
                            .iter()
                            .any(|fault| it.message().starts_with(fault))
                    });
                    self.record(group, &sent, &advice, next.pop());
                }
            }
        }
    }
}

fn assert_advice_is_true(groups: impl IntoIterator<Item = Group>, calls: usize) {
    let mut followed = Followed::default();
    for group in groups {
        let validator = &group.fallback();
        let valid = group.cases.iter().map(|case| &case.data).filter(|it| validator.is_valid(it));
        for call in valid.take(calls) {
            for (pointer, value) in descendants(call) {
                followed.values(&group, validator, call, &pointer);
                let names = value.as_object().into_iter().flat_map(|members| members.keys());
                for name in names.filter(|name| !name.contains(['/', '~'])) {
                    followed.names(&group, validator, call, [&pointer, name]);
                }
            }
        }
    }
    println!("{} suggestions were followed", followed.count);
    assert!(followed.count > 1000 && followed.untrue.is_empty(), "{}", followed.untrue.join("\n"));
}

#[test]
fn advice_on_random_schemas_is_true() {
    assert_advice_is_true(random::groups(0..random::FALLBACK_SCHEMAS.get()), 2);
}

with_outside_data! {
    fn advice_on_real_calls_is_true() {
        assert_advice_is_true(Source::RealTools.groups(), 1);
    }
}
