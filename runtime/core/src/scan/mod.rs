//! Runs a program on JSON text, checking syntax and schema in one pass with no `Value` built.
//!
//! Every occurrence of a repeated key is checked, so text that passes is valid whichever one a
//! later parser keeps. Keywords that this argument does not cover first make sure that no key
//! repeats (`logic`, `indexed`).
//!
//! Whatever is rare goes to the interpreter: one value at a time where possible, and the whole text
//! once branches have read it several times over.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod cursor;
mod escape;
mod exact;
mod indexed;
mod logic;
mod long;
mod names;
mod number;
mod owned;
mod repeats;
mod skip;
mod string;
mod syntax;
mod written;

use std::ops::Range;

pub(crate) use self::exact::read_exactly;
pub(crate) use self::names::lacks_case_variants;
pub(crate) use self::written::Written;

use self::string::{Buffer, Literal};
use self::syntax::{Name, Progress, is_end, token};
use crate::compact::{Compact, is_reserved};
use crate::context::Context;
use crate::interpret::{self, Interpreter};
use crate::program::{
    ArrayRule, At, Glance, NodeId, NumberRange, ObjectRule, Program, Roots, Types,
};
use crate::view::{Json, View};

pub(crate) use cursor::Cursor;
pub use repeats::{Ambiguity, check_unambiguous, value_end};
pub(crate) use repeats::{ParseError, parse};

/// Whether `text` is well-formed and valid.
#[must_use]
pub fn is_valid(program: &Program, roots: &Roots, text: &[u8]) -> bool {
    if roots.scannable {
        let mut scanner = Scanner::new(program, text);
        let (byte, at) = token(text, 0);
        let progress = scanner.value(text, roots.verdict, byte, at, 0);
        if !scanner.gave_up {
            return progress.is_ok_and(|end| is_end(text, end));
        }
    }
    is_valid_parsed(program, roots.verdict, text)
}

#[cold]
fn is_valid_parsed(program: &Program, root: NodeId, text: &[u8]) -> bool {
    parse(program, text).is_ok_and(|value| interpret::run(program, root, value.view()))
}

/// Whether `text` is well-formed and of one of the `types`.
pub(crate) fn is_json_of_type(program: &Program, text: &[u8], types: Types) -> bool {
    let (byte, at) = token(text, 0);
    let has_type = match syntax::kind(byte) {
        Types::NUMBER => number::read(text, at).is_ok_and(|(it, _)| types.allows_number(it)),
        kind => types.contains(kind),
    };
    has_type && Scanner::new(program, text).skip_any(byte, at, 0).is_ok_and(|end| is_end(text, end))
}

struct Scanner<'a> {
    program: &'a Program,
    text: &'a [u8],
    /// The text as a string, once something has needed that.
    checked: Option<&'a str>,
    /// Set when only the parsed text can give the verdict.
    gave_up: bool,
    /// A part of the text that is known to be well-formed and to repeat no key.
    unambiguous: Range<usize>,
    /// Bytes that have been read more than once.
    reread: usize,
    /// Nodes that are open on top of another one for the same value.
    open_branches: u32,
}

impl<'a> Scanner<'a> {
    fn new(program: &'a Program, text: &'a [u8]) -> Self {
        Self {
            program,
            text,
            checked: None,
            gave_up: false,
            unambiguous: 0..0,
            reread: 0,
            open_branches: 0,
        }
    }

