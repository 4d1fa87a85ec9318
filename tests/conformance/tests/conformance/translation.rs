//! Translation gives each draft its own verdicts, and costs nothing where it has nothing to do.

use toolgate::{Options, Validator};
use toolgate_codegen::Builder;
use toolgate_conformance::validators;
use toolgate_corpus::harness::check_verdicts;
use toolgate_corpus::{Dialect, Group, OldDraft, Part, Source, data_directory, fixtures_directory};

fn admitted(source: Source) -> impl Iterator<Item = Group> {
    source.groups().into_iter().filter(|group| group.refusal.is_none())
}

/// Every schema path of every report must lead to something in the schema as written.
fn assert_reports_point_into_the_schema(group: &Group, validator: &Validator) {
    for instance in group.labelled(false) {
        for violation in &validator.validate(instance).unwrap_err() {
            // A report escapes a control character, so no pointer of its can name one.
            let path = violation.schema_path();
            let is_there = group.schema.pointer(path).is_some()
                || group.description.ends_with("with escaped characters");
            assert!(is_there, "{}: {violation:?}", group.description);
        }
    }
}

#[test]
fn each_rule_gives_the_same_verdicts_and_reports_on_every_engine() {
    check_verdicts(Source::TranslationCases.groups(), validators).assert_clean();
    for group in admitted(Source::TranslationCases) {
        assert_reports_point_into_the_schema(&group, &validators(&group)[0]);
    }
}

#[test]
fn a_refusal_names_translation_just_when_that_would_lift_it() {
    let groups = [Source::TranslationCases, Source::AdmissionCases].map(Source::groups).concat();
    let mut lifted = 0;
    for Group { schema, description, .. } in groups {
        let Err(error) = Validator::compile(&schema) else { continue };
        let is_lifted = Validator::compile_with(&schema, Options::new().translate(true)).is_ok();
        assert_eq!(error.help().contains("`translate`"), is_lifted, "{description}: {error}");
        lifted += usize::from(is_lifted);
    }
    assert!(lifted >= 20, "{lifted}");
}

#[test]
fn what_needs_no_translation_compiles_to_the_same_code() {
    let mut files = vec![fixtures_directory().join("tools/sample/tools.json")];
    files.extend(data_directory().map(|data| data.join("tools/filesystem/tools.json")));
    for file in files {
        let code =
            |translates| Builder::new().file(&file).translate(translates).generate().unwrap().code;
        assert!(code(true) == code(false), "{}", file.display());
    }
}

with_outside_data! {
    fn the_older_drafts_pass_the_official_suite() {
        let counts = OldDraft::ALL.map(|draft| {
            let groups = Source::OldSuite(draft).groups();
            let tally = check_verdicts(groups, |group| vec![group.fallback()]);
            tally.assert_clean();
            for group in admitted(Source::OldSuite(draft)) {
                assert_reports_point_into_the_schema(&group, &group.fallback());
            }
            (tally.passed, tally.refused)
        });
        assert_eq!(counts, [(597, 10), (812, 13), (1219, 19)]);
    }

    fn the_two_dialects_keep_their_verdicts() {
        for dialect in [Dialect::Draft2020, Dialect::Draft7] {
            let groups = Source::Suite(dialect, Part::Required).groups().into_iter();
            let groups = groups.map(|group| Group { translates: true, ..group });
            check_verdicts(groups, |group| vec![group.fallback()]).assert_clean();
        }
    }

    fn every_tool_of_the_large_catalogs_is_admitted() {
        for (name, tools) in [("gitlab", 292), ("ms365", 344), ("workspace", 119)] {
            let file = data_directory().unwrap().join(format!("catalogs/{name}.json"));
            let found = Builder::new().file(file).translate(true).warnings(false).inspect();
            assert_eq!(found.admitted.len(), tools, "{:?}", found.diagnostics);
        }
    }

    fn looking_for_something_to_translate_copies_nothing() {
        let groups = Source::RealTools.groups();
        // The first round also sets up the meta-schemas.
        let [_, strict, translating] = [false, false, true].map(|translates| {
            let options = Options::new().translate(translates);
            let compile = |group: &Group| Validator::compile_with(&group.schema, &options).unwrap();
            allocation_counter::measure(|| groups.iter().for_each(|group| drop(compile(group))))
        });
        assert!(translating.bytes_total * 10 < strict.bytes_total * 11, "{translating:?} {strict:?}");
    }
}
