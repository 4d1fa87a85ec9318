//! Chooses the branch of a failing `anyOf` or `oneOf` that the caller meant: by tag, then by type,
//! then as the closest match.

use smallvec::SmallVec;

use super::bulk::{MOST_SPENT, VALUES_TO_A_NODE, bulk, is_bulky};
use super::explain::{Explainer, Site};
use super::fault::{Fault, distinct};
use super::location::Segment;
use super::outline::Rules;
use crate::program::{List, NodeId, Types};
use crate::view::{Json, Members, View};

/// How far a value is from satisfying a schema.
#[derive(Clone, Copy, Default)]
pub(super) struct Distance<'a> {
    weight: u64,
    /// How many faults of the value, and faulty children, make up the weight.
    pub faults: u32,
    /// The fault, if there is only one and it lies with the value itself.
    sole: Option<Fault<'a>>,
}

impl<'a> Distance<'a> {
    const FAULT: u64 = 1 << 20;

    pub fn of(fault: Fault<'a>) -> Self {
        Self { sole: Some(fault), ..Self::weight_of(&fault) }
    }

    pub fn weight_of(fault: &Fault<'_>) -> Self {
        let is_another_thing =
            matches!(fault, Fault::Type(_) | Fault::Unlisted { .. } | Fault::Forbidden);
        Self { weight: Self::FAULT << u8::from(is_another_thing), faults: 1, sole: None }
    }

    /// Its weight without that of so many missing properties.
    pub fn besides(self, missing: usize) -> u64 {
        self.weight.saturating_sub(missing as u64 * Self::FAULT)
    }

    pub fn add(&mut self, other: Self) {
        if other.weight > 0 {
            self.sole = other.sole.filter(|_| self.weight == 0);
            self.weight = self.weight.saturating_add(other.weight);
            self.faults = self.faults.saturating_add(other.faults);
        }
    }

    /// The deeper a fault lies, the more of the value was right.
    pub fn seen_from_parent(self) -> Self {
        Self {
            weight: self.weight.min(4 * Self::FAULT).div_ceil(3),
            faults: self.faults.min(1),
            sole: None,
        }
    }
}

/// More than a message has room for.
pub(super) const MOST_ALTERNATIVES: usize = 64;

/// With more branches than this, it is worth measuring a value before reading it once for each.
pub(super) const FEW_BRANCHES: usize = 8;

/// A branch, with its position in the union.
pub(super) type Branch = (usize, NodeId);
pub(super) type Branches = SmallVec<[Branch; 8]>;

impl<'a> Explainer<'a> {
    /// Explains `oneOf` if the union `is_exclusive`, and else `anyOf`.
    pub fn union<J: Json>(
        &mut self,
        branches: List<NodeId>,
        is_exclusive: bool,
        site: &Site<'a, '_, J>,
    ) {
        let (keyword, wanted) = if is_exclusive { ("oneOf", 2) } else { ("anyOf", 1) };
        let site = &Site { schema: &site.schema.then(Segment::Keyword(keyword)), ..*site };
        let each = self.program.list(branches).enumerate();
        let is_costly = branches.len() > FEW_BRANCHES && is_bulky(site.value);
        let mut matches = each
            .filter(|&(_, branch)| {
                !(is_costly && self.is_ruled_out(branch, site)) && self.holds(branch, site)
            })
            .map(|(index, _)| index)
            .take(wanted);
        match (matches.next(), matches.next()) {
            _ if self.check_limit(site) => {}
            (Some(first), Some(second)) => self.ambiguous(branches, (first, second), site),
            (Some(_), None) => {}
            (None, _) if self.spent > MOST_SPENT => self.state(site, &Fault::NoBranch),
            (None, _) => {
                // One branch of `oneOf` excludes a value that another has too.
                let overlaps = u32::from(is_exclusive && !matches!(site.value, View::Object(_)));
                self.overlaps += overlaps;
                self.no_branch_matches(branches, site);
                self.overlaps -= overlaps;
            }
        }
    }

