//! Gives a tree the cheapest engine that fits it.
//!
//! Tables and automata can be far larger than their pattern. Each attempt has an allowance that
//! grows with the length of the source, and past it the next engine takes over.

use bumpalo::Bump;
use toolgate_core::pattern::Direction::{Backward, Forward};
use toolgate_core::pattern::{Clause, Engine, Run, UNBOUNDED};

use super::alphabet::Partition;
use super::nfa::{Automaton, Purpose};
use super::set::Set;
use super::tree::{ANY, Node, Tree};
use super::{backtrack, dfa};

pub(super) fn choose(mut tree: Tree, source_length: usize, arena: &Bump) -> Engine<'_> {
    if tree.groups == 0 {
        tree.root = tree.root.trimmed(Backward).trimmed(Forward);
        let work = (20_000 + 100 * source_length).min(1_000_000);
        let steps = 4096 + 8 * source_length;
        let fresh = || Chooser { sets: &tree.sets, arena, work, steps };
        let linear = (fresh().direct(&tree.root))
            .or_else(|| fresh().by_clauses(&tree.root))
            .or_else(|| fresh().simulated(&tree.root));
        if let Some(engine) = linear {
            return engine;
        }
    }
    Engine::Backtracker(backtrack::build(&tree, arena))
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
    /// An engine that does a fixed amount of work for each character.
    fn direct(&mut self, node: &Node) -> Option<Engine<'a>> {
        self.prefix_or_run(node).or_else(|| {
            let automaton = Automaton::new(node, Purpose::Table, self.steps.min(self.work))?;
            dfa::build(automaton, self.sets, &mut self.work, self.arena)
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

    /// Matches the lookaheads at the start of the text one by one: the sizes of their tables then
    /// add up, where together they would multiply.
    fn by_clauses(&mut self, node: &Node) -> Option<Engine<'a>> {
        let is_assertion = |part: &&Node| matches!(part, Node::Peek(_) | Node::Look { .. });
        let leading = node.parts().iter().take_while(is_assertion).count();
        let (leading, rest) = node.parts().split_at(leading);
        if !leading.contains(&Node::edge(Backward)) {
            return None;
        }
        let (mut conditions, mut kept) = (Vec::new(), Vec::new());
        for part in leading {
            match part {
                Node::Look { body, direction: Forward, negated } => {
                    conditions.push((*negated, body.parts()));
                }
                other => kept.push(other.clone()),
            }
        }
        if conditions.is_empty() {
            return None;
        }
        kept.extend_from_slice(rest);
        conditions.push((false, &kept));

        let mut clauses = Vec::with_capacity(conditions.len());
        for (negated, parts) in conditions {
            let start = Node::edge(Backward);
            let parts = parts.iter().skip_while(|&part| *part == start).cloned();
            let node = Node::sequence([start.clone()].into_iter().chain(parts));
            let engine = self.direct(&node).or_else(|| self.simulated(&node))?;
            clauses.push(Clause { negated, engine });
        }
        Some(Engine::All(self.arena.alloc_slice_copy(&clauses)))
    }

    fn simulated(&mut self, node: &Node) -> Option<Engine<'a>> {
        let automaton = Automaton::new(node, Purpose::Simulation, self.steps)?;
        self.steps -= automaton.steps.len();
        Some(Engine::Nfa(automaton.into_nfa(self.sets, self.arena)))
    }
}
