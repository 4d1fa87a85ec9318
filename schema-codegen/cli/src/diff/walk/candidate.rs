//! How a variant of one release relates to one of the other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use toolgate_core::equality::equal;
use toolgate_core::printable::Printable;

use crate::diff::places::{Place, Variant};
use crate::diff::solver::Term;
use crate::diff::wording;

/// A property that has one value, or is required and has a few.
pub type Tag<'a> = (&'a str, Vec<Value>);

/// A variant, with what tells it from the others.
pub struct Candidate<'v, 'a> {
    pub variant: &'v Variant<'a>,
    pub properties: BTreeMap<&'a str, Place>,
    pub required: BTreeSet<&'a str>,
    /// What its own branch allows, and what each property does.
    pub branch: Term,
    pub members: BTreeMap<&'a str, Term>,
    pub tags: Vec<Tag<'a>>,
}

impl<'a> Candidate<'_, 'a> {
    pub fn declares(&self, name: &str) -> bool {
        self.properties.contains_key(name) || self.required.contains(name)
    }

    pub fn tag(&self, name: &str) -> Option<&[Value]> {
        self.tags.iter().find(|tag| tag.0 == name).map(|tag| &tag.1[..])
    }

    /// False if a tag tells the two apart.
    pub fn may_meet(&self, other: &Self) -> bool {
        self.tags.iter().all(|tag| !other.contradicts(tag))
    }

    fn contradicts(&self, (name, values): &Tag<'_>) -> bool {
        self.tag(name).is_some_and(|own| !own.iter().any(|it| is_among(it, values)))
    }

    /// Its tags that leave out a value which `other` declares.
    pub fn narrower_tags(&self, other: &Self) -> impl Iterator<Item = &'a str> {
        let is_narrower = |(name, values): &&Tag<'a>| {
            let are_kept = |theirs: &[Value]| theirs.iter().all(|it| is_among(it, values));
            other.declares(name) && !other.tag(name).is_some_and(are_kept)
        };
        self.tags.iter().filter(is_narrower).map(|tag| tag.0)
    }

    pub fn covers_tags_of(&self, other: &Self) -> bool {
        self.narrower_tags(other).next().is_none()
    }

    /// Whether each object of `other` that has the property `name` has all that this requires.
    pub fn requires_no_more(&self, other: &Self, name: &str) -> bool {
        self.required.iter().all(|&it| it == name || other.required.contains(it))
    }

    /// Whether it stems from its `closest` forebear, and needs a property that `other` never had.
    pub fn is_foreign_to(&self, other: &Self, closest: &Self) -> bool {
        self.required.iter().any(|name| closest.declares(name) && !other.declares(name))
            && self.likeness(closest) > self.likeness(other)
    }

    pub fn likeness(&self, other: &Self) -> (usize, usize, Reverse<usize>, bool) {
        let shared =
            self.members.iter().filter_map(|(name, own)| Some(own == other.members.get(name)?));
        let (count, same) =
            shared.fold((0, 0), |(all, same), is| (all + 1, same + usize::from(is)));
        (count, same, Reverse(other.members.len()), self.branch == other.branch)
    }

    /// Names it by a tag that sets it apart from one of its `siblings`.
    pub fn label(&self, siblings: &[Self]) -> Option<String> {
        self.tags.iter().find(|tag| siblings.iter().any(|it| it.contradicts(tag))).map(tagged)
    }
}

pub fn is_among(value: &Value, values: &[Value]) -> bool {
    values.iter().any(|it| equal(value.into(), it.into(), 0) == Ok(true))
}

pub fn tagged((name, values): &Tag<'_>) -> String {
    format!(
        "{} is {}",
        Printable::quoted(name),
        wording::values(&values.iter().collect::<Vec<_>>())
    )
}
