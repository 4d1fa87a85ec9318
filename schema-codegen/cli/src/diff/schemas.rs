//! Admits pairs of schemas into one program, in which what they share is one node, and compares them.

use bumpalo::Bump;
use foldhash::HashMap;
use serde_json::Value;
use toolgate_admission::Compiler;
use toolgate_core::refusal::BuildError;

use super::Options;
use super::change::{Finding, Side, Verdict};
use super::fuel::Fuel;
use super::judge::Judge;
use super::solver::{Automata, Solver, Terms, stand_ins};
use super::version::Source;
use crate::report::shown;

pub struct Comparer<'p> {
    compiler: Compiler<'p>,
    options: Options,
    automata: Automata,
    reserve: Fuel,
    /// Holds the terms of one pair at a time.
    scratch: Bump,
}

impl<'p> Comparer<'p> {
    pub fn new(patterns: &'p Bump, options: Options) -> Self {
        let (compiler, automata) = (Compiler::new(patterns), Automata::default());
        Self { compiler, options, automata, reserve: Fuel::RESERVE, scratch: Bump::new() }
    }

    /// A finding, if a schema that has nothing to be compared with is refused.
    pub fn admit(&mut self, new: &Value) -> Vec<Finding> {
        let source = Source::new(new, !self.options.no_translate);
        let admitted = source.and_then(|source| source.admit(&mut self.compiler).map(drop));
        admitted.err().iter().map(|error| refused("new", error)).collect()
    }

    pub fn outputs(&mut self, old: Option<&Value>, new: Option<&Value>) -> Vec<Finding> {
        match (old, new) {
            (None, None) => Vec::new(),
            (Some(old), Some(new)) => self.compare(old, new, Side::Output, true),
            (None, Some(new)) => {
                let mut findings = self.admit(new);
                findings.push(Finding::new(Verdict::Compatible, "an output schema was added"));
                findings
            }
            // The tool need no longer give a structured result at all.
            (Some(_), None) => {
                vec![Finding::new(Verdict::Breaking, "the output schema was removed")]
            }
        }
    }

    pub fn compare(&mut self, old: &Value, new: &Value, side: Side, is_tool: bool) -> Vec<Finding> {
        if old == new {
            return self.admit(new);
        }
        self.try_compare(old, new, side, is_tool).unwrap_or_else(|refusal| vec![refusal])
    }

    fn try_compare(
        &mut self,
        old: &Value,
        new: &Value,
        side: Side,
        is_tool: bool,
    ) -> Result<Vec<Finding>, Finding> {
        let (in_old, in_new) = (|it| refused("old", &it), |it| refused("new", &it));
        let Options { exact, no_translate, .. } = self.options;
        let new = Source::new(new, !no_translate).map_err(in_new)?;
        let new = new.admit(&mut self.compiler).map_err(in_new)?;
        let old = Source::new(old, !no_translate).map_err(in_old)?;
        let old = old.admit(&mut self.compiler).map_err(in_old)?;

        let (program, versions) = (self.compiler.program(), [&old, &new]);
        let own = Fuel::for_subschemas(old.nodes.len() + new.nodes.len());
        let mut judge = |stand_ins, reserve: &mut Fuel| {
            self.scratch.reset();
            let terms = Terms::new(program, &self.scratch, stand_ins);
            reserve.lend(&own, |fuel| {
                let mut solver = Solver::new(terms, fuel, &self.automata);
                let judge = Judge { solver: &mut solver, versions, side, is_tool, exact };
                (judge.findings(), solver.fuel)
            })
        };
        let doubts =
            |all: &[Finding]| all.iter().filter(|it| it.verdict == Verdict::Unknown).count();
        let first = judge(HashMap::default(), &mut self.reserve);
        if doubts(&first) == 0 {
            return Ok(first);
        }
        // Finding the copies costs more than most comparisons do, but spares the hardest ones.
        let roots = versions.map(|version| version.roots.verdict);
        let copies =
            self.reserve.lend(&own, |mut fuel| (stand_ins(program, roots, &mut fuel), fuel));
        let second = copies.ok().filter(|it| !it.is_empty()).map(|it| judge(it, &mut self.reserve));
        Ok(second.filter(|second| doubts(second) < doubts(&first)).unwrap_or(first))
    }
}

fn refused(release: &str, error: &BuildError) -> Finding {
    let place = if error.pointer().is_empty() { "the root" } else { error.pointer() };
    let message = format!(
        "the {release} schema is refused at {}: {} [{}]",
        shown(place),
        error.message(),
        error.code().as_str(),
    );
    let written_at = if release == "new" { error.pointer().to_owned() } else { String::new() };
    Finding { written_at, ..Finding::new(Verdict::Unknown, message) }
}
