//! What becomes of a call and of its result.
//!
//! The gate and the proxy each find the tool's definition and carry the messages. Every decision is
//! made here.

use std::sync::Arc;
use std::{fmt, mem};

use serde_json::{Map, Value};
use toolgate::{Changes, Repairs, Validator, Violations};

use crate::answer::{Answer, Error};
use crate::contract::{Content, Contract, Promise};
use crate::counters::{Counters, Tally};
use crate::fault::{Fault, Rejection, describe};
use crate::tasks::{HandlerId, Tasks};

const DEFAULT_TASK_CAPACITY: usize = 65_536;

/// What becomes of a call that fails a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// It is reported and rejected.
    #[default]
    Enforce,
    /// It is reported and goes ahead, so clients notice nothing. For roll-out.
    Observe,
}

/// How a client is told that its arguments are invalid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InvalidArguments {
    /// By a tool result with `isError` and the report as text, from which a model can correct its
    /// call. The specification has asked for this since 2025-11-25.
    #[default]
    ToolError,
    /// By a bare -32602, with no detail.
    ProtocolError,
}

/// A call whose arguments were repaired. Displays as one line, with none of their values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repair {
    /// The name that was called.
    pub tool: String,
    /// What was changed, and where.
    pub changes: Changes,
    /// False if toolgate only observes, so that the call went ahead as it was sent.
    pub enforced: bool,
}

impl Repair {
    /// Its name in logs and metrics.
    pub const KIND: &str = "repaired";
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, Some(&self.tool), &format_args!("repaired: {}", self.changes))
    }
}

/// A call's arguments, as an adapter holds them. Absent ones count as `{}`.
pub trait Arguments: Sized {
    /// Checks them.
    ///
    /// # Errors
    /// If they are invalid.
    fn validate(&self, validator: &Validator) -> Result<(), Violations>;

    /// Looks for misspellings in arguments that are valid.
    ///
    /// # Errors
    /// If there are any.
    fn misspellings(&mut self, validator: &Validator) -> Result<(), Violations>;

    /// What repair makes of them, if that is a valid object. If it `is_strict`, a misspelling counts
    /// as a fault.
    fn repaired(
        &self,
        validator: &Validator,
        repairs: Repairs,
        is_strict: bool,
    ) -> Option<(Self, Changes)>;
}

impl Arguments for Option<Map<String, Value>> {
    fn validate(&self, validator: &Validator) -> Result<(), Violations> {
        validator.check_arguments(self.as_ref())
    }

    fn misspellings(&mut self, validator: &Validator) -> Result<(), Violations> {
        let Some(members) = self else { return Ok(()) };
        // Moved in and out, to save a copy on every call.
        let mut value = Value::Object(mem::take(members));
        let found = validator.misspellings(&value);
        *self = value.as_object_mut().map(mem::take);
        found
    }

    fn repaired(
        &self,
        validator: &Validator,
        repairs: Repairs,
        is_strict: bool,
    ) -> Option<(Self, Changes)> {
        let repair = if is_strict { Validator::repair_strictly } else { Validator::repair };
        let mut value = Value::Object(self.clone().unwrap_or_default());
        let changes = repair(validator, &mut value, repairs).ok()?;
        Some((Some(mem::take(value.as_object_mut()?)), changes))
    }
}

/// What a server has answered to a call.
#[derive(Clone, Copy)]
pub enum Outcome<'a, C> {
    /// A successful result, with its structured content if it has any.
    Success(Option<C>),
    /// A result with `isError`, or a request for more input.
    Exempt,
    /// A task with this id, which will have the result.
    Task(&'a str),
}

type Callback<T> = Arc<dyn Fn(&T) + Send + Sync>;

/// The settings of a gate or a proxy, and what it has seen. Clones share its counters and its record
/// of tasks. `E` is the error of a server that did not list its tools.
#[derive(Clone)]
pub struct Rules<E> {
    /// Whether to reject, or only to report.
    pub mode: Mode,
    /// How a client is told of invalid arguments.
    pub invalid_arguments: InvalidArguments,
    /// Whether a call to a tool that is not listed passes.
    pub allows_unlisted: bool,
    /// The slips that are repaired.
    pub repairs: Repairs,
    /// Whether a near miss of a declared property is a fault in an open schema too.
    pub rejects_misspellings: bool,
    /// Is told of every rejection.
    pub on_rejection: Callback<Rejection<E>>,
    /// Is told of every repair.
    pub on_repair: Callback<Repair>,
    tasks: Arc<Tasks>,
    tally: Arc<Tally>,
}

impl<E> Rules<E> {
    /// Rules that enforce, and change nothing.
    pub fn new(
        on_rejection: impl Fn(&Rejection<E>) + Send + Sync + 'static,
        on_repair: impl Fn(&Repair) + Send + Sync + 'static,
    ) -> Self {
        Self {
            mode: Mode::default(),
            invalid_arguments: InvalidArguments::default(),
            allows_unlisted: false,
            repairs: Repairs::NONE,
            rejects_misspellings: false,
            on_rejection: Arc::new(on_rejection),
            on_repair: Arc::new(on_repair),
            tasks: Arc::new(Tasks::new(DEFAULT_TASK_CAPACITY)),
            tally: Arc::default(),
        }
    }

    /// Starts a new record of tasks, which holds at most `capacity`.
    pub fn set_task_capacity(&mut self, capacity: usize) {
        self.tasks = Arc::new(Tasks::new(capacity));
    }

