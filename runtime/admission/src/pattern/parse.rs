//! Builds a [`Tree`] from the tokens of a pattern that is known to be valid.

use toolgate_core::pattern::Direction::{self, Backward, Forward};
use toolgate_core::pattern::Peek;
use toolgate_core::pattern::syntax::{Flags, Grammar, Group, Reader, Shorthand, Token};

use super::error::PatternError;
use super::set::{Range, Set, Sets};
use super::survey::Survey;
use super::tree::{Node, Repeat, Tree};
use super::unicode;

const DIGITS: &[Range] = &[(0x30, 0x39)];
const WORD: &[Range] = &[(0x30, 0x39), (0x41, 0x5a), (0x5f, 0x5f), (0x61, 0x7a)];
const LINE_BREAKS: &[Range] = &[(0xa, 0xa), (0xd, 0xd), (0x2028, 0x2029)];
const SPACES: &[Range] = &[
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

type Parsed<T> = Result<T, PatternError>;

/// Gives up once its classes have had more than `most_ranges` in all.
pub(super) fn parse(source: &str, survey: &Survey<'_>, most_ranges: usize) -> Parsed<Tree> {
    let mut parser = Parser {
        survey,
        reader: Reader::new(source, Grammar::Tolerant),
        sets: Sets::new(),
        ranges: 0,
        most_ranges,
        registers: 0,
    };
    let root = parser.pattern()?;
    let names = u32::try_from(survey.names.len()).unwrap_or(u32::MAX);
    let registers = survey.has_references.then_some(2 * survey.groups + names);
    Ok(Tree { root, sets: parser.sets, registers, ranges: parser.ranges })
}

struct Parser<'s> {
    survey: &'s Survey<'s>,
    reader: Reader<'s>,
    sets: Sets,
    /// How many ranges have been handled so far.
    ranges: usize,
    most_ranges: usize,
    /// The first register of the next group that captures.
    registers: u32,
}

/// The inside of a group, as far as it has been read.
#[derive(Default)]
struct Body {
    options: Vec<Node>,
    terms: Vec<Node>,
    /// The first register of the groups in the last of `terms`.
    last_term_registers: u32,
}

