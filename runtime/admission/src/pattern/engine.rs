//! Gives a tree the cheapest engine that fits it.
//!
//! Tables and automata can be far larger than their pattern. Each attempt has an allowance that
//! grows with the length of the source, and past it the next engine takes over.

use bumpalo::Bump;
use toolgate_core::pattern::Direction::{Backward, Forward};
use toolgate_core::pattern::{ByLength, Clause, Engine, Run, UNBOUNDED};

use super::alphabet::Partition;
use super::nfa::{Automaton, Purpose};
use super::set::Set;
use super::tree::{ANY, Node, Tree};
use super::{backtrack, dfa};

/// The repeats to take as endless for short texts: first the very long ones, then more of them.
const LONG_REPEATS: [u32; 2] = [200, 32];

pub(super) fn choose(mut tree: Tree, source_length: usize, arena: &Bump) -> Engine<'_> {
    if tree.groups == 0 {
        tree.root = tree.root.trimmed(Backward).trimmed(Forward);
        let work = (40_000 + 200 * source_length).min(2_000_000);
        let steps = 4096 + 8 * source_length;
        let with = |work| Chooser { sets: &tree.sets, arena, work, steps };
        let linear = match conditions(&tree.root) {
            // One table for them all is worth a short try. It tends to be tiny or huge.
            Some(each) => with(work / 4).direct(&tree.root).or_else(|| with(work).all(each)),
            None => with(work).linear(&tree.root),
        };
        if let Some(engine) = linear {
            return engine;
        }
    }
    Engine::Backtracker(backtrack::build(&tree, arena))
}

/// Splits `^(?=a)(?!b)c` into `^a`, not `^b`, and `^c`. The sizes of their tables then add up,
/// where together they would multiply.
fn conditions(node: &Node) -> Option<Vec<(bool, Node)>> {
    const START: Node = Node::edge(Backward);
    let is_assertion = |part: &&Node| matches!(part, Node::Peek(_) | Node::Look { .. });
    let leading = node.parts().iter().take_while(is_assertion).count();
    let (leading, rest) = node.parts().split_at(leading);
    if !leading.contains(&START) {
        return None;
    }
    let (mut conditions, mut kept) = (Vec::new(), Vec::new());
    for part in leading {
        if let Node::Look { body, direction: Forward, negated } = part {
            let parts = body.parts().iter().skip_while(|&part| *part == START).cloned();
            conditions.push((*negated, Node::sequence([START].into_iter().chain(parts))));
        } else {
            kept.push(part);
        }
    }
    if conditions.is_empty() {
        return None;
    }
    conditions.push((false, Node::sequence(kept.into_iter().chain(rest).cloned())));
    Some(conditions)
}

struct Chooser<'t, 'a> {
    sets: &'t [Set],
    arena: &'a Bump,
    /// What is left for building tables.
    work: usize,
    /// What is left for automata that are kept.
    steps: usize,
}

impl<'a> Chooser<'_, 'a> {
    fn all(&mut self, conditions: Vec<(bool, Node)>) -> Option<Engine<'a>> {
        let clause = |(negated, node)| Some(Clause { negated, engine: self.linear(&node)? });
        let clauses: Vec<_> = conditions.into_iter().map(clause).collect::<Option<_>>()?;
        Some(Engine::All(self.arena.alloc_slice_copy(&clauses)))
    }

    fn linear(&mut self, node: &Node) -> Option<Engine<'a>> {
        self.direct(node).or_else(|| {
            let automaton = Automaton::new(node, Purpose::Simulation, self.steps)?;
            self.steps -= automaton.steps.len();
            let long = Engine::Nfa(automaton.into_nfa(self.sets, self.arena));
            let by_length = |least| {
                let mut endless = node.clone();
                let most_bytes = endless.lift_bounds(least)?;
                let short = self.arena.alloc(self.direct(&endless)?);
                Some(Engine::ByLength(ByLength { most_bytes, short, long: self.arena.alloc(long) }))
            };
            LONG_REPEATS.into_iter().find_map(by_length).or(Some(long))
        })
    }

    /// An engine that does a fixed amount of work for each character.
    fn direct(&mut self, node: &Node) -> Option<Engine<'a>> {
        self.prefix_or_run(node).or_else(|| {
            // An attempt that fails must leave something for the next.
            let mut work = self.work / 2;
            self.work -= work;
            let table = Automaton::new(node, Purpose::Table, self.steps.min(work))
                .and_then(|automaton| dfa::build(automaton, self.sets, &mut work, self.arena));
            self.work += work;
            table
        })
    }

    fn prefix_or_run(&self, node: &Node) -> Option<Engine<'a>> {
        let parts = node.parts().strip_prefix(&[Node::edge(Backward)])?;
        let literal = |part: &Node| match *part {
            Node::Take(set) => self.sets[set as usize].only_char(),
            _ => None,
        };
        let prefix: String = parts.iter().map_while(literal).collect();
        let (set, min, max) = match &parts[prefix.chars().count()..] {
            [] => (ANY, 0, UNBOUNDED),
            [end] if *end == Node::edge(Forward) => (ANY, 0, 0),
            [Node::Repeat(repeat), end] if *end == Node::edge(Forward) => {
                let Node::Take(set) = repeat.body else { return None };
                (set, repeat.min, repeat.max)
            }
            _ => return None,
        };
        let prefix = self.arena.alloc_str(&prefix);
        if (set, min, max) == (ANY, 0, UNBOUNDED) {
            return Some(Engine::Prefix(prefix));
        }
        let partition = Partition::inside_and_outside(&self.sets[set as usize])?;
        Some(Engine::Run(Run { prefix, alphabet: partition.to_alphabet(self.arena), min, max }))
    }
}
