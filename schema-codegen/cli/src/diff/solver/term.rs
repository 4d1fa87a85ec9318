//! Terms: sets of JSON values, closed under `and` and `not`. Equal terms are stored once.

use std::ops::Not;

use bumpalo::Bump;
use foldhash::HashMap;
use toolgate_core::number::Num;
use toolgate_core::program::{
    At, Bounds, NodeId, NumberCheck, Program, StringCheck, Types, Values,
};

/// A [`Form`], or with the lowest bit its complement.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(usize);

impl Term {
    pub const ANY: Self = Self(0);
    pub const NEVER: Self = Self(1);

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// `other`, negated if this is.
    pub fn signed(self, other: Self) -> Self {
        Self(other.0 ^ (self.0 & 1))
    }
}

impl Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// What a term says. Like a keyword, a form about one kind of value holds for all the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form<'a> {
    All(&'a [Term]),
    /// Conditions of which every value meets exactly one, each with what must hold then.
    Cases(&'a [(Term, Term)]),
    Kinds(Types),

    // These stand for a definition, which is worked out when it is first needed.
    Node(NodeId),
    Listed(At<Values>),
    Unevaluated(Leftovers<'a>),
    /// A term that may refer to itself, by its number.
    Recursive(usize),

    /// A boolean is `true`.
    True,
    Whole,
    Number(NumberCheck),
    /// A number is one of these, which are sorted.
    Numbers(&'a [Num]),
    String(StringCheck),
    /// A string is one of these, which are sorted.
    Strings(&'a [&'a str]),
    /// A lower or an upper bound on the length of an array or an object.
    Size(Types, Bounds),

    /// The item at an index, if there is one.
    Item(usize, Term),
    Count(Count),
    Unique,

    /// Sorted.
    Required(&'a [&'a str]),
    /// Sorted by name.
    Properties(&'a [(&'a str, Term)]),
    /// Every member with one of the `names` has one of the `values`.
    Members {
        names: Term,
        values: Term,
    },
}

/// A lower or an upper bound on how many of the items `from` an index on are `matching`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Count {
    pub from: usize,
    pub matching: Term,
    pub bounds: Bounds,
}

/// An `unevaluated*` keyword, of whose claims some have been settled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Leftovers<'a> {
    pub kind: Types,
    /// Each has a condition, and how many leading items and what else it covers.
    pub claims: &'a [(Term, usize, Term)],
    pub prefix: usize,
    pub covered: Term,
    pub rest: Term,
}

struct Entry<'a> {
    form: Form<'a>,
    /// The kinds of value that may be in the term, and those that may be in its complement.
    kinds: [Types; 2],
    definition: Option<Term>,
}

pub struct Terms<'a> {
    pub program: &'a Program,
    pub arena: &'a Bump,
    /// Nodes to read in place of others that mean the same.
    pub stand_ins: HashMap<NodeId, NodeId>,
    entries: Vec<Entry<'a>>,
    by_form: HashMap<Form<'a>, Term>,
}

impl<'a> Terms<'a> {
    pub fn new(program: &'a Program, arena: &'a Bump, stand_ins: HashMap<NodeId, NodeId>) -> Self {
        let any =
            Entry { form: Form::All(&[]), kinds: [Types::ALL, Types::NONE], definition: None };
        Self { program, arena, stand_ins, entries: vec![any], by_form: HashMap::default() }
    }

    /// The terms in the order in which they were added.
    pub fn nth(&self, index: usize) -> Option<Term> {
        (index < self.entries.len()).then_some(Term(index * 2))
    }

