//! Follows a schema's logic to the faults of a value, and chooses among the branches of a union.

use std::mem;

use serde_json::Value;
use smallvec::SmallVec;

use super::edit::{Action, Edit, Edits};
use super::kinds::Repairs;
use crate::applicable::{Applicable, Reach};
use crate::context::Context;
use crate::interpret::Interpreter;
use crate::limit::MAX_DEPTH;
use crate::program::{Clause, List, Logic, NodeId, Program, Types};
use crate::report::bulk::{MOST_SPENT, VALUES_TO_A_NODE, bulk};
use crate::report::location::{Segment, Trail};
use crate::report::outline::Outline;
use crate::view::Json;

/// What came of mending a value, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    /// No fault is left that the walk knows of.
    Mended,
    /// It could be mended in more than one way.
    Ambiguous,
    Stuck,
}

impl Outcome {
    pub fn mended_if(holds: bool) -> Self {
        if holds { Self::Mended } else { Self::Stuck }
    }

    /// The worst of this and of what comes of `each` of the `parts`.
    pub fn and_each<T>(
        mut self,
        parts: impl IntoIterator<Item = T>,
        mut each: impl FnMut(T) -> Self,
    ) -> Self {
        let mut parts = parts.into_iter();
        while self != Self::Stuck
            && let Some(part) = parts.next()
        {
            self = self.max(each(part));
        }
        self
    }
}

/// Where a value is.
#[derive(Clone, Copy)]
pub(super) struct Site<'t> {
    pub path: &'t Trail<'t>,
    pub depth: u32,
    /// The value's whole schema, of which the walk may be in one branch.
    pub schema: NodeId,
    pub role: Role<'t>,
}

impl Site<'_> {
    pub fn root(schema: NodeId) -> Self {
        Self { path: &Trail::ROOT, depth: 0, schema, role: Role::Root }
    }
}

/// What a value is to its container.
#[derive(Clone, Copy)]
pub(super) enum Role<'t> {
    Root,
    /// With the whole schema of the object.
    Member {
        name: &'t str,
        of: NodeId,
    },
    Item {
        is_beside_an_array: bool,
    },
}

pub(super) struct Mender<'a, 'c> {
    pub program: &'a Program,
    pub repairs: Repairs,
    pub cx: &'c mut Context,
    /// Those that are in the value now.
    pub edits: Edits<'a>,
    /// The nodes and values that have been looked at, counted as a report counts them.
    pub spent: usize,
    /// How many unions are trying their branches.
    pub trials: u32,
    pub conditions: Conditions,
}

/// What the walk does at a condition, whose verdict another repair may yet change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conditions {
    Enter,
    Pass,
    /// The same, and it has passed one.
    Passed,
}

impl<'a, 'c> Mender<'a, 'c> {
    pub fn new(program: &'a Program, repairs: Repairs, cx: &'c mut Context) -> Self {
        cx.note_culprits();
        let conditions = Conditions::Pass;
        Self { program, repairs, cx, edits: Edits::new(), spent: 0, trials: 0, conditions }
    }

    pub fn is_spent(&self) -> bool {
        self.spent > MOST_SPENT || self.cx.limit().is_some()
    }

