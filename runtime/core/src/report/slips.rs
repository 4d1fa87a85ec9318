//! Recognises the slips that a report names and a repair mends.

use crate::applicable::{Applicable, Reach};
use crate::program::{NodeId, Program, Types};
use crate::respelling::{Respellings, is_respelling};
use crate::spelling::{Tallied, are_different_words, is_near_miss};
use crate::view::{Json, Members, View};

/// What providers, frameworks and schemas call the arguments as a whole.
const WRAPPERS: [&str; 9] = [
    "arguments",
    "args",
    "kwargs",
    "input",
    "inputs",
    "tool_input",
    "parameters",
    "params",
    "properties",
];

/// Whether `value` is what callers send when they have nothing to send.
pub(crate) fn is_empty_value<J: Json>(value: View<'_, J>) -> bool {
    matches!(value, View::Null | View::String(""))
}

/// The only member of `arguments`, if it has a wrapper's name and `schema` knows nothing like it.
#[inline]
pub(crate) fn wrapper<'v, J: Json>(
    program: &Program,
    schema: NodeId,
    arguments: View<'v, J>,
) -> Option<(&'v str, &'v J)> {
    let View::Object(members) = arguments else { return None };
    let (name, inner) = (members.count() == 1).then(|| members.each().next())??;
    let is_unknown = || {
        let known = Applicable::of(program, &[schema], Types::OBJECT, Reach::Wanted);
        Respellings::of(name, known.names()) == Respellings::None
    };
    (WRAPPERS.contains(&name) && is_unknown()).then_some((name, inner))
}

/// Whether some of the first `members` is a name that is `known`, or a slip for one.
pub(super) fn has_known_name<J: Json>(known: &Applicable<'_>, members: &J::Members) -> bool {
    const MOST_READ: usize = 64;
    let is_known = |name| known.declares(name) || known.names().any(|it| is_slip_for(name, it));
    members.each().take(MOST_READ).any(|(name, _)| is_known(name))
}

/// Whether `written` is surely meant as the property name `known`.
pub(super) fn is_slip_for(written: &str, known: &str) -> bool {
    is_respelling(written, known) || is_near_miss(written, known)
}

/// The one of the `known` words that `written` is, but for letter case and separators.
pub(crate) fn sole_respelling<'a>(
    written: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    if let Respellings::One(word) = Respellings::of(written, known) { Some(word) } else { None }
}

/// A word that may stand for another.
pub(super) struct Misspelled<'w> {
    word: &'w str,
    tallied: Option<Tallied<'w>>,
}

impl<'w> Misspelled<'w> {
    pub fn new(word: &'w str) -> Self {
        Self { word, tallied: None }
    }

    /// How far it is from `other`, if it may stand for that.
    pub fn distance(&mut self, other: &str) -> Option<usize> {
        // A respelling comes before a word that only has the same letters.
        if is_respelling(self.word, other) {
            return Some(0);
        }
        let edits = self.tallied.get_or_insert_with(|| Tallied::new(self.word)).distance(other)?;
        (!are_different_words(self.word, other, edits)).then_some(edits + 1)
    }

    /// The nearest of the `known` words that is near enough, and `is_allowed`.
    pub fn nearest<'a>(
        &mut self,
        known: impl Iterator<Item = &'a str>,
        mut is_allowed: impl FnMut(&str) -> bool,
    ) -> Option<&'a str> {
        /// Asking is costly, and a word that is not among the first few is a poor guess.
        const MOST_ASKED: usize = 8;
        let mut near = smallvec::SmallVec::<[_; 4]>::new();
        for other in known {
            near.extend(self.distance(other).map(|distance| (distance, other)));
        }
        near.sort_unstable();
        near.dedup();
        near.into_iter().take(MOST_ASKED).map(|(_, other)| other).find(|other| is_allowed(other))
    }

    /// The shortest of the `known` words that has this one in it, as `Europe/Oslo` has `oslo`.
    pub fn shortest_around<'a>(&self, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        let fold =
            |byte: &u8| if matches!(byte, b' ' | b'-') { b'_' } else { byte.to_ascii_lowercase() };
        let word = self.word.as_bytes();
        let is_it = |part: &[u8]| part.iter().map(fold).eq(word.iter().map(fold));
        let is_around =
            |other: &&str| other.len() <= 256 && other.as_bytes().windows(word.len()).any(is_it);
        (word.len() >= 3).then(|| known.filter(is_around).min_by_key(|other| other.len()))?
    }
}
