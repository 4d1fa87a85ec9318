//! Prints the table of `docs/conformance.md`, and fails if any engine does.

use std::process::ExitCode;

use toolgate_conformance::validators;
use toolgate_corpus::harness::{Tally, check_verdicts};
use toolgate_corpus::{Dialect, OldDraft, Part, Source};

fn main() -> ExitCode {
    let mut sources = Source::FIXTURES.to_vec();
    sources.push(Source::TranslationCases);
    if cfg!(outside_data) {
        sources.splice(..0, Source::OUTSIDE.into_iter().chain(OldDraft::ALL.map(Source::OldSuite)));
    } else {
        eprintln!("note: no outside data was found, so only the project's own fixtures are shown");
    }
    println!("| Source | Schemas admitted | Refused as expected | Tests | Passed on every path |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    let mut status = ExitCode::SUCCESS;
    for source in sources {
        let Tally { admitted, refused, checks, passed, failures } = match source {
            Source::OldSuite(_) => check_verdicts(source.groups(), |group| vec![group.fallback()]),
            _ => check_verdicts(source.groups(), validators),
        };
        println!("| {} | {admitted} | {refused} | {checks} | {passed} |", title(source));
        for failure in failures {
            eprintln!("{failure}\n");
            status = ExitCode::FAILURE;
        }
    }
    status
}

fn title(source: Source) -> &'static str {
    match source {
        Source::Suite(Dialect::Draft2020, Part::Required) => "Official suite, 2020-12, required",
        Source::Suite(Dialect::Draft2020, Part::Optional) => "Official suite, 2020-12, optional",
        Source::Suite(Dialect::Draft2020, Part::Format) => "Official suite, 2020-12, formats",
        Source::Suite(Dialect::Draft7, Part::Required) => "Official suite, draft-07, required",
        Source::Suite(Dialect::Draft7, Part::Optional) => "Official suite, draft-07, optional",
        Source::Suite(Dialect::Draft7, Part::Format) => "Official suite, draft-07, formats",
        Source::OldSuite(OldDraft::V4) => "Official suite, draft-04, required, translated",
        Source::OldSuite(OldDraft::V6) => "Official suite, draft-06, required, translated",
        Source::OldSuite(OldDraft::V2019) => "Official suite, 2019-09, required, translated",
        Source::TranslationCases => "Translation cases",
        Source::RealTools => "Ten real tool catalogs",
        Source::Documents => "Large schemas with real documents",
        Source::AdmissionCases => "Admission cases",
        Source::FieldCases => "Field cases",
        Source::KeywordCases => "Keyword cases",
        Source::SampleTools => "Sample tools",
        Source::TypeCases => "Type cases",
        Source::Random => "Random schemas",
    }
}
