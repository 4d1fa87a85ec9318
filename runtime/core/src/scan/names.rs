//! Tells from the text alone that an ordinary instance has no name in another letter case.

use super::Scanner;
use super::syntax::{self, Progress, token};
use crate::applicable::{Applicable, Nodes, Reach, settle};
use crate::program::{Member, NodeId, Program, Types, Words};
use crate::respelling::is_same_but_for_case;

/// True only if no undeclared name in `text` is a declared one in another case. False is no answer.
pub(crate) fn lacks_case_variants(program: &Program, root: NodeId, text: &[u8]) -> bool {
    let (byte, at) = token(text, 0);
    let mut names = Names { scanner: Scanner::new(program, text), left: 4096 + text.len() };
    names.value(&[root], byte, at, 0).is_ok_and(|end| syntax::is_end(text, end))
        && !names.scanner.gave_up
}

struct Names<'a> {
    scanner: Scanner<'a>,
    /// How many more nodes and declared names may be looked at.
    left: usize,
}

impl Names<'_> {
    fn spend(&mut self, cost: usize, at: usize) -> Result<(), usize> {
        self.left = self.left.checked_sub(cost).ok_or(at)?;
        Ok(())
    }

    fn value(&mut self, nodes: &[NodeId], byte: u8, at: usize, depth: u32) -> Progress {
        // Deeper text is rare, and this way the stack needs no watching.
        const DEEPEST: u32 = 16;
        let (program, text, kind) = (self.scanner.program, self.scanner.text, syntax::kind(byte));
        if nodes.is_empty() || !is_container(byte) {
            return self.scanner.skip_any(byte, at, depth);
        }
        let known = Applicable::of(program, nodes, kind, Reach::Asked);
        self.spend(known.cost, at)?;
        if depth > DEEPEST || !known.leftovers.is_empty() {
            return Err(at);
        }
        if kind == Types::OBJECT {
            return self.object(&known, at, depth);
        }
        let mut index = 0;
        syntax::array(text, at, depth, |byte, at| {
            index += 1;
            if !is_container(byte) {
                return self.scanner.skip_any(byte, at, depth + 1);
            }
            self.spend(known.arrays.len(), at)?;
            self.value(&known.item_schemas(index - 1), byte, at, depth + 1)
        })
    }

    fn object(&mut self, known: &Applicable<'_>, at: usize, depth: u32) -> Progress {
        let (program, text) = (self.scanner.program, self.scanner.text);
        let look_up_cost = known.look_up_cost();
        syntax::members(text, at, depth, |name, byte, at| {
            if name.words == Words::UNUSUAL {
                return Err(at);
            }
            self.spend(look_up_cost, at)?;
            let (mut is_declared, mut nodes) = (false, Nodes::new());
            for rule in known.object_rules() {
                let member = rule.members.find(program, name.raw, name.words);
                is_declared |= member.is_some();
                if is_container(byte) && !rule.patterns.is_empty() {
                    return Err(at);
                } else if is_container(byte) {
                    nodes.push(member.and_then(Member::declared).unwrap_or(rule.additional));
                }
            }
            if !is_declared {
                let name = str::from_utf8(name.raw).map_err(|_| at)?;
                for other in known.names() {
                    self.spend(1, at)?;
                    if is_same_but_for_case(name, other) {
                        return Err(at);
                    }
                }
            }
            if !is_container(byte) {
                return self.scanner.skip(byte, at, depth + 1);
            }
            settle(&mut nodes);
            self.value(&nodes, byte, at, depth + 1)
        })
    }
}

fn is_container(byte: u8) -> bool {
    matches!(byte, b'{' | b'[')
}
