//! Generates the fixtures with the host's `serde_json`.

#[path = "src/probe.rs"]
mod probe;

use serde_json::Value;
use toolgate_corpus::{Source, emit};

fn main() {
    println!("cargo::rustc-env=HOST_FEATURES={}", probe::features());
    emit::catalogs(&Source::FIXTURES);
}
