//! What a violation can add to its fault: the name, the value or the form that was probably meant.

use std::borrow::Cow;
use std::mem;

use smallvec::SmallVec;

use super::bulk::MOST_SPENT;
use super::explain::{Explainer, Site};
use super::fault::{Fault, Listed};
use super::slips::{Misspelled, has_known_name, wrapper};
use super::wording::{self, Objects, Sent};
use crate::applicable::{Applicable, Reach};
use crate::context::Context;
use crate::number::Num;
use crate::program::{At, Const, NodeId, ObjectRule, Types};
use crate::scan::{is_json_of_type, read_exactly};
use crate::view::{Json, Members, View};

/// What follows the message of the next violation.
pub(super) type Postscript = Cow<'static, str>;

impl<'a> Explainer<'a> {
    /// Runs `explain`, and ends the first message that it writes with `advice`.
    #[inline]
    pub fn advising(&mut self, advice: Option<Postscript>, explain: impl FnOnce(&mut Self)) {
        let outer = advice.map(|advice| {
            let both = match &*self.postscript {
                "" => advice,
                outer => (advice.into_owned() + outer).into(),
            };
            mem::replace(&mut self.postscript, both)
        });
        explain(self);
        if let Some(outer) = outer.filter(|_| !self.postscript.is_empty()) {
            self.postscript = outer;
        }
    }

    /// The advice for arguments that lie within a wrapper.
    #[inline]
    pub fn on_wrapper<J: Json>(&mut self, root: &Site<'a, '_, J>) -> Option<Postscript> {
        let (program, (name, inner)) =
            (self.program, wrapper(self.program, root.node, root.value)?);
        let is_them = match inner.view() {
            View::Object(members) => {
                let known = Applicable::of(program, &[root.node], Types::OBJECT, Reach::Wanted);
                members.count() == 0 || has_known_name::<J>(&known, members)
            }
            View::String(text) => is_json_of_type(program, text.as_bytes(), Types::OBJECT),
            _ => false,
        };
        is_them.then(|| {
            self.has_heard_choices = Some(root.address);
            wording::unwrap(name).into()
        })
    }

    /// The advice for a string that fails a keyword, and holds the JSON of another of the `types`.
    pub fn on_quoted<J: Json>(
        &mut self,
        types: Types,
        site: &Site<'a, '_, J>,
    ) -> Option<Postscript> {
        let (View::String(text), None) = (site.value, self.trial) else { return None };
        let others = types.without(Types::STRING.or(Types::NULL));
        let is_meant = types != Types::ALL
            && others != Types::NONE
            && is_json_of_type(self.program, text.as_bytes(), others);
        is_meant.then(|| {
            let sent = self.sent(site);
            wording::otherwise(self.program, (others, &[]), &Objects::Unnamed, sent).into()
        })
    }

