//! What one rule finds in one tool.

use toolgate_codegen::Part;

use crate::report::counted;

/// A large schema can break one rule a thousand times, and the first few show what to change.
const MOST_PLACES: usize = 10;

pub struct Fault {
    pub part: Part,
    pub pointer: String,
    /// What is refused, as in "openai refuses ...". Like the help, it is safe to print.
    pub what: String,
    pub help: String,
}

impl Fault {
    pub fn in_definition(pointer: &str, what: impl Into<String>, help: impl Into<String>) -> Self {
        Self { part: Part::Definition, ..Self::in_schema(pointer.to_owned(), what, help) }
    }

    pub fn in_schema(pointer: String, what: impl Into<String>, help: impl Into<String>) -> Self {
        Self { part: Part::Input, pointer, what: what.into(), help: help.into() }
    }
}

#[derive(Default)]
pub struct Faults {
    kept: Vec<Fault>,
    others: usize,
}

impl Faults {
    pub fn add(&mut self, fault: impl FnOnce() -> Fault) {
        if self.kept.len() < MOST_PLACES {
            self.kept.push(fault());
        } else {
            self.others += 1;
        }
    }

    pub fn finish(mut self) -> impl Iterator<Item = Fault> {
        if let Some(last) = self.kept.last_mut().filter(|_| self.others > 0) {
            last.what = format!(
                "{}; the rule is broken at {} in this tool",
                last.what,
                counted(self.others, "more place")
            );
        }
        self.kept.into_iter()
    }
}
