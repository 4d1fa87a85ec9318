//! Runs a program on JSON text, checking syntax and schema in one pass with no `Value` built.
//!
//! Every occurrence of a repeated key is checked, so text that passes is valid whichever one a
//! later parser keeps. Keywords that this argument does not cover first make sure that no key
//! repeats (`logic`, `indexed`).
//!
//! Whatever is rare goes to the interpreter: one value at a time where possible, and the whole text
//! once branches have read it several times over.

mod indexed;
mod logic;
mod number;
mod repeats;
mod skip;
mod string;
mod syntax;

use serde_json::Value;

use self::string::{Buffer, Literal};
use self::syntax::{Step, token};
use crate::context::Context;
use crate::interpret::{self, Interpreter};
use crate::program::{ArrayRule, Member, Node, NodeId, ObjectRule, Program, StringCheck, Types};
use crate::view::View;

pub(crate) use repeats::{ParseError, parse};

/// Whether `text` is well-formed and valid.
#[must_use]
pub fn is_valid(program: &Program<'_>, text: &[u8]) -> bool {
    if program.roots.scannable {
        let mut scanner = Scanner::new(program.nodes, text);
        let (byte, at) = token(text, 0);
        let step = scanner.value(program.roots.verdict, byte, at, 0);
        if !scanner.gave_up {
            return step.is_ok_and(|end| token(text, end).1 == text.len());
        }
    }
    is_valid_parsed(program, text)
}

#[cold]
fn is_valid_parsed(program: &Program<'_>, text: &[u8]) -> bool {
    parse(text).is_ok_and(|value| interpret::is_valid(program, &value))
}

/// Whether `text` is well-formed and of one of the `types`.
pub(crate) fn is_json_of_type(text: &[u8], types: Types) -> bool {
    let nodes = [Node::ANY, Node::NEVER, Node::of_type(types)];
    let (byte, at) = token(text, 0);
    let step = Scanner::new(&nodes, text).any_value(NodeId::new(2, types), byte, at, 0);
    step.is_ok_and(|end| token(text, end).1 == text.len())
}

struct Scanner<'a> {
    nodes: &'a [Node<'a>],
    text: &'a [u8],
    /// Set when only the parsed text can give the verdict.
    gave_up: bool,
    /// Bytes that have been read more than once.
    reread: usize,
    /// Nodes that are open on top of another one for the same value.
    open_branches: u32,
}

