//! What a generated type and an instance know of each other.
//!
//! A generated type is a [`Shape`]: it asks a [`Source`] for the strings, numbers and members that
//! it is made of, and knows no keyword.

mod number;
mod standard;

use std::borrow::Cow;

use serde_core::{Serialize, Serializer};
use serde_json::Value;

pub use self::number::Range;
pub(crate) use self::number::exact_integer;
pub use self::standard::Members;
use crate::number::Num;
use crate::program::Types;

/// Reading cannot go on. The source knows why, if anyone does.
#[derive(Debug)]
pub struct Stop;

/// What was read.
pub type Decoded<T> = Result<T, Stop>;

/// An instance that is being read. Each method that gives a [`Decoded`] takes the current value,
/// and stops if that is of another kind.
#[expect(missing_docs, clippy::missing_errors_doc, reason = "each takes the JSON type of its name")]
pub trait Source<'a>: Sized {
    /// The kind of the current value.
    fn kind(&self) -> Types;
    fn null(&mut self) -> Decoded<()>;
    fn boolean(&mut self) -> Decoded<bool>;
    fn number(&mut self) -> Decoded<Num>;
    fn string(&mut self) -> Decoded<Cow<'a, str>>;
    /// `item` must take each item.
    fn array(&mut self, item: &mut dyn FnMut(&mut Self) -> Decoded<()>) -> Decoded<()>;
    /// `member` must take the value of each name.
    fn object(&mut self, member: &mut dyn FnMut(&mut Self, &str) -> Decoded<()>) -> Decoded<()>;
    /// Takes a value of any kind.
    fn value(&mut self) -> Decoded<Value>;
    /// Whether the current object has a member `name`, and its value if that is a string.
    fn peek(&mut self, name: &str) -> Option<Option<Cow<'a, str>>>;
    /// Stops at a number that is outside the `range` of its type.
    fn out_of_range(&mut self, range: Range) -> Stop;
}

/// A Rust type that holds JSON without loss.
#[expect(clippy::missing_errors_doc, reason = "they are those of the source and the serializer")]
pub trait Shape: Sized {
    /// Takes the current value of `source`.
    fn decode<'a>(source: &mut impl Source<'a>) -> Decoded<Self>;

    /// Writes the value that was read.
    fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
}

/// Serializes a [`Shape`].
pub struct Encoded<'a, T>(pub &'a T);

impl<T: Shape> Serialize for Encoded<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.encode(serializer)
    }
}

/// Reads the current value into a field's `slot`.
///
/// # Errors
/// Also if the slot is taken: the validator decides what a repeated key means.
#[inline(never)]
pub fn fill<'a, T: Shape>(source: &mut impl Source<'a>, slot: &mut Option<T>) -> Decoded<()> {
    if slot.is_some() {
        return Err(Stop);
    }
    *slot = Some(T::decode(source)?);
    Ok(())
}
