//! Gives each difference between two schemas its verdict.
//!
//! Values flow from a *source* schema to a *target*: arguments from the old input to the new, and
//! results from the new output to the old. A break is a value that only the source accepts.

use foldhash::HashSet;
use serde_json::Value;
use toolgate_core::program::Types;
use toolgate_core::{interpret, report};

use super::change::{Finding, Side, Verdict};
use super::declared::declared;
use super::solver::{Answer, Solver, Term};
use super::version::Version;
use super::walk::{Difference, Differences, NEW, OLD, Weight, walk};

pub struct Judge<'j, 'a> {
    pub solver: &'j mut Solver<'a>,
    pub versions: [&'a Version<'a>; 2],
    pub side: Side,
    pub is_tool: bool,
    pub exact: bool,
}

/// The values that break, and what is known about them.
struct Breaks {
    term: Term,
    answer: Answer,
}

impl<'a> Judge<'_, 'a> {
    pub fn findings(mut self) -> Vec<Finding> {
        let breaks = self.breaks();
        let differences = walk(self.versions, self.side == Side::Output, self.solver);
        let mut findings: Vec<_> = differences
            .list
            .iter()
            .filter_map(|it| self.judge(it, &differences, &breaks))
            .collect();
        // The variants of a union may share a difference.
        findings.sort_by_key(|finding| finding.verdict);
        let mut seen = HashSet::default();
        findings.retain(|it| seen.insert((it.pointer.clone(), it.message.clone())));

        if !findings.iter().any(|finding| finding.example.is_some()) {
            findings.extend(self.unexplained(&breaks.answer));
        }
        let is_compatible = findings.iter().all(|finding| finding.verdict == Verdict::Compatible);
        if is_compatible && !(breaks.answer.is_empty() && (differences.is_complete || self.exact)) {
            let message = "the schemas differ, and neither a break nor a proof was found";
            findings.push(Finding::new(Verdict::Unknown, message));
        }
        if findings.is_empty() {
            findings.extend(self.unexplained_slack());
        }
        findings
    }

    /// The indices of the source and the target.
    fn flow(&self) -> [usize; 2] {
        if self.side == Side::Output { [NEW, OLD] } else { [OLD, NEW] }
    }

    fn roots(&mut self) -> [Term; 2] {
        self.flow().map(|which| self.solver.terms.node(self.versions[which].roots.verdict))
    }

    fn breaks(&mut self) -> Breaks {
        let [source, target] = self.roots();
        let term = self.solver.terms.all([source, !target]);
        let answer = self.solver.ask([term]);
        if answer.is_empty() || self.exact || self.side == Side::Output {
            return Breaks { term, answer };
        }
        let mut sent = declared(self.versions[OLD], self.is_tool, self.solver);
        if self.is_tool {
            sent = self.solver.terms.of_kind(Types::OBJECT, sent);
        }
        // If no call can do with declared properties, callers must be sending others.
        if self.solver.ask([source, sent]).is_empty() {
            return Breaks { term, answer };
        }
        let term = self.solver.terms.all([term, sent]);
        Breaks { term, answer: self.solver.ask([term]) }
    }

    /// `None` if the difference is only one of spelling.
    fn judge(
        &mut self,
        it: &Difference,
        all: &Differences<'a>,
        breaks: &Breaks,
    ) -> Option<Finding> {
        let [source, target] = self.flow();
        let shown = match breaks.answer {
            Answer::Empty => Answer::Empty,
            _ => self.seek(it, all, source, breaks.term),
        };
        let example = self.confirmed(&shown).cloned();
        let verdict = if example.is_some() || it.weight == Weight::Dropped && !self.exact {
            Verdict::Breaking
        } else if shown.is_empty() {
            Verdict::Compatible
        } else {
            Verdict::Unknown
        };
        if verdict == Verdict::Compatible && it.weight == Weight::IfValuesDiffer {
            let [from, to] = self.roots();
            let is_unfelt = |(release, own, other): (_, Term, Term)| {
                let only = self.solver.terms.all([own, !other]);
                self.seek(it, all, release, only).is_empty()
            };
            if [(target, to, from), (source, from, to)].into_iter().all(is_unfelt) {
                return None;
            }
        }
        let mut message = it.message.clone();
        match (verdict, it.weight) {
            (Verdict::Breaking, Weight::Added { .. }) if self.side == Side::Output => {
                message += ", and the old schema refuses it";
            }
            (Verdict::Breaking, Weight::Added { is_newly_required: false }) => {
                message += ", and refuses values that the old schema allowed there";
            }
            _ => {}
        }
        message.extend(it.label.iter().flat_map(|label| [", where ", label]));
        Some(Finding {
            pointer: all.routes.pointer(it.route, it.member.as_deref()),
            message,
            verdict,
            example,
            written_at: self.versions[NEW].written_at(it.position),
        })
    }

    /// Seeks one of the `values` in which a difference shows, as only one `release` allows it.
    fn seek(
        &mut self,
        it: &Difference,
        all: &Differences<'a>,
        release: usize,
        values: Term,
    ) -> Answer {
        if self.solver.ask([it.only_in[release]]).is_empty() {
            return Answer::Empty;
        }
        let there =
            all.routes.reach(it.route, release, it.only_in[release], &mut self.solver.terms);
        self.solver.ask([values, there])
    }

    /// The value that was found, if the two validators agree that it is a break.
    fn confirmed<'v>(&self, answer: &'v Answer) -> Option<&'v Value> {
        let Answer::Found(value) = answer else { return None };
        let program = self.solver.terms.program;
        let accepts =
            |it: usize| interpret::is_valid(program, self.versions[it].roots.verdict, value);
        (self.flow().map(accepts) == [true, false]).then_some(value)
    }

    /// A break that no difference shows, in the words of the validator that refuses it.
    fn unexplained(&self, answer: &Answer) -> Option<Finding> {
        let example = self.confirmed(answer)?;
        let [_, target] = self.flow();
        let roots = &self.versions[target].roots;
        let violations = report::explain(self.solver.terms.program, roots, example.into());
        let violation = violations.iter().next()?;
        let (lead, written_at) = match target {
            NEW => ("no longer allows a value; the new schema says", violation.schema_path()),
            _ => ("now allows another value; the old schema says", ""),
        };
        Some(Finding {
            pointer: violation.path().to_owned(),
            message: format!("{lead}: {}", violation.message()),
            verdict: Verdict::Breaking,
            example: Some(example.clone()),
            written_at: written_at.to_owned(),
        })
    }

    /// A compatible change that no difference shows.
    fn unexplained_slack(&mut self) -> Option<Finding> {
        let [source, target] = self.roots();
        let Answer::Found(_) = self.solver.ask([target, !source]) else { return None };
        let amount = if self.side == Side::Output { "fewer" } else { "more" };
        Some(Finding::new(Verdict::Compatible, format!("now allows {amount} values")))
    }
}
