//! What is not ECMA-262, and what its author is told.

use toolgate_admission::pattern::{Advice, PatternError, check};
use toolgate_core::pattern::syntax::Problem;
use toolgate_core::refusal::BuildError;

use crate::assert_verdicts;

#[track_caller]
fn refusal(source: &str) -> BuildError {
    check(source).expect_err(source).refusal(source, "/pattern".into())
}

/// `source` after every respelling that its refusals offer.
#[track_caller]
fn respelled(source: &str) -> String {
    let mut source = source.to_owned();
    while let Err(error) = check(&source) {
        let PatternError::Invalid(_, Some(Advice::Respell(change))) = error else {
            panic!("{source}: {error:?}");
        };
        source.replace_range(change.span, &change.text);
    }
    source
}

#[test]
fn invalid_patterns_are_told_why_and_where() {
    for (source, problem, at) in [
        ("a(b", Problem::UnclosedGroup, 1),
        ("a)", Problem::UnopenedGroup, 1),
        ("a[b", Problem::UnclosedClass, 1),
        ("a\\", Problem::UnknownEscape, 1),
        ("(?<a>x)(?:y|(?<a>z))", Problem::RepeatedName, 12),
        ("(?<a>x|(?<a>z))", Problem::RepeatedName, 7),
        ("(?<1>x)", Problem::InvalidName, 0),
        ("(?ii:x)", Problem::UnknownGroup, 0),
        ("[z-a]", Problem::OutOfOrder, 1),
        ("a{2,1}", Problem::OutOfOrder, 1),
        ("a**", Problem::NothingToRepeat, 2),
        ("(?=a)*", Problem::NothingToRepeat, 5),
        ("{1}", Problem::NothingToRepeat, 0),
        (r"(?<a>.)\k<b>", Problem::MissingGroup, 7),
        (r"(a)\2", Problem::MissingGroup, 3),
        (r"\p{letter}", Problem::UnknownProperty, 0),
        (r"\p{sc=Zmth}", Problem::UnknownProperty, 0),
    ] {
        let Err(PatternError::Invalid(error, _)) = check(source) else { panic!("{source}") };
        assert_eq!((error.problem, error.at), (problem, at), "{source}");
    }
    assert_eq!(
        refusal("é(b").message(),
        r#""é(b" is not an ECMA-262 regular expression: a group is never closed, at character 2"#
    );
}

#[test]
fn other_languages_are_given_the_spelling_of_ecma_262() {
    for (source, expected) in [
        (r"\A[a-z]+\Z", "^[a-z]+$"),
        (r"(?m:\Aa\z)", "(?m:(?<![^])a(?![^]))"),
        ("^[a-z]{,8}b{,}c{1, 2}$", "^[a-z]{0,8}b{0,}c{1,2}$"),
        ("^[[:alpha:]_[:digit:]]+[^[:^word:]]", r"^[A-Za-z_0-9]+[^\W]"),
        (r"\h[\h,]", r"[\t\p{Zs}\u180e][\t\p{Zs}\u180e,]"),
        (r"\a\e\N\101[\01\7]", r"\x07\x1b[^\n]\x41[\x01\x07]"),
        (r"\x{263A}\U0001F600\o{101}", r"\u{263a}\u{1f600}\u{41}"),
        (r"\pL\PN\p{^Lu}\p{Greek}\p{L&}", r"\p{L}\P{N}\P{Lu}\p{Script=Greek}\p{LC}"),
        (r"\Qa.b\E+[\Q^-\E]\Q(", r"a\.b+[\^\-]\("),
        (r"(?P<y>a)(?'z'b)(?P=y)\k{z}\g1\g{2}3", r"(?<y>a)(?<z>b)\k<y>\k<z>\1(?:\2)3"),
        ("(?i)^on$|off", "(?i:^on$|off)"),
        ("a(?#note)b", "ab"),
        ("[]a][^]]", r"[\]a][^\]]"),
        (r"[\d-a-z]", r"[\d\-a-z]"),
    ] {
        assert_eq!(respelled(source), expected, "{source}");
    }
    assert_eq!(
        refusal(r"\A[a-z]+\Z").help(),
        r#"ECMA-262 spells `\A` as `^`, which makes the pattern "^[a-z]+$""#
    );
}

#[test]
fn posix_classes_keep_their_members() {
    type Test = fn(&u8) -> bool;
    let classes: [(&str, Test); 14] = [
        ("alnum", u8::is_ascii_alphanumeric),
        ("alpha", u8::is_ascii_alphabetic),
        ("ascii", u8::is_ascii),
        ("blank", |byte| b" \t".contains(byte)),
        ("cntrl", u8::is_ascii_control),
        ("digit", u8::is_ascii_digit),
        ("graph", u8::is_ascii_graphic),
        ("lower", u8::is_ascii_lowercase),
        ("print", |byte| byte.is_ascii_graphic() || *byte == b' '),
        ("punct", u8::is_ascii_punctuation),
        ("space", |byte| byte.is_ascii_whitespace() || *byte == 0xb),
        ("upper", u8::is_ascii_uppercase),
        ("word", |byte| byte.is_ascii_alphanumeric() || *byte == b'_'),
        ("xdigit", u8::is_ascii_hexdigit),
    ];
    for (name, is_member) in classes {
        let (inside, outside): (Vec<_>, Vec<_>) = (0..=255).partition(is_member);
        let [inside, outside] =
            [inside, outside].map(|bytes| bytes.into_iter().map(char::from).collect::<String>());
        let source = |sign| respelled(&format!("[[:{sign}{name}:]]"));
        assert_verdicts(&format!("^{}+$", source("")), &[&inside], &[]);
        assert_verdicts(&format!("^{}+$", source("^")), &[&outside], &[]);
        assert_verdicts(&source(""), &[], &[&outside]);
        assert_verdicts(&source("^"), &[], &[&inside]);
    }
}

#[test]
fn what_has_no_equal_gets_a_hint() {
    for (source, hint) in [
        ("a(?i)b", "(?i:...)"),
        ("(?x)a b", "(?i:...)"),
        ("a++", r"(?=(...))\1"),
        ("(?>a)", r"(?=(...))\1"),
        ("[a-z&&[^b]]", "(?!b)[a-z]"),
        ("[a-z-[aeiou]]", "(?!b)[a-z]"),
        (r"[\w-[\d]]", "(?!b)[a-z]"),
        ("[[a-z][0-9]]", "[a-z0-9]"),
        ("[[=a=]]", "do not nest"),
        ("[[.-.]]", "do not nest"),
        ("[[:<:]]a", "do not nest"),
        (r"\p{alpha}", r"\p{Alphabetic}"),
        (r"\y", "leave out the backslash"),
        (r"[\A]", "leave out the backslash"),
    ] {
        let refusal = refusal(source);
        assert!(refusal.help().contains(hint), "{source}: {}", refusal.help());
    }
}

#[test]
fn a_bracket_in_a_class_may_still_be_only_a_bracket() {
    for source in [r"^\[[^[\]]*]$", r"^\[[^[]*]$", r"^\[[^-[\]]*]$", r"^\[[^[.]*]$"] {
        assert_verdicts(source, &["[a]"], &["[[a]"]);
    }
}
