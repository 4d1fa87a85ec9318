//! Hands the values of a text to a type while the scanner checks them, in one pass.
//!
//! The type knows only its shape, and every verdict is the scanner's. Where a node is more than one
//! plain rule, the scanner judges that value first, and the type then reads it unchecked.

use std::borrow::Cow;

use serde_json::{Map, Number, Value};

use super::string::{Buffer, Literal};
use super::syntax::{self, Progress, token};
use super::{Scanner, number, owned};
use crate::compact::is_reserved;
use crate::number::Num;
use crate::program::{NodeId, Program, Roots, Types};
use crate::shape::{Decoded, Range, Shape, Source, Stop};
use crate::view::View;

/// The next value of a text, and the node that it must satisfy.
pub struct Cursor<'a> {
    scanner: Scanner<'a>,
    text: &'a str,
    node: NodeId,
    byte: u8,
    /// Where the value starts or, once it is read, where it ends.
    at: usize,
    depth: u32,
}

impl<'a> Cursor<'a> {
    /// The start of `text`, unless only its parsed form can be judged.
    #[inline]
    pub(crate) fn new(program: &'a Program, roots: &Roots, text: &'a [u8]) -> Option<Self> {
        let (scanner, (byte, at)) = (Scanner::new(program, text), token(text, 0));
        // One check of the whole makes every string a slice.
        let text = simdutf8::basic::from_utf8(text).ok().filter(|_| roots.scannable)?;
        let scanner = Scanner { checked: Some(text), ..scanner };
        Some(Self { scanner, text, node: roots.verdict, byte, at, depth: 0 })
    }

    /// Whether the whole text has been read, and the scanner stands by its verdicts.
    #[inline]
    pub(crate) fn is_done(&self) -> bool {
        !self.scanner.gave_up && syntax::is_end(self.text.as_bytes(), self.at)
    }

    #[inline]
    fn advance(&mut self, progress: Progress) -> Decoded<()> {
        self.at = progress.map_err(|_| Stop)?;
        Ok(())
    }

    /// Has the scanner judge the value, without moving on.
    #[inline]
    fn judge(&mut self, kind: Types) -> Decoded<()> {
        let is_valid = self.node.plain().contains(kind)
            || self.scanner.any_value(self.node, self.byte, self.at, self.depth).is_ok();
        if is_valid && !self.scanner.gave_up { Ok(()) } else { Err(Stop) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(&self, literal: Literal) -> Cow<'a, str> {
        if literal.has_escapes {
            return unescaped(literal, self.text.as_bytes()).into();
        }
        self.text[literal.start..literal.after() - 1].into()
    }

    fn word(&mut self) -> Decoded<Option<bool>> {
        let (word, end) = syntax::word(self.text.as_bytes(), self.at).map_err(|_| Stop)?;
        self.judge(word.kind())?;
        self.at = end;
        Ok(if let View::Bool(flag) = word { Some(flag) } else { None })
    }

    /// Lets `read` take a member or an item of what is `depth` levels down.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn child(
        &mut self,
        (node, byte, at, depth): (NodeId, u8, usize, u32),
        read: impl FnOnce(&mut Self) -> Decoded<()>,
    ) -> Progress {
        (self.node, self.byte, self.at, self.depth) = (node, byte, at, depth + 1);
        if read(self).is_ok() { Ok(self.at) } else { Err(at) }
    }
}

#[inline(never)]
fn unescaped(literal: Literal, text: &[u8]) -> String {
    literal.decode(text, &mut Buffer::new()).to_owned()
}

