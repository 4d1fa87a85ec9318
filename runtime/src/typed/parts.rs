//! Reading and writing the parts of structs, tuples and enums.

use std::borrow::Cow;

use serde_core::ser::{SerializeMap, SerializeSeq};
use toolgate_core::program::Types;
use toolgate_core::shape::{Decoded, Encoded, Shape, Source, Stop};

/// What chooses a variant of an enum.
pub enum Case {
    /// The value is of one of these kinds.
    Kind(Types),
    /// It is an object whose tag is one of these.
    Tag(&'static [&'static str]),
    /// It is an object with this member.
    Has(&'static str),
}

impl Case {
    /// Whether the current value of `source`, which has this `tag`, is of this case.
    #[inline]
    pub fn is_met<'a>(&self, source: &mut impl Source<'a>, tag: Option<&str>) -> bool {
        match self {
            Self::Kind(kinds) => kinds.contains(source.kind()),
            Self::Tag(values) => tag.is_some_and(|tag| values.contains(&tag)),
            Self::Has(name) => source.kind() == Types::OBJECT && source.peek(name).is_some(),
        }
    }
}

/// The string that the current value of `source` has as its member `name`.
pub fn tag<'a>(source: &mut impl Source<'a>, name: Option<&str>) -> Option<Cow<'a, str>> {
    source.peek(name.filter(|_| source.kind() == Types::OBJECT)?)?
}

/// Takes a tag, which must be `expected` and must not have been `seen`.
///
/// # Errors
/// Otherwise.
pub fn pass_tag<'a>(source: &mut impl Source<'a>, expected: &str, seen: &mut bool) -> Decoded<()> {
    if source.string()? == expected && !std::mem::replace(seen, true) { Ok(()) } else { Err(Stop) }
}

/// Writes a member, if it was `sent`.
///
/// # Errors
/// Those of the serializer.
pub fn member<M: SerializeMap>(
    object: &mut M,
    name: &str,
    sent: Option<&impl Shape>,
) -> Result<(), M::Error> {
    sent.map_or(Ok(()), |value| object.serialize_entry(name, &Encoded(value)))
}

/// Writes a tuple. An absent place before a present one becomes null, so that no item moves.
pub struct Places<S> {
    items: S,
    absent: usize,
}

#[expect(clippy::missing_errors_doc, reason = "they are those of the serializer")]
impl<S: SerializeSeq> Places<S> {
    /// Starts with no place written.
    pub fn new(items: S) -> Self {
        Self { items, absent: 0 }
    }

    /// Writes the next place.
    pub fn write(&mut self, sent: Option<&impl Shape>) -> Result<(), S::Error> {
        let Some(item) = sent else {
            self.absent += 1;
            return Ok(());
        };
        (0..std::mem::take(&mut self.absent))
            .try_for_each(|_| self.items.serialize_element(&()))?;
        self.items.serialize_element(&Encoded(item))
    }

    /// Ends the array.
    pub fn end(self) -> Result<S::Ok, S::Error> {
        self.items.end()
    }
}