impl<'s> Parser<'s> {
    fn next(&mut self) -> Option<Token<'s>> {
        self.reader.read().ok().flatten()
    }

    fn pattern(&mut self) -> Parsed<Node> {
        let (mut body, mut outer) = (Body::default(), Vec::new());
        while let Some(token) = self.next() {
            if !matches!(token, Token::Repeat { .. }) {
                body.last_term_registers = self.registers;
            }
            let term = match token {
                Token::Open(group) => {
                    if self.survey.has_references && matches!(group, Group::Capture(_)) {
                        self.registers += 2;
                    }
                    outer.push((group, std::mem::take(&mut body)));
                    continue;
                }
                Token::Or => {
                    body.options.push(Node::sequence(body.terms.drain(..)));
                    continue;
                }
                Token::Close => {
                    let Some((group, around)) = outer.pop() else { break };
                    let inside = self.choice(std::mem::replace(&mut body, around))?;
                    self.group(group, inside, body.last_term_registers)
                }
                Token::Repeat { min, max, greedy } => {
                    let (registers, body) =
                        (body.last_term_registers..self.registers, body.terms.pop());
                    let body = body.unwrap_or(Node::EMPTY);
                    // Turns that may be empty need no counting, unless captures can tell.
                    let is_free = !self.survey.has_references && body.matches_empty();
                    let min = if is_free { 0 } else { min };
                    Node::repeat(Repeat { body, min, max, greedy, registers })
                }
                other => self.atom(other)?,
            };
            body.terms.push(term);
        }
        self.choice(body)
    }

    fn choice(&mut self, Body { mut options, terms, .. }: Body) -> Parsed<Node> {
        let last = Node::sequence(terms);
        if options.is_empty() {
            return Ok(last);
        }
        options.push(last);
        // A choice between single characters is a class.
        let mut ranges = Vec::new();
        for option in &options {
            let Node::Take(set) = *option else { return Ok(Node::Choice(options)) };
            let set = self.sets.get(set).into_owned();
            self.charge(set.ranges().len())?;
            ranges.extend(set.ranges());
        }
        Ok(Node::Take(self.sets.intern(Set::new(ranges))))
    }

    fn group(&self, group: Group<'_>, mut body: Node, register: u32) -> Node {
        match group {
            Group::Capture(name) if self.survey.has_references => Node::Capture {
                register,
                name: name.map(|name| self.name_register(&name)),
                body: Box::new(body),
            },
            Group::Capture(_) | Group::Plain => body,
            Group::Look { direction, negated } => {
                if !self.survey.has_references {
                    body.trim(direction);
                }
                Node::look(body, direction, negated)
            }
        }
    }

    /// Names have the registers after those of the groups.
    fn name_register(&self, name: &str) -> u32 {
        2 * self.survey.groups + self.survey.names[name]
    }

    fn atom(&mut self, token: Token<'_>) -> Parsed<Node> {
        let Flags { ignore_case, dot_all, .. } = self.reader.flags();
        let set = match token {
            Token::Edge(side) => return Ok(self.edge(side)),
            Token::Boundary { negated } => return self.boundary(negated),
            Token::Reference(group) => {
                let register = 2 * (group - 1);
                return Ok(Node::Reference { register, by_name: false, ignore_case });
            }
            Token::NamedReference(name) => {
                let register = self.name_register(&name);
                return Ok(Node::Reference { register, by_name: true, ignore_case });
            }
            Token::Characters { first, .. } if !ignore_case => return Ok(Node::Take(first)),
            Token::Dot if dot_all => Set::everything(),
            Token::Dot => Set::new(LINE_BREAKS.to_vec()).complement(),
            Token::OpenClass { negated } => self.class()?.complement_if(negated),
            member => {
                let mut ranges = Vec::new();
                self.add_member(&member, &mut ranges)?;
                self.cased(Set::new(ranges))?
            }
        };
        Ok(Node::Take(self.sets.intern(set)))
    }

    fn class(&mut self) -> Parsed<Set> {
        let mut ranges = Vec::new();
        while let Some(member) = self.next().filter(|token| !matches!(token, Token::CloseClass)) {
            self.add_member(&member, &mut ranges)?;
        }
        self.cased(Set::new(ranges))
    }

    fn add_member(&mut self, member: &Token<'_>, ranges: &mut Vec<Range>) -> Parsed<()> {
        let set = match *member {
            Token::Characters { first, last } => {
                ranges.push((first, last));
                return Ok(());
            }
            Token::Shorthand { class, negated } => self.shorthand(class)?.complement_if(negated),
            Token::Property { property, negated } => {
                unicode::characters(property).complement_if(negated)
            }
            _ => return Ok(()),
        };
        ranges.extend(set.ranges());
        self.charge(set.ranges().len())
    }

    fn shorthand(&mut self, class: Shorthand) -> Parsed<Set> {
        match class {
            Shorthand::Digit => Ok(Set::new(DIGITS.to_vec())),
            Shorthand::Space => Ok(Set::new(SPACES.to_vec())),
            Shorthand::Word => self.cased(Set::new(WORD.to_vec())),
        }
    }

    /// The characters that `set` matches under the current flags.
    fn cased(&mut self, set: Set) -> Parsed<Set> {
        if !self.reader.flags().ignore_case {
            return Ok(set);
        }
        let ranges = unicode::in_any_case(&set);
        self.charge(ranges.len())?;
        Ok(Set::new(ranges))
    }

    fn charge(&mut self, ranges: usize) -> Parsed<()> {
        self.ranges += ranges;
        if self.ranges <= self.most_ranges { Ok(()) } else { Err(PatternError::OverBudget) }
    }

    fn edge(&mut self, direction: Direction) -> Node {
        if !self.reader.flags().multiline {
            return Node::edge(direction);
        }
        let set = self.sets.intern(Set::new(LINE_BREAKS.to_vec()).complement());
        Node::Peek(Peek { set, direction, negated: true })
    }

    fn boundary(&mut self, sides_are_alike: bool) -> Parsed<Node> {
        let word = self.shorthand(Shorthand::Word)?;
        let set = self.sets.intern(word);
        let peek = |direction, negated| Node::Peek(Peek { set, direction, negated });
        let option = |negated| {
            Node::sequence([peek(Backward, negated), peek(Forward, negated == sides_are_alike)])
        };
        Ok(Node::Choice(vec![option(false), option(true)]))
    }
}
