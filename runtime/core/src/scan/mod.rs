//! Runs a program on JSON text, checking syntax and schema in one pass with no `Value` built.
//!
//! Every occurrence of a repeated key is checked, so text that passes is valid whichever one a
//! later parser keeps. Keywords that this argument does not cover first make sure that no key
//! repeats (`logic`, `indexed`).
//!
//! Whatever is rare goes to the interpreter: one value at a time where possible, and the whole text
//! once branches have read it several times over.

mod cursor;
mod indexed;
mod logic;
mod number;
mod repeats;
mod skip;
mod string;
mod syntax;

use self::string::{Buffer, Literal};
use self::syntax::{Progress, token};
use crate::compact::{Compact, is_reserved};
use crate::context::Context;
use crate::interpret::{self, Interpreter};
use crate::number::Num;
use crate::program::{ArrayRule, At, NodeId, ObjectRule, Program, Roots, Shortcut, Types};
use crate::view::{Json, View};

pub(crate) use cursor::Cursor;
pub(crate) use repeats::{ParseError, parse};

/// Whether `text` is well-formed and valid.
#[must_use]
pub fn is_valid(program: &Program, roots: &Roots, text: &[u8]) -> bool {
    if roots.scannable {
        let mut scanner = Scanner::new(program, text);
        let (byte, at) = token(text, 0);
        let progress = scanner.value(roots.verdict, byte, at, 0);
        if !scanner.gave_up {
            return progress.is_ok_and(|end| token(text, end).1 == text.len());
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
    let has_type = match byte {
        b'"' => types.contains(Types::STRING),
        b'{' => types.contains(Types::OBJECT),
        b'[' => types.contains(Types::ARRAY),
        b't' | b'f' => types.contains(Types::BOOLEAN),
        b'n' => types.contains(Types::NULL),
        _ => number::read(text, at).is_ok_and(|(number, _)| types.allows_number(number)),
    };
    let mut scanner = Scanner::new(program, text);
    has_type && scanner.skip_any(byte, at, 0).is_ok_and(|end| token(text, end).1 == text.len())
}

struct Scanner<'a> {
    program: &'a Program,
    text: &'a [u8],
    /// Set when only the parsed text can give the verdict.
    gave_up: bool,
    /// Bytes that have been read more than once.
    reread: usize,
    /// Nodes that are open on top of another one for the same value.
    open_branches: u32,
}

impl<'a> Scanner<'a> {
    fn new(program: &'a Program, text: &'a [u8]) -> Self {
        Self { program, text, gave_up: false, reread: 0, open_branches: 0 }
    }

    /// Reads the value that starts with `byte` at `at`, if it satisfies `node`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, node: NodeId, byte: u8, at: usize, depth: u32) -> Progress {
        if byte == b'"' {
            let literal = Literal::read(self.text, at)?;
            let is_valid = node.plain().contains(Types::STRING) || self.string(node, literal);
            if is_valid { Ok(literal.after()) } else { Err(literal.after()) }
        } else if byte <= b'9' {
            self.number(node, at)
        } else if byte == b'{' || byte == b'[' {
            self.container(node, byte, at, depth)
        } else {
            self.word(node, at)
        }
    }

    /// `value` as a call, for the places where speed does not depend on it.
    #[inline(never)]
    fn any_value(&mut self, node: NodeId, byte: u8, at: usize, depth: u32) -> Progress {
        self.value(node, byte, at, depth)
    }

    #[inline(never)]
    fn string(&mut self, id: NodeId, literal: Literal) -> bool {
        let (program, text) = (self.program, self.text);
        match id.shortcut() {
            Shortcut::Choice(table) if !literal.has_escapes => {
                program.get(table).find(program, literal.raw(text), literal.words(text)).is_some()
            }
            Shortcut::Length(bounds) => literal.has_length(text, program.get(bounds)),
            _ => self.decoded_string(id, literal),
        }
    }

    #[inline(never)]
    fn decoded_string(&mut self, id: NodeId, literal: Literal) -> bool {
        let (text, mut buffer) = (self.text, Buffer::new());
        self.program.node(id).possible.contains(Types::STRING)
            && self.ask(|interpreter, cx| {
                interpreter.node_on_string::<Compact<'_>>(
                    id,
                    literal.decode(text, &mut buffer),
                    cx,
                    0,
                )
            })
    }

    #[inline(never)]
    fn number(&mut self, id: NodeId, at: usize) -> Progress {
        if id.plain().contains(Types::NUMBER) {
            return number::skip(self.text, at);
        }
        let (number, end) = number::read(self.text, at)?;
        let is_in_range = match (id.shortcut(), number) {
            (Shortcut::Range(range), Num::Int(integer)) => {
                integer.try_into().is_ok_and(|integer| self.program.get(range).has_integer(integer))
            }
            (Shortcut::Range(range), Num::Float(float)) => self.program.get(range).has_float(float),
            _ => false,
        };
        if is_in_range { Ok(end) } else { self.unusual_number(id, at) }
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
        let is_valid = id.plain().contains(view.kind()) || self.interpret(id, &view, 0);
        if is_valid { Ok(end) } else { Err(end) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn container(&mut self, id: NodeId, byte: u8, at: usize, depth: u32) -> Progress {
        match id.shortcut() {
            Shortcut::Object(rule) if byte == b'{' => self.plain_object(rule, at, depth),
            Shortcut::Array(rule) if byte == b'[' => self.array(rule, at, depth),
            _ => self.composite(id, byte, at, depth),
        }
    }

    #[inline(never)]
    fn array(&mut self, place: At<ArrayRule>, at: usize, depth: u32) -> Progress {
        let (program, rule, mut length) = (self.program, self.program.get(place), 0);
        let end = syntax::array(
            self.text,
            at,
            depth,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |byte, at| {
                length += 1;
                self.value(rule.item(program, length - 1), byte, at, depth + 1)
            },
        )?;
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
        mut observe: impl FnMut(Literal, usize),
    ) -> Progress {
        let (program, text, rule) = (self.program, self.text, self.program.get(place));
        let (mut missing, mut length) = (rule.required_mask, 0);
        let end = syntax::object(
            text,
            at,
            depth,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |name, byte, at| {
                observe(name, at);
                length += 1;
                let raw = name.raw(text);
                let member =
                    rule.members.find(program, raw, name.words(text)).unwrap_or(rule.stranger());
                if member.only == NodeId::BY_NAME || name.has_escapes || is_reserved(raw) {
                    let (required_bit, end) = self.unusual_member(place, name, at, depth)?;
                    missing &= !required_bit;
                    return Ok(end);
                }
                missing &= !member.required_bit;
                self.value(member.only, byte, at, depth + 1)
            },
        )?;
        let is_valid = missing == 0
            && (!rule.needs_more_than_a_pass || self.recount_members(place, length, at, depth));
        if is_valid { Ok(end) } else { Err(end) }
    }

    /// Reads a member whose name must be decoded. Gives its required bit and where it ends.
    #[inline(never)]
    fn unusual_member(
        &mut self,
        place: At<ObjectRule>,
        name: Literal,
        at: usize,
        depth: u32,
    ) -> Result<(u64, usize), usize> {
        let (program, mut buffer) = (self.program, Buffer::new());
        let name = name.decode(self.text, &mut buffer);
        let (byte, mut context, mut last) = (token(self.text, at).0, Context::default(), None);
        let is_valid = Interpreter { program }.member_holds::<Compact<'_>>(
            place,
            name,
            &mut context,
            |node, _| {
                let progress = match last {
                    None => self.any_value(node, byte, at, depth + 1),
                    Some(_) => self.branch(node, byte, at, depth + 1),
                };
                last.insert(progress).is_ok()
            },
        );
        self.gave_up |= context.limit().is_some() || is_reserved(name.as_bytes());
        let end = last.unwrap_or(Err(at))?;
        let member = program.get(place).members.get(program, name);
        if is_valid { Ok((member.map_or(0, |member| member.required_bit), end)) } else { Err(end) }
    }

    /// Puts a question to the interpreter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ask(&mut self, question: impl FnOnce(Interpreter<'_>, &mut Context) -> bool) -> bool {
        let mut context = Context::default();
        let answer = question(Interpreter { program: self.program }, &mut context);
        self.gave_up |= context.limit().is_some();
        answer
    }

    /// Asks the interpreter whether `value` satisfies the node `id`.
    #[inline(never)]
    fn interpret(&mut self, id: NodeId, value: &View<'_, Compact<'_>>, depth: u32) -> bool {
        self.ask(|interpreter, cx| interpreter.holds(id, value, cx, depth))
    }
}
