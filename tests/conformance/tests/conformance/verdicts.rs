//! Labelled instances get their label from every engine. The counts guard against a source that
//! silently shrinks.

use toolgate_conformance::validators;
use toolgate_corpus::harness::{Tally, check_verdicts};
use toolgate_corpus::{Dialect, Part, Source};

#[track_caller]
fn passing(source: Source) -> Tally {
    let tally = check_verdicts(source.groups(), validators);
    tally.assert_clean();
    tally
}

#[test]
fn admission_cases() {
    let tally = passing(Source::AdmissionCases);
    assert_eq!(tally.admitted + tally.refused, 74);
}

#[test]
fn field_cases() {
    assert_eq!(passing(Source::FieldCases).passed, 175);
}

#[test]
fn keyword_cases() {
    passing(Source::KeywordCases);
}

#[test]
fn sample_tools() {
    passing(Source::SampleTools);
}

with_outside_data! {
    fn suite_2020_12_required() {
        assert_eq!(passing(Source::Suite(Dialect::Draft2020, Part::Required)).passed, 1250);
    }

    fn suite_2020_12_optional() {
        passing(Source::Suite(Dialect::Draft2020, Part::Optional));
    }

    fn suite_2020_12_formats() {
        assert_eq!(passing(Source::Suite(Dialect::Draft2020, Part::Format)).passed, 764);
    }

    fn suite_draft_07_required() {
        assert_eq!(passing(Source::Suite(Dialect::Draft7, Part::Required)).passed, 904);
    }

    fn suite_draft_07_optional() {
        passing(Source::Suite(Dialect::Draft7, Part::Optional));
    }

    fn suite_draft_07_formats() {
        assert_eq!(passing(Source::Suite(Dialect::Draft7, Part::Format)).passed, 676);
    }

    fn real_tools() {
        assert_eq!(passing(Source::RealTools).passed, 4492);
    }

    fn documents() {
        assert_eq!(passing(Source::Documents).admitted, 12);
    }
}
