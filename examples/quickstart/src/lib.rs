//! The three ways to use toolgate.