    /// Whether an object fails `branch` for a reason that shows without reading its bulky members.
    /// The verdict went straight to a branch by its tag, so a report must not read them for each.
    #[cold]
    fn is_ruled_out<J: Json>(&mut self, branch: NodeId, site: &Site<'a, '_, J>) -> bool {
        let (program, View::Object(members)) = (self.program, site.value) else { return false };
        self.rules(branch, false).into_iter().map(|rule| program.get(rule)).any(|rule| {
            program.list(rule.required).any(|name| !members.has(program.text(name)))
                || rule.properties(program).any(|(name, node)| {
                    members.member(name).is_some_and(|value| {
                        (!is_bulky(value.view()) || self.outline().list(node, &mut Vec::new()))
                            && !self.interpreter().child_holds(node, value, self.cx, site.depth)
                    })
                })
        })
    }

    fn no_branch_matches<J: Json>(&mut self, branches: List<NodeId>, site: &Site<'a, '_, J>) {
        let (program, mut values) = (self.program, Vec::new());
        if program.list(branches).all(|branch| self.outline().list(branch, &mut values))
            && branches.len() > 1
            && !values.is_empty()
        {
            let values = distinct(values);
            // A listed value can still break some other keyword of its branch.
            if !values.iter().any(|value| value.equals(program, site.value)) {
                return self.state(site, &Fault::unlisted(&values));
            }
        }
        let mut expected = Types::NONE;
        let (mut candidates, mut others) = (Branches::new(), SmallVec::<[_; 8]>::new());
        for (index, branch) in program.list(branches).enumerate() {
            let types = self.outline().types(branch);
            expected = expected.or(types);
            if types.intersects(site.value.kind()) {
                candidates.push((index, branch));
            } else {
                others.push(branch);
            }
        }
        match (&candidates[..], site.value) {
            ([], _) if expected == Types::NONE => self.state(site, &Fault::NoBranch),
            ([], _) => self.no_branch_has_its_type(&others, expected, site),
            ([_, _, ..], View::Object(members)) => {
                self.choose_object((candidates, &others), members, site);
            }
            (_, View::Object(_) | View::Array(_))
                if others.is_empty() || self.has_begun(&candidates, site) =>
            {
                self.closest(&candidates, &[], site);
            }
            _ => {
                let advice = self.on_other_branches(&others, site);
                self.advising(advice, |this| this.closest(&candidates, &[], site));
            }
        }
    }

    /// Whether a container may be meant for the `candidates`, and not for a branch of another type.
    /// If not, its first fault is its own, and none of a member or an item.
    fn has_begun<J: Json>(&mut self, candidates: &[Branch], site: &Site<'a, '_, J>) -> bool {
        match (candidates, site.value) {
            (_, View::Array(items)) => !items.is_empty(),
            (_, View::Object(members)) if members.count() == 0 => false,
            (&[(_, node)], View::Object(members)) if self.trial.is_none() => {
                self.known_members::<J>(node, members) > 0
                    || !matches!(self.distance(node, site).sole, Some(Fault::Missing(name))
                        if self.misspelling_of(self.program.text(name), node, site).is_none())
            }
            _ => true,
        }
    }

    fn choose_object<J: Json>(
        &mut self,
        (mut candidates, others): (Branches, &[NodeId]),
        members: &'a J::Members,
        site: &Site<'a, '_, J>,
    ) {
        let mut missing_tag = None;
        for tag in self.tags(&candidates) {
            let is_in_play = |branch: &Branch| candidates.binary_search(branch).is_ok();
            let users: Vec<_> = tag.users.iter().filter(|(branch, _)| is_in_play(branch)).collect();
            let is_shared = users.len() == candidates.len();
            let Some(value) = members.member(tag.name) else {
                missing_tag = missing_tag.or(Some(tag).filter(|_| is_shared));
                continue;
            };
            let member = &Site {
                value: value.view(),
                path: &site.path.then(Segment::Name(tag.name)),
                depth: site.depth + 1,
                node: NodeId::ANY,
                outer: Some(site),
                ..*site
            };
            let chosen: Branches = users
                .iter()
                .filter(|(_, node)| self.holds(*node, member))
                .map(|user| user.0)
                .collect();
            if !chosen.is_empty() {
                candidates = chosen;
            } else if is_shared && users.len() == tag.users.len() {
                let values = self.tag_values(&tag, site);
                return self.state(member, &Fault::unlisted(&values));
            }
        }
        if let Some(keys) = self.mixed_variants(&candidates, site) {
            return self.state(site, &Fault::AllOfVariants(&keys));
        }
        // The branch that knows the most of the members is the likeliest.
        keep_best(&mut candidates, |node| self.known_members::<J>(node, members));
        if candidates.len() > 1 && self.trial.is_none() {
            keep_best(&mut candidates, |node| {
                let missing = self.missing(node, site).into_iter();
                missing.filter(|name| self.misspelling_of(name, node, site).is_some()).count()
            });
        }
        match missing_tag {
            Some(tag)
                if candidates.len() > 1
                    && candidates.iter().all(|&(_, node)| self.requires(node, tag.name)) =>
            {
                self.missing_tag(&tag, site);
            }
            _ => self.closest(&candidates, others, site),
        }
    }

