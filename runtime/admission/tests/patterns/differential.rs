//! Random patterns and texts, with `regress` as the oracle.

use std::collections::BTreeMap;

use bumpalo::Bump;
use fastrand::Rng;
use regress::Regex;
use toolgate_admission::pattern::{check, compile};
use toolgate_core::pattern::Units;

use crate::engine_name;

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
        let body = match self.rng.u8(..7) {
            0 => format!("^(?:{body})$"),
            1 => format!("^{body}$"),
            2 => format!("^(?!{body}){}", self.disjunction(1)),
            // No table can look this far back, though it changes nothing.
            3 => format!("^(?:{body})$(?<!xx)"),
            4 => format!("^{body}"),
            _ => body,
        };
        // `\-` parses only without the `u` flag.
        if self.rng.u8(..4) == 0 { body + r"\-{0}" } else { body }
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

fn oracle(source: &str, units: Units) -> Option<impl Fn(&str) -> bool> {
    let regex = match units {
        Units::CodePoints => Regex::with_flags(source, "u"),
        Units::Utf16 => Regex::from_unicode(source.encode_utf16().map(u32::from), ""),
    };
    let regex = regex.ok()?;
    Some(move |text: &str| {
        let text: Vec<u16> = text.encode_utf16().collect();
        match units {
            Units::CodePoints => regex.find_from_utf16(&text, 0).next().is_some(),
            Units::Utf16 => regex.find_from_ucs2(&text, 0).next().is_some(),
        }
    })
}

#[test]
fn every_engine_agrees_with_regress() {
    let mut generator = Generator {
        rng: Rng::with_seed(262),
        groups: 0,
        closed_groups: vec![],
        uses_references: false,
    };
    let mut verdicts = BTreeMap::new();
    for _ in 0..2500 {
        let (source, arena) = (generator.pattern(), Bump::new());
        let pattern = compile(&source, &arena).unwrap_or_else(|error| panic!("{source}: {error}"));
        let expected = oracle(&source, pattern.units).expect(&source);
        for _ in 0..16 {
            let text = generator.text();
            let verdict = expected(&text);
            assert_eq!(pattern.is_match(&text), Ok(verdict), "{source} on {text:?}");
            *verdicts.entry((engine_name(&pattern), verdict)).or_insert(0) += 1;
        }
    }
    assert_eq!(verdicts.len(), 14, "some engine never gave some verdict: {verdicts:?}");
}

#[test]
fn the_same_sources_are_valid_as_for_regress() {
    let pieces: Vec<_> =
        r"a 1 8 0 , - ^ $ . * + ? | ( ( ) ) [ [ ] ] { } {1} \ \ \1 \d (?: (?= (?<= (?<n> \k<n>"
            .split(' ')
            .collect();
    let mut rng = Rng::with_seed(262);
    for _ in 0..20_000 {
        let source: String =
            (0..rng.usize(1..7)).filter_map(|_| rng.choice(&pieces)).copied().collect();
        let expected =
            [Units::CodePoints, Units::Utf16].iter().any(|&units| oracle(&source, units).is_some());
        assert_eq!(check(&source).is_ok(), expected, "{source}");
    }
}
