//! Random schemas, labelled by two other validators.
//!
//! Each has known faults, in arithmetic above all, so an instance gets a label only where they
//! agree. On the rest, toolgate's engines must still agree with each other.

use toolgate::Validator;
use toolgate_conformance::validators;
use toolgate_corpus::harness::check_verdicts;
use toolgate_corpus::random::{self, EMITTED_SCHEMAS, FALLBACK_SCHEMAS};
use toolgate_corpus::{Group, Source};

fn labelled_by_peers(mut group: Group) -> Group {
    const LOCATION: &str = "https://example.test/root";
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
    if group.asserts_formats {
        compiler.enable_format_assertions();
    }
    compiler.add_resource(LOCATION, group.schema.clone()).unwrap();
    let by_boon = compiler.compile(LOCATION, &mut schemas).expect(&group.description);
    let options = jsonschema::options().should_validate_formats(group.asserts_formats);
    let by_jsonschema = options.build(&group.schema).expect(&group.description);

    for case in &mut group.cases {
        let verdict = by_jsonschema.is_valid(&case.data);
        case.valid = (schemas.validate(&case.data, by_boon).is_ok() == verdict).then_some(verdict);
    }
    group
}

fn assert_agreement(groups: impl Iterator<Item = Group>, validators: fn(&Group) -> Vec<Validator>) {
    let (mut valid, mut invalid) = (0, 0);
    let groups = groups.map(labelled_by_peers).inspect(|group| {
        valid += group.labelled(true).count();
        invalid += group.labelled(false).count();
    });
    let tally = check_verdicts(groups, validators);
    tally.assert_clean();

    let all = tally.checks;
    println!("{valid} valid and {invalid} invalid, of {all} instances");
    assert!(valid.min(invalid) > all / 4, "the instances no longer straddle their schemas");
    assert!(valid + invalid > all / 100 * 98, "the peers leave too many without a label");
}

#[test]
fn every_engine_agrees_with_the_peers() {
    assert_agreement(Source::Random.groups().into_iter(), validators);
}

#[test]
fn the_fallback_agrees_with_the_peers_on_many_more() {
    let first = EMITTED_SCHEMAS.get();
    let groups = random::groups(first..first + FALLBACK_SCHEMAS.get());
    assert_agreement(groups, |group| vec![group.fallback()]);
}
