//! Large patterns and long texts.

use toolgate_admission::pattern::{PatternError, check};
use toolgate_core::pattern::{Budget, Matcher};

use crate::{assert_verdicts, code, matcher};

/// Both texts get their verdicts in `per_byte` steps for each byte, with no backtracking.
#[track_caller]
fn assert_steps(source: &str, per_byte: u64, matching: &str, failing: &str) {
    let code = code(source);
    assert_ne!(Matcher::of(&code), Matcher::Backtracker, "{source}");
    for (text, expected) in [(matching, true), (failing, false)] {
        let mut budget = Budget::default();
        assert_eq!(budget.matches(&code, text), Some(expected), "{source} on {text:.80}");
        // The first steps are taken twice by a match that turns out to need booking.
        let (spent, most) = (budget.spent(), per_byte * text.len() as u64 + 70_000);
        assert!(spent <= most, "{source} takes {spent} steps on {} bytes", text.len());
    }
}

/// As above, within the steps that a string has of its own, so at any length.
#[track_caller]
fn assert_linear(source: &str, matching: &str, failing: &str) {
    assert_steps(source, Budget::STEPS_PER_BYTE, matching, failing);
}

#[test]
fn ambiguous_patterns_take_linear_time() {
    let long = "a".repeat(100_000);
    assert_linear("^(a+)+$", &long, &format!("{long}!"));
    assert_linear("(a|b)*a(a|b){25}$", &long, &format!("{long}{}", "b".repeat(26)));
    assert_linear("a[ab]{5000}c", &format!("{long}c"), &"abb".repeat(30_000));
    assert_linear("ba{0,50000}c|a{0,50000}d", &format!("{long}d"), &long);
    assert_linear(r"^(\w+\s?){1,5000}$", &long, &format!("{long}!"));
}

#[test]
fn lookaround_takes_linear_time() {
    let long = "ab ".repeat(30_000);
    assert_linear(r"^(?!\s*$).+", &long, &" ".repeat(100_000));
    assert_linear("^((?!foo).)*$", &long, &format!("{long}foo"));
    assert_linear("^(?:(?=.*z)(?<!c.*).)*$", &format!("{long}z"), &format!("{long}cz"));
    let many = (0..300).map(|index| format!("(?<!x{index})")).collect::<Vec<_>>().concat();
    assert_linear(&format!("{many}!"), "x300!", "x299!");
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
    assert_linear("^(?:ab){50000}$", &"ab".repeat(50_000), &"ab".repeat(49_999));
    assert_linear("^(?:a?b?){100000}$", &"a".repeat(100_000), &"a".repeat(100_001));
    assert_verdicts("(((a{999}b){999}){999}){999}", &[], &["aaab"]);
}

#[test]
fn required_turns_of_a_group_take_linear_time() {
    let words = |count| "ordinary, ".repeat(count);
    assert_linear(r"(?:\b\w+\b\W*){400,}", &words(400), &words(399));
    assert_linear(r"^(?:\b\w+\b\W*){400,500}$", &words(500), &words(501));
    assert_linear(r"^(?:\S+\s*){5000,6000}$", &words(6000), &words(6001));
    assert_linear(r"^(?:\S+\s*){5000}$", &words(556), &words(555));
    assert_linear("(ab){2000}c", &("ab".repeat(9000) + "c"), &("ab".repeat(1999) + "c"));
}

#[test]
fn nested_counts_get_verdicts() {
    let nested = "^(?:(?:(?:a{0,3000}b?){0,2}c?){0,2}d?){0,2}$|x";
    assert_steps(nested, 400, &"a".repeat(24_000), &"a".repeat(24_001));
    assert_steps(nested, 400, &("a".repeat(30_000) + "x"), &("a".repeat(5000) + "!"));
    let tags = "^(?:.|<(?:.|<.{0,200}>){0,9999}>){0,9999}$";
    assert_linear(tags, &"<".repeat(9999), &("<".repeat(201) + "\n"));
    let tags = "^(?:.|<[^>]{0,1000}>){0,100000}$";
    assert_linear(tags, &"<".repeat(100_000), &("<".repeat(10_000) + "\n"));
}

#[test]
fn only_references_and_very_deep_counts_backtrack() {
    let counts = |depth| format!("^{}a{}$", "(?:b".repeat(depth), "){1,99}".repeat(depth));
    assert_eq!((matcher(&counts(8)), matcher(&counts(9))), (Matcher::Nfa, Matcher::Backtracker));
    assert_verdicts(&counts(9), &["bbbbbbbbbaba"], &["bbbbbbbba"]);
    let quoted = format!("'{}'", "a".repeat(1_000_000));
    assert_verdicts(r#"^(['"]).*\1$"#, &[&quoted], &["'a\""]);
}

#[test]
fn the_deepest_groups_fit_a_quarter_of_a_thread_s_stack() {
    let nested = |open: &str, close: &str| format!("{}a{}", open.repeat(200), close.repeat(200));
    let compile_all = move || {
        let shapes =
            [("(", ")+"), ("(?:b|", "){1,2}"), ("(?=", ")"), ("(?<=", ")"), ("(b|d?", ")+")];
        for (open, close) in shapes.into_iter().chain([("(?=b|d?", "e?)")]) {
            assert_verdicts(&nested(open, close), &["a"], &["c"]);
            assert_verdicts(&format!(r"(){}\1", nested(open, close)), &["a"], &[]);
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(compile_all).unwrap().join().unwrap();
}

#[test]
fn patterns_past_a_limit_are_refused() {
    for source in ["(".repeat(201), "a".repeat((256 << 10) + 1)] {
        assert!(matches!(check(&source), Err(PatternError::TooLarge(..))), "{source:.20}");
    }
}
