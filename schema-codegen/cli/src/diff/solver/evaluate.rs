//! Whether a term holds a given value. The verdicts of keywords are those of the core.

use foldhash::HashMap;
use serde_json::{Map, Value};
use toolgate_core::equality::{Digest, equal};
use toolgate_core::number::Num;
use toolgate_core::program::{StringCheck, Types};
use toolgate_core::view::{Json, View};
use toolgate_core::{interpret, length, pattern};

use super::term::{Count, Form, Term};
use super::{Solver, Spent, weight};

impl Solver<'_> {
    pub fn holds(&mut self, term: Term, value: &Value) -> Result<bool, Spent> {
        self.fuel.spend(1)?;
        let kind = value.view().kind();
        if !self.terms.kinds(term).intersects(kind) {
            return Ok(false);
        }
        if !self.terms.kinds(!term).intersects(kind) {
            return Ok(true);
        }
        let positive = term.signed(term);
        Ok(self.deeper(|solver| solver.evaluate(positive, value))? == term.is_positive())
    }

    pub(super) fn all_hold(&mut self, terms: &[Term], value: &Value) -> Result<bool, Spent> {
        self.every(terms, |solver, &term| solver.holds(term, value))
    }

    pub(super) fn holds_name(&mut self, term: Term, name: &str) -> Result<bool, Spent> {
        self.holds(term, &name.into())
    }

    fn every<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Result<bool, Spent>,
    ) -> Result<bool, Spent> {
        for item in items {
            if !test(self, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn evaluate(&mut self, term: Term, value: &Value) -> Result<bool, Spent> {
        let program = self.terms.program;
        Ok(match (self.terms.form(term), value) {
            (Form::All(parts), _) => self.all_hold(parts, value)?,
            (Form::Cases(cases), _) => match self.case_of(cases, value)? {
                Some((_, then)) => self.holds(then, value)?,
                None => false,
            },
            (Form::Listed(values), _) => program.position_of_value(values, value.into()).is_some(),
            // The interpreter's work on such a node is in proportion to the value.
            (Form::Node(id), _)
                if program.node(id).logic.is_empty() && program.node(id).limited == Types::NONE =>
            {
                self.fuel.spend(weight(value))?;
                interpret::is_valid(program, id, value)
            }
            (Form::True, Value::Bool(flag)) => *flag,
            (Form::Whole, Value::Number(number)) => Num::of(number).is_integer(),
            (Form::Number(check), Value::Number(number)) => check.accepts(program, Num::of(number)),
            (Form::Numbers(all), Value::Number(it)) => all.binary_search(&Num::of(it)).is_ok(),
            (Form::Strings(all), Value::String(it)) => all.binary_search(&it.as_str()).is_ok(),
            (Form::String(check), Value::String(text)) => {
                self.fuel.spend(weight(value))?;
                self.passes(check, text)?
            }
            (Form::Size(_, bounds), Value::Array(items)) => bounds.allows(items.len()),
            (Form::Size(_, bounds), Value::Object(members)) => bounds.allows(members.len()),
            (Form::Item(index, term), Value::Array(items)) => {
                self.every(items.get(index), |solver, item| solver.holds(term, item))?
            }
            (Form::Count(Count { from, matching, bounds }), Value::Array(items)) => {
                let mut count = 0;
                for item in items.iter().skip(from) {
                    count += usize::from(self.holds(matching, item)?);
                }
                bounds.allows(count)
            }
            (Form::Unique, Value::Array(items)) => {
                self.fuel.spend(weight(value))?;
                are_distinct(items)?
            }
            (Form::Required(names), Value::Object(members)) => {
                self.fuel.spend(names.len().min(members.len()))?;
                names.iter().all(|&name| members.contains_key(name))
            }
            (Form::Properties(each), Value::Object(members)) => self.members_hold(each, members)?,
            (Form::Members { names, values }, Value::Object(members)) => {
                self.every(members, |solver, (name, value)| {
                    Ok(!solver.holds_name(names, name)? || solver.holds(values, value)?)
                })?
            }
            _ => {
                let definition = self.terms.definition(term).unwrap_or(Term::ANY);
                self.holds(definition, value)?
            }
        })
    }

    /// The one of the `cases` whose condition `value` meets.
    pub(super) fn case_of(
        &mut self,
        cases: &[(Term, Term)],
        value: &Value,
    ) -> Result<Option<(Term, Term)>, Spent> {
        for (index, &case) in cases.iter().enumerate() {
            if index + 1 == cases.len() || self.holds(case.0, value)? {
                return Ok(Some(case));
            }
        }
        Ok(None)
    }

    fn members_hold(
        &mut self,
        each: &[(&str, Term)],
        members: &Map<String, Value>,
    ) -> Result<bool, Spent> {
        if let [(name, term)] = *each {
            return self.every(members.get(name), |solver, value| solver.holds(term, value));
        }
        self.every(members, |solver, (name, value)| solver.holds(property(each, name), value))
    }

    fn passes(&mut self, check: StringCheck, text: &str) -> Result<bool, Spent> {
        let program = self.terms.program;
        Ok(match check {
            StringCheck::MinLength(least) => length::at_least(text, least),
            StringCheck::MaxLength(most) => length::at_most(text, most),
            StringCheck::Format(format) => program.format(format).accepts_string(text),
            StringCheck::Pattern(pattern) => {
                const STEPS_PER_UNIT: u64 = 8;
                let mut budget = pattern::Budget::default();
                let verdict = budget.matches(program.code(pattern), text);
                self.fuel
                    .spend((budget.spent() / STEPS_PER_UNIT).try_into().map_err(|_| Spent)?)?;
                verdict.ok_or(Spent)?
            }
        })
    }
}

/// What a sorted list of properties asks of the member `name`.
pub fn property(each: &[(&str, Term)], name: &str) -> Term {
    each.binary_search_by_key(&name, |&(name, _)| name).map_or(Term::ANY, |index| each[index].1)
}

fn are_distinct(items: &[Value]) -> Result<bool, Spent> {
    let mut seen = HashMap::<u64, Vec<View<'_>>>::default();
    for item in items.iter().map(Json::view) {
        let alike = seen.entry(Digest::STABLE.of(item, 0).map_err(|_| Spent)?).or_default();
        if alike.iter().any(|&other| equal(item, other, 0) == Ok(true)) {
            return Ok(false);
        }
        alike.push(item);
    }
    Ok(true)
}
