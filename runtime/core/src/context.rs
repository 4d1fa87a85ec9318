//! The state of one validation: the limits, and the memory that keeps its cost polynomial.
//!
//! Only schemas that could be costly touch this. The compiler puts a guard on every cycle and on
//! every long chain or wide fan of nodes, and a schema with none of those runs without a context.

use std::mem::ManuallyDrop;
use std::ptr;

use foldhash::HashMap;

use crate::equality::first_repeat;
use crate::limit::{Limit, MAX_DEPTH, MAX_OPEN_GUARDS};
use crate::meter;
use crate::pattern::{self, Matcher};
use crate::program::At;
use crate::stack::{self, Allowance};
use crate::types::Types;
use crate::view::{Json, Place};

/// The state of one validation.
#[derive(Debug, Default)]
pub struct Context(Option<State>);

/// Made on first use, which for most instances never comes.
#[derive(Debug)]
struct State {
    limit: Option<Limit>,
    /// Those of a report's walk count too: they are on the same stack.
    open_guards: u32,
    /// Guards passed, not counting those inside a result that is remembered.
    work: u64,
    stack: Allowance,
    pattern_steps: pattern::Budget,
    remembered: Option<Box<Remembered>>,
    /// The child that failed last at each depth, or at one so many levels away: its address, and
    /// the offset of the rule that its container was checked against.
    culprits: [(usize, usize); CULPRITS],
}

const CULPRITS: usize = 8;

#[derive(Debug, Default)]
struct Remembered {
    verdicts: HashMap<(usize, Place), bool>,
    /// Whether failures are kept however little they cost.
    keeps_failures: bool,
}

impl State {
    #[inline]
    fn on(stack: Allowance) -> Self {
        Self {
            limit: None,
            open_guards: 0,
            work: 0,
            stack,
            pattern_steps: pattern::Budget::default(),
            remembered: None,
            culprits: [(0, 0); CULPRITS],
        }
    }
}

impl Context {
    #[inline]
    fn state(&mut self) -> &mut State {
        self.0.get_or_insert_with(|| State::on(Allowance::CALLER))
    }

