//! The program format, engines and reports behind toolgate. Depend on `toolgate`, not on this: its
//! items change from one release to the next.
//!
//! A [`program`] is a compiled schema. [`interpret`] runs it on a parsed value and [`scan`] on JSON
//! text, [`report`] explains a refusal, and [`repair`] mends one. The other modules are the primitives
//! that those share with generated code, so that each keyword means one thing everywhere.
//!
//! The engines' inner loops are inlined by force, but not in a debug build, where every inlined
//! copy would keep its own room on the stack.

mod applicable;
mod compact;
pub mod context;
pub mod decode;
pub mod equality;
pub mod format;
pub mod interpret;
pub mod length;
pub mod limit;
mod member;
pub mod meter;
pub mod number;
pub mod pattern;
pub mod pointer;
pub mod printable;
pub mod program;
pub mod refusal;
pub mod repair;
pub mod report;
mod respelling;
pub mod scan;
pub mod shape;
pub mod spelling;
pub mod stack;
mod types;
pub mod view;
