//! Reads valid instances into Rust types.
//!
//! A generated type is a [`Shape`]: it asks a [`Source`] for the strings, numbers and members that
//! it is made of, and knows no keyword. There are two sources. Text is checked while it is read, and
//! stops at the first doubt without saying why. A parsed value has been checked beforehand, and says
//! what does not fit. Whatever stops the first is therefore left to the validator and the second.
//!
//! The user's own types go through `serde` instead, in [`deserialize`].

mod deserializer;
mod number;
mod parsed;
mod shapes;

use std::borrow::Cow;

use serde_core::{Serialize, Serializer};
use serde_json::Value;

pub use self::deserializer::{deserialize, deserialize_text, refusal};
pub use self::number::Range;
use self::parsed::Parsed;
pub use self::shapes::Members;
use crate::number::Num;
use crate::program::{Program, Roots, Types};
use crate::report::{Violations, validate_text};
use crate::scan::Cursor;
use crate::view::View;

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

/// Checks `text` and reads it.
///
/// # Errors
/// With the report of [`validate_text`], or for a number that `T` cannot hold.
#[inline]
pub fn from_text<T: Shape>(program: &Program, roots: &Roots, text: &[u8]) -> Result<T, Violations> {
    if let Some(mut cursor) = Cursor::new(program, roots, text)
        && let Ok(decoded) = T::decode(&mut cursor)
        && cursor.is_done()
    {
        return Ok(decoded);
    }
    from_valid((&parse_valid(program, roots, text)?).into())
}

#[cold]
fn parse_valid(program: &Program, roots: &Roots, text: &[u8]) -> Result<Value, Violations> {
    validate_text(program, roots, text)?;
    Ok(reparse(text))
}

fn reparse(valid: &[u8]) -> Value {
    serde_json::from_slice(valid).expect("valid text is well-formed")
}

/// Reads an instance that is known to be valid.
///
/// # Errors
/// For a number that `T` cannot hold.
pub fn from_valid<T: Shape>(instance: View<'_>) -> Result<T, Violations> {
    let mut source = Parsed::new(instance);
    T::decode(&mut source).map_err(|Stop| source.report())
}
