//! Takes a goal apart into facts and choices, and tries the choices.
//!
//! A value is built from the facts alone, and only a choice that it fails is split. Most of a
//! schema's unions and conditions are therefore never looked into.

use foldhash::HashSet;
use serde_json::Value;
use toolgate_core::program::Types;
use toolgate_core::view::Json;

use super::lower::listed;
use super::numbers::to_value;
use super::term::{Form, Term};
use super::{Answer, Solver, Spent};

/// In the order that makes the plainest examples.
const KINDS: [Types; 6] =
    [Types::STRING, Types::NUMBER, Types::BOOLEAN, Types::OBJECT, Types::ARRAY, Types::NULL];

/// What is assumed about a value of one kind.
struct Branch {
    goal: Term,
    kind: Types,
    /// The terms that cannot be taken apart.
    facts: Vec<Term>,
    assumed: HashSet<Term>,
    /// The same terms, in order.
    history: Vec<Term>,
}

impl Solver<'_> {
    pub(super) fn search(&mut self, goal: Term) -> Result<Answer, Spent> {
        let possible = self.terms.kinds(goal);
        self.first(KINDS.into_iter().filter(|&kind| possible.intersects(kind)), |solver, kind| {
            let (facts, assumed, history) = Default::default();
            solver.explore(&mut Branch { goal, kind, facts, assumed, history }, goal, &[])
        })
    }

    /// Seeks a value with `term` assumed too, and with the `open` choices still to make.
    fn explore(&mut self, branch: &mut Branch, term: Term, open: &[Term]) -> Result<Answer, Spent> {
        self.fuel.spend(4 + open.len() / 8)?;
        let (facts, history, mut open) = (branch.facts.len(), branch.history.len(), open.to_vec());
        let answer = if self.assume(branch, term, &mut open)? {
            self.deeper(|solver| solver.settle(branch, &open))?
        } else {
            Answer::Empty
        };
        branch.facts.truncate(facts);
        for term in branch.history.drain(history..) {
            branch.assumed.remove(&term);
        }
        Ok(answer)
    }

    /// False if that is a contradiction on its face.
    fn assume(
        &mut self,
        branch: &mut Branch,
        term: Term,
        open: &mut Vec<Term>,
    ) -> Result<bool, Spent> {
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            self.fuel.spend(1)?;
            if self.is_excluded(branch, term) {
                return Ok(false);
            }
            if self.is_excluded(branch, !term) {
                continue;
            }
            branch.assumed.insert(term);
            branch.history.push(term);
            match self.terms.form(term) {
                Form::All(parts) if term.is_positive() => pending.extend(parts),
                Form::Listed(_) if term.is_positive() => branch.facts.push(term),
                // These may be long, and are seldom split.
                Form::Required([_, _, ..]) | Form::Properties([_, _, ..])
                    if !term.is_positive() =>
                {
                    open.push(term);
                }
                Form::Cases([_, _, _, ..]) => open.push(term),
                _ => match self.alternatives(branch, term)?.as_deref() {
                    Some([]) => return Ok(false),
                    Some([only]) => pending.push(*only),
                    Some(_) => open.push(term),
                    None => branch.facts.push(term),
                },
            }
        }
        Ok(true)
    }

    fn is_excluded(&self, branch: &Branch, term: Term) -> bool {
        !self.terms.kinds(term).intersects(branch.kind) || branch.assumed.contains(&!term)
    }

    /// The terms whose union is `term`, unless it is a fact.
    fn alternatives(&mut self, branch: &Branch, term: Term) -> Result<Option<Vec<Term>>, Spent> {
        let terms = &mut self.terms;
        let mut all: Vec<_> = match (terms.form(term), term.is_positive()) {
            (Form::All(parts), false) => parts.iter().map(|&part| !part).collect(),
            (Form::Cases(cases), _) => {
                cases.iter().map(|&(when, then)| terms.all([when, term.signed(then)])).collect()
            }
            (Form::Required(names @ [_, _, ..]), false) => {
                names.chunks(1).map(|one| !terms.add(Form::Required(one))).collect()
            }
            (Form::Properties(each @ [_, _, ..]), false) => {
                each.chunks(1).map(|one| !terms.add(Form::Properties(one))).collect()
            }
            _ => return Ok(terms.definition(term).map(|definition| vec![definition])),
        };
        self.fuel.spend(all.len())?;
        all.retain(|&it| !self.is_excluded(branch, it));
        Ok(Some(all))
    }

    fn settle(&mut self, branch: &mut Branch, open: &[Term]) -> Result<Answer, Spent> {
        self.fuel.spend(branch.facts.len())?;
        let candidate = match self.try_every_value(branch)? {
            Some(answer) => return Ok(answer),
            None if branch.kind == Types::STRING => self.string(&branch.facts)?,
            None if branch.kind == Types::NUMBER => self.number(&branch.facts)?,
            None if branch.kind == Types::ARRAY => self.array(&branch.facts)?,
            None => self.object(&branch.facts)?,
        };
        let mut failed = Vec::new();
        for &choice in open {
            match &candidate {
                Answer::Empty => break,
                Answer::Found(value) if self.holds(choice, value)? => {}
                _ => failed.push(choice),
            }
        }
        let Some(&choice) = failed.first() else { return Ok(candidate) };
        // One choice often fails whatever the others are, and trying all of theirs is exponential.
        for &other in &failed[1..] {
            match self.split(branch, other, &[], &candidate)? {
                Answer::Empty => return Ok(Answer::Empty),
                Answer::Found(it) if self.holds(branch.goal, &it)? => return Ok(Answer::Found(it)),
                _ => {}
            }
        }
        let others: Vec<_> = open.iter().copied().filter(|&other| other != choice).collect();
        self.split(branch, choice, &others, &candidate)
    }

    fn split(
        &mut self,
        branch: &mut Branch,
        choice: Term,
        others: &[Term],
        candidate: &Answer,
    ) -> Result<Answer, Spent> {
        // Once a tag is known, one case is left of many.
        if let (Form::Cases(cases @ [_, _, _, ..]), Answer::Found(value)) =
            (self.terms.form(choice), candidate)
            && let Some((when, then)) = self.case_of(cases, value)?
            && self.explore(branch, !when, &[])?.is_empty()
        {
            let case = self.terms.all([when, choice.signed(then)]);
            return self.explore(branch, case, others);
        }
        let alternatives = self.alternatives(branch, choice)?.unwrap_or_default();
        self.first(alternatives, |solver, it| solver.explore(branch, it, others))
    }

    /// The answer, if the facts leave only a list of values.
    fn try_every_value(&mut self, branch: &Branch) -> Result<Option<Answer>, Spent> {
        let program = self.terms.program;
        let list = |&fact: &Term| -> Option<(usize, Box<dyn Iterator<Item = Value>>)> {
            Some(match self.terms.form(fact) {
                _ if !fact.is_positive() => return None,
                Form::Listed(it) => (program.get(it).listed.len(), Box::new(listed(program, it))),
                Form::Strings(all) => (all.len(), Box::new(all.iter().map(|&it| it.into()))),
                Form::Numbers(all) => (all.len(), Box::new(all.iter().map(|&it| to_value(it)))),
                _ => return None,
            })
        };
        let values = match branch.facts.iter().filter_map(list).min_by_key(|(length, _)| *length) {
            Some((_, values)) => values,
            None if Types::NULL.or(Types::BOOLEAN).contains(branch.kind) => {
                Box::new([true.into(), false.into(), Value::Null].into_iter())
            }
            None => return Ok(None),
        };
        let values = values.filter(|value| value.view().kind() == branch.kind);
        Ok(Some(self.first_holding(&[branch.goal], values)?.unwrap_or(Answer::Empty)))
    }
}
