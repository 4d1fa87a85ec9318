//! The keywords that read one object or array more than once.

use smallvec::SmallVec;

use super::string::{Buffer, Literal};
use super::syntax::{self, Progress};
use super::{Scanner, number};
use crate::compact::Compact;
use crate::context::Context;
use crate::interpret::Interpreter;
use crate::program::{
    ArrayRule, At, Clause, Logic, Node, NodeId, ObjectRule, Program, Tagged, Types,
};
use crate::view::{Json, View};

impl Scanner<'_> {
    /// Reads an object or array under a node that has no shortcut for it.
    #[inline(never)]
    pub(super) fn composite(&mut self, id: NodeId, byte: u8, at: usize, depth: u32) -> Progress {
        let kind = if byte == b'{' { Types::OBJECT } else { Types::ARRAY };
        if id.plain().contains(kind) {
            return self.skip_container(byte, at, depth);
        }
        let node = self.program.node(id);
        let progress = if !node.possible.contains(kind) {
            Err(at)
        } else if node.needs_parsing.contains(kind) {
            self.interpret_parsed(id, at, depth)
        } else if !node.with_logic.contains(kind) {
            return self.rule(&node, byte, at, depth);
        } else if let Some(logic) =
            id.logic(self.program, kind).or_else(|| only_logic(self.program, id, kind))
            && let Some(progress) = self.delegate(logic, byte, at, depth)
        {
            progress
        } else if byte == b'{' {
            self.indexed(id, at, depth)
        } else {
            self.array_with_logic(id, at, depth)
        };
        if progress == Err(at) {
            self.notice_reserved_first_key(at);
        }
        progress
    }

    #[inline]
    fn rule(&mut self, node: &Node, byte: u8, at: usize, depth: u32) -> Progress {
        match (byte, node.object, node.array) {
            (b'{', Some(rule), _) => self.plain_object(rule, at, depth),
            (b'[', _, Some(rule)) => self.array(rule, at, depth),
            _ => self.skip_container(byte, at, depth),
        }
    }

    /// Leaves the container to another node, if `logic` passes just when some other node does.
    #[inline(never)]
    fn delegate(&mut self, logic: At<Logic>, byte: u8, at: usize, depth: u32) -> Option<Progress> {
        let program = self.program;
        let node = match program.get(logic) {
            Logic::Ref(node, _) | Logic::Guard(node) => node,
            // The branch checks every occurrence of the tag.
            Logic::Tagged(place) => {
                let tagged = program.get(place);
                let tag = self.find_member(program.text(tagged.tag), at, depth);
                tag.map_or(tagged.absent, |at| self.case(place, at))
            }
            Logic::Any(nodes) => {
                let end =
                    program.list(nodes).find_map(|node| self.branch(node, byte, at, depth).ok());
                return Some(end.ok_or(at));
            }
            Logic::One(nodes) if let (Some(only), 1) = (program.item(nodes, 0), nodes.len()) => {
                if !self.is_unambiguous(at, depth) {
                    return Some(Err(at));
                }
                only
            }
            _ => return None,
        };
        Some(self.open(|scanner| scanner.container(node, byte, at, depth)).unwrap_or(Err(at)))
    }

    #[inline(never)]
    fn array_with_logic(&mut self, id: NodeId, at: usize, depth: u32) -> Progress {
        let node = &self.program.node(id);
        let (program, end) = (self.program, self.rule(node, b'[', at, depth)?);
        for logic in Clause::each_for(program, node.logic, Types::ARRAY) {
            let logic = program.get(logic);
            if is_negative(logic) && !self.is_unambiguous(at, depth) {
                return Err(end);
            }
            if logic.combine(program, |node| self.branch(node, b'[', at, depth).is_ok())
                != Some(true)
            {
                return Err(end);
            }
        }
        Ok(end)
    }

    /// Reads a value that some other node reads too.
    pub(super) fn branch(&mut self, node: NodeId, byte: u8, at: usize, depth: u32) -> Progress {
        let progress =
            self.open(|scanner| scanner.any_value(node, byte, at, depth)).unwrap_or(Err(at));
        self.charge(at, progress);
        progress
    }

    /// Applies one more node to a value, unless it is time to give up.
    pub(super) fn open<T>(&mut self, apply: impl FnOnce(&mut Self) -> T) -> Option<T> {
        const SAFE_ON_ANY_STACK: u32 = 48;
        self.gave_up |= self.open_branches >= SAFE_ON_ANY_STACK;
        (!self.gave_up).then(|| {
            self.open_branches += 1;
            let result = apply(self);
            self.open_branches -= 1;
            result
        })
    }

    /// Counts a second reading. The scanner remembers no verdicts, so it leaves costly text to the
    /// interpreter, which does.
    pub(super) fn charge(&mut self, at: usize, progress: Progress) {
        const PASSES_WORTH_A_PARSE: usize = 8;
        const FREE_BYTES: usize = 2048;
        const COST_OF_A_START: usize = 8;
        let (Ok(reached) | Err(reached)) = progress;
        self.reread += reached - at + COST_OF_A_START;
        self.gave_up |= self.reread
            > self.text.len().saturating_mul(PASSES_WORTH_A_PARSE).saturating_add(FREE_BYTES);
    }

    /// Reads a container, if it is well-formed and repeats no key at any level.
    fn unambiguous(&mut self, byte: u8, at: usize, depth: u32) -> Progress {
        if self.gave_up {
            return Err(at);
        }
        let progress = self.without_repeats(byte, at, depth, &mut None);
        self.charge(at, progress);
        progress.inspect(|&end| {
            if !self.unambiguous.contains(&at) {
                self.unambiguous = at..end;
            }
        })
    }

    /// Whether the container at `at` is well-formed and repeats no key at any level.
    pub(super) fn is_unambiguous(&mut self, at: usize, depth: u32) -> bool {
        self.unambiguous.contains(&at) || self.unambiguous(self.text[at], at, depth).is_ok()
    }

    /// Parses a container, and puts a `question` about it to the interpreter.
    fn parsed(
        &mut self,
        at: usize,
        depth: u32,
        question: impl FnOnce(Interpreter<'_>, View<'_, Compact<'_>>, &mut Context) -> bool,
    ) -> Progress {
        let end = self.unambiguous(self.text[at], at, depth)?;
        self.charge(at, Ok(end));
        let is_valid = !self.gave_up
            && serde_json::from_slice::<Compact<'_>>(&self.text[at..end]).is_ok_and(|value| {
                self.ask(|interpreter, cx| question(interpreter, value.view(), cx))
            });
        if is_valid { Ok(end) } else { Err(end) }
    }

    /// Parses a container, and asks the interpreter whether it satisfies the node `id`.
    #[cold]
    pub(super) fn interpret_parsed(&mut self, id: NodeId, at: usize, depth: u32) -> Progress {
        self.parsed(at, depth, |interpreter, value, cx| interpreter.holds(id, &value, cx, depth))
    }

    /// The branch that the tag whose value is at `at` chooses.
    #[inline(never)]
    pub(super) fn case(&mut self, tagged: At<Tagged>, at: usize) -> NodeId {
        let (program, text, tagged) = (self.program, self.text, self.program.reader(tagged));
        let values = program.reader(tagged().values);
        let position = |tag: View<'_, Compact<'_>>| values().position(program, tag);
        let position = match text.get(at) {
            Some(b'"') => Literal::read(text, at).ok().and_then(|tag| {
                if tag.has_escapes {
                    return position(View::String(tag.decode(text, &mut Buffer::new())));
                }
                values().strings.find(program, tag.raw(text), tag.words(text))
            }),
            None | Some(b'{' | b'[') => {
                self.notice_reserved_first_key(at);
                None
            }
            Some(..=b'9') => number::read(text, at).ok().and_then(|(tag, end)| {
                position(View::Number(&number::parsed(text, at, tag, end)?))
            }),
            Some(_) => syntax::word(text, at).ok().and_then(|(tag, _)| position(tag)),
        };
        tagged().case(program, position)
    }

    /// The position of a member's value in the object at `at`. A malformed object may hide the
    /// member; it fails later, when it is read in full.
    #[inline(never)]
    pub(super) fn find_member(&mut self, wanted: &str, at: usize, depth: u32) -> Option<usize> {
        if self.gave_up {
            return None;
        }
        let text = self.text;
        let mut found = None;
        let progress = syntax::object(
            text,
            at,
            depth,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |name, byte, at| {
                if name.is(text, wanted) {
                    found = Some(at);
                    return Err(at);
                }
                self.skip_any(byte, at, depth + 1)
            },
        );
        self.charge(at, progress);
        found
    }

    /// `uniqueItems` and `contains`, for an array whose items have passed their own schemas.
    #[inline(never)]
    pub(super) fn compare_items(&mut self, place: At<ArrayRule>, at: usize, depth: u32) -> bool {
        if self.program.get(place).contains.is_none() && self.are_few_distinct_strings(at, depth) {
            return true;
        }
        let progress = self.parsed(at, depth, |interpreter, value, cx| {
            matches!(value, View::Array(items) if interpreter.compare_items(place, items, cx, depth))
        });
        progress.is_ok()
    }

    /// Settles `uniqueItems` for the usual short list of names.
    fn are_few_distinct_strings(&self, at: usize, depth: u32) -> bool {
        let mut seen = SmallVec::<[&[u8]; 32]>::new();
        let progress = syntax::array(self.text, at, depth, |byte, at| {
            if byte != b'"' || seen.len() == seen.inline_size() {
                return Err(at);
            }
            let literal = Literal::read(self.text, at)?;
            let raw = literal.raw(self.text);
            if literal.has_escapes || seen.contains(&raw) {
                return Err(at);
            }
            seen.push(raw);
            Ok(literal.after())
        });
        progress.is_ok()
    }

    /// The bounds on the number of members, and a long `required`, for an object that has passed the
    /// rest of its rule with `length` members.
    #[inline(never)]
    pub(super) fn recount_members(
        &mut self,
        place: At<ObjectRule>,
        length: usize,
        at: usize,
        depth: u32,
    ) -> bool {
        let rule = self.program.get(place);
        if !rule.length.allows(length) {
            return false;
        }
        if rule.required.len() <= ObjectRule::MASK_BITS {
            // A repeated key has been counted twice.
            return rule.length.min <= 1 || self.is_unambiguous(at, depth);
        }
        let progress = self.parsed(at, depth, |interpreter, value, _| {
            matches!(value, View::Object(members) if interpreter.has_unmasked::<Compact<'_>>(place, members))
        });
        progress.is_ok()
    }
}

/// The logic of a node that asks nothing else of this `kind` of container.
#[inline(never)]
fn only_logic(program: &Program, id: NodeId, kind: Types) -> Option<At<Logic>> {
    let node = program.node(id);
    let mut logic = Clause::each_for(program, node.logic, kind);
    logic.next().filter(|_| node.unchecked.contains(kind) && logic.next().is_none())
}

/// Whether `logic` can turn a failure into a pass. The failure must then not be due to the syntax,
/// or to just one occurrence of a key.
pub(super) fn is_negative(logic: Logic) -> bool {
    matches!(logic, Logic::One(_) | Logic::Not(_) | Logic::If(..))
}
