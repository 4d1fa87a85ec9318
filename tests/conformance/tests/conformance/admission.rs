//! The build refuses what `Validator::compile` refuses, with the same code and pointer. That it
//! admits the rest is shown by this package's build script.

use std::fs;

use toolgate_codegen::Builder;
use toolgate_corpus::harness::{Fault, Tally};
use toolgate_corpus::{Group, Refusal, Source};

fn assert_refused_by_the_builder(sources: &[Source]) {
    let mut tally = Tally::default();
    for group in sources.iter().flat_map(|source| source.groups()) {
        if let Some(refusal) = &group.refusal {
            tally.record(&group, is_refused(&group, refusal));
        }
    }
    tally.assert_clean();
}

fn is_refused(group: &Group, refusal: &Refusal) -> Result<(), Fault> {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("schema.json");
    fs::write(&file, group.schema.to_string()).unwrap();
    let Err(error) = Builder::new().file(file).formats(group.formats()).generate() else {
        return Err(format!("expected {refusal:?}, but it was admitted"));
    };
    match error.diagnostics() {
        [only] if refusal.is(only.code(), only.pointer()) => Ok(()),
        _ => Err(format!("expected {refusal:?}, got:\n{error}")),
    }
}

#[test]
fn the_builder_refuses_the_fixtures() {
    assert_refused_by_the_builder(&Source::FIXTURES);
}

with_outside_data! {
    fn the_builder_refuses_the_listed_groups_of_the_suite() {
        assert_refused_by_the_builder(&Source::OUTSIDE);
    }
}
