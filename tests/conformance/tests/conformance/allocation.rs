//! A valid call costs no allocation, not even the first one.

use serde_json::json;
use toolgate_conformance::{CATALOGS, validators};
use toolgate_corpus::harness::Tally;
use toolgate_corpus::{Group, Source};

/// How often `check`, which must pass, allocates.
fn allocations(check: impl Fn() -> bool) -> u64 {
    allocation_counter::measure(|| assert!(check())).count_total
}

fn assert_valid_calls_allocate_nothing(source: Source) {
    let mut tally = Tally::default();
    for group in source.groups() {
        for validator in validators(&group) {
            for call in group.labelled(true) {
                let text = call.to_string();
                let methods: [(&str, &dyn Fn() -> bool); 5] = [
                    ("is_valid", &|| validator.is_valid(call)),
                    ("validate", &|| validator.validate(call).is_ok()),
                    ("check_arguments", &|| validator.check_arguments(call.as_object()).is_ok()),
                    ("is_valid_json", &|| validator.is_valid_json(text.as_bytes())),
                    ("validate_json", &|| validator.validate_json(text.as_bytes()).is_ok()),
                ];
                for (name, method) in methods {
                    let count = allocations(method);
                    let generated = validator.is_generated();
                    let fault = || {
                        format!("{name} (generated: {generated}) allocates {count} times on {text}")
                    };
                    tally.record(&group, if count == 0 { Ok(()) } else { Err(fault()) });
                }
            }
        }
    }
    tally.assert_clean();
}

#[test]
fn the_counter_sees_a_report() {
    let group = &Source::SampleTools.groups()[0];
    let (validator, call) = (&validators(group)[0], group.labelled(false).next().unwrap());
    assert!(allocations(|| validator.validate(call).is_err()) > 0);
}

#[test]
fn valid_sample_calls_allocate_nothing() {
    assert_valid_calls_allocate_nothing(Source::SampleTools);
}

#[test]
fn common_formats_allocate_nothing() {
    let described = |group: &Group| group.description == "every format of strings";
    let group = Source::KeywordCases.groups().into_iter().find(described).unwrap();
    let examples = group.labelled(true).next().unwrap();
    for name in ["date-time", "date", "time", "uuid", "email", "uri", "ipv4", "hostname"] {
        let call = json!({name: examples[name].as_str().unwrap()});
        let validator = group.generated(CATALOGS);
        assert_eq!(allocations(|| validator.is_valid(&call)), 0, "{name}");
    }
}

with_outside_data! {
    fn valid_real_calls_allocate_nothing() {
        assert_valid_calls_allocate_nothing(Source::RealTools);
    }
}