    /// Reads the value that starts with `byte` at `at`, if it satisfies `node`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, text: &[u8], node: NodeId, byte: u8, at: usize, depth: u32) -> Progress {
        if byte == b'"' {
            let literal = Literal::read(text, at)?;
            let is_valid = node.plain().contains(Types::STRING)
                || self.string(node, literal.start, literal.end, literal.has_escapes);
            if is_valid { Ok(literal.after()) } else { Err(literal.after()) }
        } else if byte <= b'9' {
            self.number(node, at)
        } else if byte == b'{' || byte == b'[' {
            self.container(node, byte, at, depth)
        } else {
            let (view, end) = syntax::word(text, at)?;
            if node.plain().contains(view.kind()) { Ok(end) } else { self.word(node, at) }
        }
    }

    /// `value` as a call, for the places where speed does not depend on it.
    #[inline(never)]
    fn any_value(&mut self, node: NodeId, byte: u8, at: usize, depth: u32) -> Progress {
        self.value(self.text, node, byte, at, depth)
    }

    /// Takes a literal apart, so that it is passed in registers.
    #[inline(never)]
    fn string(&mut self, id: NodeId, start: usize, end: usize, has_escapes: bool) -> bool {
        let (program, text, literal) =
            (self.program, self.text, Literal { start, end, has_escapes });
        match (id.choice(), id.length()) {
            (_, Some(bounds)) => literal.has_length(text, program.get(bounds)),
            (Some(table), _)
                if !has_escapes
                    && let Glance::Found(_) = program.get(table).glance(
                        program,
                        literal.raw(text),
                        literal.words(text),
                    ) =>
            {
                true
            }
            _ => self.decoded_string(id, literal),
        }
    }

    #[inline(never)]
    fn decoded_string(&mut self, id: NodeId, literal: Literal) -> bool {
        let mut buffer = Buffer::new();
        self.program.node(id).possible.contains(Types::STRING) && {
            let text = self.decode(literal, &mut buffer);
            self.ask(|interpreter, cx| interpreter.node_on_string::<Compact<'_>>(id, text, cx, 0))
        }
    }

    /// The text of `literal`. Checking the encoding of the whole costs less than that of a few parts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<'b>(&mut self, literal: Literal, buffer: &'b mut Buffer) -> &'b str
    where
        'a: 'b,
    {
        let whole = self
            .checked
            .get_or_insert_with(|| simdutf8::basic::from_utf8(self.text).unwrap_or_default());
        let written = whole.get(literal.start..literal.end).filter(|_| !literal.has_escapes);
        written.unwrap_or_else(|| literal.decode(self.text, buffer))
    }

    #[inline(never)]
    fn number(&mut self, id: NodeId, at: usize) -> Progress {
        let Some(number) = number::short(self.text, at) else { return self.unusual_number(id, at) };
        let is_in_range = |range| match self.program.get::<NumberRange>(range) {
            range if number.has_point => range.has_all_from(number.whole, number.is_negative),
            range => range.has_integer(number.whole),
        };
        if id.plain().contains(Types::NUMBER) || id.range().is_some_and(is_in_range) {
            Ok(number.end)
        } else {
            self.unusual_number(id, at)
        }
    }

    #[inline(never)]
    fn unusual_number(&mut self, id: NodeId, at: usize) -> Progress {
        let (number, end) = number::read(self.text, at)?;
        let (node, interpreter) = (self.program.node(id), Interpreter { program: self.program });
        let is_valid = interpreter.accepts_number(&node, number)
            && (node.values.is_none() && !node.with_logic.intersects(Types::NUMBER)
                || number::parsed(self.text, at, number, end)
                    .is_some_and(|number| self.interpret(id, &View::Number(&number), 0)));
        if is_valid { Ok(end) } else { Err(end) }
    }

    #[inline(never)]
    fn word(&mut self, id: NodeId, at: usize) -> Progress {
        let (view, end) = syntax::word(self.text, at)?;
        let is_valid = self.interpret(id, &view, 0);
        if is_valid { Ok(end) } else { Err(end) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn container(&mut self, id: NodeId, byte: u8, at: usize, depth: u32) -> Progress {
        match (id.object(), id.array()) {
            (Some(rule), _) if byte == b'{' => self.plain_object(rule, at, depth),
            (_, Some(rule)) if byte == b'[' => self.array(rule, at, depth),
            _ => self.composite(id, byte, at, depth),
        }
    }

    #[inline(never)]
    fn array(&mut self, place: At<ArrayRule>, at: usize, depth: u32) -> Progress {
        let (program, text, rule, mut length) =
            (self.program, self.text, self.program.reader(place), 0);
        let end = syntax::array(
            text,
            at,
            depth,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |byte, at| {
                length += 1;
                self.value(text, rule().item(program, length - 1), byte, at, depth + 1)
            },
        )?;
        let rule = rule();
        let compares_items = rule.contains.is_some() || rule.unique && length > 1;
        let is_valid =
            rule.length.allows(length) && (!compares_items || self.compare_items(place, at, depth));
        if is_valid { Ok(end) } else { Err(end) }
    }

    #[inline(never)]
    fn plain_object(&mut self, place: At<ObjectRule>, at: usize, depth: u32) -> Progress {
        self.object(place, at, depth, |_, _| {})
    }

    /// Reads an object, and shows `observe` each name and the position of its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn object(
        &mut self,
        place: At<ObjectRule>,
        at: usize,
        depth: u32,
        mut observe: impl FnMut(Name<'a>, usize),
    ) -> Progress {
        let (program, text, rule) = (self.program, self.text, self.program.reader(place));
        let (mut found, mut length) = (0, 0);
        let end = syntax::members(
            text,
            at,
            depth,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |name, byte, at| {
                observe(name, at);
                length += 1;
                let member = rule().glance(program, name.raw, name.words);
                if member.only == NodeId::BY_NAME {
                    let (required_bit, end) =
                        self.unusual_member(place, name.literal.start - 1, at, depth)?;
                    found |= required_bit;
                    return Ok(end);
                }
                found |= member.required_bit;
                self.value(text, member.only, byte, at, depth + 1)
            },
        )?;
        let is_valid = found == rule().required_mask
            && (!rule().needs_more_than_a_pass || self.recount_members(place, length, at, depth));
        if is_valid { Ok(end) } else { Err(end) }
    }

    /// Reads a member whose name must be decoded. Gives its required bit and where it ends.
    #[cold]
    #[inline(never)]
    fn unusual_member(
        &mut self,
        place: At<ObjectRule>,
        quote: usize,
        at: usize,
        depth: u32,
    ) -> Result<(u64, usize), usize> {
        let (program, mut buffer) = (self.program, Buffer::new());
        let name = self.decode(Literal::read_out_of_line(self.text, quote).ok_or(at)?, &mut buffer);
        let (byte, mut last) = (self.text.get(at).copied().unwrap_or(0), None);
        let (required_bit, limit) = Context::once(|cx| {
            Interpreter { program }.member::<Compact<'_>>(place, name, cx, |node, _| {
                let progress = match last {
                    None => self.any_value(node, byte, at, depth + 1),
                    Some(_) => self.branch(node, byte, at, depth + 1),
                };
                last.insert(progress).is_ok()
            })
        });
        self.gave_up |= limit.is_some() || is_reserved(name.as_bytes());
        let end = last.unwrap_or(Err(at))?;
        Ok((required_bit.ok_or(end)?, end))
    }

    /// Puts a question to the interpreter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ask(&mut self, question: impl FnOnce(Interpreter<'_>, &mut Context) -> bool) -> bool {
        let (answer, limit) =
            Context::once(|cx| question(Interpreter { program: self.program }, cx));
        self.gave_up |= limit.is_some();
        answer
    }

    /// Asks the interpreter whether `value` satisfies the node `id`.
    #[inline(never)]
    fn interpret(&mut self, id: NodeId, value: &View<'_, Compact<'_>>, depth: u32) -> bool {
        self.ask(|interpreter, cx| interpreter.holds(id, value, cx, depth))
    }
}
