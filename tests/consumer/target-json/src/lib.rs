//! Stands for a stranger's crate that switches on features of `serde_json` in the program, but not
//! in its build script or macros.

pub use serde_json;
