//! The steps of one instance, and the compiling of one schema.

use bumpalo::Bump;
use toolgate_admission::pattern::{self, PatternError, Patterns};
use toolgate_core::pattern::{Budget, Pattern};

use crate::code;

/// What a catalog may spend on large tables.
const RESERVE_BYTES: usize = 96 << 10;

const COSTLY: &str = r"^(?:(a+)+\1b|[a-z0-9]*)$";

/// The most steps that an instance with `bytes` of strings may take.
fn most_steps(bytes: usize) -> u64 {
    Budget::RESERVE + 100_000 + Budget::STEPS_PER_BYTE * bytes as u64
}

#[test]
fn many_costly_strings_share_one_reserve() {
    let (code, mut budget) = (code(COSTLY), Budget::default());
    let texts: Vec<_> = (0..1000).map(|index| format!("{}{index}", "a".repeat(14))).collect();
    let verdicts = texts.iter().map_while(|text| budget.matches(&code, text)).count();
    assert!((10..1000).contains(&verdicts), "{verdicts}");
    assert!(budget.spent() <= most_steps(verdicts * 20), "{}", budget.spent());
}

#[test]
fn one_string_has_its_steps_once_however_many_patterns_it_meets() {
    let codes: Vec<_> = (0..500).map(|index| code(&format!("(?<!ab)c{index}"))).collect();
    let (text, mut budget) = ("ab".repeat(10_000), Budget::default());
    assert!(codes.iter().any(|code| budget.matches(code, &text).is_none()));
    assert!(budget.spent() <= most_steps(text.len() + 2), "{}", budget.spent());
}

#[test]
fn equal_strings_each_have_steps_of_their_own() {
    let (code, mut budget) = (code("(?<!ab)c"), Budget::default());
    let texts = vec!["ab".repeat(500); 2500];
    assert!(texts.iter().all(|text| budget.matches(&code, text) == Some(false)));
    assert!(budget.spent() > Budget::RESERVE);
}

#[test]
fn a_costly_match_is_paid_for_once() {
    let (code, text, mut budget) = (code(COSTLY), "a".repeat(15), Budget::default());
    assert_eq!(budget.matches(&code, &text), Some(true));
    let spent = budget.spent();
    assert_eq!(budget.matches(&code, &text.clone()), Some(true));
    assert_eq!(budget.matches(&code, "a!"), Some(false));
    assert!(spent > 200_000 && budget.spent() < spent + 100, "{spent}, {}", budget.spent());
}

#[test]
fn a_long_string_lends_no_steps_to_another() {
    let (code, mut budget) = (code(COSTLY), Budget::default());
    assert_eq!(budget.matches(&code, &"z".repeat(2_000_000)), Some(true));
    assert_eq!(budget.matches(&code, &"a".repeat(40)), None);
    assert!(budget.spent() < Budget::RESERVE + 2_500_000, "{}", budget.spent());
}

/// Compiles the patterns of one schema.
fn compile_all<'a>(
    patterns: &mut Patterns<'a>,
    count: usize,
    source: impl Fn(usize) -> String,
) -> Result<Vec<&'a Pattern<'a>>, PatternError> {
    let mut budget = pattern::Budget::default();
    (0..count).map(|index| patterns.compile(&source(index), &mut budget)).collect()
}

#[test]
fn code_is_in_proportion_to_its_source() {
    let names = format!("(?:{}){}", ["(?<a>x)"; 1000].join("|"), r"\k<a>".repeat(1900));
    for (count, stem, most_per_byte) in
        [(3, &*names, 3), (2000, "(ab){2000}", 12), (2000, "a.{20}", 16), (2000, "^a.{200}b", 60)]
    {
        let arena = Bump::new();
        let all = compile_all(&mut Patterns::new(&arena), count, |index| format!("{stem}{index}"));
        let sizes = all.unwrap().into_iter().map(|one| (one.source.len(), one.code.len()));
        let (source, code) = sizes.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        assert!(
            code <= source * most_per_byte + RESERVE_BYTES,
            "{stem:.20}: {source} bytes became {code}"
        );
    }
}

#[test]
fn only_the_first_schemas_of_a_catalog_get_large_tables() {
    let arena = Bump::new();
    let mut patterns = Patterns::new(&arena);
    let mut schema = |index| compile_all(&mut patterns, 1, |_| format!("^{index}s?:.{{1,2048}}$"));
    let all: Vec<_> = (0..100).flat_map(|index| schema(index).unwrap()).collect();
    let bytes: usize = all.iter().map(|pattern| pattern.code.len()).sum();
    assert!(!all[0].is_budgeted() && bytes < 2 * RESERVE_BYTES, "{bytes}");
}

#[test]
fn a_schema_that_has_had_its_tables_still_gets_its_verdicts() {
    let arena = Bump::new();
    let all = compile_all(&mut Patterns::new(&arena), 1000, |index| format!("^a.{{200}}b{index}$"));
    let all = all.unwrap();
    assert!(!all[0].is_budgeted() && all[999].is_budgeted());
    for (index, pattern) in all.iter().enumerate() {
        let text = format!("a{}b999", "é".repeat(200));
        assert_eq!(Budget::default().matches(pattern.code, &text), Some(index == 999));
    }
}

#[test]
fn large_classes_are_limited_for_the_whole_schema_in_a_catalog_as_alone() {
    let arena = Bump::new();
    let mut patterns = Patterns::new(&arena);
    let source = |index| format!(r"\p{{L}}{index}");
    for first in [0, 100, 200, 300] {
        assert!(compile_all(&mut patterns, 100, |index| source(first + index)).is_ok());
    }
    assert_eq!(compile_all(&mut patterns, 400, source).err(), Some(PatternError::OverBudget));
    assert!(compile_all(&mut patterns, 100_000, |_| source(0)).is_ok());
    let wide = |index| format!("[{}]{index}", r"\p{L}".repeat(1000));
    assert_eq!(compile_all(&mut patterns, 20, wide).err(), Some(PatternError::OverBudget));
}
