//! No input takes the process down: each test runs on a 2 MiB stack, with the heap capped.
//!
//! Nothing is timed. Each test has a budget of steps and of bytes, about twice what it needs, and its
//! inputs are sized so that quadratic work would be far past that.

mod instances;
mod patterns;
mod registry;
mod repair;
mod reports;
mod schemas;

use std::alloc::System;
use std::sync::{Mutex, PoisonError};

use cap::Cap;
use serde_json::Value;
use toolgate::{Validator, Violations};
use toolgate_core::meter;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, 512 << 20);

/// What a test may spend: steps of the engines and the compiler, and all that it ever allocates.
#[derive(Clone, Copy)]
struct Budget {
    steps: usize,
    megabytes: usize,
}

/// Runs `test` on a small stack. Tests take turns, so the heap and the meter are its own.
fn confined(budget: Budget, test: impl FnOnce() + Send) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let before = HEAP.total_allocated();
    meter::allow(budget.steps);
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, test).unwrap();
    });
    let steps = budget.steps - meter::allow(usize::MAX);
    let megabytes = (HEAP.total_allocated() - before) >> 20;
    assert!(megabytes <= budget.megabytes, "it took {megabytes} MB, and {steps} steps");
}

/// The generated and the fallback validator for one schema.
struct Engines([Validator; 2]);

impl Engines {
    fn of(name: &str) -> Self {
        let (_, schema) =
            toolgate_limits::schemas::all().into_iter().find(|(known, _)| *known == name).unwrap();
        Self([
            toolgate_limits::CATALOG.schema(name).unwrap().clone(),
            Validator::compile(&schema).unwrap(),
        ])
    }

    /// The outcome on which both engines agree, for the verdict and for the report.
    #[track_caller]
    fn agreed(
        &self,
        verdict: impl Fn(&Validator) -> bool,
        report: impl Fn(&Validator) -> Result<(), Violations>,
    ) -> Result<(), Violations> {
        let [generated, fallback] = self.0.each_ref().map(&report);
        assert_eq!(generated, fallback);
        assert_eq!(self.0.each_ref().map(&verdict), [generated.is_ok(); 2]);
        generated
    }

    #[track_caller]
    fn on_value(&self, instance: &Value) -> Result<(), Violations> {
        self.agreed(
            |validator| validator.is_valid(instance),
            |validator| validator.validate(instance),
        )
    }

    #[track_caller]
    fn on_text(&self, text: &str) -> Result<(), Violations> {
        self.agreed(
            |validator| validator.is_valid_json(text.as_bytes()),
            |validator| validator.validate_json(text.as_bytes()),
        )
    }

    /// The outcome, which must be the same for the value and for its text.
    #[track_caller]
    fn judge(&self, instance: &Value) -> Result<(), Violations> {
        let outcome = self.on_value(instance);
        assert_eq!(self.on_text(&instance.to_string()), outcome);
        outcome
    }
}

/// The keyword and path of the only violation.
#[track_caller]
fn only(outcome: Result<(), Violations>) -> (&'static str, String) {
    let report = outcome.unwrap_err();
    assert_eq!(report.len(), 1, "{report}");
    report
        .iter()
        .map(|violation| (violation.keyword(), violation.path().to_owned()))
        .next()
        .unwrap()
}

/// A value nested so deeply that dropping it whole would overflow the stack.
struct Deep(Value);

impl Deep {
    fn new(levels: usize, core: Value, wrap: impl Fn(Value) -> Value) -> Self {
        Self((0..levels).fold(core, |inner, _| wrap(inner)))
    }

    fn arrays(levels: usize) -> Self {
        Self::new(levels - 1, Value::Array(Vec::new()), |inner| Value::Array(vec![inner]))
    }
}

impl Drop for Deep {
    fn drop(&mut self) {
        let mut pending = vec![self.0.take()];
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => pending.extend(members.into_values()),
                _ => {}
            }
        }
    }
}
