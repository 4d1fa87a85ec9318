//! The ways from the root of a value to the places that the walk comes to.

use std::fmt::Write;
use std::iter::successors;

use toolgate_core::pointer;

use crate::diff::solver::{Form, Term, Terms};

#[derive(Clone, Copy)]
pub struct Route(Option<usize>);

#[derive(Clone, Copy)]
pub enum Step<'a> {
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
    step: Step<'a>,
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
    pub fn add(&mut self, before: Route, step: Step<'a>, within: [Term; 2]) -> Route {
        self.0.push(Link { before, step, within });
        Route(Some(self.0.len() - 1))
    }

    fn backwards(&self, route: Route) -> impl Iterator<Item = &Link<'a>> {
        successors(route.0.map(|it| &self.0[it]), |link| link.before.0.map(|it| &self.0[it]))
    }

    pub fn pointer(&self, route: Route, member: Option<&str>) -> String {
        let mut steps: Vec<_> = self.backwards(route).map(|link| link.step).collect();
        steps.reverse();
        let mut text = String::new();
        for step in steps.into_iter().chain(member.map(Step::Property)) {
            _ = match step {
                Step::Property(name) => write!(text, "/{}", pointer::escape(name)),
                Step::Item(index) => write!(text, "/{index}"),
                Step::Entries(_) | Step::Items { .. } => write!(text, "/*"),
            };
        }
        text
    }

    /// The whole values that have one of `there` at the end of a `route` through one `release`.
    pub fn reach(&self, route: Route, release: usize, there: Term, terms: &mut Terms<'a>) -> Term {
        self.backwards(route).fold(there, |inner, link| {
            let outer = match link.step {
                Step::Property(name) => terms.with_member(name, inner),
                Step::Entries(names) => !terms.add(Form::Members { names, values: !inner }),
                Step::Item(index) => !terms.add(Form::Item(index, !inner)),
                Step::Items { from } => !terms.items(from, !inner),
            };
            terms.all([outer, link.within[release]])
        })
    }
}
