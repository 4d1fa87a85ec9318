//! The project's own fixtures cover every keyword and rule, so that a checkout without the outside
//! data still tests them all.

use std::collections::BTreeSet;

use toolgate::Validator;
use toolgate_corpus::{Dialect, Group, Source, descendants};

const SHARED_KEYWORDS: &str = "$ref type enum const multipleOf minimum maximum exclusiveMinimum \
    exclusiveMaximum minLength maxLength pattern format items contains minItems maxItems \
    uniqueItems properties patternProperties additionalProperties propertyNames required \
    minProperties maxProperties dependencies allOf anyOf oneOf not if then else";

const KEYWORDS_OF_2020_12: &str = "$dynamicRef $dynamicAnchor prefixItems minContains maxContains \
    dependentRequired dependentSchemas unevaluatedItems unevaluatedProperties";

const REFUSAL_CODES: &str = "unsupported-dialect mixed-dialects invalid-schema \
    unresolved-reference reference-target reference-cycle misplaced-identifier \
    duplicate-identifier reserved-identifier unsupported-vocabulary casting-keyword \
    invalid-pattern unknown-format limit";

fn fixtures() -> Vec<Group> {
    Source::FIXTURES.into_iter().flat_map(Source::groups).collect()
}

/// Whether an engine that overlooked one use of `keyword` would fail the group.
fn decides(keyword: &str, group: &Group) -> bool {
    let places = descendants(&group.schema);
    places.iter().filter(|(_, value)| value.get(keyword).is_some()).any(|(pointer, _)| {
        let mut without = group.schema.clone();
        without.pointer_mut(pointer).unwrap().as_object_mut().unwrap().remove(keyword);
        Validator::compile_with(&without, group.formats()).is_ok_and(|validator| {
            group.cases.iter().any(|case| case.valid != Some(validator.is_valid(&case.data)))
        })
    })
}

#[test]
fn every_keyword_decides_some_case_in_each_dialect() {
    let is_draft7 = |group: &Group| group.schema["$schema"] == Dialect::Draft7.uri();
    let (draft7, draft2020): (Vec<_>, Vec<_>) = fixtures().into_iter().partition(is_draft7);
    for (groups, own_keywords) in [(draft7, "additionalItems"), (draft2020, KEYWORDS_OF_2020_12)] {
        let idle: Vec<_> = (SHARED_KEYWORDS.split(' ').chain(own_keywords.split(' ')))
            .filter(|keyword| !groups.iter().any(|group| decides(keyword, group)))
            .collect();
        assert!(idle.is_empty(), "no case depends on {idle:?} in the dialect with {own_keywords}");
    }
}

#[test]
fn every_refusal_has_a_case() {
    let refusals: Vec<_> = fixtures().into_iter().filter_map(|group| group.refusal).collect();
    let covered: BTreeSet<_> = refusals.iter().map(|refusal| refusal.code.as_str()).collect();
    assert_eq!(covered, REFUSAL_CODES.split(' ').collect());
}
