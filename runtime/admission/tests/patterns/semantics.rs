//! The corners of ECMA-262, and the choice of engine.

use bumpalo::Bump;
use toolgate_admission::pattern::{PatternError, check, compile};

use crate::{assert_verdicts, engine_name};

const EMAIL: &str = r"^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$";
const PASSWORD: &str = r"^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[^\w\s]).{8,128}$";

#[test]
fn each_shape_gets_the_cheapest_engine() {
    for (source, engine) in [
        ("^x-", "prefix"),
        ("^/.*", "prefix"),
        ("^#[0-9a-f]{6}$", "run"),
        ("^.{1,65535}$", "run"),
        (EMAIL, "dfa"),
        ("^((?!foo).)*$", "dfa"),
        (r"\bid\b", "dfa"),
        ("^(?!-)[a-z0-9-]{1,63}(?<!-)$", "dfa"),
        (PASSWORD, "all"),
        ("^https?://.{1,2048}$", "by length"),
        ("(?<!ab)c", "nfa"),
        ("(a|b)*a(a|b){25}$", "nfa"),
        (r"(a)\1", "backtracker"),
    ] {
        let arena = Bump::new();
        let pattern = compile(source, &arena).unwrap();
        assert_eq!(engine_name(&pattern), engine, "{source}");
        assert_eq!(pattern.is_budgeted(), engine == "backtracker", "{source}");
    }
}

#[test]
fn patterns_that_cannot_fail_say_so() {
    let matches_everything = |source| compile(source, &Bump::new()).unwrap().matches_everything();
    for source in ["", ".*", "(.*)", "^", "^.*", "a|", r"^[\s\S]*$"] {
        assert!(matches_everything(source), "{source}");
    }
    for source in [".", ".+", "^.*$", "^$", "(?!a)b*a"] {
        assert!(!matches_everything(source), "{source}");
    }
}

#[test]
fn lookaheads_narrow_what_follows() {
    assert_verdicts(EMAIL, &["o'a.b+c@x-y.example"], &[".a@b.co", "a..b@c.de", "a@b.c", "é@b.co"]);
    assert_verdicts(PASSWORD, &["aB3$aaaa"], &["aB3$aaa", "ab3$aaaa", "aB3aaaaa"]);
}

#[test]
fn classes_are_those_of_ecma_262() {
    assert_verdicts(r"^\d\w$", &["1_"], &["٣a", "1é", "1a\n"]);
    assert_verdicts(r"^\s$", &["\u{feff}", "\u{2029}", "\u{b}"], &["\u{85}", "\u{200b}"]);
    assert_verdicts("^.$", &["🐲", "\u{85}"], &["\r", "\u{2028}"]);
    assert_verdicts("^[a&&b[]$", &["&", "["], &["c"]);
    assert_verdicts("[]", &[], &["", "a"]);
}

#[test]
fn unicode_properties_have_exact_names() {
    assert_verdicts(r"^\p{Lu}\P{L}\p{sc=Greek}\p{scx=Hira}$", &["É1αー"], &["é1αー", "É1aー"]);
    assert_verdicts(
        r"^\p{CWKCF}\p{WSpace}\p{Assigned}\p{sc=Zzzz}$",
        &["A a\u{378}"],
        &["a a\u{378}"],
    );
    // Only the grammar without the `u` flag takes this, as plain letters and braces.
    assert_verdicts(r"^\p{letter}$", &["p{letter}"], &["a"]);
}

#[test]
fn without_the_u_flag_characters_are_utf_16_units() {
    assert_verdicts(r"^\_?.{2}$", &["🐲", "ab"], &["🐲🐲", "a"]);
    assert_verdicts(r"^\_?\ud83d(?<=\ud83d)[\udc00-\udfff]$", &["🐲"], &["a"]);
    assert_verdicts(r"\ud83d", &[], &["🐲"]);
    assert_verdicts(r"^\ud83d\udc32$", &["🐲"], &["🐳"]);
}

#[test]
fn rare_escapes_mean_what_the_standard_says() {
    assert_verdicts(r"^[\cA]$", &["\u{1}"], &["c", "\\", "A"]);
    assert_verdicts(r"^[\c1\c_]$", &["\u{11}", "\u{1f}"], &["c", "1"]);
    assert_verdicts(r"^\c1[\c]$", &[r"\c1c", r"\c1\"], &["\u{11}c"]);
    assert_verdicts(r"^\101\400\8[\1]\k$", &["A 08\u{1}k"], &["A 8\u{1}k"]);
    assert_verdicts(r"^(?i:a)\1$", &["A\u{1}"], &["AA", "A"]);
    assert_verdicts(r"^(?<\u0061𝒜>.)\k<a\u{1d49c}>\k<a\ud835\udc9c>$", &["xxx"], &["xxy"]);
    assert_verdicts("^a{,2}]$", &["a{,2}]"], &["a]"]);
    assert_verdicts("^a{2,99999999999999999999}$", &["aaa"], &["a"]);
}

#[test]
fn modifiers_apply_inside_their_group() {
    assert_verdicts("^(?i:k(?-i:b))c$", &["Kbc", "\u{212a}bc"], &["KBc", "KbC"]);
    assert_verdicts(r"^(?i:k\_)$", &["K_"], &["\u{212a}_"]);
    assert_verdicts(r"^(?i:[^é]\W)$", &["a-"], &["É-", "aſ"]);
    assert_verdicts("(?m:^b$)(?s:.)c", &["a\nb\nc"], &["ab\nc"]);
    assert_verdicts(r"^(.)(?i:\1)$", &["éÉ", "σς"], &["ée"]);
}

#[test]
fn backreferences_follow_the_order_of_matching() {
    assert_verdicts(r"^(?:(a)|b)\1c$", &["aac", "bc"], &["ac"]);
    assert_verdicts(r"^(?:(a)|b)+\1$", &["ab", "baa"], &["aba"]);
    assert_verdicts(r"^\1(a\1)$", &["a"], &["aa"]);
    assert_verdicts(r"(?<=\1(ab))c", &["ababc"], &["xabc"]);
    assert_verdicts(r"^(?=(a+))a\1$", &[], &["aa", "aaa"]);
    assert_verdicts(r"^(?:(?<q>a)|(?<q>b))\k<q>$", &["aa", "bb"], &["ab", "b"]);
}

#[test]
fn invalid_patterns_are_told_why() {
    for (source, why) in [
        ("(a", "unterminated capturing group"),
        ("a\\", "a backslash ends it"),
        ("(?<a>x)(?:y|(?<a>z))", "two groups that can both match have the same name"),
    ] {
        assert_eq!(check(source), Err(PatternError::Invalid(why.into())), "{source}");
    }
    for source in ["[z-a]", "a{2,1}", "a**", "a++", "(?i)a", "(?P<n>a)", r"(?<a>.)\k<b>", ")"] {
        assert!(matches!(check(source), Err(PatternError::Invalid(_))), "{source}");
    }
}
