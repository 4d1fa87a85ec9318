//! Random patterns and texts, with `regress` as the oracle.

use std::collections::BTreeMap;

use fastrand::Rng;
use regress::Regex;
use toolgate_admission::pattern::check;
use toolgate_core::format::REGEX;
use toolgate_core::pattern::{Budget, Matcher};

use crate::code;

const CHARACTERS: &[char] =
    &['a', 'a', 'a', 'a', 'b', 'b', 'b', 'c', 'A', '1', '-', ' ', '\n', 'é', 'É', '🐲'];
const ATOMS: &str = r"a a a b b c é 🐲 . . [ab] [^a] [^] [a-c1] \w \W \d \s \S \n \p{L} [^\s\d]";
const ASSERTIONS: &str = r"^ $ \b \B";
const GROUPS: &str = "( ( ( (?: (?: (?i: (?m: (?s: (?-i:";
const LOOKS: &str = "(?= (?! (?= (?! (?<= (?<!";
const REPEATS: &str = "* + ? *? +? ?? {2} {0} {0,2} {1,3} {2,} {2,4}? {0,900}";

struct Generator {
    rng: Rng,
    groups: usize,
    /// `regress` keeps a stale capture for a reference inside its own group, so none is made.
    closed_groups: Vec<usize>,
    uses_references: bool,
}

impl Generator {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split(' ').collect::<Vec<_>>())
    }

    fn pattern(&mut self) -> String {
        (self.groups, self.uses_references) = (0, self.rng.u8(..3) == 0);
        self.closed_groups.clear();
        let body = self.disjunction(2);
        match self.rng.u8(..7) {
            0 => format!("^(?:{body})$"),
            1 => format!("^{body}$"),
            2 => format!("^(?!{body}){}", self.disjunction(1)),
            // No table can look this far back, though it changes nothing.
            3 => format!("^(?:{body})$(?<!xx)"),
            4 => format!("^{body}"),
            _ => body,
        }
    }

    fn disjunction(&mut self, depth: u8) -> String {
        let options = (0..self.pick(&[1, 1, 1, 2, 3]))
            .map(|_| (0..self.pick(&[0, 1, 1, 2, 2, 3, 4])).map(|_| self.term(depth)).collect());
        options.collect::<Vec<String>>().join("|")
    }

    fn term(&mut self, depth: u8) -> String {
        let atom = match self.rng.u8(..12) {
            0 => return self.word(ASSERTIONS).to_owned(),
            1 if depth > 0 => {
                return format!("{}{})", self.word(LOOKS), self.disjunction(depth - 1));
            }
            2..=4 if depth > 0 => {
                let open = self.word(GROUPS);
                self.groups += usize::from(open == "(");
                let (number, body) = (self.groups, self.disjunction(depth - 1));
                self.closed_groups.extend((open == "(").then_some(number));
                // `regress` may never finish a repeat of a large or nested group.
                if body.len() > 20 || body.contains(')') {
                    return format!("{open}{body})");
                }
                format!("{open}{body})")
            }
            5..=7 if self.uses_references && !self.closed_groups.is_empty() => {
                format!("\\{}", self.rng.choice(&self.closed_groups).unwrap())
            }
            _ => self.word(ATOMS).to_owned(),
        };
        if self.rng.u8(..5) < 2 { atom + self.word(REPEATS) } else { atom }
    }

    fn text(&mut self) -> String {
        let variety = self.pick(&[7, CHARACTERS.len()]);
        (0..self.rng.usize(..6)).map(|_| self.pick(&CHARACTERS[..variety])).collect()
    }
}

#[test]
fn every_matcher_agrees_with_regress() {
    let mut generator = Generator {
        rng: Rng::with_seed(262),
        groups: 0,
        closed_groups: vec![],
        uses_references: false,
    };
    let mut verdicts = BTreeMap::new();
    for _ in 0..2500 {
        let source = generator.pattern();
        let (code, oracle) = (code(&source), Regex::with_flags(&source, "u").expect(&source));
        for _ in 0..16 {
            let text = generator.text();
            let verdict = oracle.find(&text).is_some();
            assert_eq!(
                Budget::default().matches(&code, &text),
                Some(verdict),
                "{source} on {text:?}"
            );
            *verdicts.entry((Matcher::of(&code), verdict)).or_insert(0) += 1;
        }
    }
    assert_eq!(verdicts.len(), 10, "some matcher never gave some verdict: {verdicts:?}");
}

/// Short strings of syntax, most of them invalid.
fn sources() -> impl Iterator<Item = String> {
    const PIECES: &str = r"a c k u 1 8 0 , - - ^ $ . * + ? | ( ( ) ) ) [ [ ] ] { } {1} {2,1} {1,} \ \ \1 \d
        \x4 \u004 \u{a} \p{L} \P{sc=Grek} \p{Lx} \p (?: (?= (?<= (?<n> (?<m> \k<n> (?i: (?s-m: (?i-i: é";
    let (pieces, mut rng) = (PIECES.split_whitespace().collect::<Vec<_>>(), Rng::with_seed(262));
    let source =
        move || (0..rng.usize(1..7)).filter_map(|_| rng.choice(&pieces)).copied().collect();
    std::iter::repeat_with(source).take(60_000)
}

#[test]
fn the_regex_format_agrees_with_regress() {
    let mut valid = 0;
    for source in sources() {
        let expected = Regex::with_flags(&source, "u").is_ok();
        assert_eq!(REGEX.accepts_string(&source), expected, "{source}");
        valid += usize::from(expected);
    }
    assert!(valid > 5000, "{valid}");
}

#[test]
fn the_policy_admits_all_of_the_u_flag_and_nothing_that_javascript_rejects() {
    let mut tolerated = 0;
    for source in sources() {
        if REGEX.accepts_string(&source) {
            assert_eq!(check(&source), Ok(()), "{source}");
        } else if check(&source).is_ok() && !source.contains(r"\u{") && !source.contains("\\p") {
            assert!(Regex::new(&source).is_ok(), "{source}");
            tolerated += 1;
        }
    }
    assert!(tolerated > 1000, "{tolerated}");
}