#[expect(clippy::inline_always, reason = "a call for each member is a fifth of the time")]
impl<'a> Scanner<'a> {
    fn new(nodes: &'a [Node<'a>], text: &'a [u8]) -> Self {
        Self { nodes, text, gave_up: false, reread: 0, open_branches: 0 }
    }

    /// Reads the value that starts with `byte` at `at`, if it satisfies `node`.
    #[inline(always)]
    fn value(&mut self, node: NodeId, byte: u8, at: usize, depth: u32) -> Step {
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
    fn any_value(&mut self, node: NodeId, byte: u8, at: usize, depth: u32) -> Step {
        self.value(node, byte, at, depth)
    }

    #[inline(never)]
    fn string(&mut self, node: NodeId, literal: Literal) -> bool {
        let (node, text) = (&self.nodes[node.index()], self.text);
        let is_simple = node.types.contains(Types::STRING) && node.logic.is_empty();
        match (node.values, node.string) {
            (Some(values), [])
                if is_simple && !literal.has_escapes && values.scope.contains(Types::STRING) =>
            {
                return values.strings.find(literal.raw(text), literal.words(text)).is_some();
            }
            (None, &[StringCheck::MinLength(least)]) if is_simple => {
                return literal.is_at_least(text, least);
            }
            (None, &[StringCheck::MaxLength(most)]) if is_simple => {
                return literal.is_at_most(text, most);
            }
            (None, &[StringCheck::MinLength(least), StringCheck::MaxLength(most)]) if is_simple => {
                return literal.is_at_least(text, least) && literal.is_at_most(text, most);
            }
            _ => {}
        }
        node.types.contains(Types::STRING)
            && self.interpret(node, View::String(literal.decode(text, &mut Buffer::new())), 0)
    }

    #[inline(never)]
    fn number(&mut self, node: NodeId, at: usize) -> Step {
        if node.plain().contains(Types::NUMBER) {
            return number::skip(self.text, at);
        }
        let (number, end) = number::read(self.text, at)?;
        let node = &self.nodes[node.index()];
        let is_valid = node.accepts_number(number)
            && (node.values.is_none() && node.logic.is_empty()
                || self.interpret_parsed(node, at, end, 0));
        if is_valid { Ok(end) } else { Err(end) }
    }

    #[inline(never)]
    fn word(&mut self, node: NodeId, at: usize) -> Step {
        let (view, end) = syntax::word(self.text, at)?;
        let is_valid = node.plain().contains(view.kind())
            || self.interpret(&self.nodes[node.index()], view, 0);
        if is_valid { Ok(end) } else { Err(end) }
    }

    #[inline(never)]
    fn container(&mut self, id: NodeId, byte: u8, at: usize, depth: u32) -> Step {
        let kind = if byte == b'{' { Types::OBJECT } else { Types::ARRAY };
        if id.plain().contains(kind) {
            return self.skip_container(byte, at, depth);
        }
        let node = &self.nodes[id.index()];
        let is_simple = node.types.contains(kind) && node.logic.is_empty() && node.values.is_none();
        match (byte, node.object, node.array) {
            (b'{', Some(rule), _) if is_simple => self.plain_object(rule, at, depth),
            (b'[', _, Some(rule)) if is_simple => self.array(rule, at, depth),
            _ => self.composite(node, byte, at, depth),
        }
    }

    #[inline(never)]
    fn array(&mut self, rule: &ArrayRule<'_>, at: usize, depth: u32) -> Step {
        let mut length = 0;
        let end = syntax::array(
            self.text,
            at,
            depth,
            #[inline(always)]
            |byte, at| {
                length += 1;
                self.value(rule.item(length - 1), byte, at, depth + 1)
            },
        )?;
        let compares_items = rule.contains.is_some() || rule.unique && length > 1;
        let is_valid =
            rule.allows_length(length) && (!compares_items || self.compare_items(rule, at, depth));
        if is_valid { Ok(end) } else { Err(end) }
    }

    #[inline(never)]
    fn plain_object(&mut self, rule: &ObjectRule<'_>, at: usize, depth: u32) -> Step {
        self.object(rule, at, depth, |_, _| {})
    }

    /// Reads an object, and shows `observe` each name and the position of its value.
    #[inline(always)]
    fn object(
        &mut self,
        rule: &ObjectRule<'_>,
        at: usize,
        depth: u32,
        mut observe: impl FnMut(Literal, usize),
    ) -> Step {
        let (text, by_name) = (self.text, rule.by_name());
        let (mut found, mut length) = (0, 0);
        let end = syntax::object(
            text,
            at,
            depth,
            #[inline(always)]
            |name, byte, at| {
                observe(name, at);
                length += 1;
                let raw = name.raw(text);
                let member = rule.members.find(raw, name.words(text)).unwrap_or(&Member::UNKNOWN);
                match by_name.schema_of(member) {
                    Some(node) if !name.has_escapes && !is_reserved(raw) => {
                        found |= member.required_bit;
                        self.value(node, byte, at, depth + 1)
                    }
                    _ => {
                        let (required_bit, end) =
                            self.unusual_member(rule, name, byte, at, depth)?;
                        found |= required_bit;
                        Ok(end)
                    }
                }
            },
        )?;
        // A repeated key is counted twice, and the mask has no bit for some names.
        let needs_a_map = rule.min > 1 || !rule.required_beyond_mask().is_empty();
        let is_valid = found == rule.required_mask()
            && rule.allows_length(length)
            && (!needs_a_map || self.recount_members(rule, at, depth));
        if is_valid { Ok(end) } else { Err(end) }
    }

    /// Reads a member whose name must be decoded. Gives its required bit and where it ends.
    #[inline(never)]
    fn unusual_member(
        &mut self,
        rule: &ObjectRule<'_>,
        name: Literal,
        byte: u8,
        at: usize,
        depth: u32,
    ) -> Result<(u64, usize), usize> {
        let mut buffer = Buffer::new();
        let name = name.decode(self.text, &mut buffer);
        let member = rule.members.get(name).unwrap_or(&Member::UNKNOWN);
        let mut context = Context::default();
        let mut last = None;
        let interpreter = Interpreter { nodes: self.nodes };
        let is_valid =
            interpreter.each_schema_of(rule, name, member.node, &mut context, |node, _| {
                let step = match last {
                    None => self.any_value(node, byte, at, depth + 1),
                    Some(_) => self.branch(node, byte, at, depth + 1),
                };
                last.insert(step).is_ok()
            });
        self.gave_up |= context.limit().is_some() || is_reserved(name.as_bytes());
        let end = last.unwrap_or(Err(at))?;
        if is_valid { Ok((member.required_bit, end)) } else { Err(end) }
    }

    /// Asks the interpreter about a value.
    #[inline(never)]
    fn interpret(&mut self, node: &Node<'_>, value: View<'_>, depth: u32) -> bool {
        let mut context = Context::default();
        let is_valid = Interpreter { nodes: self.nodes }.check(node, value, &mut context, depth);
        self.gave_up |= context.limit().is_some();
        is_valid
    }

    /// Asks the interpreter about `text[at..end]`.
    #[inline(never)]
    fn interpret_parsed(&mut self, node: &Node<'_>, at: usize, end: usize, depth: u32) -> bool {
        serde_json::from_slice::<Value>(&self.text[at..end])
            .is_ok_and(|value| self.interpret(node, (&value).into(), depth))
    }
}

/// Whether `serde_json` may read an object with this name as some other value. It does so under
/// `raw_value` or `arbitrary_precision`, which any crate in the build can switch on.
#[inline]
fn is_reserved(name: &[u8]) -> bool {
    name.starts_with(b"$serde_json::private::")
}
