//! The state of one validation: the limits, and the memory that keeps its cost polynomial.
//!
//! Only schemas that could be costly touch this. The compiler puts a guard on every cycle and on
//! every long chain or wide fan of nodes, and a schema with none of those runs without a context.

use foldhash::HashMap;
use serde_json::Value;

use crate::equality::first_repeat;
use crate::pattern;
use crate::program::NodeId;
use crate::view::{Place, View};

/// How many levels of an instance validation follows.
pub const MAX_DEPTH: u32 = 128;

/// How many guards may be open at once. This bounds the stack that is borrowed from the heap.
pub(crate) const MAX_OPEN_GUARDS: u32 = 8192;

/// A limit that a validation reached. The instance is then refused, whatever encloses the place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The instance is nested deeper than [`MAX_DEPTH`].
    Depth,
    /// Subschemas are applied within each other too many times.
    Nesting,
    /// A pattern ran out of steps.
    PatternSteps,
}

/// The depth of the members or items of a container at `depth`.
pub(crate) fn descend(depth: u32) -> Result<u32, Limit> {
    if depth < MAX_DEPTH { Ok(depth + 1) } else { Err(Limit::Depth) }
}

/// Runs `step` with enough stack to reach the next guard, however deep the caller is.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 4 << 20, step)
}

/// The state of one validation.
#[derive(Debug, Default)]
pub struct Context {
    limit: Option<Limit>,
    /// Those of a report's walk count too: they are on the same stack.
    pub(crate) open_guards: u32,
    /// Guards passed, not counting those inside a result that is remembered.
    work: u64,
    remembered: Option<HashMap<(NodeId, Place), bool>>,
    pattern_steps: pattern::Budget,
}

impl Context {
    /// The verdict of `check`, which is no if it reached a limit.
    #[inline]
    pub fn run(check: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut context = Self::default();
        check(&mut context) && context.limit.is_none()
    }

    /// The first limit that was reached.
    pub(crate) fn limit(&self) -> Option<Limit> {
        self.limit
    }

    #[cold]
    pub(crate) fn reach(&mut self, limit: Limit) -> bool {
        self.limit.get_or_insert(limit);
        false
    }

    /// Gives the verdict of `node` on `value`, which `check` computes, within the limits.
    ///
    /// Only costly verdicts are remembered, so an ordinary call allocates nothing, and no verdict
    /// that is computed twice costs more than a constant number of guards.
    #[inline]
    pub fn guard<'v>(
        &mut self,
        node: NodeId,
        value: impl Into<View<'v>> + Copy,
        depth: u32,
        check: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        const WORTH_A_TABLE: u64 = 256;
        const WORTH_AN_ENTRY: u64 = 8;
        const SAFE_ON_ANY_STACK: u32 = 3;

        let is_ordinary = self.limit.is_none()
            && depth < MAX_DEPTH
            && self.open_guards < MAX_OPEN_GUARDS
            && self.remembered.is_none();
        self.work += 1;
        if !is_ordinary && let Some(verdict) = self.settled(node, value.into(), depth) {
            return verdict;
        }
        let work_before = self.work;
        self.open_guards += 1;
        let verdict = if self.open_guards <= SAFE_ON_ANY_STACK {
            check(self)
        } else {
            with_stack(|| check(self))
        };
        self.open_guards -= 1;
        let worth = if self.remembered.is_some() { WORTH_AN_ENTRY } else { WORTH_A_TABLE };
        if self.work - work_before >= worth {
            self.remember(node, value.into(), verdict);
            self.work = work_before;
        }
        verdict
    }

    /// The verdict, if a limit or an earlier result decides it.
    fn settled(&mut self, node: NodeId, value: View<'_>, depth: u32) -> Option<bool> {
        let levels = depth + u32::from(matches!(value, View::Array(_) | View::Object(_)));
        if self.limit.is_some() {
            Some(false)
        } else if levels > MAX_DEPTH {
            Some(self.reach(Limit::Depth))
        } else if self.open_guards >= MAX_OPEN_GUARDS {
            Some(self.reach(Limit::Nesting))
        } else {
            self.remembered.as_ref()?.get(&(node, value.place())).copied()
        }
    }

    #[cold]
    fn remember(&mut self, node: NodeId, value: View<'_>, verdict: bool) {
        self.remembered.get_or_insert_default().insert((node, value.place()), verdict);
    }

    /// Whether the pattern that was compiled to `code` matches somewhere in `text`.
    #[inline]
    pub fn matches(&mut self, code: &[u8], text: &str) -> bool {
        self.limit.is_none()
            && self
                .pattern_steps
                .matches(code, text)
                .unwrap_or_else(|| self.reach(Limit::PatternSteps))
    }

    /// `uniqueItems`, for an array found `depth` levels down.
    #[inline]
    pub fn all_unique(&mut self, items: &[Value], depth: u32) -> bool {
        items.len() < 2
            || first_repeat(items, depth)
                .map_or_else(|limit| self.reach(limit), |pair| pair.is_none())
    }
}
