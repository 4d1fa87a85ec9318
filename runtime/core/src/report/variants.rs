//! Names the branches of a union, so that none is hidden from the caller.

use smallvec::SmallVec;

use super::advice::Postscript;
use super::explain::{Explainer, Site};
use super::fault::{Fault, distinct};
use super::tags::Tag;
use super::union::{Branch, Branches, Distance, FEW_BRANCHES};
use super::wording::{self, Objects};
use crate::applicable::{Applicable, Reach};
use crate::program::{Const, List, NodeId, Types};
use crate::view::{Json, Members, View};

/// The properties that set one branch apart.
type Keys<'a> = Vec<&'a str>;

impl<'a> Explainer<'a> {
    /// The names that `branch` requires.
    fn required(&mut self, branch: NodeId) -> Keys<'a> {
        const MORE_THAN_SHOWN: usize = 128;
        let (program, mut names) = (self.program, Keys::new());
        let rules = self.rules(branch, false);
        let all = rules.into_iter().flat_map(|rule| program.list(program.get(rule).required));
        for name in all.take(MORE_THAN_SHOWN).map(|name| program.text(name)) {
            self.spent += 1;
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The names that `branch` requires and the object at `site` lacks.
    pub fn missing<J: Json>(&mut self, branch: NodeId, site: &Site<'a, '_, J>) -> Keys<'a> {
        let View::Object(members) = site.value else { return Keys::new() };
        let mut names = self.required(branch);
        names.retain(|name| !members.has(name));
        names
    }

    /// For each of the `branches`, the names that it alone requires. None if one has no such name.
    fn keys(&mut self, branches: &[Branch]) -> Option<Vec<Keys<'a>>> {
        const MOST_NAMED: usize = 16;
        if !(2..=MOST_NAMED).contains(&branches.len()) {
            return None;
        }
        let required: Vec<_> = branches.iter().map(|branch| self.required(branch.1)).collect();
        let is_own = |name: &&str| required.iter().filter(|it| it.contains(name)).count() == 1;
        let own =
            required.iter().map(|names| names.iter().copied().filter(is_own).collect::<Keys<'a>>());
        own.map(|keys| Some(keys).filter(|keys| !keys.is_empty())).collect()
    }

    /// What the `branches` take: any value of some types, and the listed values beside those.
    fn offers<J: Json>(
        &mut self,
        branches: &[NodeId],
        site: &Site<'a, '_, J>,
    ) -> (Types, Vec<Const>) {
        let types = (branches.iter())
            .fold(Types::NONE, |all, &branch| all.or(self.outline().unlisted_types(branch)));
        let applicable = Applicable::of(self.program, branches, Types::ALL, Reach::Wanted);
        let listed = applicable.listed().inspect(|_| self.spent += 1);
        let listed = distinct(listed.filter(|value| !types.contains(value.kind())).collect());
        (self.allowed_types(types, site), self.allowed_values(listed, site))
    }

    /// States that the value at `site` has none of the types, `expected`, that the `branches` take.
    pub fn no_branch_has_its_type<J: Json>(
        &mut self,
        branches: &[NodeId],
        expected: Types,
        site: &Site<'a, '_, J>,
    ) {
        let plain = branches.iter().fold(Types::NONE, |all, branch| all.or(branch.plain()));
        let may_list = |&branch: &NodeId| {
            branch.object().is_none()
                && branch.array().is_none()
                && branch.range().is_none()
                && branch.plain() == Types::NONE
        };
        if self.trial.is_some() || plain == expected || !branches.iter().any(may_list) {
            return self.state(site, &Fault::Type(expected));
        }
        match self.offers(branches, site) {
            (Types::NONE, values) if values.is_empty() => self.state(site, &Fault::Type(expected)),
            (types, values) => self.state(site, &Fault::TypeOrListed { types, values: &values }),
        }
    }

    /// The advice that names the `others`, which are the branches for other types of value.
    pub fn on_other_branches<J: Json>(
        &mut self,
        others: &[NodeId],
        site: &Site<'a, '_, J>,
    ) -> Option<Postscript> {
        // Nearly every optional may be null, which is seldom what a caller is after.
        if self.trial.is_some()
            || others.iter().all(|it| self.outline().types(*it).without(Types::NULL) == Types::NONE)
        {
            return None;
        }
        let (types, mut values) = self.offers(others, site);
        let types = types.without(Types::NULL);
        values.retain(|value| *value != Const::Null);
        let is_object = |branch: &Branch| self.outline().types(branch.1).contains(Types::OBJECT);
        let objects: Branches = others.iter().copied().enumerate().filter(is_object).collect();
        let is_shared = |tag: &Tag<'_>| objects.len() > 1 && tag.users.len() == objects.len();
        let objects = match self.tags(&objects).into_iter().find(is_shared) {
            Some(tag) => Objects::Tagged(tag.name, tag.values),
            None => self.keys(&objects).map_or(Objects::Unnamed, Objects::Keyed),
        };
        (types != Types::NONE || !values.is_empty()).then(|| {
            let sent = self.sent(site);
            wording::otherwise(self.program, (types, &values), &objects, sent).into()
        })
    }

