//! Reports on invalid calls say something specific, and give away no value.

use serde_json::{Value, json};
use toolgate::{Validator, Violations};
use toolgate_conformance::{CATALOGS, validators};
use toolgate_corpus::harness::Tally;
use toolgate_corpus::{Source, descendants, replaced};

const LAST_RESORT: &str = "matches none of";
const SECRET_TEXT: &str = "hunter2";
const SECRET_NUMBER: &str = "7391537";

fn every_form(report: &Violations) -> String {
    format!("{report}\n{report:?}\n{}", serde_json::to_string(report).unwrap())
}

/// Copies of `call` with a secret in place of one string or number.
fn with_secrets(call: &Value) -> impl Iterator<Item = Value> {
    descendants(call).into_iter().filter_map(|(pointer, value)| {
        let secret = match value {
            Value::String(text) => format!("{SECRET_TEXT}{text}").into(),
            Value::Number(_) => SECRET_NUMBER.parse().unwrap(),
            _ => return None,
        };
        Some(replaced(call, &pointer, secret))
    })
}

/// The strings of `call` that a report could have from nowhere else. Short ones are left to
/// [`with_secrets`], since a sentence may hold them by chance.
fn private_strings<'a>(call: &'a Value, schema: &str) -> Vec<&'a str> {
    let places = descendants(call);
    let is_public =
        |text| schema.contains(text) || places.iter().any(|(path, _)| path.contains(text));
    let strings = places.iter().filter_map(|(_, value)| value.as_str());
    strings.filter(|&text| text.len() > 8 && !is_public(text)).collect()
}

fn assert_no_value_is_reported(sources: &[Source]) {
    let mut tally = Tally::default();
    for group in
        sources.iter().flat_map(|source| source.groups()).filter(|group| group.refusal.is_none())
    {
        let (validators, schema) = (validators(&group), group.schema.to_string());
        for call in group.labelled(false) {
            let mut secrets = private_strings(call, &schema);
            secrets.extend([SECRET_TEXT, SECRET_NUMBER]);
            for call in with_secrets(call).take(24).chain([call.clone()]) {
                // The engines' reports are equal, so one of each kind will do.
                let cut_short = call.to_string() + SECRET_TEXT;
                let reports = [
                    validators[0].validate(&call),
                    validators[1].validate_json(cut_short.as_bytes()),
                ];
                let shown: String = reports
                    .iter()
                    .filter_map(|report| report.as_ref().err())
                    .map(every_form)
                    .collect();
                let leak = secrets.iter().find(|secret| shown.contains(**secret));
                tally.record(
                    &group,
                    leak.map_or(Ok(()), |leak| Err(format!("{leak:?} shows in {shown}"))),
                );
            }
        }
    }
    tally.assert_clean();
}

fn assert_the_last_resort_is_rare(source: Source) {
    let (mut invalid, mut vague) = (0, Vec::new());
    for group in source.groups() {
        for call in group.labelled(false) {
            let report = group.generated(CATALOGS).validate(call).unwrap_err();
            invalid += 1;
            if report.iter().any(|violation| violation.message().contains(LAST_RESORT)) {
                vague.push(format!("{}: {report}", group.description));
            }
        }
    }
    println!("{} of {invalid} invalid calls get the last resort", vague.len());
    assert!(vague.len() * 50 < invalid, "{}", vague.join("\n"));
}

/// Avoiding the last resort is no use if the wrong branch is explained instead. So this spoils one
/// value of a valid call at a time, and expects the report to name that place and no other.
fn assert_reports_locate_the_mistake(source: Source) {
    let (mut spoiled, mut astray) = (0, Vec::new());
    for group in source.groups() {
        let validator = group.generated(CATALOGS);
        for call in group.labelled(true).take(2) {
            for (pointer, value) in descendants(call) {
                let mistake = if value.is_boolean() { json!("true") } else { json!(true) };
                let Err(report) = validator.validate(&replaced(call, &pointer, mistake)) else {
                    continue;
                };
                spoiled += 1;
                if report.iter().any(|violation| violation.path() != pointer) {
                    astray.push(format!("{}, spoiled at {pointer}: {report}", group.description));
                }
            }
        }
    }
    println!("{} of {spoiled} reports name another place\n{}", astray.len(), astray.join("\n"));
    assert!(astray.len() * 50 < spoiled);
}

#[test]
fn the_last_resort_is_recognised() {
    let validator = Validator::compile(&json!({"anyOf": [false, false]})).unwrap();
    assert!(validator.validate(&json!(1)).unwrap_err().to_string().contains(LAST_RESORT));
}

#[test]
fn sample_reports_locate_the_mistake() {
    assert_reports_locate_the_mistake(Source::SampleTools);
}

#[test]
fn no_value_of_a_fixture_is_reported() {
    assert_no_value_is_reported(&Source::FIXTURES);
}

#[test]
fn sample_calls_rarely_get_the_last_resort() {
    assert_the_last_resort_is_rare(Source::SampleTools);
}

with_outside_data! {
    fn no_value_of_a_real_call_is_reported() {
        assert_no_value_is_reported(&[Source::RealTools]);
    }

    fn real_reports_locate_the_mistake() {
        assert_reports_locate_the_mistake(Source::RealTools);
    }

    fn real_calls_rarely_get_the_last_resort() {
        assert_the_last_resort_is_rare(Source::RealTools);
    }
}
