//! What the tests of the gate and of its examples share.
//!
//! This is a package of its own because testing over real stdio takes a server binary, which has no
//! place in the published crate.

pub mod client;
pub mod scripted;
