//! Checks tool schemas, validates documents and generates Rust validators.
