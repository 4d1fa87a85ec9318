//! Counted loops within each other, on texts that are long enough to reach their bounds.
//!
//! `regress` misses some of these matches, so the oracle is the definition of a repeat.

use fastrand::Rng;
use toolgate_core::pattern::{Budget, Matcher};

use crate::code;

const LONGEST_TEXT: usize = 24;

enum Shape {
    Word(&'static str),
    Both(Box<[Shape; 2]>),
    Either(Box<[Shape; 2]>),
    Repeat(Box<Shape>, usize, Option<usize>),
}

impl Shape {
    fn random(rng: &mut Rng, depth: u8) -> Self {
        if depth == 0 {
            return Self::Word(rng.choice(["a", "a", "b", "ab", "aa", ""]).unwrap());
        }
        let pair = Box::new([depth - 1, rng.u8(..depth)].map(|depth| Self::random(rng, depth)));
        let body = if rng.bool() { Self::Both(pair) } else { Self::Either(pair) };
        let min = rng.usize(..4);
        let max = rng.choice([None, Some(min), Some(min + 1), Some(min + 3)]).unwrap();
        Self::Repeat(Box::new(body), min, max)
    }

    fn source(&self) -> String {
        match self {
            Self::Word(word) => (*word).to_owned(),
            Self::Both(pair) => pair[0].source() + &pair[1].source(),
            Self::Either(pair) => format!("{}|{}", pair[0].source(), pair[1].source()),
            Self::Repeat(body, min, max) => {
                let max = max.map_or_else(String::new, |max| max.to_string());
                format!("(?:{}){{{min},{max}}}", body.source())
            }
        }
    }

    /// A bit for each offset at which a match can end that begins at one of `starts`.
    fn ends(&self, text: &str, starts: u32) -> u32 {
        match self {
            Self::Word(word) => (0..=text.len())
                .filter(|&at| starts >> at & 1 != 0 && text[at..].starts_with(word))
                .fold(0, |ends, at| ends | 1 << (at + word.len())),
            Self::Both(pair) => pair[1].ends(text, pair[0].ends(text, starts)),
            Self::Either(pair) => pair[0].ends(text, starts) | pair[1].ends(text, starts),
            Self::Repeat(body, min, max) => {
                let mut ends = (0..*min).fold(starts, |ends, _| body.ends(text, ends));
                for _ in *min..max.unwrap_or(usize::MAX) {
                    let before = ends;
                    ends |= body.ends(text, ends);
                    if ends == before {
                        break;
                    }
                }
                ends
            }
        }
    }
}

#[test]
fn counters_agree_with_the_definition() {
    let (mut rng, mut verdicts) = (Rng::with_seed(262), [0; 2]);
    for round in 0..900 {
        let (shape, is_anchored) = (Shape::random(&mut rng, [1, 2, 3][round % 3]), round % 2 == 0);
        // No table can look this far back, though it changes nothing.
        let source = format!("{}{}$(?<!xx)", if is_anchored { "^" } else { "b" }, shape.source());
        let code = code(&source);
        assert_eq!(Matcher::of(&code), Matcher::Nfa);
        for _ in 0..12 {
            let text: String = (0..rng.usize(..LONGEST_TEXT))
                .filter_map(|_| rng.choice(['a', 'a', 'b']))
                .collect();
            let starts = if is_anchored { 1 } else { Shape::Word("b").ends(&text, u32::MAX) };
            let expected = shape.ends(&text, starts) >> text.len() != 0;
            assert_eq!(Budget::default().matches(&code, &text), Some(expected), "{source}: {text}");
            verdicts[usize::from(expected)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 2000), "{verdicts:?}");
}
