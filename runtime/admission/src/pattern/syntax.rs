//! Parses a pattern and lowers its syntax tree to a [`Tree`].

use foldhash::HashMap;
use oxc_allocator::Allocator;
use oxc_regular_expression::ast::{
    BoundaryAssertionKind, CharacterClass, CharacterClassContents, CharacterClassEscapeKind,
    Disjunction, IgnoreGroup, LookAroundAssertion, LookAroundAssertionKind, Modifier, Quantifier,
    Term, UnicodePropertyEscape,
};
use oxc_regular_expression::{LiteralParser, Options};
use toolgate_core::pattern::Direction::{Backward, Forward};
use toolgate_core::pattern::{Peek, UNBOUNDED, Units};
use toolgate_core::printable::Printable;

use super::set::Set;
use super::source::Source;
use super::tree::{ANY, Node, Repeat, Tree};
use super::{PatternError, narrow, unicode};

/// A few bytes such as `\p{L}` stand for hundreds of ranges, so their total has its own limit.
const MOST_RANGES: usize = 2_000_000;

const DIGITS: &[(u32, u32)] = &[(0x30, 0x39)];
const WORD: &[(u32, u32)] = &[(0x30, 0x39), (0x41, 0x5a), (0x5f, 0x5f), (0x61, 0x7a)];
const LINE_BREAKS: &[(u32, u32)] = &[(0xa, 0xa), (0xd, 0xd), (0x2028, 0x2029)];
const SPACES: &[(u32, u32)] = &[
    (0x9, 0xd),
    (0x20, 0x20),
    (0xa0, 0xa0),
    (0x1680, 0x1680),
    (0x2000, 0x200a),
    (0x2028, 0x2029),
    (0x202f, 0x202f),
    (0x205f, 0x205f),
    (0x3000, 0x3000),
    (0xfeff, 0xfeff),
];

type Lowered<T> = Result<T, PatternError>;

/// A pattern that fails both ways is told why the more lenient grammar rejects it.
pub(super) fn parse(source: &Source<'_>) -> Lowered<Tree> {
    match parse_as(source, Units::CodePoints) {
        Err(PatternError::Invalid(_)) => parse_as(source, Units::Utf16),
        decided => decided,
    }
}

fn parse_as(source: &Source<'_>, units: Units) -> Lowered<Tree> {
    let (allocator, text) = (Allocator::default(), source.respelled(units));
    let flags = (units == Units::CodePoints).then_some("u");
    let parsed = LiteralParser::new(&allocator, &text, flags, Options::default()).parse().map_err(
        |error| invalid(error.message.trim_start_matches("Invalid regular expression: ")),
    )?;

    let mut lowering = Lowering {
        source,
        units,
        flags: Modifier::empty(),
        sets: vec![Set::everything()],
        set_indices: HashMap::from_iter([(Set::everything(), ANY)]),
        ranges: 0,
        groups: 0,
        names: Vec::new(),
    };
    let root = lowering.disjunction(&parsed.body)?;
    Ok(Tree { root, sets: lowering.sets, units, groups: lowering.groups })
}

fn invalid(why: &str) -> PatternError {
    let mut why = Printable::new(why, 100).to_string();
    if let Some(initial) = why.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    PatternError::Invalid(why)
}

struct Lowering<'s> {
    source: &'s Source<'s>,
    units: Units,
    flags: Modifier,
    sets: Vec<Set>,
    set_indices: HashMap<Set, u32>,
    /// How many ranges have been handled so far.
    ranges: usize,
    /// How many groups have been opened so far.
    groups: u32,
    /// The names of the groups that can take part in the same match as the current term.
    names: Vec<&'s str>,
}

impl<'s> Lowering<'s> {
    fn disjunction(&mut self, disjunction: &Disjunction<'s>) -> Lowered<Node> {
        let (outer_names, mut inner_names) = (self.names.len(), Vec::new());
        let mut options = Vec::with_capacity(disjunction.body.len());
        for alternative in &disjunction.body {
            let terms = alternative.body.iter().map(|term| self.term(term));
            options.push(Node::sequence(terms.collect::<Lowered<Vec<_>>>()?));
            inner_names.extend(self.names.drain(outer_names..));
        }
        self.names.append(&mut inner_names);
        if options.len() == 1 { Ok(options.remove(0)) } else { self.choice(options) }
    }

