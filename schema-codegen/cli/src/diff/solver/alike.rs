//! Finds the recursive nodes that are copies of each other.
//!
//! A program stores equal nodes once, unless they lead to a cycle. Here all nodes start out alike,
//! and are told apart until each class has one definition in terms of the classes.

use bumpalo::Bump;
use foldhash::HashMap;
use toolgate_core::program::{NodeId, Program};

use super::term::{Form, Terms};
use super::{Fuel, Spent};

/// For each copy that the `roots` reach, the node that stands for it.
pub fn stand_ins(
    program: &Program,
    roots: [NodeId; 2],
    fuel: &mut Fuel,
) -> Result<HashMap<NodeId, NodeId>, Spent> {
    let arena = Bump::new();
    let mut terms = Terms::new(program, &arena, HashMap::default());
    for root in roots {
        terms.node(root);
    }
    // Terms go by the kinds that a node may hold, so a class must agree on those from the start.
    let (mut firsts, mut classes, mut index) = (HashMap::default(), Vec::new(), 0);
    while let Some(term) = terms.nth(index) {
        index += 1;
        if let Form::Node(id) = terms.form(term) {
            terms.definition(term);
            classes
                .push((id, *firsts.entry([term, !term].map(|it| terms.kinds(it))).or_insert(id)));
        }
    }
    loop {
        fuel.spend(4 * index + arena.allocated_bytes() / 16)?;
        let arena = Bump::new();
        let mut terms = Terms::new(program, &arena, classes.iter().copied().collect());
        let (mut firsts, mut is_stable) = (HashMap::default(), true);
        for (id, class) in &mut classes {
            let first = *firsts.entry((*class, terms.whole(*id))).or_insert(*id);
            is_stable &= std::mem::replace(class, first) == first;
        }
        if is_stable {
            return Ok(classes.into_iter().filter(|(id, class)| id != class).collect());
        }
    }
}
