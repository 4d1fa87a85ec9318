//! Builds an object from facts.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use toolgate_core::program::{Bounds, Types};

use super::evaluate::property;
use super::term::{Form, Term, signed_bounds};
use super::{Answer, Solver, Spent};

/// Members by their names and their values.
#[derive(Clone, Copy)]
struct Members {
    names: Term,
    values: Term,
}

struct Draft<'a> {
    size: Bounds,
    properties: Vec<&'a [(&'a str, Term)]>,
    /// Every member with such a name has such a value.
    rules: Vec<Members>,
    /// The members so far, each with its goal.
    present: BTreeMap<&'a str, Term>,
}

impl<'a> Solver<'a> {
    pub(super) fn object(&mut self, facts: &[Term]) -> Result<Answer, Spent> {
        let (properties, rules, present) = Default::default();
        let mut draft = Draft { size: Bounds::ANY, properties, rules, present };
        let (mut demanded, mut required, mut wanted) = (Vec::new(), Vec::new(), Vec::new());
        for &fact in facts {
            match (self.terms.form(fact), fact.is_positive()) {
                (Form::Size(_, it), _) => draft.size = draft.size.and(signed_bounds(fact, it)),
                (Form::Required(names), true) => required.push(names),
                (Form::Required(&[name]), false) => {
                    draft.properties.push(self.terms.arena.alloc([(name, Term::NEVER)]));
                }
                (Form::Properties(each), true) => draft.properties.push(each),
                (Form::Properties(&[(name, term)]), false) => demanded.push((name, !term)),
                (Form::Members { names, values }, true) => {
                    draft.rules.push(Members { names, values });
                }
                (Form::Members { names, values }, false) => {
                    wanted.push(Members { names, values: !values });
                }
                _ => {}
            }
        }
        // What a schema's complement demands is the likeliest to be impossible, so it comes first.
        let required = required.into_iter().flatten().map(|&name| (name, Term::ANY));
        for (name, term) in demanded.into_iter().chain(required) {
            let Some(goal) = self.member_goal(&draft, name, term)? else {
                return Ok(Answer::Empty);
            };
            draft.present.insert(name, goal);
        }
        if draft.size.min.max(draft.present.len() as u64) > draft.size.max {
            return Ok(Answer::Empty);
        }
        self.place(&mut draft, &wanted)
    }

    /// All that the member `name` must be in, with `more`, unless nothing is.
    fn member_goal(
        &mut self,
        draft: &Draft<'a>,
        name: &str,
        more: Term,
    ) -> Result<Option<Term>, Spent> {
        self.fuel.spend(2 + draft.properties.len())?;
        let mut parts = vec![more];
        if let Some(&so_far) = draft.present.get(name) {
            parts.push(so_far);
        } else {
            parts.extend(draft.properties.iter().map(|each| property(each, name)));
            for rule in &draft.rules {
                if self.holds_name(rule.names, name)? {
                    parts.push(rule.values);
                }
            }
        }
        let goal = self.terms.all(parts);
        Ok((!self.find(goal)?.is_empty()).then_some(goal))
    }

    /// Tries every way to have a member of each sort that is `wanted`.
    fn place(&mut self, draft: &mut Draft<'a>, wanted: &[Members]) -> Result<Answer, Spent> {
        let Some((first, later)) = wanted.split_first() else { return self.finish(draft) };
        let names = self.name_options(draft, first.names, later)?;
        self.first(names, |solver, name| {
            let Some(name) = name else { return Ok(Answer::Unsure) };
            if draft.present.len() as u64 >= draft.size.max && !draft.present.contains_key(name) {
                return Ok(Answer::Empty);
            }
            let Some(goal) = solver.member_goal(draft, name, first.values)? else {
                return Ok(Answer::Empty);
            };
            let before = draft.present.insert(name, goal);
            let answer = solver.deeper(|solver| solver.place(draft, later));
            match before {
                Some(goal) => draft.present.insert(name, goal),
                None => draft.present.remove(name),
            };
            answer
        })
    }

    /// Those of the `names` that the facts mention, and one of each set of others that the facts
    /// treat alike. `None` stands for a set in which no name was found, though there may be one.
    fn name_options(
        &mut self,
        draft: &Draft<'a>,
        names: Term,
        later: &[Members],
    ) -> Result<Vec<Option<&'a str>>, Spent> {
        let declared = draft.properties.iter().copied().flatten().map(|&(name, _)| name);
        let mut mentioned: Vec<_> = declared.chain(draft.present.keys().copied()).collect();
        mentioned.sort_unstable();
        mentioned.dedup();
        let mut options = Vec::new();
        for &name in &mentioned {
            options.extend(self.holds_name(names, name)?.then_some(Some(name)));
        }
        let others = [names, !self.terms.names(mentioned), self.terms.of_types(Types::STRING)];
        let mut sets = vec![self.terms.all(others)];
        for divider in draft.rules.iter().chain(later).map(|it| it.names) {
            for set in std::mem::take(&mut sets) {
                for half in [divider, !divider].map(|side| self.terms.all([set, side])) {
                    sets.extend((!self.find(half)?.is_empty()).then_some(half));
                }
            }
        }
        for set in sets {
            match self.find(set)? {
                Answer::Found(name) => {
                    options.push(name.as_str().map(|name| &*self.terms.arena.alloc_str(name)));
                }
                Answer::Unsure => options.push(None),
                Answer::Empty => {}
            }
        }
        Ok(options)
    }

    /// Adds members up to the least size, and finds the values.
    fn finish(&mut self, draft: &mut Draft<'a>) -> Result<Answer, Spent> {
        let placed = draft.present.clone();
        let failure = self.fill(draft)?;
        let members = std::mem::replace(&mut draft.present, placed);
        if let Some(failure) = failure {
            return Ok(failure);
        }
        let Some(values) = self.find_each(members.values().copied())? else {
            return Ok(Answer::Unsure);
        };
        let names = members.into_keys().map(str::to_owned);
        Ok(Answer::of(names.zip(values).collect::<Map<String, Value>>()))
    }

    /// One member never stands in the way of another, so any will do. Says why not if too few do.
    fn fill(&mut self, draft: &mut Draft<'a>) -> Result<Option<Answer>, Spent> {
        while (draft.present.len() as u64) < draft.size.min {
            let (before, unused) =
                (draft.present.len(), !self.terms.names(draft.present.keys().copied()));
            let options = self.name_options(draft, unused, &[])?;
            for &name in options.iter().flatten() {
                if (draft.present.len() as u64) < draft.size.min
                    && let Some(goal) = self.member_goal(draft, name, Term::ANY)?
                {
                    draft.present.insert(name, goal);
                }
            }
            if draft.present.len() == before {
                return Ok(Some(if options.contains(&None) {
                    Answer::Unsure
                } else {
                    Answer::Empty
                }));
            }
        }
        Ok(None)
    }
}
