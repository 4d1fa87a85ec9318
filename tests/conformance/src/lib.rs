//! One corpus and one harness for every engine.
