//! The keywords that read one object or array more than once.

use serde_json::Value;
use smallvec::SmallVec;

use super::Scanner;
use super::string::{Buffer, Literal};
use super::syntax::{self, Step};
use crate::program::{ArrayRule, Logic, Node, NodeId, ObjectRule, Tagged, Types};

impl Scanner<'_> {
    /// Reads an object or array under a node that is more than a rule for it.
    #[inline(never)]
    pub(super) fn composite(&mut self, node: &Node<'_>, byte: u8, at: usize, depth: u32) -> Step {
        let kind = if byte == b'{' { Types::OBJECT } else { Types::ARRAY };
        let has_rule = if byte == b'{' { node.object.is_some() } else { node.array.is_some() };
        let mut logic = node.logic.iter().filter(|logic| logic.scope().contains(kind));
        let step = match (logic.next(), logic.next()) {
            _ if !node.types.contains(kind) => Err(at),
            _ if needs_a_value(node, kind) => self.parsed(node, byte, at, depth),
            (None, _) => self.rule(node, byte, at, depth),
            (Some(only), None)
                if !has_rule && let Some(step) = self.hand_on(only, byte, at, depth) =>
            {
                step
            }
            _ if byte == b'{' => self.indexed(node, at, depth),
            _ => self.array_with_logic(node, at, depth),
        };
        if step == Err(at) {
            self.judge_unread(at);
        }
        step
    }

    fn rule(&mut self, node: &Node<'_>, byte: u8, at: usize, depth: u32) -> Step {
        match (byte, node.object, node.array) {
            (b'{', Some(rule), _) => self.plain_object(rule, at, depth),
            (b'[', _, Some(rule)) => self.array(rule, at, depth),
            _ => self.skip_container(byte, at, depth),
        }
    }

    /// Leaves the container to another node, if `logic` passes just when some other node does.
    fn hand_on(&mut self, logic: &Logic<'_>, byte: u8, at: usize, depth: u32) -> Option<Step> {
        let node = match *logic {
            Logic::Ref { node, .. } | Logic::For(_, node) | Logic::Guard(node) => node,
            // The branch checks every occurrence of the tag.
            Logic::Tagged(tagged) => self
                .find_member(tagged.tag, at, depth)
                .map_or(tagged.absent, |at| self.case(tagged, at)),
            Logic::Any(nodes) => {
                return Some(
                    nodes
                        .iter()
                        .find_map(|&node| self.branch(node, byte, at, depth).ok())
                        .ok_or(at),
                );
            }
            _ => return None,
        };
        Some(self.open(|scanner| scanner.container(node, byte, at, depth)).unwrap_or(Err(at)))
    }

    fn array_with_logic(&mut self, node: &Node<'_>, at: usize, depth: u32) -> Step {
        let end = self.rule(node, b'[', at, depth)?;
        for logic in node.logic.iter().filter(|logic| logic.scope().contains(Types::ARRAY)) {
            if is_negative(logic) {
                self.unambiguous(b'[', at, depth).map_err(|_| end)?;
            }
            if logic.combine(|node| self.branch(node, b'[', at, depth).is_ok()) != Some(true) {
                return Err(end);
            }
        }
        Ok(end)
    }

    /// Reads a value that some other node reads too.
    pub(super) fn branch(&mut self, node: NodeId, byte: u8, at: usize, depth: u32) -> Step {
        let step = self.open(|scanner| scanner.any_value(node, byte, at, depth)).unwrap_or(Err(at));
        self.charge(at, step);
        step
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
    pub(super) fn charge(&mut self, at: usize, step: Step) {
        const PASSES_WORTH_A_PARSE: usize = 8;
        const FREE_BYTES: usize = 2048;
        const COST_OF_A_START: usize = 8;
        let (Ok(reached) | Err(reached)) = step;
        self.reread += reached - at + COST_OF_A_START;
        self.gave_up |= self.reread
            > self.text.len().saturating_mul(PASSES_WORTH_A_PARSE).saturating_add(FREE_BYTES);
    }

    /// Reads a container, if it is well-formed and repeats no key at any level.
    pub(super) fn unambiguous(&mut self, byte: u8, at: usize, depth: u32) -> Step {
        if self.gave_up {
            return Err(at);
        }
        let step = self.without_repeats(byte, at, depth, &mut None);
        self.charge(at, step);
        step
    }

    /// Parses a container, and asks the interpreter about it.
    pub(super) fn parsed(&mut self, node: &Node<'_>, byte: u8, at: usize, depth: u32) -> Step {
        let end = self.unambiguous(byte, at, depth)?;
        self.charge(at, Ok(end));
        if !self.gave_up && self.interpret_parsed(node, at, end, depth) {
            Ok(end)
        } else {
            Err(end)
        }
    }

    /// The branch that the tag whose value is at `at` chooses.
    pub(super) fn case(&mut self, tagged: &Tagged<'_>, at: usize) -> NodeId {
        let text = self.text;
        tagged.case(match text.get(at) {
            Some(b'"') => Literal::read(text, at).ok().and_then(|tag| {
                tagged.values.strings.get_bytes(tag.bytes(text, &mut Buffer::new())).copied()
            }),
            None | Some(b'{' | b'[') => {
                self.judge_unread(at);
                None
            }
            Some(&byte) => {
                let tag = self
                    .skip(byte, at, 0)
                    .ok()
                    .and_then(|end| serde_json::from_slice::<Value>(&text[at..end]).ok());
                tag.and_then(|tag| tagged.values.position(&tag))
            }
        })
    }

    /// The position of a member's value in the object at `at`. A malformed object may hide the
    /// member; it fails later, when it is read in full.
    fn find_member(&mut self, wanted: &str, at: usize, depth: u32) -> Option<usize> {
        if self.gave_up {
            return None;
        }
        let text = self.text;
        let mut found = None;
        let step = syntax::object(text, at, depth, |name, byte, at| {
            if name.bytes(text, &mut Buffer::new()) == wanted.as_bytes() {
                found = Some(at);
                return Err(at);
            }
            self.skip(byte, at, depth + 1)
        });
        self.charge(at, step);
        found
    }

    /// `uniqueItems` and `contains`, for an array whose items have passed their own schemas.
    #[inline(never)]
    pub(super) fn compare_items(&mut self, rule: &ArrayRule<'_>, at: usize, depth: u32) -> bool {
        if rule.contains.is_none() && self.are_few_distinct_strings(at, depth) {
            return true;
        }
        let rule = ArrayRule { unique: rule.unique, contains: rule.contains, ..ArrayRule::ANY };
        self.parsed(&Node { array: Some(&rule), ..Node::ANY }, b'[', at, depth).is_ok()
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
    pub(super) fn recount_members(&mut self, rule: &ObjectRule<'_>, at: usize, depth: u32) -> bool {
        if rule.required_beyond_mask().is_empty() {
            return self.unambiguous(b'{', at, depth).is_ok();
        }
        self.parsed(&Node { object: Some(rule), ..Node::ANY }, b'{', at, depth).is_ok()
    }
}

/// Whether `node` has a keyword for this `kind` of container that only the interpreter checks.
pub(super) fn needs_a_value(node: &Node<'_>, kind: Types) -> bool {
    let is_unevaluated = |logic: &Logic<'_>| {
        matches!(logic, Logic::UnevaluatedProperties(_) | Logic::UnevaluatedItems(_))
    };
    node.values.is_some_and(|values| values.scope.contains(kind))
        || node.logic.iter().any(|logic| is_unevaluated(logic) && logic.scope() == kind)
}

/// Whether `logic` can turn a failure into a pass. The failure must then not be due to the syntax,
/// or to just one occurrence of a key.
pub(super) fn is_negative(logic: &Logic<'_>) -> bool {
    matches!(logic, Logic::One(_) | Logic::Not(_) | Logic::If(..))
}
