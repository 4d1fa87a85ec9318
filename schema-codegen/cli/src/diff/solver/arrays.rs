//! Builds an array from facts.

use std::iter::successors;

use foldhash::{HashMap, HashSet};
use serde_json::Value;
use toolgate_core::program::Bounds;

use super::term::{Count, Form, Term, signed_bounds};
use super::{Answer, Solver, Spent, weight};

#[derive(Clone)]
struct Demands {
    length: Bounds,
    /// What the item at an index must be in, if there is one.
    items: HashMap<usize, Vec<Term>>,
    /// What every item from an index on must be in.
    tails: Vec<(usize, Term)>,
    counts: Vec<Count>,
    /// The index from which all items are asked the same.
    prefix: usize,
}

/// The start of an array: the goal of its last item, and the index of the rest.
struct Reached {
    length: usize,
    /// For each count, how many items are sure to match if it has a lower bound, or else may.
    tallies: Vec<u64>,
    last: Option<(Term, usize)>,
}

impl Solver<'_> {
    pub(super) fn array(&mut self, facts: &[Term]) -> Result<Answer, Spent> {
        let (items, tails, counts) = Default::default();
        let mut demands = Demands { length: Bounds::ANY, items, tails, counts, prefix: 0 };
        let mut unique = None;
        for &fact in facts {
            match self.terms.form(fact) {
                Form::Size(_, it) => demands.length = demands.length.and(signed_bounds(fact, it)),
                Form::Item(index, term) if fact.is_positive() => demands.limit(index, term),
                Form::Item(index, term) => demands.require(index, !term),
                Form::Count(count) => {
                    demands.prefix = demands.prefix.max(count.from);
                    match signed_bounds(fact, count.bounds) {
                        Bounds { max: 0, .. } => demands.tails.push((count.from, !count.matching)),
                        bounds => demands.counts.push(Count { bounds, ..count }),
                    }
                }
                Form::Unique => unique = Some(fact.is_positive()),
                _ => {}
            }
        }
        let goals = match self.plan(&demands)? {
            Ok(goals) => goals,
            Err(failure) => return Ok(failure),
        };
        match unique {
            None => Ok(self.find_each(goals)?.map_or(Answer::Unsure, Answer::of)),
            Some(true) => self.without_repeats(&demands, &goals),
            Some(false) => self.with_a_repeat(&demands),
        }
    }

    fn item_goal(&mut self, demands: &Demands, index: usize) -> Term {
        let tails = demands.tails.iter().filter(|tail| tail.0 <= index).map(|tail| tail.1);
        self.terms.all(demands.items.get(&index).into_iter().flatten().copied().chain(tails))
    }

    /// A goal for each item of the shortest array, or why there is none. Repeats are not considered.
    fn plan(&mut self, demands: &Demands) -> Result<Result<Vec<Term>, Answer>, Spent> {
        let Bounds { min, max } = demands.length;
        let mut queue =
            vec![Reached { length: 0, tallies: vec![0; demands.counts.len()], last: None }];
        let (mut seen, mut index) = (HashSet::default(), 0);
        while let Some(Reached { length, tallies, last }) = queue.get(index).filter(|_| min <= max)
        {
            let length = *length;
            let is_reached = |(count, &tally): (&Count, &u64)| tally >= count.bounds.min;
            if length as u64 >= min && demands.counts.iter().zip(tallies).all(is_reached) {
                let backwards = successors(*last, |&(_, rest)| queue[rest].last).map(|it| it.0);
                return Ok(Ok(backwards.collect::<Vec<_>>().into_iter().rev().collect()));
            }
            if (length as u64) < max {
                // Past the prefix and the least length, one index is like the next.
                let position = (length as u64 + 1).min(min.max(demands.prefix as u64));
                for (goal, tallies) in self.next_items(demands, length, tallies.clone())? {
                    if seen.insert((position, tallies.clone())) {
                        queue.push(Reached {
                            length: length + 1,
                            tallies,
                            last: Some((goal, index)),
                        });
                    }
                }
            }
            index += 1;
        }
        Ok(Err(Answer::Empty))
    }

    /// The goals that the item at `index` may be able to meet, each with the tallies after it.
    fn next_items(
        &mut self,
        demands: &Demands,
        index: usize,
        tallies: Vec<u64>,
    ) -> Result<Vec<(Term, Vec<u64>)>, Spent> {
        let mut options = vec![(self.item_goal(demands, index), tallies)];
        for (which, count) in demands.counts.iter().enumerate().filter(|it| it.1.from <= index) {
            for (goal, tallies) in std::mem::take(&mut options) {
                self.fuel.spend(4 + tallies.len())?;
                let mut raised = tallies.clone();
                raised[which] += 1;
                if count.bounds.min == 0 {
                    options.push((self.terms.all([goal, !count.matching]), tallies));
                    options.extend((raised[which] <= count.bounds.max).then_some((goal, raised)));
                } else {
                    if raised[which] <= count.bounds.min {
                        options.push((self.terms.all([goal, count.matching]), raised));
                    }
                    options.push((goal, tallies));
                }
            }
        }
        let mut possible = Vec::new();
        for option in options {
            self.fuel.spend(4)?;
            if !self.find(option.0)?.is_empty() {
                possible.push(option);
            }
        }
        Ok(possible)
    }

    fn without_repeats(&mut self, demands: &Demands, goals: &[Term]) -> Result<Answer, Spent> {
        if let Ok(items) = self.distinct(goals.iter().copied())? {
            return Ok(Answer::of(items));
        }
        if let Ok(items) = self.distinct(goals.iter().rev().copied())? {
            return Ok(Answer::of(items.into_iter().rev().collect::<Value>()));
        }
        // No array is shorter than the plan, and there may be fewer values than that.
        let each: Vec<_> = (0..goals.len()).map(|index| self.item_goal(demands, index)).collect();
        let any_item = self.terms.any(each);
        Ok(self.distinct(goals.iter().map(|_| any_item))?.err().unwrap_or(Answer::Unsure))
    }

    /// For each goal a value that differs from the earlier ones, or the answer that stopped that.
    fn distinct(
        &mut self,
        goals: impl Iterator<Item = Term>,
    ) -> Result<Result<Vec<Value>, Answer>, Spent> {
        let mut items = Vec::new();
        for goal in goals {
            self.fuel.spend(items.iter().map(weight).sum())?;
            let taken = self.terms.among(&items);
            let goal = self.terms.all([goal, !taken]);
            match self.find(goal)? {
                Answer::Found(item) => items.push(Value::clone(&item)),
                failure => return Ok(Err(failure)),
            }
        }
        Ok(Ok(items))
    }

    fn with_a_repeat(&mut self, demands: &Demands) -> Result<Answer, Spent> {
        let pairs = (1..demands.prefix + 2).flat_map(|later| (0..later).map(move |it| [it, later]));
        self.first(pairs.filter(|pair| (pair[1] as u64) < demands.length.max), |solver, pair| {
            let both = pair.map(|index| solver.item_goal(demands, index));
            let both = solver.terms.all(both);
            let value = match solver.find(both)? {
                Answer::Found(value) => solver.terms.among([&*value]),
                failure => return Ok(failure),
            };
            solver.fuel.spend(demands.items.len())?;
            let mut pinned = demands.clone();
            for index in pair {
                pinned.require(index, value);
            }
            Ok(match solver.plan(&pinned)? {
                Ok(goals) => solver.find_each(goals)?.map_or(Answer::Unsure, Answer::of),
                // Another value might suit the counts.
                Err(_) if !demands.counts.is_empty() => Answer::Unsure,
                Err(failure) => failure,
            })
        })
    }
}

impl Demands {
    fn limit(&mut self, index: usize, term: Term) {
        self.items.entry(index).or_default().push(term);
        self.prefix = self.prefix.max(index + 1);
    }

    fn require(&mut self, index: usize, term: Term) {
        self.limit(index, term);
        self.length.min = self.length.min.max(index as u64 + 1);
    }
}
