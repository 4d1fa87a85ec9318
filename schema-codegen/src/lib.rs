//! Compiles JSON Schemas and tool lists to Rust validators in a build script.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), toolgate_codegen::Error> {
//!     toolgate_codegen::Builder::new().dir("schemas").build()
//! }
//! ```
//!
//! The crate then calls `toolgate::include_catalog!()` to define `CATALOG` and a `static` for each
//! tool and schema. The same code stands behind `validated_tool!` and the `toolgate` command.

// A file goes through `read` (text, JSON, entries), then `emit` (admission, Rust) and `lint`.
// `builder` drives that for build scripts and the command, `expand` for the macro.
mod admitted;
mod builder;
mod bundle;
mod catalog;
mod diagnostic;
mod emit;
mod expand;
mod idents;
mod lint;
mod read;
mod settings;
mod types;

pub use admitted::Admitted;
pub use builder::{Builder, Generated};
pub use catalog::Inspection;
pub use diagnostic::{Diagnostic, Error, Part, Position, Severity};
pub use toolgate_core::format::Formats;

/// For the macro crate and the command, which are released in step with this one.
#[doc(hidden)]
pub mod __private {
    pub use crate::builder::unwritable;
    pub use crate::diagnostic::{Objection, allowable_codes, cannot_allow};
    pub use crate::expand::validated_tool;
    pub use crate::read::syntax_error;
    pub use crate::read::text::decode;
    pub use crate::read::walk::STANDARD_INPUT_LABEL;
}