    /// The verdict of `check`, which is no if it reached a limit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run(check: impl Fn(&mut Self) -> bool + Sync) -> bool {
        let (verdict, limit) = Self::with_enough_stack(check);
        verdict && limit.is_none()
    }

    /// The result of `job`, and the first limit that it reached.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn with_enough_stack<T: Send>(
        job: impl Fn(&mut Self) -> T + Sync,
    ) -> (T, Option<Limit>) {
        match Self::once(&job) {
            (result, Some(Limit::Stack)) => Self::on_larger_stacks(job, result),
            outcome => outcome,
        }
    }

    /// The result of `job` on the caller's stack, and the first limit that it reached.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn once<T>(job: impl FnOnce(&mut Self) -> T) -> (T, Option<Limit>) {
        // Dropping is a call, which a context that was never used is spared.
        let mut context = ManuallyDrop::new(Self::default());
        let result = job(&mut context);
        (result, if context.0.is_none() { None } else { context.finish() })
    }

    #[inline(never)]
    fn finish(&mut self) -> Option<Limit> {
        self.0.take()?.limit
    }

    #[cold]
    #[inline(never)]
    fn on_larger_stacks<T: Send>(
        job: impl Fn(&mut Self) -> T + Sync,
        first: T,
    ) -> (T, Option<Limit>) {
        let mut outcome = (first, Some(Limit::Stack));
        stack::retry(&mut |allowance| {
            let mut context = Self(Some(State::on(allowance)));
            outcome = (job(&mut context), context.limit());
            context.limit() != Some(Limit::Stack)
        });
        outcome
    }

    /// The first limit that was reached.
    #[inline]
    pub(crate) fn limit(&self) -> Option<Limit> {
        self.0.as_ref()?.limit
    }

    #[cold]
    pub(crate) fn reach(&mut self, limit: Limit) -> bool {
        self.state().limit.get_or_insert(limit);
        false
    }

    /// Gives the verdict of the node at index `node` on the value at `place`, which `check`
    /// computes, within the limits.
    ///
    /// Only costly verdicts are remembered, so an ordinary call allocates nothing, and no verdict
    /// that is computed twice costs more than a constant number of guards.
    #[inline]
    pub fn guard(
        &mut self,
        node: usize,
        place: Place,
        depth: u32,
        check: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        const WORTH_A_TABLE: u64 = 256;

        let state = self.state();
        let is_ordinary = state.limit.is_none() && depth < MAX_DEPTH && state.remembered.is_none();
        state.work += 1;
        let work_before = state.work;
        if !is_ordinary && let Some(verdict) = self.settled(node, place, depth) {
            return verdict;
        }
        let verdict = self.open_guard() && check(self);
        self.close_guard();
        let state = self.state();
        if state.remembered.is_some() || state.work - work_before >= WORTH_A_TABLE {
            self.remember(node, place, verdict, work_before);
        }
        verdict
    }

    /// Counts one more open guard. False if that reaches a limit.
    #[inline]
    pub(crate) fn open_guard(&mut self) -> bool {
        meter::count(1);
        let state = self.state();
        state.open_guards += 1;
        if state.open_guards > MAX_OPEN_GUARDS {
            self.reach(Limit::Nesting)
        } else {
            !state.stack.is_spent() || self.reach(Limit::Stack)
        }
    }

    #[inline]
    pub(crate) fn close_guard(&mut self) {
        self.state().open_guards -= 1;
    }

    /// The verdict, if a limit or an earlier result decides it.
    fn settled(&mut self, node: usize, place: Place, depth: u32) -> Option<bool> {
        let levels = depth + u32::from(place.kind.intersects(Types::ARRAY.or(Types::OBJECT)));
        if self.limit().is_some() {
            Some(false)
        } else if levels > MAX_DEPTH {
            Some(self.reach(Limit::Depth))
        } else {
            self.state().remembered.as_ref()?.verdicts.get(&(node, place)).copied()
        }
    }

    #[cold]
    fn remember(&mut self, node: usize, place: Place, verdict: bool, work_before: u64) {
        const WORTH_AN_ENTRY: u64 = 8;
        // Without this, a long array of values that each fail some branch would fill the table.
        const ROOM_FOR_CHEAP_FAILURES: usize = 1 << 16;
        let state = self.state();
        let remembered = state.remembered.get_or_insert_default();
        let has_room = remembered.verdicts.len() < ROOM_FOR_CHEAP_FAILURES;
        if state.work - work_before >= WORTH_AN_ENTRY
            || remembered.keeps_failures && !verdict && has_room
        {
            remembered.verdicts.insert((node, place), verdict);
            state.work = work_before;
        }
    }

    /// From now on, notes the way down to a failure, so that a report need not seek it at each level.
    #[inline]
    pub(crate) fn note_culprits(&mut self) {
        self.state();
    }

    /// Fails because of `child`, the first member or item of what is `depth` levels down to break
    /// the rule `at` a place.
    #[inline]
    pub(crate) fn blame<J, R>(&mut self, child: &J, at: At<R>, depth: u32) -> bool {
        if let Some(state) = &mut self.0 {
            state.culprits[depth as usize % CULPRITS] = (ptr::from_ref(child).addr(), at.offset());
        }
        false
    }

    #[inline]
    fn culprit(&self, depth: u32) -> (usize, usize) {
        self.0.as_ref().map_or((0, 0), |state| state.culprits[depth as usize % CULPRITS])
    }

    /// Whether `child` has just failed some check, and so is likely to be invalid.
    #[inline]
    pub(crate) fn is_blamed<J>(&self, child: &J, depth: u32) -> bool {
        self.culprit(depth).0 == ptr::from_ref(child).addr()
    }

    /// How many of the `children` are known to have passed the rule `at` a place.
    #[inline]
    pub(crate) fn passed<'v, J: 'v, R>(
        &self,
        mut children: impl Iterator<Item = &'v J>,
        at: At<R>,
        depth: u32,
    ) -> usize {
        if self.culprit(depth).1 != at.offset() || self.limit().is_some() {
            return 0;
        }
        children.position(|child| self.is_blamed(child, depth)).unwrap_or(0)
    }

    /// From now on, remembers the guards that fail. A report asks about those at each level.
    pub(crate) fn keep_failures(&mut self) {
        self.state().remembered.get_or_insert_default().keeps_failures = true;
    }

    /// Forgets every verdict, as the instance has changed. Gives about how many guards they took.
    pub(crate) fn forget(&mut self) -> usize {
        let state = self.state();
        state.culprits = [(0, 0); CULPRITS];
        let verdicts = state.remembered.as_mut().map(|it| std::mem::take(&mut it.verdicts));
        let work = usize::try_from(std::mem::take(&mut state.work)).unwrap_or(usize::MAX);
        work.saturating_add(verdicts.map_or(0, |verdicts| 8 * verdicts.len()))
    }

    /// Whether the pattern with this `code` matches somewhere in `text`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn matches(&mut self, code: &[u8], text: &str) -> bool {
        if !Matcher::of(code).is_budgeted() {
            return pattern::is_match(code, text);
        }
        self.matches_within_budget(code, text)
    }

    fn matches_within_budget(&mut self, code: &[u8], text: &str) -> bool {
        self.limit().is_none()
            && self
                .state()
                .pattern_steps
                .matches(code, text)
                .unwrap_or_else(|| self.reach(Limit::PatternSteps))
    }

    /// `uniqueItems`, for an array found `depth` levels down.
    #[inline]
    pub fn all_unique<J: Json>(&mut self, items: &[J], depth: u32) -> bool {
        items.len() < 2
            || first_repeat(items, depth)
                .map_or_else(|limit| self.reach(limit), |pair| pair.is_none())
    }
}
