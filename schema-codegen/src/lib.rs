//! Compiles JSON Schemas and tool lists to Rust validators in a build script.