impl<'a> Source<'a> for Cursor<'a> {
    #[inline]
    fn kind(&self) -> Types {
        syntax::kind(self.byte)
    }

    fn null(&mut self) -> Decoded<()> {
        self.word()?.map_or(Ok(()), |_| Err(Stop))
    }

    fn boolean(&mut self) -> Decoded<bool> {
        self.word()?.ok_or(Stop)
    }

    fn number(&mut self) -> Decoded<Num> {
        let (number, end) = number::read(self.text.as_bytes(), self.at).map_err(|_| Stop)?;
        if !self.node.plain().allows_number(number) {
            self.scanner.number(self.node, self.at).map_err(|_| Stop)?;
        }
        self.at = end;
        Ok(number)
    }

    fn string(&mut self) -> Decoded<Cow<'a, str>> {
        if self.byte != b'"' {
            return Err(Stop);
        }
        let (literal, decoded) = owned::read(self.text, self.at).ok_or(Stop)?;
        if !self.node.plain().contains(Types::STRING)
            && !self.scanner.string(self.node, literal.start, literal.end, literal.has_escapes)
        {
            return Err(Stop);
        }
        self.at = literal.after();
        Ok(decoded)
    }

    fn array(&mut self, item: &mut dyn FnMut(&mut Self) -> Decoded<()>) -> Decoded<()> {
        let (program, depth, mut length) = (self.scanner.program, self.depth, 0);
        if self.byte != b'[' {
            return Err(Stop);
        }
        let rule = self
            .node
            .array()
            .map(|rule| program.get(rule))
            .filter(|rule| !rule.unique && rule.contains.is_none());
        if rule.is_none() {
            self.judge(Types::ARRAY)?;
        }
        let progress = syntax::array(self.text.as_bytes(), self.at, depth, |byte, at| {
            let node = rule.as_ref().map_or(NodeId::ANY, |rule| rule.item(program, length));
            length += 1;
            self.child((node, byte, at, depth), &mut *item)
        });
        self.advance(progress)?;
        if rule.is_none_or(|rule| rule.length.allows(length)) { Ok(()) } else { Err(Stop) }
    }

    fn object(&mut self, member: &mut dyn FnMut(&mut Self, &str) -> Decoded<()>) -> Decoded<()> {
        let (program, text, start, depth) =
            (self.scanner.program, self.text.as_bytes(), self.at, self.depth);
        let place = match self.node.object() {
            _ if self.byte != b'{' => return Err(Stop),
            Some(place) if !program.get(place).needs_more_than_a_pass => place,
            _ => return self.judged_object(member),
        };
        let rule = program.reader(place);
        let mut missing = rule().required_mask;
        let progress = syntax::members(text, start, depth, |name, byte, at| {
            let known = rule().glance(program, name.raw, name.words);
            let (mut node, mut required_bit) = (known.only, known.required_bit);
            if node == NodeId::BY_NAME {
                (required_bit, _) =
                    self.scanner.unusual_member(place, name.literal.start - 1, at, depth)?;
                node = NodeId::ANY;
            }
            missing &= !required_bit;
            let name = self.decode(name.literal);
            self.child((node, byte, at, depth), |cursor| member(cursor, &name))
        });
        if missing == 0 { self.advance(progress) } else { Err(Stop) }
    }

    fn value(&mut self) -> Decoded<Value> {
        Ok(match self.kind() {
            Types::STRING => Value::String(self.string()?.into_owned()),
            Types::NUMBER => {
                let start = self.at;
                Value::Number(match self.number()? {
                    Num::Int(integer @ 1..) => Number::from_i128(integer).ok_or(Stop)?,
                    // How the others are held, `-0` among them, depends on `serde_json`'s features.
                    _ => self.text[start..self.at].parse().map_err(|_| Stop)?,
                })
            }
            Types::ARRAY => Value::Array(Vec::decode(self)?),
            Types::OBJECT => Value::Object(Map::decode(self)?),
            _ => self.word()?.map_or(Value::Null, Value::Bool),
        })
    }

    fn peek(&mut self, name: &str) -> Option<Option<Cow<'a, str>>> {
        let (text, at) =
            (self.text.as_bytes(), self.scanner.find_member(name, self.at, self.depth)?);
        if text.get(at) != Some(&b'"') {
            return Some(None);
        }
        Some(Literal::read(text, at).ok().map(|literal| self.decode(literal)))
    }

    #[inline]
    fn out_of_range(&mut self, _: Range) -> Stop {
        Stop
    }
}

impl Cursor<'_> {
    #[inline(never)]
    fn judged_object(
        &mut self,
        member: &mut dyn FnMut(&mut Self, &str) -> Decoded<()>,
    ) -> Decoded<()> {
        self.judge(Types::OBJECT)?;
        let depth = self.depth;
        let progress = syntax::object(self.text.as_bytes(), self.at, depth, |name, byte, at| {
            let name = self.decode(name);
            self.scanner.gave_up |= is_reserved(name.as_bytes());
            self.child((NodeId::ANY, byte, at, depth), |cursor| member(cursor, &name))
        });
        self.advance(progress)
    }
}
