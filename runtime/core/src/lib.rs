//! The program format, engines and reports behind toolgate.

pub mod format;
pub mod number;
pub mod pattern;
pub mod printable;
pub mod refusal;
