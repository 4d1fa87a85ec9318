//! The corners of ECMA-262, and the choice of matcher.

use toolgate_core::pattern::syntax::BINARY_PROPERTIES;
use toolgate_core::pattern::{Matcher, Pattern};

use crate::{assert_verdicts, code, matcher};

const EMAIL: &str = r"^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$";
const PASSWORD: &str = r"^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[^\w\s]).{8,128}$";

#[test]
fn each_shape_gets_the_cheapest_matcher() {
    for (source, expected) in [
        ("^x-", Matcher::Prefix),
        ("^/.*", Matcher::Prefix),
        ("^#[0-9a-f]{6}$", Matcher::Run),
        ("^.{1,65535}$", Matcher::Run),
        (EMAIL, Matcher::Dfa),
        ("^((?!foo).)*$", Matcher::Dfa),
        (r"\bid\b", Matcher::Dfa),
        ("^(?!-)[a-z0-9-]{1,63}(?<!-)$", Matcher::Dfa),
        (r"^[\p{L}\p{N}][\p{L}\p{N}\p{M} _-]{0,63}$", Matcher::Dfa),
        ("^https?://.{1,2048}$", Matcher::Dfa),
        (PASSWORD, Matcher::Dfa),
        ("^https?://.{1,65535}$", Matcher::Nfa),
        ("(?<!ab)c", Matcher::Nfa),
        ("(a|b)*a(a|b){25}$", Matcher::Nfa),
        (r"(a)\1", Matcher::Backtracker),
    ] {
        assert_eq!(matcher(source), expected, "{source}");
    }
}

#[test]
fn patterns_that_cannot_fail_say_so() {
    let matches_everything = |source| Pattern { source, code: &code(source) }.matches_everything();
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
    for name in BINARY_PROPERTIES.split(' ') {
        assert_eq!(matcher(&format!(r"^\p{{{name}}}{{2}}$")), Matcher::Run, "{name}");
    }
}

#[test]
fn what_can_mean_only_one_thing_is_admitted() {
    assert_verdicts(r"^\_\-\@\ \:\é$", &["_-@ :é"], &[r"\_-@ :é"]);
    assert_verdicts("^{a}]{{}}x{1,2,3}y{1$", &["{a}]{{}}x{1,2,3}y{1"], &["a"]);
    assert_verdicts(r"^[\w-.]+[+-\d][\s-\d]$", &["a-.--", "a+ ", "a11"], &["a,1", "/11"]);
    assert_verdicts(r"^\[[^[]*]$", &["[a]"], &["[[]"]);
}

#[test]
fn tolerated_spellings_change_nothing_beside_them() {
    assert_verdicts(r"^[\p{L}\_]+$", &["é_a"], &["p{L}"]);
    assert_verdicts(r"^\u{1F600}\-$", &["😀-"], &["u{1F600}-"]);
    assert_verdicts(r"^\_?.{2}$", &["🐲🐲", "ab"], &["🐲", "a"]);
    assert_verdicts(r"^(?i:k\_)$", &["K_", "\u{212a}_"], &["c_"]);
}

#[test]
fn rare_escapes_mean_what_the_standard_says() {
    assert_verdicts(r"\ud83d", &[], &["🐲"]);
    assert_verdicts(r"^\ud83d\udc32$", &["🐲"], &["🐳"]);
    assert_verdicts(r"^[\cA][\b]\0$", &["\u{1}\u{8}\0"], &["c\u{8}\0", "\u{1}b\0"]);
    assert_verdicts(r"^(?<\u0061𝒜>.)\k<a\u{1d49c}>\k<a\ud835\udc9c>$", &["xxx"], &["xxy"]);
    assert_verdicts("^a{2,99999999999999999999}$", &["aaa"], &["a"]);
}

#[test]
fn modifiers_apply_inside_their_group() {
    assert_verdicts("^(?i:k(?-i:b))c$", &["Kbc", "\u{212a}bc"], &["KBc", "KbC"]);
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
    assert_verdicts(r"^(?:(?<q>a)|(?<q>b)|c)+\k<q>$", &["abb", "baa", "ac"], &["aba", "aca"]);
}
