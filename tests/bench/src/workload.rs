//! The calls of one set, or of several shuffled together, and the way that an engine meets them.

use std::hint::black_box;

use corpus::{Call, Schema, Set};

use crate::race::Pass;

/// Where a schema is: the position of its set, and its own within that.
pub type Place = (usize, usize);

pub struct Workload<'a> {
    pub name: &'a str,
    pub is_catalog: bool,
    pub schemas: Vec<(Place, &'a Schema)>,
    /// Their `schema` is a position in `schemas`.
    pub calls: Vec<Call>,
}

impl<'a> Workload<'a> {
    pub fn of(name: &'a str, sets: impl IntoIterator<Item = (usize, &'a Set)>) -> Self {
        let mut workload = Self { name, is_catalog: true, schemas: Vec::new(), calls: Vec::new() };
        for (set_index, set) in sets {
            let first = workload.schemas.len();
            workload.is_catalog &= set.is_catalog;
            workload.schemas.extend(
                set.schemas.iter().enumerate().map(|(index, schema)| ((set_index, index), schema)),
            );
            workload.calls.extend(
                set.calls().into_iter().map(|call| Call { schema: first + call.schema, ..call }),
            );
        }
        workload
    }

    /// A pass in which each call is judged by the validator that `prepare` gives for its schema.
    ///
    /// An engine that cannot compile a schema, or gets a verdict wrong, sits the workload out.
    pub fn pass<V: 'a>(
        &'a self,
        engine: &'static str,
        prepare: impl Fn(Place, &'a Schema) -> Option<V>,
        judge: impl Fn(&V, &Call) -> bool + 'a,
    ) -> Option<(&'static str, Pass<'a>)> {
        let validators: Option<Vec<_>> =
            self.schemas.iter().map(|&(place, schema)| prepare(place, schema)).collect();
        let is_right = |validators: &Vec<V>| {
            self.calls.iter().all(|call| judge(&validators[call.schema], call) == call.is_valid)
        };
        let Some(validators) = validators.filter(is_right) else {
            assert!(!engine.starts_with("toolgate"), "{engine} is wrong on {}", self.name);
            eprintln!(
                "{engine} sits out {}: it refuses a schema or gives a wrong verdict",
                self.name
            );
            return None;
        };
        let pass = move || {
            self.calls
                .iter()
                .filter(|&call| judge(&validators[call.schema], black_box(call)))
                .count()
        };
        Some((engine, Box::new(pass)))
    }

    /// A pass that judges nothing, to show what any engine must pay.
    pub fn floor(
        &'a self,
        name: &'static str,
        work: impl Fn(&Call) -> usize + 'a,
    ) -> (&'static str, Pass<'a>) {
        (name, Box::new(move || self.calls.iter().map(|call| work(black_box(call))).sum()))
    }
}