    pub fn rules(&mut self, node: NodeId, optional: bool) -> Rules {
        let mut rules = Rules::new();
        self.outline().rules(node, optional, &mut rules);
        rules
    }

    fn requires(&mut self, node: NodeId, name: &str) -> bool {
        let program = self.program;
        let mut required = self
            .rules(node, false)
            .into_iter()
            .flat_map(|rule| program.list(program.get(rule).required));
        required.any(|required| program.text(required) == name)
    }

    fn known_members<J: Json>(&mut self, node: NodeId, members: &J::Members) -> usize {
        let (program, rules) = (self.program, self.rules(node, true));
        let is_known =
            |name| rules.iter().any(|&rule| program.get(rule).members.get(program, name).is_some());
        self.spent += members.count() * rules.len() / VALUES_TO_A_NODE;
        members.each().filter(|&(name, _)| is_known(name)).count()
    }

    /// Explains the nearest candidate. Where several are one plain fault away, it names them all.
    fn closest<J: Json>(
        &mut self,
        candidates: &[Branch],
        others: &[NodeId],
        site: &Site<'a, '_, J>,
    ) {
        if let [only] = *candidates {
            return self.branch(only, site);
        }
        if candidates.len() > FEW_BRANCHES {
            let values = bulk(site.value, MOST_SPENT * VALUES_TO_A_NODE);
            self.spent +=
                (values / VALUES_TO_A_NODE).saturating_mul(candidates.len()).min(MOST_SPENT);
            if self.spent > MOST_SPENT {
                return self.state(site, &Fault::NoBranch);
            }
        }
        let distances: SmallVec<[_; 4]> =
            candidates.iter().map(|&(_, node)| self.distance(node, site)).collect();
        let Some((nearest, &branch)) =
            distances.iter().zip(candidates).min_by_key(|(distance, _)| distance.weight)
        else {
            return;
        };
        if let Some(total) = &mut self.trial {
            return total.add(*nearest);
        }
        let rivals = || candidates.iter().zip(&distances).take(MOST_ALTERNATIVES);
        let Some(branch) = self.lacking((branch, *nearest), rivals(), others, site) else { return };
        let mut soles = SmallVec::<[_; 4]>::new();
        for sole in rivals().filter_map(|(_, distance)| distance.sole) {
            if !soles.contains(&sole) {
                soles.push(sole);
            }
        }
        soles.retain(|sole| match *sole {
            Fault::Missing(name) => self.may_add(self.program.text(name), None, site),
            _ => true,
        });
        if nearest.sole.is_some() && soles.len() > 1 {
            self.either(&soles, site);
        } else {
            self.branch(branch, site);
        }
    }

    #[inline]
    pub fn branch<J: Json>(&mut self, (index, node): Branch, site: &Site<'a, '_, J>) {
        self.beneath(node, &Site { node, outer: Some(site), ..*site }, &[Segment::Index(index)]);
    }

    /// Walks `node` as a trial.
    pub fn distance<J: Json>(&mut self, node: NodeId, site: &Site<'a, '_, J>) -> Distance<'a> {
        let outer = self.trial.replace(Distance::default());
        self.node(node, site);
        std::mem::replace(&mut self.trial, outer).unwrap_or_default()
    }
}

/// Keeps the `candidates` that have the highest `score`.
fn keep_best(candidates: &mut Branches, mut score: impl FnMut(NodeId) -> usize) {
    let scores: SmallVec<[_; 8]> = candidates.iter().map(|&(_, node)| score(node)).collect();
    let best = scores.iter().copied().max();
    let mut scores = scores.into_iter();
    candidates.retain(|_| scores.next() == best);
}
