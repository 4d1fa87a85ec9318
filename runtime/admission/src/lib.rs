//! The admission policy and schema compiler behind toolgate.

pub mod pattern;
