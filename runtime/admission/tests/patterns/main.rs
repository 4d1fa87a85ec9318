//! Patterns, from their source to a verdict.

mod differential;
mod limits;
mod semantics;

use bumpalo::Bump;
use toolgate_admission::pattern::compile;
use toolgate_core::pattern::{Engine, Pattern};

fn engine_name(pattern: &Pattern<'_>) -> &'static str {
    match pattern.engine {
        Engine::Prefix(_) => "prefix",
        Engine::Run(_) => "run",
        Engine::Dfa(_) => "dfa",
        Engine::All(_) => "all",
        Engine::ByLength(_) => "by length",
        Engine::Nfa(_) => "nfa",
        Engine::Backtracker(_) => "backtracker",
    }
}

#[track_caller]
fn assert_verdicts(source: &str, matching: &[&str], failing: &[&str]) {
    let arena = Bump::new();
    let pattern = compile(source, &arena).unwrap_or_else(|error| panic!("{source:.80}: {error}"));
    for (texts, expected) in [(matching, true), (failing, false)] {
        for text in texts {
            assert_eq!(pattern.is_match(text), Ok(expected), "{source:.80} on {text:.80}");
        }
    }
}
