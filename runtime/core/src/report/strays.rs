//! Finds the undeclared members that were meant as declared ones, which an open schema lets by.

use smallvec::SmallVec;

use super::location::{Segment, Trail, printable_pointer, push_name};
use super::outline::{Outline, Rules};
use super::presence::Presence;
use super::slips::{has_known_name, is_slip_for, sole_respelling, wrapper};
use super::violation::{MOST_VIOLATIONS, Violation, Violations};
use super::{parse_text, wording};
use crate::applicable::{Applicable, Nodes, Reach, settle};
use crate::compact::Compact;
use crate::context::Context;
use crate::interpret::Interpreter;
use crate::limit::{Limit, MAX_DEPTH};
use crate::member::Schemas;
use crate::printable::Printable;
use crate::program::{NodeId, Program, Roots, Types};
use crate::respelling::{is_respelling, is_same_but_for_case};
use crate::scan::lacks_case_variants;
use crate::spelling::closest;
use crate::view::{Json, Members, View};

/// What makes an undeclared member a stray.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    /// It is a near miss of a declared name that is absent, or a wrapper around the arguments.
    Misspellings,
    /// It is a declared name in another letter case, which some parsers read as that name.
    CaseVariants,
}

/// Refuses `value` if it has strays.
///
/// # Errors
/// With a violation for each, or for a limit.
pub fn check<J: Json>(
    program: &Program,
    roots: &Roots,
    value: View<'_, J>,
    sought: Sought,
) -> Result<(), Violations> {
    let mut report = Violations::default();
    add(&mut report, program, roots, value, sought);
    if report.is_empty() { Ok(()) } else { Err(report) }
}

/// Refuses `text` if it has case variants.
///
/// # Errors
/// Also if it is malformed, and perhaps if it repeats a key.
pub fn check_case_in_text(program: &Program, roots: &Roots, text: &[u8]) -> Result<(), Violations> {
    if lacks_case_variants(program, roots.written, text) {
        return Ok(());
    }
    check(program, roots, parse_text(program, text)?.view(), Sought::CaseVariants)
}

/// Adds the strays of `value` that `report` does not speak of yet.
pub(crate) fn add<J: Json>(
    report: &mut Violations,
    program: &Program,
    roots: &Roots,
    value: View<'_, J>,
    sought: Sought,
) {
    let (strays, limit) =
        Context::with_enough_stack(|cx| Search::new(program, sought, cx).run(roots.written, value));
    let Ok(strays) = strays else {
        let message = limit.map(wording::limit);
        let message = message.as_deref().unwrap_or("reaches the limit on comparing property names");
        return report.push(Violation::of_whole("limit", message));
    };
    let known = report.len();
    for Stray { mut object, name, meant, .. } in strays {
        push_name(&mut object, &name);
        let path = printable_pointer(object);
        if report.iter().take(known).all(|violation| violation.path() != path) {
            let message = |out: &mut String| match (sought, meant) {
                (_, None) => out.extend(["unknown property", &wording::unwrap(&name)]),
                (Sought::Misspellings, Some(meant)) => {
                    out.extend(["unknown property", &wording::did_you_mean(meant)]);
                }
                (Sought::CaseVariants, Some(meant)) => {
                    out.push_str("unknown property, which differs only in letter case from ");
                    Printable::quoted(meant).append_to(out);
                }
            };
            report.push(Violation::new("misspelling", |_| {}, |out| out.push_str(&path), message));
        }
    }
}

pub(crate) struct Stray<'a> {
    /// The pointer of the object that has it.
    pub object: String,
    pub name: String,
    /// None for a wrapper.
    pub meant: Option<&'a str>,
    /// Whether it is that name, and no other, but for letter case and separators.
    pub is_sole_respelling: bool,
}

/// A limit was reached.
pub(crate) struct TooCostly;

pub(crate) struct Search<'a, 'c> {
    program: &'a Program,
    sought: Sought,
    cx: &'c mut Context,
    /// The search ends once it has found so many.
    pub most: usize,
    found: Vec<Stray<'a>>,
    /// The nodes and declared names that have been looked at, and how many may be.
    spent: usize,
    allowed: usize,
}

