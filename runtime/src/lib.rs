//! JSON Schema validators for tool calls, compiled to Rust at build time.
