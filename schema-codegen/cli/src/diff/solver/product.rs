//! Runs several automata side by side, to find a text that some accept and the others reject.

use std::collections::BTreeSet;
use std::iter::successors;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use toolgate_admission::pattern::Automaton;
use toolgate_core::pattern::dfa::Row;
use toolgate_core::program::Bounds;

use crate::diff::fuel::{Fuel, Spent};

pub struct Demand {
    pub automaton: Rc<Automaton>,
    pub matches: bool,
}

/// A character, with its class in each automaton.
type Letter = (char, Vec<usize>);

/// A text that has been reached: its last character, and the index of the rest.
struct Reached {
    state: usize,
    length: u64,
    last: Option<(char, usize)>,
}

/// The shortest text of that `length` which meets the `demands`, if there is any.
pub fn shortest(
    demands: &[Demand],
    length: Bounds,
    fuel: &mut Fuel,
) -> Result<Option<String>, Spent> {
    let mut product = Product::new(demands, fuel)?;
    let mut queue = vec![Reached { state: 0, length: 0, last: None }];
    let mut seen = HashSet::default();
    let mut index = 0;
    while let Some(&Reached { state, length: so_far, last }) = queue.get(index) {
        if so_far >= length.min && product.may_end(state) {
            let backwards = successors(last, |&(_, rest)| queue[rest].last).map(|it| it.0);
            return Ok(Some(backwards.collect::<Vec<_>>().into_iter().rev().collect()));
        }
        if so_far < length.max {
            for &(character, state) in product.moves(state, fuel)? {
                fuel.spend(1)?;
                // Past the least length, a longer way to a state is no better.
                if seen.insert((state, length.min.min(so_far + 1))) {
                    let last = Some((character, index));
                    queue.push(Reached { state, length: so_far + 1, last });
                }
            }
        }
        index += 1;
    }
    Ok(None)
}

struct Product<'d> {
    demands: &'d [Demand],
    alphabet: Vec<Letter>,
    /// Each is a state of every automaton. The first is the start.
    states: Vec<Vec<u32>>,
    numbers: HashMap<Vec<u32>, usize>,
    moves: HashMap<usize, Vec<(char, usize)>>,
}

impl<'d> Product<'d> {
    fn new(demands: &'d [Demand], fuel: &mut Fuel) -> Result<Self, Spent> {
        let start: Vec<_> = demands.iter().map(|it| it.automaton.start).collect();
        Ok(Self {
            demands,
            alphabet: alphabet(demands, fuel)?,
            numbers: HashMap::from_iter([(start.clone(), 0)]),
            states: vec![start],
            moves: HashMap::default(),
        })
    }

    fn may_end(&self, state: usize) -> bool {
        let mut each = self.demands.iter().zip(&self.states[state]);
        each.all(|(it, &state)| it.automaton.rows[state as usize].may_end == it.matches)
    }

    /// One character for each state that follows `from` and is not plainly lost.
    fn moves(&mut self, from: usize, fuel: &mut Fuel) -> Result<&[(char, usize)], Spent> {
        if !self.moves.contains_key(&from) {
            fuel.spend(self.alphabet.len() * (1 + self.demands.len() / 4))?;
            let mut moves = Vec::new();
            for (character, classes) in &self.alphabet {
                let each = self.demands.iter().zip(&self.states[from]).zip(classes);
                let next = each.map(|((it, &state), &class)| {
                    let lost = if it.matches { Automaton::REJECT } else { Automaton::ACCEPT };
                    Some(it.automaton.rows[state as usize].next[class]).filter(|&next| next != lost)
                });
                let Some(next) = next.collect() else { continue };
                let number = *self.numbers.entry(next).or_insert_with_key(|next| {
                    self.states.push(next.clone());
                    self.states.len() - 1
                });
                if moves.iter().all(|&(_, other)| other != number) {
                    moves.push((*character, number));
                }
            }
            self.moves.insert(from, moves);
        }
        Ok(&self.moves[&from])
    }
}

/// The most readable character of each set that no automaton tells apart.
fn alphabet(demands: &[Demand], fuel: &mut Fuel) -> Result<Vec<Letter>, Spent> {
    const AFTER_SURROGATES: char = '\u{e000}';
    let readable = ('a'..='z').chain('0'..='9').chain('A'..='Z').chain('!'..='~').chain([' ', 'é']);
    let ranges = demands.iter().flat_map(|it| &it.automaton.classes);
    let firsts = ranges.filter_map(|&(first, _)| char::from_u32(first));
    let (mut letters, mut seen) = (Vec::new(), HashSet::default());
    for character in readable.chain(firsts).chain([AFTER_SURROGATES]) {
        fuel.spend(1 + demands.len() / 4)?;
        let class = |it: &Demand| {
            let ranges = &it.automaton.classes;
            ranges[ranges.partition_point(|range| range.0 <= character.into()) - 1].1.into()
        };
        let classes: Vec<usize> = demands.iter().map(class).collect();
        if seen.insert(classes.clone()) {
            letters.push((character, classes));
        }
    }
    Ok(letters)
}

/// The automaton that accepts just these `words`, unless they have too many distinct characters.
pub fn of_words(words: &[&str], fuel: &mut Fuel) -> Result<Option<Automaton>, Spent> {
    const START: u32 = 2;
    let characters: BTreeSet<_> = words.iter().flat_map(|word| word.chars()).collect();
    let Ok(count) = u8::try_from(characters.len()) else { return Ok(None) };
    let class_of: HashMap<char, u8> = characters.iter().copied().zip(1..=count).collect();
    let mut classes = vec![(0, 0)];
    for character in characters {
        classes.pop_if(|&mut (first, _)| first == u32::from(character));
        classes.extend([(character.into(), class_of[&character]), (u32::from(character) + 1, 0)]);
    }
    let row = |next, may_end| Row { next: vec![next; usize::from(count) + 1], may_end };
    let empty = || row(Automaton::REJECT, false);
    let mut rows = vec![empty(), row(Automaton::ACCEPT, true), empty()];
    for word in words {
        let mut state = START as usize;
        for class in word.chars().map(|character| usize::from(class_of[&character])) {
            fuel.spend(1 + usize::from(count) / 16)?;
            if rows[state].next[class] == Automaton::REJECT {
                rows[state].next[class] = rows.len().try_into().map_err(|_| Spent)?;
                rows.push(empty());
            }
            state = rows[state].next[class] as usize;
        }
        rows[state].may_end = true;
    }
    Ok(Some(Automaton { classes, rows, start: START }))
}