    /// What has been seen so far.
    #[must_use]
    pub fn counters(&self) -> Counters {
        self.tally.read()
    }

    /// Decides on a call to `tool`, given its contract or why there is none. `arguments` are left as
    /// the server should get them.
    ///
    /// # Errors
    /// With what the client gets, if the call must not reach the server.
    pub fn check_call(
        &self,
        tool: &str,
        contract: Result<&Contract, Fault<E>>,
        arguments: &mut impl Arguments,
        is_modern: impl FnOnce() -> bool,
    ) -> Result<Promise, Answer<E>> {
        let fault = match contract {
            Ok(contract) => {
                self.tally.count_call(contract.is_generated());
                match self.check_arguments(tool, &contract.input, arguments) {
                    Ok(()) => return Ok(contract.promise(is_modern)),
                    Err(report) => Fault::InvalidArguments(report),
                }
            }
            Err(Fault::UnknownTool) if self.allows_unlisted => return Ok(Promise::Anything),
            Err(fault) => fault,
        };
        match self.reject(Some(tool), fault) {
            Err(fault) => Err(Answer::of(tool, fault, self.invalid_arguments)),
            // Enforcing would have stopped here, so there is no more to observe.
            Ok(()) => Ok(Promise::Anything),
        }
    }

    /// The verdict on `arguments` as they were sent, which is neither counted nor reported.
    ///
    /// # Errors
    /// If they are invalid.
    pub fn preview(
        &self,
        contract: &Contract,
        arguments: &mut impl Arguments,
    ) -> Result<(), Violations> {
        self.verdict(&contract.input, arguments)
    }

    /// Whether `arguments` are invalid, and would be repaired. This is neither counted nor reported.
    pub fn can_repair(&self, contract: &Contract, arguments: &mut impl Arguments) -> bool {
        self.preview(contract, arguments).is_err()
            && self.repair(&contract.input, arguments).is_some()
    }

    /// Decides on what `handler` has answered to a call.
    ///
    /// # Errors
    /// With what the client gets in place of the result.
    pub fn check_result(
        &self,
        promise: &Promise,
        handler: HandlerId,
        outcome: Outcome<'_, impl Content>,
    ) -> Result<(), Error> {
        match outcome {
            Outcome::Success(content) => return self.hold_to([promise], content),
            Outcome::Task(task) => self.tasks.record(task, handler, promise.clone()),
            Outcome::Exempt => {}
        }
        Ok(())
    }

    /// What the result of `task` must be. Ask before fetching it, since the record may go meanwhile.
    #[must_use]
    pub fn promises_of(&self, task: &str, handler: HandlerId) -> Vec<Promise> {
        self.tasks.recall(task, handler)
    }

    /// Decides on the result of a task that has completed.
    ///
    /// # Errors
    /// With the error that the client should see the task fail with.
    pub fn check_task_result(
        &self,
        promises: &[Promise],
        outcome: Outcome<'_, impl Content>,
    ) -> Result<(), Error> {
        let Outcome::Success(content) = outcome else { return Ok(()) };
        // After a restart, or on another replica, withholding it would lose the result for good.
        if promises.is_empty() {
            (self.on_rejection)(&Rejection {
                tool: None,
                fault: Fault::UnknownTask,
                enforced: false,
            });
        }
        self.hold_to(promises, content)
    }

    fn hold_to<'a>(
        &self,
        promises: impl IntoIterator<Item = &'a Promise>,
        content: Option<impl Content>,
    ) -> Result<(), Error> {
        let kept = promises.into_iter().try_for_each(|promise| promise.check(content));
        kept.or_else(|(tool, fault)| self.reject(Some(tool), fault)).map_err(|_| Error::INTERNAL)
    }

    fn verdict(&self, input: &Validator, arguments: &mut impl Arguments) -> Result<(), Violations> {
        arguments.validate(input)?;
        if self.rejects_misspellings { arguments.misspellings(input) } else { Ok(()) }
    }

    fn check_arguments<A: Arguments>(
        &self,
        tool: &str,
        input: &Validator,
        arguments: &mut A,
    ) -> Result<(), Violations> {
        self.verdict(input, arguments).or_else(|report| {
            let (repaired, changes) = self.repair(input, arguments).ok_or(report)?;
            let enforced = self.mode == Mode::Enforce;
            self.tally.count_repair();
            (self.on_repair)(&Repair { tool: tool.to_owned(), changes, enforced });
            if enforced {
                *arguments = repaired;
            }
            Ok(())
        })
    }

    #[cold]
    fn repair<A: Arguments>(&self, input: &Validator, arguments: &A) -> Option<(A, Changes)> {
        if self.repairs.is_empty() {
            return None;
        }
        arguments.repaired(input, self.repairs, self.rejects_misspellings)
    }

    /// Tells the operator of `fault`, and gives it back unless the mode is only to observe.
    #[cold]
    fn reject(&self, tool: Option<&str>, fault: Fault<E>) -> Result<(), Fault<E>> {
        let enforced = self.mode == Mode::Enforce;
        let rejection = Rejection { tool: tool.map(str::to_owned), fault, enforced };
        self.tally.count_rejection();
        (self.on_rejection)(&rejection);
        if enforced { Err(rejection.fault) } else { Ok(()) }
    }
}
