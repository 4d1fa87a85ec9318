//! Writes a tree as code for the cheapest matcher that fits it and its allowance.

use toolgate_core::pattern::Direction::{Backward, Forward};
use toolgate_core::pattern::listing::{self, Appendix};
use toolgate_core::pattern::{Matcher, UNBOUNDED, dfa, run};

use super::alphabet::Partition;
use super::assemble::{Assembly, Target};
use super::budget::{Allowance, Cost};
use super::dfa::Table;
use super::error::PatternError;
use super::set::{ANY, Sets};
use super::tree::{Node, Tree};
use super::unicode;

/// What a loop or a table takes at the least: its classes for ASCII, and a header.
const SMALLEST_TABLE: usize = 140;

pub(super) fn choose(tree: Tree, allowance: &Allowance) -> Result<(Vec<u8>, Cost), PatternError> {
    let Tree { mut root, sets, registers, ranges } = tree;
    if registers.is_none() {
        root.trim(Backward);
        root.trim(Forward);
    }
    let backtracker = Target::Backtracker { registers: registers.unwrap_or(0) };
    let listing =
        instructions(&root, &sets, if registers.is_none() { Target::Nfa } else { backtracker })
            .or_else(|| instructions(&root, &sets, backtracker))
            .ok_or(PatternError::OverBudget)?;

    let (mut work, most_bytes) = (allowance.table_work, allowance.table_bytes);
    let quick = match registers {
        Some(_) => None,
        None => prefix_or_run(&root, &sets, most_bytes)
            .or_else(|| table(&root, &sets, most_bytes, &mut work)),
    };
    let table_work = allowance.table_work - work;
    let cost = Cost { ranges, listing_bytes: listing.len(), table_work };
    Ok((quick.unwrap_or(listing), cost))
}

fn prefix_or_run(root: &Node, sets: &Sets, most_bytes: usize) -> Option<Vec<u8>> {
    let parts = match root.parts() {
        [] => &[],
        parts => parts.strip_prefix(&[Node::edge(Backward)])?,
    };
    let literal = |part: &Node| match *part {
        Node::Take(set) => char::from_u32(set),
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
    if (set, min, max) == (ANY, 0, UNBOUNDED) {
        return Some([&[Matcher::Prefix as u8], prefix.as_bytes()].concat());
    }
    let classes = Partition::inside_and_outside(&sets.get(set))?.ranges();
    let mut code = vec![Matcher::Run as u8];
    run::write(&mut code, &prefix, &classes, [min, max])?;
    // Instructions would hold the ranges of a large class too, so those are not held against it.
    (most_bytes >= SMALLEST_TABLE).then_some(code)
}

fn table(root: &Node, sets: &Sets, most_bytes: usize, work: &mut usize) -> Option<Vec<u8>> {
    let most_cells = most_bytes.checked_sub(SMALLEST_TABLE)? / 2;
    let table = determinize(root, sets, most_cells, work)?;
    if table.accepts_everything() {
        return Some(vec![Matcher::Prefix as u8]);
    }
    let mut code = vec![Matcher::Dfa as u8];
    dfa::write(&mut code, &table.partition.ranges(), &table.rows, table.start, most_cells)?;
    Some(code)
}

pub(super) fn determinize(
    root: &Node,
    sets: &Sets,
    most_cells: usize,
    work: &mut usize,
) -> Option<Table> {
    let most_words = most_cells.min(*work);
    let assembly = Assembly::new(root, Target::Table { most_words });
    *work = work.saturating_sub(assembly.as_ref().map_or(most_words, |made| made.words.len()));
    let assembly = assembly?;

    let used: Vec<_> = assembly.sets.iter().map(|&set| sets.get(set)).collect();
    let used: Vec<_> = used.iter().map(AsRef::as_ref).collect();
    Table::new(&assembly, &used, most_cells, work)
}

fn instructions(root: &Node, sets: &Sets, target: Target) -> Option<Vec<u8>> {
    let assembly = Assembly::new(root, target)?;
    let classes: Vec<_> = assembly.sets.iter().map(|&set| sets.get(set)).collect();
    let classes: Vec<_> = classes.iter().map(|class| class.ranges()).collect();
    let folds = if assembly.needs_folds { unicode::folds() } else { Vec::new() };
    let (matcher, appendix) = if target == Target::Nfa {
        (Matcher::Nfa, Appendix::Passes(&assembly.passes))
    } else {
        (Matcher::Backtracker, Appendix::Registers { count: assembly.registers, folds: &folds })
    };
    let mut code = vec![matcher as u8];
    listing::write(&mut code, &assembly.words, &classes, appendix)?;
    Some(code)
}