    /// A choice between single characters is a class.
    fn choice(&mut self, options: Vec<Node>) -> Lowered<Node> {
        let mut ranges = Vec::new();
        for option in &options {
            let Node::Take(set) = *option else { return Ok(Node::Choice(options)) };
            ranges.extend(self.sets[set as usize].ranges());
        }
        self.charge(ranges.len())?;
        Ok(Node::Take(self.intern(Set::new(ranges))))
    }

    fn term(&mut self, term: &Term<'s>) -> Lowered<Node> {
        let set = match term {
            Term::Character(character) => {
                self.cased(Set::new(vec![(character.value, character.value)]))?
            }
            Term::Dot(_) if self.flags.contains(Modifier::S) => Set::everything(),
            Term::Dot(_) => Set::new(LINE_BREAKS.to_vec()).complement(),
            Term::CharacterClassEscape(escape) => self.escape(escape.kind),
            Term::UnicodePropertyEscape(escape) => self.cased(property(escape)?)?,
            Term::CharacterClass(class) => self.class(class)?,
            Term::BoundaryAssertion(assertion) => return Ok(self.boundary(assertion.kind)),
            Term::LookAroundAssertion(look) => return self.look(look),
            Term::Quantifier(quantifier) => return self.repeat(quantifier),
            Term::IgnoreGroup(group) => return self.modified(group),
            Term::CapturingGroup(group) => {
                return self.capture(group.name.map(|name| name.as_str()), &group.body);
            }
            Term::IndexedReference(reference) => return Ok(self.reference(reference.index - 1)),
            Term::NamedReference(reference) => return self.named_reference(&reference.name),
        };
        Ok(Node::Take(self.intern(set)))
    }

