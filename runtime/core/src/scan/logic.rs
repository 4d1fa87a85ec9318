//! The keywords that read one object or array more than once.

use smallvec::SmallVec;

use super::Scanner;
use super::string::{Buffer, Literal};
use super::syntax::{self, Step};
use crate::program::{ArrayRule, Logic, Node, NodeId, ObjectRule, Tagged, Types};

impl Scanner<'_> {
    /// Reads an object or array under a node that has logic or lists values.
    #[inline(never)]
    pub(super) fn composite(&mut self, node: &Node<'_>, byte: u8, at: usize, depth: u32) -> Step {
        let (kind, has_rule) = match byte {
            b'{' => (Types::OBJECT, node.object.is_some()),
            _ => (Types::ARRAY, node.array.is_some()),
        };
        if !node.types.contains(kind) {
            return Err(at);
        }
        let logic = node.logic.iter().filter(|logic| logic.scope().contains(kind));
        let needs_a_value = node.values.is_some_and(|values| values.scope.contains(kind))
            || logic.clone().any(|logic| {
                matches!(logic, Logic::UnevaluatedProperties(_) | Logic::UnevaluatedItems(_))
            });
        if needs_a_value {
            let end = self.unambiguous(byte, at, depth)?;
            return if self.interpret_container(node, at, end, depth) { Ok(end) } else { Err(end) };
        }
        let mut end = if has_rule { Some(self.container(node, byte, at, depth)?) } else { None };
        for logic in logic {
            let is_first = end.is_none();
            end = self
                .logic(logic, byte, at, depth, is_first)
                .map_err(|stop| end.unwrap_or(stop))?
                .or(end);
        }
        end.map_or_else(|| self.container(node, byte, at, depth), Ok)
    }

    /// Applies one keyword. Gives the end of the value, if that was found on the way.
    fn logic(
        &mut self,
        logic: &Logic<'_>,
        byte: u8,
        at: usize,
        depth: u32,
        is_first: bool,
    ) -> Result<Option<usize>, usize> {
        let mut end = None;
        let node = match *logic {
            Logic::Tagged(tagged) => self.case(tagged, at, depth).ok_or(at)?,
            Logic::Dependency(dependency) => {
                if self.find_member(dependency.trigger, at, depth).is_none() {
                    return Ok(None);
                }
                if !dependency
                    .required
                    .iter()
                    .all(|name| self.find_member(name, at, depth).is_some())
                {
                    return Err(at);
                }
                dependency.node
            }
            Logic::Ref { node, .. } | Logic::For(_, node) | Logic::Guard(node) => node,
            // These can turn a failure into a pass, so a failure must not be due to the syntax or
            // to just one occurrence of a key.
            Logic::One(_) | Logic::Not(_) | Logic::If(..) => {
                let end = self.unambiguous(byte, at, depth)?;
                let outer = self.unambiguous_until;
                self.unambiguous_until = outer.max(end);
                let holds = logic.combine(|node| self.branch(node, byte, at, depth).is_ok());
                self.unambiguous_until = outer;
                return if holds == Some(true) { Ok(Some(end)) } else { Err(end) };
            }
            Logic::All(_)
            | Logic::Any(_)
            | Logic::UnevaluatedProperties(_)
            | Logic::UnevaluatedItems(_) => {
                let holds = logic.combine(|node| {
                    self.branch(node, byte, at, depth).map(|after| end = Some(after)).is_ok()
                });
                return if holds == Some(true) { Ok(end) } else { Err(at) };
            }
        };
        if is_first { self.open(node, byte, at, depth) } else { self.branch(node, byte, at, depth) }
            .map(Some)
    }

    /// Reads a value that some other node reads too.
    pub(super) fn branch(&mut self, node: NodeId, byte: u8, at: usize, depth: u32) -> Step {
        let step = self.open(node, byte, at, depth);
        self.charge(at, step);
        step
    }

    /// Hands a value on to another node.
    fn open(&mut self, node: NodeId, byte: u8, at: usize, depth: u32) -> Step {
        const SAFE_ON_ANY_STACK: u32 = 96;
        self.gave_up |= self.open_branches >= SAFE_ON_ANY_STACK;
        if self.gave_up {
            return Err(at);
        }
        self.open_branches += 1;
        let step = self.value(node, byte, at, depth);
        self.open_branches -= 1;
        step
    }

    /// Counts a second reading. The scanner remembers no verdicts, so it leaves costly text to the
    /// interpreter, which does.
    fn charge(&mut self, at: usize, step: Step) {
        const PASSES_WORTH_A_PARSE: usize = 8;
        const FREE_BYTES: usize = 2048;
        const COST_OF_A_START: usize = 8;
        let (Ok(reached) | Err(reached)) = step;
        self.reread += reached - at + COST_OF_A_START;
        self.gave_up |= self.reread
            > self.text.len().saturating_mul(PASSES_WORTH_A_PARSE).saturating_add(FREE_BYTES);
    }

    /// Reads a container, if it is well-formed and repeats no key at any level.
    fn unambiguous(&mut self, byte: u8, at: usize, depth: u32) -> Step {
        if self.gave_up {
            return Err(at);
        }
        if at < self.unambiguous_until {
            return self.branch(NodeId::ANY, byte, at, depth);
        }
        let step = self.without_repeats(byte, at, depth, &mut None);
        self.charge(at, step);
        step
    }

    fn interpret_container(&mut self, node: &Node<'_>, at: usize, end: usize, depth: u32) -> bool {
        self.charge(at, Ok(end));
        !self.gave_up && self.interpret_parsed(node, at, end, depth)
    }

    /// The branch that the object at `at` chooses. That branch checks every occurrence of the tag.
    fn case(&mut self, tagged: &Tagged<'_>, at: usize, depth: u32) -> Option<NodeId> {
        match self.find_member(tagged.tag, at, depth) {
            None => Some(tagged.absent),
            Some((b'"', at)) => {
                let tag = Literal::read(self.text, at).ok()?;
                tagged.cases.get_bytes(tag.bytes(self.text, &mut Buffer::new())).copied()
            }
            Some((b'{', at)) => {
                self.refuse_unread(at);
                None
            }
            Some(_) => None,
        }
    }

    /// The first byte and position of a member's value in the object at `at`. A malformed object
    /// may hide the member; it fails later, when it is read in full.
    fn find_member(&mut self, wanted: &str, at: usize, depth: u32) -> Option<(u8, usize)> {
        if self.gave_up {
            return None;
        }
        let text = self.text;
        let mut found = None;
        let step = syntax::object(text, at, depth, |name, byte, at| {
            if name.bytes(text, &mut Buffer::new()) == wanted.as_bytes() {
                found = Some((byte, at));
                return Err(at);
            }
            self.value(NodeId::ANY, byte, at, depth + 1)
        });
        self.charge(at, step);
        found
    }

    /// `uniqueItems` and `contains`, for an array whose items have passed their own schemas.
    #[inline(never)]
    pub(super) fn compare_items(
        &mut self,
        rule: &ArrayRule<'_>,
        at: usize,
        end: usize,
        depth: u32,
    ) -> bool {
        if rule.contains.is_none() && self.are_few_distinct_strings(at, depth) {
            return true;
        }
        let rule = ArrayRule { unique: rule.unique, contains: rule.contains, ..ArrayRule::ANY };
        self.unambiguous(b'[', at, depth).is_ok()
            && self.interpret_container(&Node { array: Some(&rule), ..Node::ANY }, at, end, depth)
    }

    /// Settles `uniqueItems` for the usual short list of names.
    fn are_few_distinct_strings(&self, at: usize, depth: u32) -> bool {
        let mut seen = SmallVec::<[&[u8]; 32]>::new();
        let step = syntax::array(self.text, at, depth, |byte, at| {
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
        step.is_ok()
    }

    /// `minProperties` and a long `required`, for an object that has passed the rest of its rule.
    #[cold]
    pub(super) fn recount_members(
        &mut self,
        rule: &ObjectRule<'_>,
        at: usize,
        end: usize,
        depth: u32,
    ) -> bool {
        self.unambiguous(b'{', at, depth).is_ok()
            && (rule.required_beyond_mask().is_empty()
                || self.interpret_container(
                    &Node { object: Some(rule), ..Node::ANY },
                    at,
                    end,
                    depth,
                ))
    }
}
