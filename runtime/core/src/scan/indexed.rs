//! Applies many nodes to one object, having read it once and noted where its members are.
//!
//! Such nodes mostly ask which members there are, or look at one or two of them, so each costs a
//! few look-ups instead of another pass over the text.

use smallvec::SmallVec;

use super::Scanner;
use super::logic::is_negative;
use super::syntax::{self, Name, Progress};
use crate::program::{At, Clause, List, Logic, NodeId, ObjectRule, Program, Text, Types, Words};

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
    fn find(&self, name: &[u8], words: Words) -> Option<usize> {
        let is_it = |member: &&Indexed<'_>| {
            member.words == words
                && member.name.len() == name.len()
                && (name.len() <= 16 || member.name == name)
        };
        self.members.iter().find(is_it).map(|member| member.value_at)
    }

    #[inline(never)]
    fn find_text(&self, program: &Program, name: Text) -> Option<usize> {
        let name = program.text(name).as_bytes();
        self.find(name, Words::of(name))
    }

    fn has_repeats(&mut self) -> bool {
        const CHEAPER_THAN_SORTING: usize = 16;
        let is_same = |left: &Indexed<'_>, right: &Indexed<'_>| {
            left.words == right.words && left.name == right.name
        };
        let members = &mut self.members[..];
        if members.iter().fold(0, |bits, member| bits | member.words.bit()).count_ones() as usize
            == members.len()
        {
            return false;
        }
        if members.len() <= CHEAPER_THAN_SORTING {
            return (1..members.len()).any(|later| {
                members[..later].iter().any(|earlier| is_same(earlier, &members[later]))
            });
        }
        members.sort_unstable_by_key(|member| (member.words.head, member.name));
        members.windows(2).any(|pair| is_same(&pair[0], &pair[1]))
    }
}

impl<'a> Scanner<'a> {
    /// Reads the object at `at` under a node that has logic.
    #[inline(never)]
    pub(super) fn indexed(&mut self, id: NodeId, at: usize, depth: u32) -> Progress {
        let (node, text) = (self.program.node(id), self.text);
        let (mut index, mut is_unusual) = (Index { members: SmallVec::new(), at, depth }, false);
        let mut add = |name: Name<'a>, value_at| {
            is_unusual |= name.words == Words::UNUSUAL;
            index.members.push(Indexed { name: name.raw, words: name.words, value_at });
        };
        let end = match node.object {
            Some(rule) => self.object(rule, at, depth, add)?,
            None => syntax::members(text, at, depth, |name, byte, at| {
                add(name, at);
                self.skip_any(byte, at, depth + 1)
            })?,
        };
        if is_unusual || index.has_repeats() {
            return self.interpret_parsed(id, at, depth);
        }
        if self.clauses_hold(node.logic, &index, false) { Ok(end) } else { Err(end) }
    }

    /// If `is_exact`, a failure must hold for every reading of the text, and not just for one.
    #[inline(never)]
    fn clauses_hold(&mut self, clauses: List<Clause>, index: &Index<'_>, is_exact: bool) -> bool {
        for logic in Clause::each_for(self.program, clauses, Types::OBJECT) {
            if !self.logic_holds(logic, index, is_exact) {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn logic_holds(&mut self, at: At<Logic>, index: &Index<'_>, is_exact: bool) -> bool {
        let program = self.program;
        self.charge(0, Ok(index.members.len()));
        match program.get(at) {
            _ if self.gave_up => false,
            Logic::Tagged(place) => {
                let tagged = program.get(place);
                let case = index
                    .find_text(program, tagged.tag)
                    .map_or(tagged.absent, |at| self.case(place, at));
                self.node_holds(case, index, is_exact)
            }
            Logic::Dependency(rule) => {
                let rule = program.get(rule);
                index.find_text(program, rule.trigger).is_none()
                    || program.list(rule.required).all(|name| {
                        self.charge(0, Ok(index.members.len()));
                        !self.gave_up && index.find_text(program, name).is_some()
                    }) && self.node_holds(rule.node, index, is_exact)
            }
            logic => {
                let is_exact = is_exact || is_negative(logic);
                logic.combine(program, move |node| self.node_holds(node, index, is_exact))
                    == Some(true)
            }
        }
    }

    #[inline(never)]
    fn node_holds(&mut self, id: NodeId, index: &Index<'_>, is_exact: bool) -> bool {
        let Some(rule) =
            id.object().map(|rule| self.program.get(rule)).filter(|rule| rule.is_sparse)
        else {
            return self.whole_node_holds(id, index, is_exact);
        };
        self.charge(0, Ok(index.members.len()));
        for entry in self.program.list(rule.members.entries) {
            let holds = match index.find(self.program.text(entry.name).as_bytes(), entry.words) {
                Some(at) => self.reread_holds(entry.value.only, at, index.depth + 1, is_exact),
                None => entry.value.required_bit == 0,
            };
            if !holds {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn whole_node_holds(&mut self, id: NodeId, index: &Index<'_>, is_exact: bool) -> bool {
        let node = self.program.node(id);
        if id.plain().contains(Types::OBJECT) || !node.possible.contains(Types::OBJECT) {
            return node.possible.contains(Types::OBJECT);
        }
        let rule = node.object.map(|rule| self.program.get(rule));
        let needs_its_text = rule.is_some_and(|rule| {
            rule.unlisted == NodeId::BY_NAME || rule.required.len() > ObjectRule::MASK_BITS
        });
        if needs_its_text || node.needs_parsing.contains(Types::OBJECT) {
            return self.reread_holds(id, index.at, index.depth, is_exact);
        }
        self.charge(0, Ok(index.members.len()));
        self.open(|scanner| {
            node.object.is_none_or(|rule| scanner.rule_holds(rule, index, is_exact))
                && scanner.clauses_hold(node.logic, index, is_exact)
        })
        .unwrap_or(false)
    }

    /// Checks a rule in which every member has one schema.
    #[inline(never)]
    fn rule_holds(&mut self, rule: At<ObjectRule>, index: &Index<'_>, is_exact: bool) -> bool {
        let (program, rule) = (self.program, self.program.get(rule));
        let look_up = |member: &Indexed<'_>| {
            rule.members.find(program, member.name, member.words).unwrap_or(rule.stranger())
        };
        let found =
            || index.members.iter().fold(0, |found, member| found | look_up(member).required_bit);
        rule.length.allows(index.members.len())
            && (rule.required_mask == 0 || found() == rule.required_mask)
            && index.members.iter().all(|member| {
                self.reread_holds(look_up(member).only, member.value_at, index.depth + 1, is_exact)
            })
    }

    /// Reads a well-formed value again.
    fn reread_holds(&mut self, node: NodeId, at: usize, depth: u32, is_exact: bool) -> bool {
        let byte = self.text[at];
        if node == NodeId::ANY || byte == b'"' && node.plain().contains(Types::STRING) {
            return true;
        }
        let holds = self.branch(node, byte, at, depth).is_ok();
        let may_hold_repeats = node != NodeId::NEVER && matches!(byte, b'{' | b'[');
        self.gave_up |= !holds && is_exact && may_hold_repeats && !self.is_unambiguous(at, depth);
        holds
    }
}
