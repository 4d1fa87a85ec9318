//! The ways from the root of a value to the places that the walk comes to.

use std::fmt::Write;
use std::iter::successors;

use toolgate_core::pointer;

use crate::diff::solver::{Form, Term, Terms};

#[derive(Clone, Copy)]
pub struct Route(Option<usize>);

/// From a value to a part of it.
#[derive(Clone, Copy)]
pub enum Descent<'a> {
    Property(&'a str),
    /// Any member with one of these names.
    Entries(Term),
    Item(usize),
    Items {
        from: usize,
    },
}

/// The last step of a route, and what each schema has where it starts.
struct Link<'a> {
    before: Route,
    step: Descent<'a>,
    within: [Term; 2],
}

#[derive(Default)]
pub struct Routes<'a>(Vec<Link<'a>>);

impl Route {
    pub const ROOT: Self = Self(None);

    pub fn is_root(self) -> bool {
        self.0.is_none()
    }
}

impl<'a> Routes<'a> {
    pub fn add(&mut self, before: Route, step: Descent<'a>, within: [Term; 2]) -> Route {
        self.0.push(Link { before, step, within });
        Route(Some(self.0.len() - 1))
    }

    fn backwards(&self, route: Route) -> impl Iterator<Item = &Link<'a>> {
        successors(route.0.map(|it| &self.0[it]), |link| link.before.0.map(|it| &self.0[it]))
    }

    pub fn is_property(&self, route: Route) -> bool {
        self.backwards(route).next().is_some_and(|link| matches!(link.step, Descent::Property(_)))
    }

    pub fn pointer(&self, route: Route, member: Option<&str>) -> String {
        let mut steps: Vec<_> = self.backwards(route).map(|link| link.step).collect();
        steps.reverse();
        let mut text = String::new();
        for step in steps.into_iter().chain(member.map(Descent::Property)) {
            _ = match step {
                Descent::Property(name) => write!(text, "/{}", pointer::escape(name)),
                Descent::Item(index) => write!(text, "/{index}"),
                Descent::Entries(_) | Descent::Items { .. } => write!(text, "/*"),
            };
        }
        text
    }

    /// The whole values that have one of `there` at the end of a `route` through one `release`.
    pub fn reach(&self, route: Route, release: usize, there: Term, terms: &mut Terms<'a>) -> Term {
        self.backwards(route).fold(there, |inner, link| {
            let outer = match link.step {
                Descent::Property(name) => terms.with_member(name, inner),
                Descent::Entries(names) => !terms.add(Form::Members { names, values: !inner }),
                Descent::Item(index) => !terms.add(Form::Item(index, !inner)),
                Descent::Items { from } => !terms.items(from, !inner),
            };
            terms.all([outer, link.within[release]])
        })
    }
}
