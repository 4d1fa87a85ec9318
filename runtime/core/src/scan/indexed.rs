//! Applies many nodes to one object, having read it once and noted where its members are.
//!
//! Such nodes mostly ask which members there are, or look at one or two of them, so each costs a
//! few look-ups instead of another pass over the text.

use smallvec::SmallVec;

use super::Scanner;
use super::logic::{is_negative, logic_for, needs_a_value};
use super::string::Literal;
use super::syntax::{self, Progress};
use crate::compact::is_reserved;
use crate::program::{Logic, Node, NodeId, ObjectRule, Types, Words};

/// A well-formed object whose names are distinct and have no escapes.
struct Index<'a> {
    members: SmallVec<[Indexed<'a>; 16]>,
    at: usize,
    depth: u32,
}

struct Indexed<'a> {
    name: &'a [u8],
    words: Words,
    value_at: usize,
}

impl Index<'_> {
    fn find(&self, name: &str) -> Option<usize> {
        self.members
            .iter()
            .find(|member| member.name == name.as_bytes())
            .map(|member| member.value_at)
    }

    fn has_repeats(&mut self) -> bool {
        const CHEAPER_THAN_SORTING: usize = 16;
        let is_same = |left: &Indexed<'_>, right: &Indexed<'_>| {
            left.words == right.words && left.name == right.name
        };
        let members = &mut self.members[..];
        if members.len() <= CHEAPER_THAN_SORTING {
            return (1..members.len()).any(|later| {
                members[..later].iter().any(|earlier| is_same(earlier, &members[later]))
            });
        }
        members.sort_unstable_by_key(|member| (member.words.head, member.name));
        members.windows(2).any(|pair| is_same(&pair[0], &pair[1]))
    }
}

impl Scanner<'_> {
    /// Reads the object at `at` under a node that has logic.
    #[inline(never)]
    pub(super) fn indexed(&mut self, id: NodeId, at: usize, depth: u32) -> Progress {
        let (node, text) = (self.program.node(id), self.text);
        let (mut index, mut is_unusual) = (Index { members: SmallVec::new(), at, depth }, false);
        let mut add = |name: Literal, value_at| {
            is_unusual |= name.has_escapes || is_reserved(name.raw(text));
            index.members.push(Indexed { name: name.raw(text), words: name.words(text), value_at });
        };
        let end = match node.object {
            Some(rule) => self.object(rule, at, depth, add)?,
            None => syntax::object(text, at, depth, |name, byte, at| {
                add(name, at);
                self.skip_any(byte, at, depth + 1)
            })?,
        };
        if is_unusual || index.has_repeats() {
            return self.interpret_parsed(id, at, depth);
        }
        if self.logic_holds(&node, &index, false) { Ok(end) } else { Err(end) }
    }

    /// If `is_exact`, a failure must hold for every reading of the text, and not just for one.
    fn logic_holds(&mut self, node: &Node, index: &Index<'_>, is_exact: bool) -> bool {
        let program = self.program;
        let find = |name| index.find(program.text(name));
        logic_for(program, node, Types::OBJECT).all(|logic| {
            self.charge(0, Ok(index.members.len()));
            !self.gave_up
                && match logic {
                    Logic::Tagged(tagged) => {
                        let tagged = program.get(tagged);
                        let case =
                            find(tagged.tag).map_or(tagged.absent, |at| self.case(&tagged, at));
                        self.node_holds(case, index, is_exact)
                    }
                    Logic::Dependency(rule) => {
                        let rule = program.get(rule);
                        find(rule.trigger).is_none()
                            || program.list(rule.required).all(|name| {
                                self.charge(0, Ok(index.members.len()));
                                !self.gave_up && find(name).is_some()
                            }) && self.node_holds(rule.node, index, is_exact)
                    }
                    _ => {
                        let is_exact = is_exact || is_negative(logic);
                        logic.combine(program, |node| self.node_holds(node, index, is_exact))
                            == Some(true)
                    }
                }
        })
    }

    fn node_holds(&mut self, id: NodeId, index: &Index<'_>, is_exact: bool) -> bool {
        let node = self.program.node(id);
        if id.plain().contains(Types::OBJECT) || !node.possible.contains(Types::OBJECT) {
            return node.possible.contains(Types::OBJECT);
        }
        let rule = node.object.map(|rule| self.program.get(rule));
        let needs_its_text = rule.is_some_and(|rule| {
            rule.unlisted == NodeId::BY_NAME || rule.required.len() > ObjectRule::MASK_BITS
        });
        if needs_its_text || needs_a_value(self.program, &node, Types::OBJECT) {
            return self.reread_holds(id, index.at, index.depth, is_exact);
        }
        self.charge(0, Ok(index.members.len()));
        self.open(|scanner| {
            rule.is_none_or(|rule| scanner.rule_holds(&rule, index, is_exact))
                && scanner.logic_holds(&node, index, is_exact)
        })
        .unwrap_or(false)
    }

    /// Checks a rule in which every member has one schema.
    fn rule_holds(&mut self, rule: &ObjectRule, index: &Index<'_>, is_exact: bool) -> bool {
        let program = self.program;
        let look_up = |member: &Indexed<'_>| {
            rule.members.find(program, member.name, member.words).unwrap_or(rule.stranger())
        };
        let found =
            || index.members.iter().fold(0, |found, member| found | look_up(member).required_bit);
        rule.length.allows(index.members.len())
            && (rule.required_mask == 0 || found() == rule.required_mask)
            && index.members.iter().all(|member| {
                let node = look_up(member).only;
                node == NodeId::ANY
                    || self.reread_holds(node, member.value_at, index.depth + 1, is_exact)
            })
    }

    /// Reads a well-formed value again.
    fn reread_holds(&mut self, node: NodeId, at: usize, depth: u32, is_exact: bool) -> bool {
        let byte = self.text[at];
        if byte == b'"' && node.plain().contains(Types::STRING) {
            return true;
        }
        let holds = self.branch(node, byte, at, depth).is_ok();
        let may_hold_repeats = node != NodeId::NEVER && matches!(byte, b'{' | b'[');
        self.gave_up |=
            !holds && is_exact && may_hold_repeats && self.unambiguous(byte, at, depth).is_err();
        holds
    }
}
