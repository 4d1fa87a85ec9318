//! The one reader of ECMA-262 patterns, for the `regex` format and for the compiler.
//!
//! It turns a pattern into [`Token`]s in one pass with no recursion, and builds nothing, since
//! under the `regex` format the text is a caller's.

mod class;
mod cursor;
mod escape;
mod property;
mod reader;
mod token;

pub use cursor::Grammar;
pub use property::{BINARY_PROPERTIES, Property};
pub use reader::Reader;
pub use token::{Flags, Group, Problem, Shorthand, SyntaxError, Token};
