//! Sends the whole corpus through the code generator.

use toolgate_corpus::{Source, data_directory, emit, random};

fn main() {
    for variable in ["TOOLGATE_DATA", random::SEED.variable, random::EMITTED_SCHEMAS.variable] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    println!("cargo::rustc-check-cfg=cfg(outside_data)");

    let mut sources = Source::FIXTURES.to_vec();
    sources.extend([Source::TranslationCases, Source::Random]);
    if let Some(data) = data_directory() {
        println!("cargo::rerun-if-changed={}", data.display());
        println!("cargo::rustc-cfg=outside_data");
        sources.extend(Source::OUTSIDE);
    }
    emit::catalogs(&sources);
}
