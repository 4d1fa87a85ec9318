//! Any JSON is refused at a place that exists, or compiles to a validator whose engines agree.
//!
//! An input is an array: a schema, then instances.

#![no_main]

use libfuzzer_sys::Corpus;
use serde_json::Value;
use toolgate::{Formats, Validator};
use toolgate_corpus::harness::{agree_on_text, agree_on_value};

libfuzzer_sys::fuzz_target!(init: toolgate_fuzz::seed_admission(), |input: &[u8]| -> Corpus {
    let values: Vec<Value> = serde_json::from_slice(input).unwrap_or_default();
    let Some(schema) = values.first() else { return Corpus::Reject };
    for formats in [Formats::Annotation, Formats::Assertion] {
        match Validator::compile_with(schema, formats) {
            Ok(validator) => check(&[validator], &values).unwrap_or_else(|fault| panic!("{fault}")),
            Err(error) => assert!(schema.pointer(error.pointer()).is_some(), "{error}"),
        }
    }
    Corpus::Keep
});

fn check(validators: &[Validator], instances: &[Value]) -> Result<(), String> {
    instances.iter().try_for_each(|instance| {
        agree_on_value(validators, instance).map(drop)?;
        agree_on_text(validators, instance.to_string().as_bytes()).map(drop)
    })
}
