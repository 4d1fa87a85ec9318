//! Terms, groups and quantifiers, and the rules that span a whole pattern.

use std::borrow::Cow;

use foldhash::HashMap;

use super::class::Class;
use super::cursor::{Cursor, Grammar};
use super::escape::{escape, name};
use super::token::{Flags, Group, Problem, SyntaxError, Token};
use crate::pattern::instruction::UNBOUNDED;
use crate::pattern::text::Direction::{Backward, Forward};

/// Reads a pattern token by token. It is valid only if [`Self::read`] gets to the end.
pub struct Reader<'p> {
    cursor: Cursor<'p>,
    /// The pattern itself, and the groups that are still open.
    whole: Open,
    open: Vec<Open>,
    class: Option<Class>,
    /// The offset of the last class that another language would end at a later `]`.
    longer_class: Option<usize>,
    is_repeatable: bool,
    captures: u32,
    /// The highest number that a backreference has, and its offset.
    highest_reference: (u32, usize),
    /// The offset at which each name was last declared.
    names: HashMap<Cow<'p, str>, usize>,
    forward_references: Vec<(Cow<'p, str>, usize)>,
}

#[derive(Clone, Copy, Default)]
struct Open {
    /// The offsets of its `(`, and of its current alternative.
    start: usize,
    alternative: usize,
    is_repeatable: bool,
    flags: Flags,
}

impl<'p> Reader<'p> {
    /// A reader at the start of `pattern`.
    #[must_use]
    pub fn new(pattern: &'p str, grammar: Grammar) -> Self {
        Self {
            cursor: Cursor::new(pattern, grammar),
            whole: Open::default(),
            open: Vec::new(),
            class: None,
            longer_class: None,
            is_repeatable: false,
            captures: 0,
            highest_reference: (0, 0),
            names: HashMap::default(),
            forward_references: Vec::new(),
        }
    }

    /// The flags that are in force.
    #[must_use]
    pub fn flags(&self) -> Flags {
        self.open.last().unwrap_or(&self.whole).flags
    }

    /// How many bytes have been read.
    #[must_use]
    pub fn offset(&self) -> usize {
        self.cursor.offset()
    }

    /// How many groups are open.
    #[must_use]
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Whether a class is open.
    #[must_use]
    pub fn is_in_class(&self) -> bool {
        self.class.is_some()
    }

