//! The text path against `serde_json::from_slice`, on damaged text and repeated keys.

use toolgate_conformance::validators;
use toolgate_corpus::Source;
use toolgate_corpus::harness::check_damaged_text;

#[test]
fn damaged_fixtures() {
    let groups = Source::FIXTURES.into_iter().flat_map(Source::groups);
    check_damaged_text(groups, validators).assert_clean();
}

#[test]
fn damaged_random_instances() {
    check_damaged_text(Source::Random.groups(), validators).assert_clean();
}

with_outside_data! {
    fn damaged_real_calls() {
        let mut groups = Source::RealTools.groups();
        // The calls to one tool are much alike, and the valid ones come first.
        for group in &mut groups {
            group.cases.truncate(2);
        }
        check_damaged_text(groups, validators).assert_clean();
    }
}