    fn intern(&mut self, set: Set) -> u32 {
        *self.set_indices.entry(set).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            narrow(self.sets.len() - 1)
        })
    }

    fn charge(&mut self, ranges: usize) -> Lowered<()> {
        self.ranges += ranges;
        if self.ranges > MOST_RANGES {
            let why =
                format!("the pattern stands for more than {MOST_RANGES} ranges of characters");
            return Err(PatternError::TooLarge(why));
        }
        Ok(())
    }

    /// The characters that `set` matches under the current flags.
    fn cased(&mut self, set: Set) -> Lowered<Set> {
        self.charge(set.ranges().len())?;
        if !self.flags.contains(Modifier::I) {
            return Ok(set);
        }
        let size: u32 = set.ranges().iter().map(|(first, last)| last - first).sum();
        self.charge(unicode::case_pairs(self.units).len().min(size as usize))?;
        Ok(unicode::in_any_case(&set, self.units))
    }

    fn escape(&self, kind: CharacterClassEscapeKind) -> Set {
        use CharacterClassEscapeKind::{D, NegativeD, NegativeS, NegativeW, S, W};
        let set = match kind {
            D | NegativeD => Set::new(DIGITS.to_vec()),
            S | NegativeS => Set::new(SPACES.to_vec()),
            W | NegativeW if self.flags.contains(Modifier::I) => {
                unicode::in_any_case(&Set::new(WORD.to_vec()), self.units)
            }
            W | NegativeW => Set::new(WORD.to_vec()),
        };
        if matches!(kind, D | S | W) { set } else { set.complement() }
    }

    fn class(&mut self, class: &CharacterClass<'s>) -> Lowered<Set> {
        let mut ranges = Vec::with_capacity(class.body.len());
        for item in &class.body {
            match item {
                CharacterClassContents::Character(one) => ranges.push((one.value, one.value)),
                CharacterClassContents::CharacterClassRange(range) => {
                    ranges.push((range.min.value, range.max.value));
                }
                CharacterClassContents::CharacterClassEscape(escape) => {
                    ranges.extend(self.escape(escape.kind).ranges());
                }
                CharacterClassContents::UnicodePropertyEscape(escape) => {
                    let set = property(escape)?;
                    self.charge(set.ranges().len())?;
                    ranges.extend(set.ranges());
                }
                CharacterClassContents::NestedCharacterClass(_)
                | CharacterClassContents::ClassStringDisjunction(_) => {
                    return Err(invalid("set notation needs the `v` flag"));
                }
            }
        }
        let set = self.cased(Set::new(ranges))?;
        Ok(if class.negative { set.complement() } else { set })
    }

    fn boundary(&mut self, kind: BoundaryAssertionKind) -> Node {
        let peek = |set, direction, negated| Node::Peek(Peek { set, direction, negated });
        let side = match kind {
            BoundaryAssertionKind::Start => Backward,
            BoundaryAssertionKind::End => Forward,
            BoundaryAssertionKind::Boundary | BoundaryAssertionKind::NegativeBoundary => {
                let word = self.intern(self.escape(CharacterClassEscapeKind::W));
                let sides_differ = kind == BoundaryAssertionKind::Boundary;
                let option = |negated| {
                    let after = peek(word, Forward, negated != sides_differ);
                    Node::sequence([peek(word, Backward, negated), after])
                };
                return Node::Choice(vec![option(false), option(true)]);
            }
        };
        if !self.flags.contains(Modifier::M) {
            return Node::edge(side);
        }
        peek(self.intern(Set::new(LINE_BREAKS.to_vec()).complement()), side, true)
    }

    fn look(&mut self, look: &LookAroundAssertion<'s>) -> Lowered<Node> {
        let (direction, negated) = match look.kind {
            LookAroundAssertionKind::Lookahead => (Forward, false),
            LookAroundAssertionKind::NegativeLookahead => (Forward, true),
            LookAroundAssertionKind::Lookbehind => (Backward, false),
            LookAroundAssertionKind::NegativeLookbehind => (Backward, true),
        };
        let body = self.disjunction(&look.body)?;
        let body = if self.source.has_references { body } else { body.trimmed(direction) };
        Ok(Node::look(body, direction, negated))
    }

    fn repeat(&mut self, quantifier: &Quantifier<'s>) -> Lowered<Node> {
        let bound = |turns: u64| u32::try_from(turns).unwrap_or(UNBOUNDED);
        let first_group = self.groups;
        Ok(Node::repeat(Repeat {
            body: self.term(&quantifier.body)?,
            min: bound(quantifier.min),
            max: quantifier.max.map_or(UNBOUNDED, bound),
            greedy: quantifier.greedy,
            groups: first_group..self.groups,
        }))
    }

    fn modified(&mut self, group: &IgnoreGroup<'s>) -> Lowered<Node> {
        let outer = self.flags;
        if let Some(modifiers) = &group.modifiers {
            self.flags = (outer | modifiers.enabling) - modifiers.disabling;
        }
        let body = self.disjunction(&group.body);
        self.flags = outer;
        body
    }

    fn capture(&mut self, name: Option<&'s str>, body: &Disjunction<'s>) -> Lowered<Node> {
        if name.is_some_and(|name| self.names.contains(&name)) {
            return Err(invalid("two groups that can both match have the same name"));
        }
        self.names.extend(name);
        if !self.source.has_references {
            return self.disjunction(body);
        }
        let group = self.groups;
        self.groups += 1;
        Ok(Node::Capture { group, body: Box::new(self.disjunction(body)?) })
    }

    fn reference(&self, group: u32) -> Node {
        Node::Reference { group, ignore_case: self.flags.contains(Modifier::I) }
    }

    /// Of the groups that share a name at most one is set, and the others match empty.
    fn named_reference(&mut self, name: &str) -> Lowered<Node> {
        let named = self.source.names.iter().filter(|(other, _)| other == name);
        let references = Node::sequence(named.map(|&(_, group)| self.reference(group)));
        self.charge(references.parts().len())?;
        Ok(references)
    }
}

fn property(escape: &UnicodePropertyEscape<'_>) -> Lowered<Set> {
    let set = unicode::property(&escape.name, escape.value.as_deref())
        .ok_or_else(|| invalid("unknown Unicode property"))?;
    Ok(if escape.negative { set.complement() } else { set })
}