    /// The next token, or none at the end of a valid pattern.
    ///
    /// # Errors
    /// At the first fault.
    pub fn read(&mut self) -> Result<Option<Token<'p>>, SyntaxError> {
        if let Some(class) = &mut self.class {
            let token = class.next(&mut self.cursor)?;
            if let Token::CloseClass = token {
                self.longer_class =
                    class.may_be_longer.then_some(class.start).or(self.longer_class);
                self.class = None;
            }
            return Ok(Some(token));
        }
        let at = self.cursor.offset();
        let Some(first) = self.cursor.next() else { return self.finish().map(|()| None) };
        let follows_atom = std::mem::replace(&mut self.is_repeatable, true);
        let token = self.term(first, at)?;
        match token {
            Token::Repeat { .. } if !follows_atom => return Err(Problem::NothingToRepeat.at(at)),
            Token::Repeat { .. }
            | Token::Edge(_)
            | Token::Boundary { .. }
            | Token::Open(_)
            | Token::Or => self.is_repeatable = false,
            _ => {}
        }
        Ok(Some(token))
    }

    fn finish(&self) -> Result<(), SyntaxError> {
        if let Some(group) = self.open.last() {
            return Err(Problem::UnclosedGroup.at(group.start));
        }
        let (highest, at) = self.highest_reference;
        let mut names = self.forward_references.iter();
        let missing = names.find(|(name, _)| !self.names.contains_key(name)).map(|&(_, at)| at);
        let missing = missing.or((highest > self.captures).then_some(at));
        missing.map_or(Ok(()), |at| Err(Problem::MissingGroup.at(at)))
    }

    fn term(&mut self, first: char, at: usize) -> Result<Token<'p>, SyntaxError> {
        Ok(match first {
            '^' => Token::Edge(Backward),
            '$' => Token::Edge(Forward),
            '.' => Token::Dot,
            '|' => {
                self.open.last_mut().unwrap_or(&mut self.whole).alternative = self.cursor.offset();
                Token::Or
            }
            '(' => Token::Open(self.group(at).map_err(|problem| problem.at(at))?),
            ')' => {
                let group = self.open.pop().ok_or(Problem::UnopenedGroup.at(at))?;
                self.is_repeatable = group.is_repeatable;
                Token::Close
            }
            '[' => {
                let negated = self.cursor.eat("^");
                self.class = Some(Class::new(at, &self.cursor));
                Token::OpenClass { negated }
            }
            '\\' => self.escape(at).map_err(|problem| problem.at(at))?,
            '*' => self.repeat(0, UNBOUNDED),
            '+' => self.repeat(1, UNBOUNDED),
            '?' => self.repeat(0, 1),
            '{' | '}' | ']' => {
                if first == '{'
                    && let Some((min, max)) = self.bounds().map_err(|problem| problem.at(at))?
                {
                    return Ok(self.repeat(min, max));
                }
                self.cursor.tolerate(at)?;
                if let (']', Some(class)) = (first, self.longer_class) {
                    return Err(Problem::LongerClass.at(class));
                }
                Token::character(first)
            }
            plain => Token::character(plain),
        })
    }

    fn repeat(&mut self, min: u32, max: u32) -> Token<'p> {
        Token::Repeat { min, max, greedy: !self.cursor.eat("?") }
    }

    /// What follows a `{`, if it is a quantifier.
    fn bounds(&mut self) -> Result<Option<(u32, u32)>, Problem> {
        let mut ahead = self.cursor;
        let inside = ahead.run(|byte| matches!(byte, b'0'..=b'9' | b',' | b' '));
        let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
        let is_number = |text: &str| text.trim_matches(' ').bytes().all(|b| b.is_ascii_digit());
        let is_blank = inside.bytes().all(|byte| byte == b' ');
        if !ahead.eat("}") || is_blank || !is_number(min) || !is_number(max) {
            return Ok(None);
        }
        if min.is_empty() || inside.contains(' ') {
            return Err(Problem::LooseQuantifier);
        }
        if !max.is_empty() && magnitude(min) > magnitude(max) {
            return Err(Problem::OutOfOrder);
        }
        self.cursor = ahead;
        Ok(Some((min.parse().unwrap_or(UNBOUNDED), max.parse().unwrap_or(UNBOUNDED))))
    }

    fn group(&mut self, at: usize) -> Result<Group<'p>, Problem> {
        let mut flags = self.flags();
        let group = if !self.cursor.eat("?") {
            Group::Capture(None)
        } else if let Some(look) = self.look() {
            look
        } else if self.cursor.eat("<") {
            Group::Capture(Some(self.declare_name(at)?))
        } else {
            self.switch(&mut flags).ok_or(Problem::UnknownGroup)?;
            Group::Plain
        };
        self.captures = self.captures.saturating_add(matches!(group, Group::Capture(_)).into());
        let is_repeatable = !matches!(group, Group::Look { .. });
        self.open.push(Open { start: at, alternative: at, is_repeatable, flags });
        Ok(group)
    }

    fn look(&mut self) -> Option<Group<'p>> {
        let mut ahead = self.cursor;
        let direction = if ahead.eat("<") { Backward } else { Forward };
        let negated = ahead.next().filter(|sign| matches!(sign, '=' | '!'))? == '!';
        self.cursor = ahead;
        Some(Group::Look { direction, negated })
    }

    /// Applies what stands between `(?` and `:`, such as `i` or `s-m`.
    fn switch(&mut self, flags: &mut Flags) -> Option<()> {
        let letters = self.cursor.run(|byte| b"ims-".contains(byte)).as_bytes();
        let mut value = true;
        for (index, letter) in letters.iter().enumerate() {
            match letter {
                _ if letters[..index].contains(letter) => return None,
                b'i' => flags.ignore_case = value,
                b'm' => flags.multiline = value,
                b's' => flags.dot_all = value,
                _ => value = false,
            }
        }
        (letters != b"-" && self.cursor.eat(":")).then_some(())
    }

    /// Two groups may share a name only if a `|` of the innermost group around both parts them.
    fn declare_name(&mut self, at: usize) -> Result<Cow<'p, str>, Problem> {
        let name = name(&mut self.cursor).ok_or(Problem::InvalidName)?;
        if let Some(earlier) = self.names.insert(name.clone(), at) {
            let around_both = &self.open[..self.open.partition_point(|open| open.start < earlier)];
            if around_both.last().unwrap_or(&self.whole).alternative <= earlier {
                return Err(Problem::RepeatedName);
            }
        }
        Ok(name)
    }

    fn escape(&mut self, at: usize) -> Result<Token<'p>, Problem> {
        match *self.cursor.rest.as_bytes() {
            [letter @ (b'b' | b'B'), ..] => {
                self.cursor.next();
                Ok(Token::Boundary { negated: letter == b'B' })
            }
            [b'1'..=b'9', ..] => {
                let group = self.cursor.run(u8::is_ascii_digit).parse().unwrap_or(u32::MAX);
                self.highest_reference = self.highest_reference.max((group, at));
                Ok(Token::Reference(group))
            }
            _ if self.cursor.eat("k<") => {
                let name = name(&mut self.cursor).ok_or(Problem::InvalidName)?;
                if !self.names.contains_key(&name) {
                    self.forward_references.push((name.clone(), at));
                }
                Ok(Token::NamedReference(name))
            }
            _ => escape(&mut self.cursor),
        }
    }
}

/// A key that orders decimal numbers of any length.
fn magnitude(digits: &str) -> (usize, &str) {
    let significant = digits.trim_start_matches('0');
    (significant.len(), significant)
}