    pub fn outline(&mut self) -> Outline<'_> {
        Outline::new(self.program, &mut self.spent).thorough()
    }

    pub fn applicable(&mut self, nodes: &[NodeId], kind: Types) -> Applicable<'a> {
        let applicable = Applicable::of(self.program, nodes, kind, Reach::Wanted);
        self.spent += applicable.cost;
        applicable
    }

    pub fn holds(&mut self, node: NodeId, value: &Value, depth: u32) -> bool {
        // Measuring a value costs as much as judging it, so a walk that is short and straight is spared.
        const UNMEASURED: usize = 1024;
        if self.trials > 0 || self.spent > UNMEASURED {
            self.spent += bulk(value.view(), MOST_SPENT * VALUES_TO_A_NODE) / VALUES_TO_A_NODE;
        }
        !self.is_spent()
            && Interpreter { program: self.program }.holds(node, &value.view(), self.cx, depth)
    }

    pub fn edit(&mut self, kind: Repairs, action: Action<'a>, value: &mut Value, site: &Site<'_>) {
        self.make(Edit { kind, pointer: site.path.pointer(), action }, value);
    }

    /// Makes `edit` on its `target`.
    pub fn make(&mut self, mut edit: Edit<'a>, target: &mut Value) {
        const EDIT: usize = 4;
        let members = target.as_object().map_or(0, serde_json::Map::len);
        self.spent += EDIT + (edit.pointer.len() + members) / VALUES_TO_A_NODE;
        edit.action.apply(target);
        self.edits.push(edit);
        self.forget();
    }

    /// Takes back all but the first `kept` edits, which lie within `value`, and gives them.
    pub fn take_back(&mut self, kept: usize, value: &mut Value, depth: u32) -> Edits<'a> {
        if self.edits.len() == kept {
            return Edits::new();
        }
        let mut edits: Edits<'a> = self.edits.drain(kept..).collect();
        for edit in edits.iter_mut().rev() {
            let target = edit.target(value, depth);
            edit.action.undo(target);
            self.forget();
        }
        edits
    }

    /// Verdicts are remembered by address, so none outlives a change.
    fn forget(&mut self) {
        let lost = self.cx.forget();
        self.spent += if self.trials > 0 { lost } else { 0 };
    }

    /// Mends a whole instance, which is invalid. Conditions wait until nothing else is left to do.
    pub fn root(&mut self, schema: NodeId, value: &mut Value) -> Outcome {
        let (site, before) = (&Site::root(schema), self.edits.len());
        match self.passing_conditions(|this| this.faulty(value, site)) {
            (Outcome::Mended, true) if self.edits.len() == before => {
                self.entering_conditions(|this| this.faulty(value, site))
            }
            (outcome, _) => outcome,
        }
    }

    /// As `within`, but enters the conditions of `node` only if it still fails after the rest.
    fn conditions_last(&mut self, node: NodeId, value: &mut Value, site: &Site<'_>) -> Outcome {
        match self.passing_conditions(|this| this.within(node, value, site)) {
            (Outcome::Mended, true) if !self.holds(node, value, site.depth) => {
                self.entering_conditions(|this| this.within(node, value, site))
            }
            (outcome, _) => outcome,
        }
    }

    /// What comes of `walk`, and whether it passed a condition.
    fn passing_conditions(&mut self, walk: impl FnOnce(&mut Self) -> Outcome) -> (Outcome, bool) {
        let outer = mem::replace(&mut self.conditions, Conditions::Pass);
        (walk(self), mem::replace(&mut self.conditions, outer) == Conditions::Passed)
    }

    fn entering_conditions(&mut self, walk: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = mem::replace(&mut self.conditions, Conditions::Enter);
        let outcome = walk(self);
        self.conditions = outer;
        outcome
    }

    /// Whether a condition is to be passed for now, which is then noted.
    fn passes_condition(&mut self) -> bool {
        if self.conditions == Conditions::Pass {
            self.conditions = Conditions::Passed;
        }
        self.conditions == Conditions::Passed
    }

    /// Mends `value` under a `node` that applies because of a member that it has.
    pub fn dependent(&mut self, node: NodeId, value: &mut Value, site: &Site<'_>) -> Outcome {
        if node == NodeId::ANY || self.passes_condition() {
            return Outcome::Mended;
        }
        self.conditions_last(node, value, site)
    }

    /// Mends a member or an item of the value at `parent`, if it is at fault.
    #[inline]
    pub fn child(
        &mut self,
        schema: NodeId,
        value: &mut Value,
        (segment, role): (Segment<'_>, Role<'_>),
        parent: &Site<'_>,
    ) -> Outcome {
        if self.is_settled(schema, value, parent) {
            return Outcome::Mended;
        }
        let path = &parent.path.then(segment);
        self.faulty(value, &Site { path, depth: parent.depth + 1, schema, role })
    }

    /// Whether a child is known to be valid. A container that has just failed is not judged again.
    #[inline]
    pub fn is_settled(&mut self, schema: NodeId, value: &Value, parent: &Site<'_>) -> bool {
        value.is_covered_by(schema.plain())
            || !(is_container(value) && self.cx.is_blamed(value, parent.depth))
                && self.holds(schema, value, parent.depth + 1)
    }

    /// Mends the members or items of `value`, as the node `id` asks.
    pub fn within(&mut self, id: NodeId, value: &mut Value, site: &Site<'_>) -> Outcome {
        let (program, node, kind) = (self.program, self.program.node(id), value.view().kind());
        self.spent += 1;
        if self.is_spent() || site.depth >= MAX_DEPTH || !node.possible.intersects(kind) {
            return Outcome::Stuck;
        }
        let own = match (&mut *value, node.array, node.object) {
            (Value::Array(items), Some(rule), _) => {
                let rule = program.get(rule);
                self.items(items, site, &mut |_, index, _| rule.item(program, index))
            }
            (Value::Object(_), _, Some(rule)) => self.object(rule, value, site),
            _ => Outcome::Mended,
        };
        own.and_each(Clause::each_for(program, node.logic, kind), |logic| {
            self.logic(program.get(logic), value, site)
        })
    }

    #[inline(never)]
    fn logic(&mut self, logic: Logic, value: &mut Value, site: &Site<'_>) -> Outcome {
        match logic {
            Logic::Ref(node, _) => self.within(node, value, site),
            Logic::Guard(node) => self.guard(node, value, site),
            Logic::All(nodes) => Outcome::Mended
                .and_each(self.program.list(nodes), |node| self.within(node, value, site)),
            Logic::Any(branches) | Logic::One(branches) => self.union(branches, value, site),
            Logic::If(..) if self.passes_condition() => Outcome::Mended,
            Logic::If(condition, then, otherwise) => {
                let node = if self.holds(condition, value, site.depth) { then } else { otherwise };
                self.conditions_last(node, value, site)
            }
            Logic::Dependency(rule) => self.dependency(rule, value, site),
            Logic::Unevaluated(rule) => self.unevaluated(rule, value, site),
            // Nothing says what a value should be instead of what `not` describes.
            Logic::Not(_) | Logic::Tagged(_) => Outcome::Mended,
        }
    }

    fn guard(&mut self, node: NodeId, value: &mut Value, site: &Site<'_>) -> Outcome {
        self.cx.keep_failures();
        let outcome =
            if self.cx.open_guard() { self.within(node, value, site) } else { Outcome::Stuck };
        self.cx.close_guard();
        outcome
    }

    fn union(&mut self, branches: List<NodeId>, value: &mut Value, site: &Site<'_>) -> Outcome {
        let (program, kind) = (self.program, value.view().kind());
        let candidates: SmallVec<[_; 8]> = program
            .list(branches)
            .filter(|&branch| self.outline().types(branch).intersects(kind))
            .collect();
        if let [only] = candidates[..] {
            return self.within(only, value, site);
        }
        self.trials += 1;
        let readings = self.try_each(&candidates, value, site);
        self.trials -= 1;
        match readings.and_then(least) {
            Ok(edits) => {
                for edit in edits {
                    let target = edit.target(value, site.depth);
                    self.make(edit, target);
                }
                Outcome::Mended
            }
            Err(outcome) => outcome,
        }
    }

    /// For each branch that `value` can be made to satisfy, the edits that it takes.
    fn try_each(
        &mut self,
        branches: &[NodeId],
        value: &mut Value,
        site: &Site<'_>,
    ) -> Result<Vec<Edits<'a>>, Outcome> {
        let (kept, mut readings, mut is_ambiguous) = (self.edits.len(), Vec::new(), false);
        for &branch in branches {
            let outcome = self.conditions_last(branch, value, site);
            let holds = outcome == Outcome::Mended && self.holds(branch, value, site.depth);
            is_ambiguous |= outcome == Outcome::Ambiguous;
            match self.take_back(kept, value, site.depth) {
                none if holds && none.is_empty() => return Ok(vec![none]),
                edits => readings.extend(holds.then_some(edits)),
            }
        }
        if is_ambiguous { Err(Outcome::Ambiguous) } else { Ok(readings) }
    }
}

/// The reading that every other one only adds to. What one branch takes as it is, is no slip.
fn least(mut readings: Vec<Edits<'_>>) -> Result<Edits<'_>, Outcome> {
    let shortest = (0..readings.len()).min_by_key(|&index| readings[index].len());
    let least = readings.swap_remove(shortest.ok_or(Outcome::Stuck)?);
    let includes_it = |other: &Edits<'_>| {
        let mut others = other.iter();
        least.iter().all(|edit| others.any(|other| other == edit))
    };
    if readings.iter().all(includes_it) { Ok(least) } else { Err(Outcome::Ambiguous) }
}

pub(super) fn is_container(value: &Value) -> bool {
    matches!(value, Value::Array(_) | Value::Object(_))
}
