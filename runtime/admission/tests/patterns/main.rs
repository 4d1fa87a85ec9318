//! Patterns, from their source to a verdict.

mod budgets;
mod counting;
mod differential;
mod limits;
mod refusals;
mod semantics;

use bumpalo::Bump;
use toolgate_admission::pattern::{self, Patterns};
use toolgate_core::pattern::{Budget, Matcher};

/// The code of a pattern that is alone in its schema.
#[track_caller]
fn code(source: &str) -> Vec<u8> {
    let arena = Bump::new();
    let pattern = Patterns::new(&arena).compile(source, &mut pattern::Budget::default());
    pattern.unwrap_or_else(|error| panic!("{source:.80}: {error:?}")).code.to_vec()
}

#[track_caller]
fn matcher(source: &str) -> Matcher {
    Matcher::of(&code(source))
}

#[track_caller]
fn assert_verdicts(source: &str, matching: &[&str], failing: &[&str]) {
    let code = code(source);
    for (texts, expected) in [(matching, true), (failing, false)] {
        for text in texts {
            let verdict = Budget::default().matches(&code, text);
            assert_eq!(verdict, Some(expected), "{source:.80} on {text:.80}");
        }
    }
}