    /// What a message may say of the value at `site`. Quotes are blamed only if they alone are wrong.
    pub fn sent<J: Json>(&mut self, site: &Site<'a, '_, J>) -> Sent<'a> {
        let sent = Sent::from(site.value);
        if self.refuses_unquoted(Types::ALL, site).is_some() { sent.unread() } else { sent }
    }

    /// The value of the `types` that the string at `site` holds, with a schema there that refuses it.
    fn refuses_unquoted<J: Json>(
        &mut self,
        types: Types,
        site: &Site<'a, '_, J>,
    ) -> Option<(J, NodeId)> {
        let View::String(text) = site.value else { return None };
        if self.spent > MOST_SPENT {
            return None;
        }
        let held = J::from(read_exactly(text, types.without(Types::STRING), site.depth)?);
        self.spent += text.len() / 256;
        let nodes = self.in_force(site);
        let node = self.first_to_refuse(&nodes, held.view())?;
        Some((held, node))
    }

    /// The advice for a quoted number of the `types` that would fail without its quotes too.
    pub fn on_quoted_number<J: Json>(
        &mut self,
        types: Types,
        site: &Site<'a, '_, J>,
    ) -> Option<Postscript> {
        let (held, node) = self.refuses_unquoted(types.and(Types::NUMBER), site)?;
        let View::Number(number) = held.view() else { return None };
        let cx = &mut Context::default();
        let report = (types.allows_number(Num::of(number)))
            .then(|| Explainer::report(self.program, node, held.view(), cx))?;
        let fault = report.iter().next()?.message();
        Some(wording::as_a_number(fault).into())
    }

    /// The advice for the `missing` member of the object at `site`, if it is there in another spelling.
    pub fn on_missing<J: Json>(
        &mut self,
        missing: &str,
        site: &Site<'a, '_, J>,
    ) -> Option<Postscript> {
        let sent =
            self.trial.is_none().then(|| self.misspelling_of(missing, site.node, site))??;
        Some(wording::found_instead(sent).into())
    }

    /// The member of the object at `site` that is nearest to `missing`, of those that `node` lacks.
    pub fn misspelling_of<J: Json>(
        &mut self,
        missing: &str,
        node: NodeId,
        site: &Site<'a, '_, J>,
    ) -> Option<&'a str> {
        const MOST_MEMBERS: usize = 256;
        let View::Object(members) = site.value else { return None };
        if members.count() > MOST_MEMBERS || self.spent > MOST_SPENT {
            return None;
        }
        let mut nodes = self.in_force(site);
        nodes.extend((node != site.node).then_some(node));
        let known = Applicable::of(self.program, &nodes, Types::OBJECT, Reach::Wanted);
        self.spent += known.cost + members.count() * known.look_up_cost();
        let strangers = members.each().map(|(name, _)| name).filter(|name| !known.declares(name));
        Misspelled::new(missing).nearest(strangers, |stranger| {
            self.spent += known.name_count();
            let mut stranger = Misspelled::new(stranger);
            let own = stranger.distance(missing);
            let mut absent = known.names().filter(|name| !members.has(name));
            !absent.any(|name| stranger.distance(name).is_some_and(|other| Some(other) < own))
        })
    }

    /// States that none of the `rules` allows the member `name` of `object`, which is at `site`.
    pub fn unknown<J: Json>(
        &mut self,
        name: &str,
        rules: &[At<ObjectRule>],
        object: &Site<'a, '_, J>,
        site: &Site<'a, '_, J>,
    ) {
        /// More than a message has room for.
        const MOST_CHOICES: usize = 80;
        let (program, View::Object(members), None) = (self.program, object.value, self.trial)
        else {
            return self.state(site, &Fault::Unknown { meant: None });
        };
        let rules = rules.iter().map(|&rule| program.get(rule));
        let declared = || rules.clone().flat_map(|rule| rule.properties(program));
        let is_open_to = |this: &mut Self, known: &str, node| {
            !members.has(known)
                && this.outline().is_possible(node)
                && this.may_add(known, Some(name), object)
        };
        let meant = Misspelled::new(name).nearest(declared().map(|(known, _)| known), |known| {
            declared().any(|(other, node)| other == known && is_open_to(self, known, node))
        });
        if meant.is_some() || self.has_heard_choices.replace(object.address) == Some(object.address)
        {
            return self.state(site, &Fault::Unknown { meant });
        }
        let mut names = SmallVec::<[_; 16]>::new();
        for (known, node) in declared() {
            let is_past_showing = names.len() >= MOST_CHOICES;
            if is_past_showing || is_open_to(self, known, node) && !names.contains(&known) {
                names.push(known);
            }
        }
        let patterns = rules.clone().flat_map(|rule| program.list(rule.patterns));
        let mut patterns = patterns.filter(|entry| entry.node != NodeId::NEVER);
        let pattern = patterns.next().map(|entry| entry.pattern.source);
        self.state(site, &Fault::NotAmong { names: &names, pattern });
    }

    /// Writes `fault` without the types and values that other keywords exclude.
    #[inline(never)]
    pub fn write_refined<J: Json>(&mut self, site: &Site<'a, '_, J>, fault: &Fault<'_>) {
        let program = self.program;
        match *fault {
            Fault::Type(types) => {
                let types = self.allowed_types(types, site);
                self.write_at(site, &Fault::Type(types));
            }
            Fault::Unlisted { values, types, is_const } => {
                let typed = values.iter(program).filter(|value| types.intersects(value.kind()));
                let advice = self.on_long_list(typed.clone(), site);
                let allowed = (self.overlaps > 0 || matches!(values, Listed::Gathered(_)))
                    .then(|| self.allowed_values(typed, site));
                let values = allowed.as_deref().map_or(values, Listed::Gathered);
                let fault = &Fault::Unlisted { values, types, is_const };
                self.advising(advice, |this| this.write_at(site, fault));
            }
            _ => self.write_at(site, fault),
        }
    }

    /// The advice for a string that is not among more `values` than a message shows.
    fn on_long_list<J: Json>(
        &mut self,
        values: impl Iterator<Item = Const> + Clone,
        site: &Site<'a, '_, J>,
    ) -> Option<Postscript> {
        let (program, View::String(sent)) = (self.program, site.value) else { return None };
        let strings =
            values.filter_map(|it| if let Const::String(text) = it { Some(text) } else { None });
        if !wording::is_cut_short(strings.clone()) || self.spent > MOST_SPENT {
            return None;
        }
        self.spent += strings.clone().count();
        let nodes = self.in_force(site);
        let mut is_allowed = |word: &str| {
            let text = strings.clone().find(|&text| program.text(text) == word);
            text.is_some_and(|text| self.allows::<J>(&nodes, Const::String(text)))
        };
        let (mut sent, words) =
            (Misspelled::new(sent), strings.clone().map(|text| program.text(text)));
        let nearest = sent.nearest(words.clone(), &mut is_allowed);
        let nearest =
            nearest.or_else(|| sent.shortest_around(words).filter(|it| is_allowed(it)))?;
        Some(wording::did_you_mean(nearest).into())
    }
}
