//! JSON Schema validators for tool calls, compiled to Rust at build time.
//!
//! There are three ways to get a [`Validator`], and one admission policy behind them all:
//!
//! - [`validated_tool!`] compiles a tool definition where it is written.
//! - `toolgate_codegen::Builder` compiles a directory of schemas in a build script, and
//!   [`include_catalog!`] brings in the result.
//! - [`Validator::compile`] and [`Registry`] serve schemas that are first seen at run time.
//!
//! ```
//! use toolgate::serde_json::json;
//!
//! toolgate::validated_tool! {
//!     static SEARCH = {
//!         "name": "search",
//!         "inputSchema": {
//!             "type": "object",
//!             "properties": { "limit": { "type": "integer", "maximum": 100 } },
//!         },
//!     };
//! }
//!
//! assert!(SEARCH.input().is_valid_json(br#"{"limit": 10}"#));
//! let report = SEARCH.input().validate(&json!({ "limit": 500 })).unwrap_err();
//! assert_eq!(report.to_string(), "/limit: must be at most 100");
//! ```
//!
//! # Features
//!
//! - `macros` (default): [`validated_tool!`].
//! - `dynamic` (default): [`Validator::compile`] and the fallback of [`Registry`]. Without it the
//!   binary holds no schema compiler, and a schema that is not in the catalog is an error.
//! - `unicode-formats` (default): asserting `hostname`, `idn-hostname`, `idn-email` and `regex`.
//! - `schemars`: generated types implement `JsonSchema`, as rmcp's `#[tool]` needs. `toolgate-rmcp`
//!   turns it on.

#[cfg(feature = "dynamic")]
mod cache;
mod catalog;
#[cfg(feature = "dynamic")]
mod fallback;
mod generated;
mod macros;
mod options;
mod parse;
mod provider;
mod registry;
mod repair;
mod tool;
mod typed;
mod validator;

pub use catalog::Catalog;
pub use options::Options;
pub use provider::Provider;
pub use registry::{Error, Registry};
pub use serde_json;
pub use tool::Tool;
pub use toolgate_core::format::Formats;
pub use toolgate_core::refusal::{BuildError, Code};
pub use toolgate_core::repair::{Change, Changes, Repairs};
pub use toolgate_core::report::{Violation, Violations};
pub use typed::CallError;
pub use validator::Validator;

/// What generated code uses. It changes in any release.
#[doc(hidden)]
pub mod __private {
    // For modules under `no_implicit_prelude`.
    pub use std::iter::Iterator;
    pub use std::matches;
    pub use std::option::Option::{None, Some};
    pub use std::prelude::v1::{From, Into, String};

    pub use serde_json::{Map, Number, Value};
    pub use toolgate_core::context::Context;
    pub use toolgate_core::format::{self, Format, Formats};
    pub use toolgate_core::number::Num;
    pub use toolgate_core::program::{At, Bounds, NodeId, ObjectRule, Program, Roots, Values};
    pub use toolgate_core::view::{Members, Place};
    pub use toolgate_core::{interpret, length, pattern};
    #[cfg(feature = "macros")]
    pub use toolgate_macros::validated_tool;

    /// What generated types use.
    pub mod typed {
        pub use crate::typed::*;
    }

    pub use crate::catalog::{Slot, catalog, index, slots_for};
    pub use crate::generated::{Generated, Parsed, Translation, excerpt, part, refuse};
    pub use crate::tool::tool;
    pub use crate::validator::validator;
}
