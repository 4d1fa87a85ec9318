//! Applies many nodes to one object, having read it once and noted where its members are.
//!
//! Such nodes mostly ask which members there are, or look at one or two of them, so each costs a
//! few look-ups instead of another pass over the text.

use smallvec::SmallVec;

use super::Scanner;
use super::logic::{is_negative, needs_a_value};
use super::string::Literal;
use super::syntax::Step;
use crate::program::{Logic, Member, Node, NodeId, ObjectRule, Types, Words};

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
    pub(super) fn indexed(&mut self, node: &Node<'_>, at: usize, depth: u32) -> Step {
        let text = self.text;
        let (mut index, mut has_escapes) = (Index { members: SmallVec::new(), at, depth }, false);
        let add = |name: Literal, value_at| {
            has_escapes |= name.has_escapes;
            index.members.push(Indexed { name: name.raw(text), words: name.words(text), value_at });
        };
        let end = self.object(node.object.unwrap_or(&ObjectRule::ANY), at, depth, add)?;
        if has_escapes || index.has_repeats() {
            return self.parsed(node, b'{', at, depth);
        }
        if self.logic_holds(node, &index, false) { Ok(end) } else { Err(end) }
    }

    /// If `is_exact`, a failure must hold for every reading of the text, and not just for one.
    fn logic_holds(&mut self, node: &Node<'_>, index: &Index<'_>, is_exact: bool) -> bool {
        node.logic.iter().filter(|logic| logic.scope().contains(Types::OBJECT)).all(|logic| {
            self.charge(0, Ok(index.members.len()));
            !self.gave_up
                && match *logic {
                    Logic::Tagged(tagged) => {
                        let case = index
                            .find(tagged.tag)
                            .map_or(tagged.absent, |at| self.case(tagged, at));
                        self.node_holds(case, index, is_exact)
                    }
                    Logic::Dependency(rule) => {
                        index.find(rule.trigger).is_none()
                            || rule.required.iter().all(|name| {
                                self.charge(0, Ok(index.members.len()));
                                !self.gave_up && index.find(name).is_some()
                            }) && self.node_holds(rule.node, index, is_exact)
                    }
                    _ => {
                        logic.combine(|node| {
                            self.node_holds(node, index, is_exact || is_negative(logic))
                        }) == Some(true)
                    }
                }
        })
    }

    fn node_holds(&mut self, id: NodeId, index: &Index<'_>, is_exact: bool) -> bool {
        let node = &self.nodes[id.index()];
        if id.plain().contains(Types::OBJECT) || !node.types.contains(Types::OBJECT) {
            return node.types.contains(Types::OBJECT);
        }
        let rule = node.object.unwrap_or(&ObjectRule::ANY);
        let is_by_name = rule.patterns.is_empty()
            && rule.names == NodeId::ANY
            && rule.required_beyond_mask().is_empty();
        if !is_by_name || needs_a_value(node, Types::OBJECT) {
            return self.reread_holds(id, index.at, index.depth, is_exact);
        }
        self.charge(0, Ok(index.members.len()));
        self.open(|scanner| {
            (node.object.is_none() || scanner.rule_holds(rule, index, is_exact))
                && scanner.logic_holds(node, index, is_exact)
        })
        .unwrap_or(false)
    }

    fn rule_holds(&mut self, rule: &ObjectRule<'_>, index: &Index<'_>, is_exact: bool) -> bool {
        let look_up = |member: &Indexed<'_>| {
            rule.members.find(member.name, member.words).unwrap_or(&Member::UNKNOWN)
        };
        let found =
            || index.members.iter().fold(0, |found, member| found | look_up(member).required_bit);
        rule.allows_length(index.members.len())
            && (rule.required.is_empty() || found() == rule.required_mask())
            && index.members.iter().all(|member| {
                let node = look_up(member).node.unwrap_or(rule.additional);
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