    /// Explains a value that matches the `first` and the `second` branch of `oneOf`, and maybe more.
    #[cold]
    pub fn ambiguous<J: Json>(
        &mut self,
        branches: List<NodeId>,
        (first, second): (usize, usize),
        site: &Site<'a, '_, J>,
    ) {
        if let (View::Object(members), None) = (site.value, self.trial) {
            let (interpreter, is_few) = (self.interpreter(), branches.len() <= FEW_BRANCHES);
            let mut holds =
                |node| interpreter.holds(node, &site.value, &mut self.aside, site.depth);
            let matched: Branches = (self.program.list(branches).enumerate())
                .filter(|&(at, node)| {
                    at == first || at == second || at > second && is_few && holds(node)
                })
                .collect();
            if let Some(keys) = self.keys(&matched) {
                return self.state(site, &Fault::AllOfVariants(&keys));
            }
            let is_lacking =
                |tag: &Tag<'_>| tag.users.len() == matched.len() && !members.has(tag.name);
            if let Some(tag) = self.tags(&matched).into_iter().find(is_lacking) {
                return self.missing_tag(&tag, site);
            }
        }
        self.state(site, &Fault::Ambiguous(first, second));
    }

    /// States that mending any of the `faults` would do. Their lists of values become one.
    #[inline(never)]
    pub fn either<J: Json>(&mut self, faults: &[Fault<'a>], site: &Site<'a, '_, J>) {
        let (program, mut listed, mut first) = (self.program, Vec::new(), None);
        let mut kept = SmallVec::<[Fault<'_>; 4]>::new();
        for &fault in faults {
            match fault {
                Fault::Unlisted { values, .. } => {
                    first.get_or_insert(kept.len());
                    listed.extend(values.iter(program));
                }
                _ => kept.push(fault),
            }
        }
        self.spent += listed.len();
        let (listed, mut kept) = (self.allowed_values(distinct(listed), site), kept.into_vec());
        if let Some(position) = first.filter(|_| !listed.is_empty() || kept.is_empty()) {
            kept.insert(position, Fault::unlisted(&listed));
        }
        self.state(site, &Fault::Either(&kept));
    }

    /// Explains an object that lacks properties of the `nearest` branch, if some rivals are as near
    /// but for other properties. Otherwise gives the branch to explain.
    #[inline(never)]
    pub fn lacking<'r, J: Json>(
        &mut self,
        nearest: (Branch, Distance<'a>),
        rivals: impl Iterator<Item = (&'r Branch, &'r Distance<'a>)>,
        others: &[NodeId],
        site: &Site<'a, '_, J>,
    ) -> Option<Branch>
    where
        'a: 'r,
    {
        let missing = self.missing(nearest.0.1, site);
        if missing.is_empty() {
            return Some(nearest.0);
        }
        let least = nearest.1.besides(missing.len());
        let (mut variants, mut chosen) = (Vec::<Keys<'a>>::new(), None);
        for (&branch, distance) in rivals {
            let missing = self.missing(branch.1, site);
            let adds_to =
                |fewer: &Keys<'_>, more: &Keys<'_>| fewer.iter().all(|it| more.contains(it));
            if !missing.is_empty()
                && distance.besides(missing.len()) <= least
                && !variants.iter().any(|known| adds_to(known, &missing))
                && missing.iter().all(|name| self.may_add(name, None, site))
            {
                variants.retain(|known| !adds_to(&missing, known));
                variants.push(missing);
                chosen = Some(branch).filter(|_| variants.len() == 1).or(chosen);
            }
        }
        if variants.len() < 2 {
            return chosen.or(Some(nearest.0));
        }
        let advice = self.on_other_branches(others, site);
        self.advising(advice, |this| this.state(site, &Fault::NoVariant(&variants)));
        if least > 0 {
            self.has_heard_choices = Some(site.address);
            let outer = self.has_heard_missing.replace(site.address);
            self.branch(nearest.0, site);
            self.has_heard_missing = outer;
        }
        None
    }

    /// The keys of the `candidates` that the object at `site` has, if it has those of several and
    /// each of these forbids another's.
    pub fn mixed_variants<J: Json>(
        &mut self,
        candidates: &[Branch],
        site: &Site<'a, '_, J>,
    ) -> Option<Vec<Keys<'a>>> {
        let (View::Object(members), None) = (site.value, self.trial) else { return None };
        let mut begun: Vec<_> = self.keys(candidates)?.into_iter().zip(candidates).collect();
        begun.retain(|(keys, _)| keys.iter().all(|key| members.has(key)));
        let excludes_another = |(own, branch): &(Keys<'a>, &Branch)| {
            let mut others =
                begun.iter().flat_map(|(keys, _)| keys).filter(|key| !own.contains(key));
            others.any(|key| self.branch_forbids(branch.1, key, site))
        };
        let is_mixed = begun.len() > 1 && begun.iter().all(excludes_another);
        is_mixed.then(|| begun.into_iter().map(|(keys, _)| keys).collect())
    }
}