impl<'a, 'c> Search<'a, 'c> {
    pub fn new(program: &'a Program, sought: Sought, cx: &'c mut Context) -> Self {
        let most = MOST_VIOLATIONS + 1;
        Self { program, sought, cx, most, found: Vec::new(), spent: 0, allowed: 1 << 22 }
    }

    /// The strays, those of an object before those within it.
    pub fn run<J: Json>(
        mut self,
        root: NodeId,
        value: View<'_, J>,
    ) -> Result<Vec<Stray<'a>>, TooCostly> {
        self.value(&[root], value, &Trail::ROOT, 0)?;
        if self.sought == Sought::Misspellings && self.found.is_empty() {
            self.wrapper(root, value);
        }
        self.spend(0).map(|()| self.found)
    }

    /// Finds a wrapper that holds some of the arguments, as an object or as its text.
    fn wrapper<J: Json>(&mut self, root: NodeId, value: View<'_, J>) {
        let Some((name, inner)) = wrapper(self.program, root, value) else { return };
        let known = &Applicable::of(self.program, &[root], Types::OBJECT, Reach::Wanted);
        let holds_arguments = match inner.view() {
            View::Object(members) => has_known_name::<J>(known, members),
            View::String(text) => serde_json::from_slice::<Compact<'_>>(text.as_bytes()).is_ok_and(
                |held| matches!(held.view(), View::Object(it) if has_known_name::<Compact<'_>>(known, it)),
            ),
            _ => false,
        };
        if holds_arguments && !self.is_provided_for(known, name) {
            let (object, name) = (String::new(), name.to_owned());
            self.found.push(Stray { object, name, meant: None, is_sole_respelling: false });
        }
    }

    fn spend(&mut self, cost: usize) -> Result<(), TooCostly> {
        self.spent += cost;
        if self.spent > self.allowed || self.cx.limit().is_some() { Err(TooCostly) } else { Ok(()) }
    }

    fn value<J: Json>(
        &mut self,
        nodes: &[NodeId],
        value: View<'_, J>,
        path: &Trail<'_>,
        depth: u32,
    ) -> Result<(), TooCostly> {
        const ALLOWED_FOR_EACH: usize = 64;
        if nodes.is_empty() || !is_container(value) || self.found.len() >= self.most {
            return Ok(());
        }
        if depth >= MAX_DEPTH {
            self.cx.reach(Limit::Depth);
        }
        self.allowed += ALLOWED_FOR_EACH;
        let known = self.applicable(nodes, value, depth);
        self.cx.open_guard();
        let outcome = self.spend(known.cost).and_then(|()| match value {
            View::Object(members) => {
                self.allowed += ALLOWED_FOR_EACH * members.count();
                self.object::<J>((nodes, &known), members, path, depth)
            }
            View::Array(items) => (items.iter().map(J::view).enumerate())
                .filter(|&(_, item)| is_container(item))
                .try_for_each(|(index, item)| {
                    self.spend(known.arrays.len())?;
                    let path = &path.then(Segment::Index(index));
                    self.value(&known.item_schemas(index), item, path, depth + 1)
                }),
            _ => Ok(()),
        });
        self.cx.close_guard();
        outcome
    }

    #[inline(never)]
    fn applicable<J: Json>(
        &mut self,
        nodes: &[NodeId],
        value: View<'_, J>,
        depth: u32,
    ) -> Applicable<'a> {
        let (program, kind) = (self.program, value.kind());
        match (self.sought, value) {
            (Sought::CaseVariants, _) => Applicable::of(program, nodes, kind, Reach::Asked),
            (Sought::Misspellings, View::Object(members)) => {
                let is_ruled_out = &mut |node| self.has_another_tag::<J>(node, members, depth);
                Applicable::of(program, nodes, kind, Reach::Unless(is_ruled_out))
            }
            (Sought::Misspellings, _) => Applicable::of(program, nodes, kind, Reach::Wanted),
        }
    }

    /// Whether `node` lists the values of some member, and the object has another.
    fn has_another_tag<J: Json>(&mut self, node: NodeId, members: &J::Members, depth: u32) -> bool {
        let (program, mut rules) = (self.program, Rules::new());
        Outline::new(program, &mut self.spent).rules(node, false, &mut rules);
        if self.spend(rules.len() * members.count()).is_err() {
            return true;
        }
        let scalars = || members.each().filter(|(_, value)| !is_container(value.view()));
        rules.into_iter().any(|rule| {
            scalars().any(|(name, value)| {
                program.get(rule).property(program, name).is_some_and(|node| {
                    let unlisted = Outline::new(program, &mut self.spent).unlisted_types(node);
                    Types::NULL.contains(unlisted)
                        && !Interpreter { program }.child_holds(node, value, self.cx, depth)
                })
            })
        })
    }

    fn object<J: Json>(
        &mut self,
        (schemas, known): (&[NodeId], &Applicable<'a>),
        members: &J::Members,
        path: &Trail<'_>,
        depth: u32,
    ) -> Result<(), TooCostly> {
        self.spend(known.look_up_cost() * members.count())?;
        let mut notable: SmallVec<[_; 4]> = (members.each())
            .map(|(name, value)| (name, value, known.declares(name)))
            .filter(|&(_, value, is_declared)| !is_declared || is_container(value.view()))
            .collect();
        // The map's own order depends on `serde_json`'s features.
        notable.sort_unstable_by_key(|&(name, ..)| name);
        for &(name, ..) in notable.iter().filter(|(.., is_declared)| !is_declared) {
            if self.found.len() < self.most {
                self.undeclared::<J>((schemas, known), name, members, path)?;
            }
        }
        for &(name, value, _) in notable.iter().filter(|(_, it, _)| is_container(it.view())) {
            let mut nodes = Nodes::from_slice(&known.leftovers);
            for rule in known.object_rules() {
                self.spend(rule.patterns.len())?;
                let declared = rule.property(self.program, name);
                let mut schemas = Schemas::new(self.program, &rule, name, declared);
                nodes.extend(std::iter::from_fn(|| schemas.next(self.cx)).map(|(_, node)| node));
            }
            settle(&mut nodes);
            self.value(&nodes, value.view(), &path.then(Segment::Name(name)), depth + 1)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn undeclared<J: Json>(
        &mut self,
        (schemas, known): (&[NodeId], &Applicable<'a>),
        name: &str,
        members: &J::Members,
        path: &Trail<'_>,
    ) -> Result<(), TooCostly> {
        self.spend(known.name_count())?;
        let meant = match self.sought {
            Sought::CaseVariants => known.names().find(|other| is_same_but_for_case(name, other)),
            Sought::Misspellings => self.misspelled::<J>((schemas, known), name, members),
        };
        if meant.is_none() {
            return Ok(());
        }
        let (object, is_sole_respelling) =
            (path.pointer(), sole_respelling(name, known.names()) == meant);
        self.spend(object.len())?;
        self.found.push(Stray { object, name: name.to_owned(), meant, is_sole_respelling });
        Ok(())
    }

    /// The absent name that `name` is a near miss of. One that a pattern provides for is none.
    fn misspelled<J: Json>(
        &mut self,
        (schemas, known): (&[NodeId], &Applicable<'a>),
        name: &str,
        members: &J::Members,
    ) -> Option<&'a str> {
        let program = self.program;
        let is_near = |other: &&str| is_slip_for(name, other);
        let is_allowed = |other: &&str| {
            let mut presence = Presence::<J>::new(program, self.cx, members, (other, Some(name)));
            let is_allowed =
                !members.has(other) && !schemas.iter().all(|&it| presence.objects(it, true));
            self.spent += presence.spent;
            is_allowed
        };
        let mut near: SmallVec<[_; 2]> = known.names().filter(is_near).filter(is_allowed).collect();
        near.sort_unstable();
        let respelled = near.iter().copied().find(|other| is_respelling(name, other));
        let meant = respelled.or_else(|| closest(name, near))?;
        (!self.is_provided_for(known, name)).then_some(meant)
    }

    /// Whether a pattern of `patternProperties` allows `name`.
    fn is_provided_for(&mut self, known: &Applicable<'a>, name: &str) -> bool {
        let program = self.program;
        let mut patterns = known.object_rules().flat_map(|rule| program.list(rule.patterns));
        patterns.any(|entry| {
            entry.node != NodeId::NEVER && self.cx.matches(program.code(entry.pattern), name)
        })
    }
}

fn is_container<J: Json>(value: View<'_, J>) -> bool {
    matches!(value, View::Array(_) | View::Object(_))
}
