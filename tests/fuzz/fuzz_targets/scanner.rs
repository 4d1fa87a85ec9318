//! Any bytes get the same verdict and report from the scanner as from parsing first.

#![no_main]

use std::sync::LazyLock;

use toolgate::Validator;
use toolgate_corpus::harness::agree_on_text;

static VALIDATORS: LazyLock<Vec<Validator>> =
    LazyLock::new(|| toolgate_fuzz::scanned_groups().map(|group| group.fallback()).collect());

libfuzzer_sys::fuzz_target!(init: toolgate_fuzz::seed_scanner(), |input: &[u8]| {
    let Some((choice, text)) = input.split_first_chunk() else { return };
    let index = usize::from(u16::from_le_bytes(*choice)) % VALIDATORS.len();
    if let Err(fault) = agree_on_text(&VALIDATORS[index..=index], text) {
        let group = toolgate_fuzz::scanned_groups().nth(index).unwrap();
        panic!("{fault}\nschema: {}", group.schema);
    }
});
