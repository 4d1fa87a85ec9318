//! Warnings about what is legal but probably wrong.
//!
//! A warning must be true, so each check stays silent where it cannot be sure. Builds run these
//! unoptimised, so [`subschema`] looks at each keyword once and calls only the checks that concern it.

mod bounds;
mod definition;
mod format;
mod keywords;
mod required;
mod root;
mod subschema;
mod types;
mod verdicts;

use toolgate_admission::{Change, Subschemas};

use crate::diagnostic::{Finding, Lint, Rule};
use crate::emit::Item;
use crate::read::entry::Entry;

/// More would help nobody, and each holds a pointer that may be very long.
const MOST_PER_SCHEMA: usize = 100;

/// A finding and the JSON Pointer that it is about.
type Located = (String, Finding);

/// Tells by its code whether a finding is wanted.
pub(crate) type Wanted<'a> = &'a dyn Fn(&str) -> bool;

/// The warnings about an entry whose schemas were admitted, and the notes on their translation.
pub(crate) fn entry(entry: &Entry<'_>, item: &Item, is_wanted: Wanted<'_>) -> Vec<Finding> {
    let mut findings = if entry.is_tool { definition::check(entry) } else { Vec::new() };
    for (role, schema) in item.schemas() {
        let Ok(mut all) = Subschemas::of(&schema.value) else { continue };
        let mut found = Found { located: Vec::new(), is_wanted };
        root::check(role, &schema.value, &all, &mut found);
        let questions = subschema::check_all(&all, &item.settings, &mut found);
        verdicts::check(&mut all, &questions, &item.settings, &mut found);

        let warnings = found.located.into_iter();
        let warnings = warnings.map(|(pointer, finding)| (schema.moves.written(&pointer), finding));
        for (pointer, finding) in warnings.chain(schema.changes.iter().map(translated)) {
            findings.push(entry.at_pointer(role == "output", &pointer, finding));
        }
    }
    findings
}

/// The findings about one schema.
struct Found<'a> {
    located: Vec<Located>,
    is_wanted: Wanted<'a>,
}

impl Found<'_> {
    fn is_full(&self) -> bool {
        self.located.len() >= MOST_PER_SCHEMA
    }

    fn add(&mut self, pointer: impl FnOnce() -> String, finding: Finding) {
        if !self.is_full() && (self.is_wanted)(finding.rule.code()) {
            self.located.push((pointer(), finding));
        }
    }
}

fn translated(Change { what, pointer, count }: &Change) -> Located {
    let message = match count {
        1 => (*what).to_owned(),
        _ => format!("{what}, here and at {} more", count - 1),
    };
    let help = "only a private copy is translated; the definition stays as it is written";
    (pointer.clone(), Finding::new(Rule::Translated, message, help))
}

fn warning(lint: Lint, message: impl Into<String>, help: impl Into<String>) -> Finding {
    Finding::new(Rule::Lint(lint), message, help)
}
