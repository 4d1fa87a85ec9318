//! Reads valid instances into Rust types.
//!
//! A [`Shape`] has two sources. Text is checked while it is read, and stops at the first doubt
//! without saying why. A parsed value has been checked beforehand, and says what does not fit.
//! Whatever stops the first is therefore left to the validator and the second.
//!
//! The user's own types go through `serde` instead, in [`deserialize`].

mod deserializer;
mod parsed;

use serde_json::Value;

pub use self::deserializer::{deserialize, deserialize_text, refusal};
use self::parsed::Parsed;
use crate::program::{Program, Roots};
use crate::report::{Violations, validate_text};
use crate::scan::Cursor;
use crate::shape::{Shape, Stop};
use crate::view::View;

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