    /// The form of `term`, whatever its sign.
    pub fn form(&self, term: Term) -> Form<'a> {
        self.entries[term.0 / 2].form
    }

    /// The kinds of value that `term` may hold. It holds no others.
    pub fn kinds(&self, term: Term) -> Types {
        self.entries[term.0 / 2].kinds[term.0 & 1]
    }

    pub fn known_definition(&self, term: Term) -> Option<Term> {
        self.entries[term.0 / 2].definition
    }

    pub fn define(&mut self, term: Term, definition: Term) {
        self.entries[term.0 / 2].definition = Some(definition);
    }

    /// A term that holds everything until it is [defined](Self::define), and every scalar even then.
    pub fn recursive(&mut self) -> Term {
        self.add(Form::Recursive(self.entries.len()))
    }

    pub fn add(&mut self, form: Form<'a>) -> Term {
        if let Some(&known) = self.by_form.get(&form) {
            return known;
        }
        match self.kinds_of(form) {
            [_, Types::NONE] => Term::ANY,
            [Types::NONE, _] => Term::NEVER,
            kinds => {
                let term = Term(self.entries.len() * 2);
                self.entries.push(Entry { form, kinds, definition: None });
                self.by_form.insert(form, term);
                term
            }
        }
    }

    fn kinds_of(&self, form: Form<'a>) -> [Types; 2] {
        let about = |kind| [Types::ALL, kind];
        match form {
            Form::All(parts) => {
                parts.iter().fold(about(Types::NONE), |[inside, outside], &part| {
                    [inside.and(self.kinds(part)), outside.or(self.kinds(!part))]
                })
            }
            Form::Cases(cases) => [Term::ANY, Term::NEVER].map(|sign| {
                let kinds = |&(when, then)| self.kinds(when).and(self.kinds(sign.signed(then)));
                cases.iter().map(kinds).fold(Types::NONE, Types::or)
            }),
            Form::Kinds(kinds) => [kinds, Types::ALL.without(kinds)],
            Form::Node(id) => {
                let possible = self.program.node(id).possible;
                let doubtful = Types::KINDS.into_iter().filter(|&kind| !id.plain().contains(kind));
                [whole_kinds(possible), doubtful.fold(Types::NONE, Types::or)]
            }
            Form::Listed(values) => about(whole_kinds(self.program.get(values).scope)),
            Form::Recursive(_) => about(Types::ARRAY.or(Types::OBJECT)),
            Form::Item(_, Term::ANY)
            | Form::Required([])
            | Form::Properties([])
            | Form::Members { names: Term::NEVER, .. }
            | Form::Members { values: Term::ANY, .. }
            | Form::Size(_, Bounds::ANY)
            | Form::Count(
                Count { bounds: Bounds::ANY, .. }
                | Count { matching: Term::NEVER, bounds: Bounds { min: 0, .. }, .. },
            ) => about(Types::NONE),
            Form::Size(kind, _) | Form::Unevaluated(Leftovers { kind, .. }) => about(kind),
            Form::True => about(Types::BOOLEAN),
            Form::Whole | Form::Number(_) | Form::Numbers(_) => about(Types::NUMBER),
            Form::String(_) | Form::Strings(_) => about(Types::STRING),
            Form::Item(..) | Form::Count(_) | Form::Unique => about(Types::ARRAY),
            Form::Required(_) | Form::Properties(_) | Form::Members { .. } => about(Types::OBJECT),
        }
    }

    /// The intersection.
    pub fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        let mut parts: Vec<_> = terms.into_iter().filter(|&term| term != Term::ANY).collect();
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => Term::ANY,
            [only] => only,
            _ if parts.windows(2).any(|pair| pair[0] == !pair[1]) => Term::NEVER,
            _ => self.add(Form::All(self.arena.alloc_slice_copy(&parts))),
        }
    }

    /// The union.
    pub fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        !self.all(terms.into_iter().map(Term::not))
    }
}

/// The kinds that `types` touches: with the integers come all numbers.
pub fn whole_kinds(types: Types) -> Types {
    Types::ALL.without(Types::ALL.without(types))
}

/// What a lower or an upper bound allows, or what it does not.
pub fn signed_bounds(term: Term, bounds: Bounds) -> Bounds {
    match bounds {
        _ if term.is_positive() => bounds,
        Bounds { min: 0, max } => Bounds { min: max.saturating_add(1), ..Bounds::ANY },
        Bounds { min, .. } => Bounds { max: min - 1, ..Bounds::ANY },
    }
}
