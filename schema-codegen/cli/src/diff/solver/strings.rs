//! Builds a string from facts.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value;
use toolgate_admission::pattern::Automaton;
use toolgate_core::program::{Bounds, StringCheck};

use super::product::{self, Demand};
use super::term::{Form, Term, signed_bounds};
use super::{Answer, Solver, Spent};

/// The automata of the patterns that have come up, for all the schemas of a run.
#[derive(Default)]
pub struct Automata(RefCell<HashMap<String, Option<Rc<Automaton>>>>);

impl Solver<'_> {
    pub(super) fn string(&mut self, facts: &[Term]) -> Result<Answer, Spent> {
        let (mut length, mut patterns, mut excluded) = (Bounds::ANY, Vec::new(), Vec::new());
        for &fact in facts {
            let mut limit = |bounds| length = length.and(signed_bounds(fact, bounds));
            match self.terms.form(fact) {
                Form::String(StringCheck::MinLength(min)) => limit(Bounds { min, ..Bounds::ANY }),
                Form::String(StringCheck::MaxLength(max)) => limit(Bounds { max, ..Bounds::ANY }),
                Form::String(StringCheck::Pattern(it)) => patterns.push((it, fact.is_positive())),
                Form::Strings(all) => excluded.extend(all),
                _ => {}
            }
        }
        self.fuel.spend(excluded.len() / 8)?;
        if length.min > length.max {
            return Ok(Answer::Empty);
        }
        if let Some(found) = self.guess(facts, length, excluded.len())? {
            return Ok(found);
        }

        // A pattern with no automaton is left out, so what is found must be checked.
        let mut demands = Vec::new();
        for (pattern, matches) in patterns {
            let automaton = self.automaton(self.terms.program.text(pattern.source))?;
            demands.extend(automaton.map(|automaton| Demand { automaton, matches }));
        }
        if !excluded.is_empty() {
            let automaton = product::of_words(&excluded, &mut self.fuel)?.map(Rc::new);
            demands.extend(automaton.map(|automaton| Demand { automaton, matches: false }));
        }
        Ok(match product::shortest(&demands, length, &mut self.fuel)? {
            Some(text) => self.first_holding(facts, [text.into()])?.unwrap_or(Answer::Unsure),
            None => Answer::Empty,
        })
    }

    /// Tries a few plain strings, of which one usually does.
    fn guess(
        &mut self,
        facts: &[Term],
        length: Bounds,
        excluded: usize,
    ) -> Result<Option<Answer>, Spent> {
        const LONGEST: usize = 1 << 24;
        let wanted = usize::try_from(1.clamp(length.min, length.max)).unwrap_or(usize::MAX);
        if wanted > LONGEST {
            return Ok(None);
        }
        let numbered = (excluded..=2 * excluded).map(|number| format!("{number:a>wanted$}"));
        let numbered = numbered.take(if wanted <= u16::MAX.into() { usize::MAX } else { 0 });
        let plain = ["a", "b", "0"].into_iter().map(|unit| unit.repeat(wanted));
        self.first_holding(facts, plain.chain(numbered).map(Value::from))
    }

    fn automaton(&mut self, source: &str) -> Result<Option<Rc<Automaton>>, Spent> {
        const MOST_WORK: usize = 4_000_000;
        const WORK_PER_UNIT: usize = 8;
        let mut known = self.automata.0.borrow_mut();
        if let Some(automaton) = known.get(source) {
            return Ok(automaton.clone());
        }
        let mut work = MOST_WORK;
        let automaton = Automaton::of(source, &mut work).map(Rc::new);
        known.insert(source.to_owned(), automaton.clone());
        self.fuel.spend((MOST_WORK - work) / WORK_PER_UNIT)?;
        Ok(automaton)
    }
}
