//! Large patterns and long texts. A quadratic engine would never finish these.

use bumpalo::Bump;
use toolgate_admission::pattern::{PatternError, check, compile};
use toolgate_core::pattern::OutOfSteps;

use crate::assert_verdicts;

#[track_caller]
fn assert_linear(source: &str, matching: &str, failing: &str) {
    assert!(!compile(source, &Bump::new()).unwrap().is_budgeted(), "{source}");
    assert_verdicts(source, &[matching], &[failing]);
}

#[test]
fn ambiguous_patterns_take_linear_time() {
    let long = "a".repeat(100_000);
    assert_linear("^(a+)+$", &long, &format!("{long}!"));
    assert_linear("(a|b)*a(a|b){25}$", &long, &format!("{long}{}", "b".repeat(26)));
    assert_linear("a[ab]{5000}c", &format!("{long}c"), &long);
    assert_linear("ba{0,50000}c|a{0,50000}d", &format!("{long}d"), &long);
    assert_linear(r"^(\w+\s?){1,5000}$", &long, &format!("{long}!"));
}

#[test]
fn lookaround_takes_linear_time() {
    let long = "ab ".repeat(30_000);
    assert_linear(r"^(?!\s*$).+", &long, &" ".repeat(100_000));
    assert_linear("^((?!foo).)*$", &long, &format!("{long}foo"));
    assert_linear("^(?:(?=.*z)(?<!c.*).)*$", &format!("{long}z"), &format!("{long}cz"));
}

#[test]
fn large_repeats_count_exactly() {
    assert_linear("^.{1,65535}$", &"é".repeat(65_535), &"é".repeat(65_536));
    assert_linear("^(?:ab){2,50000}$", &"ab".repeat(50_000), &"ab".repeat(50_001));
    assert_linear("^[ab]a{0,900}b{0,5000}$", &"a".repeat(901), &"a".repeat(902));
    let labels = r"^[a-z]{1,1000}(\.[a-z]{1,1000}){0,500}$";
    assert_linear(labels, &format!("a{}", ".bc".repeat(500)), &format!("a{}", ".bc".repeat(501)));
    assert_linear(labels, &format!("a.{}", "b".repeat(1000)), &format!("a.{}", "b".repeat(1001)));
    assert_linear("^((((ab){0,2}c){0,2}d){0,2}e){0,900}$", "ababccdde", "abababcde");
    assert_verdicts("^(?:ab){50000}$", &[&"ab".repeat(50_000)], &[&"ab".repeat(49_999)]);
    assert_verdicts("(((a{999}b){999}){999}){999}", &[], &["aaab"]);
}

#[test]
fn backtracking_ends_at_its_budget() {
    let arena = Bump::new();
    let pattern = compile(r"^(a+)+\1$", &arena).unwrap();
    assert_eq!(pattern.is_match(&format!("{}!", "a".repeat(10_000))), Err(OutOfSteps));
    let quoted = format!("'{}'", "a".repeat(1_000_000));
    assert_verdicts(r#"^(['"]).*\1$"#, &[&quoted], &["'a\""]);
}

#[test]
fn the_deepest_groups_fit_a_small_stack() {
    let nested = |open: &str, close: &str| format!("{}a{}", open.repeat(200), close.repeat(200));
    let compile_all = move || {
        for (open, close) in [("(", ")+"), ("(?:b|", "){1,2}"), ("(?=", ")"), ("(?<=", ")")] {
            assert_verdicts(&nested(open, close), &["a"], &["c"]);
            assert_verdicts(&format!(r"(){}\1\_?", nested(open, close)), &["a"], &[]);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(compile_all).unwrap().join().unwrap();
}

#[test]
fn patterns_past_a_limit_are_refused() {
    let names = (0..1001).map(|index| format!("(?<n{index}>a)")).collect::<Vec<_>>().concat();
    for source in ["(".repeat(201), "a".repeat((256 << 10) + 1), names, r"\p{L}".repeat(4000)] {
        assert!(matches!(check(&source), Err(PatternError::TooLarge(_))), "{source:.20}");
        assert_eq!(compile(&source, &Bump::new()).err(), check(&source).err());
    }
}
