//! Finds a value in a [`Term`], or proves that there is none.
//!
//! One schema is contained in another if nothing is in the first and not in the second. `search`
//! takes such a goal apart into facts about one kind of value, and the module of that kind builds a
//! value from them. Members and items are goals of their own.
//!
//! A value that is found gets confirmed elsewhere, so a builder may guess. [`Answer::Empty`] is a
//! proof, and a builder that has not tried everything says [`Answer::Unsure`].

mod alike;
mod arrays;
mod build;
mod evaluate;
mod lower;
mod numbers;
mod objects;
mod product;
mod search;
mod strings;
mod term;

use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value;

pub use self::alike::stand_ins;
pub use self::lower::{listed, unguarded};
pub use self::strings::Automata;
pub use self::term::{Form, Term, Terms, whole_kinds};
use super::fuel::{Fuel, Spent};

/// Enough for [`DEEPEST`] levels, in a debug build too.
pub const STACK_BYTES: usize = 256 << 20;
const DEEPEST: usize = 10_000;

#[derive(Clone)]
pub enum Answer {
    Found(Rc<Value>),
    Empty,
    Unsure,
}

impl Answer {
    fn of(value: impl Into<Value>) -> Self {
        Self::Found(Rc::new(value.into()))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }
}

enum Known {
    /// It is being sought, and may meanwhile have been taken to be empty.
    Open {
        is_assumed: bool,
    },
    Answered(Answer),
}

pub struct Solver<'a> {
    pub terms: Terms<'a>,
    pub fuel: Fuel,
    automata: &'a Automata,
    known: HashMap<Term, Known>,
    /// The goals that were found empty, in that order.
    emptied: Vec<Term>,
    depth: usize,
}

impl<'a> Solver<'a> {
    pub fn new(terms: Terms<'a>, fuel: Fuel, automata: &'a Automata) -> Self {
        Self { terms, fuel, automata, known: HashMap::default(), emptied: Vec::new(), depth: 0 }
    }

    /// Seeks a value that is in all the `terms`. Half of the fuel is kept for later questions.
    pub fn ask(&mut self, terms: impl IntoIterator<Item = Term>) -> Answer {
        let goal = self.terms.all(terms);
        let kept = self.fuel.take_half();
        let answer = self.find(goal);
        self.fuel.add(kept);
        answer.unwrap_or(Answer::Unsure)
    }

    /// Values are finite, so the smallest one in a goal has no part that must be in it again. A goal
    /// that comes up within itself therefore counts as empty there. If it then turns out not to be,
    /// what was concluded meanwhile is forgotten.
    fn find(&mut self, goal: Term) -> Result<Answer, Spent> {
        self.fuel.spend(1)?;
        match self.known.get_mut(&goal) {
            Some(Known::Answered(answer)) => return Ok(answer.clone()),
            Some(Known::Open { is_assumed }) => {
                *is_assumed = true;
                return Ok(Answer::Empty);
            }
            None => self.known.insert(goal, Known::Open { is_assumed: false }),
        };
        let earlier = self.emptied.len();
        let answer = self.search(goal);
        let was = match &answer {
            Ok(answer) => self.known.insert(goal, Known::Answered(answer.clone())),
            Err(Spent) => self.known.remove(&goal),
        };
        if matches!(answer, Ok(Answer::Empty)) {
            self.emptied.push(goal);
        } else if matches!(was, Some(Known::Open { is_assumed: true })) {
            for doubtful in self.emptied.drain(earlier..) {
                self.known.remove(&doubtful);
            }
        }
        answer
    }

    /// The first value that an attempt finds. There is none only if each of them proves so.
    fn first<T>(
        &mut self,
        options: impl IntoIterator<Item = T>,
        mut attempt: impl FnMut(&mut Self, T) -> Result<Answer, Spent>,
    ) -> Result<Answer, Spent> {
        let mut failure = Answer::Empty;
        for option in options {
            match attempt(self, option)? {
                Answer::Empty => {}
                Answer::Unsure => failure = Answer::Unsure,
                found @ Answer::Found(_) => return Ok(found),
            }
        }
        Ok(failure)
    }

    /// The first of the `candidates` that is in all the `terms`.
    fn first_holding(
        &mut self,
        terms: &[Term],
        candidates: impl IntoIterator<Item = Value>,
    ) -> Result<Option<Answer>, Spent> {
        for candidate in candidates {
            self.fuel.spend(weight(&candidate))?;
            if self.all_hold(terms, &candidate)? {
                return Ok(Some(Answer::of(candidate)));
            }
        }
        Ok(None)
    }

    /// A value for each of the `goals`, if all are found and they are not too large to show.
    fn find_each(
        &mut self,
        goals: impl IntoIterator<Item = Term>,
    ) -> Result<Option<Vec<Value>>, Spent> {
        const HEAVIEST: usize = 600_000;
        let (mut values, mut total) = (Vec::new(), 0);
        for goal in goals {
            let Answer::Found(value) = self.find(goal)? else { return Ok(None) };
            let weight = weight(&value);
            self.fuel.spend(weight)?;
            total += weight;
            if total > HEAVIEST {
                return Ok(None);
            }
            values.push(Value::clone(&value));
        }
        Ok(Some(values))
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Spent>) -> Result<T, Spent> {
        if self.depth == DEEPEST {
            return Err(Spent);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }
}

/// What it costs to copy or check `value`.
fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 32,
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.iter().map(|it| 4 + it.0.len() / 32 + weight(it.1)).sum(),
        _ => 0,
    }
}
