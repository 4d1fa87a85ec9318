//! Which parts of the corpus get types. The build script and the tests both read this.

use toolgate_corpus::random::{self, EMITTED_SCHEMAS};
use toolgate_corpus::{Group, Source, data_directory};

/// Set it to give types to the whole corpus, which takes minutes to compile.
pub const ALL_VARIABLE: &str = "TOOLGATE_ALL_TYPES";

/// The groups of each part, under its name.
pub fn parts(is_all: bool) -> Vec<(String, Vec<Group>)> {
    const USUAL_RANDOM_SCHEMAS: u64 = 100;
    let mut sources = vec![Source::TypeCases, Source::SampleTools];
    if is_all {
        sources.extend([Source::AdmissionCases, Source::FieldCases, Source::KeywordCases]);
    }
    if data_directory().is_some() {
        sources.extend(Source::OUTSIDE.into_iter().filter(|&it| is_all || it == Source::RealTools));
    }
    let random =
        random::groups(0..if is_all { EMITTED_SCHEMAS.get() } else { USUAL_RANDOM_SCHEMAS });
    let admitted =
        |groups: Vec<Group>| groups.into_iter().filter(|it| it.refusal.is_none()).collect();
    let parts =
        sources.into_iter().map(|source| (format!("{source:?}"), admitted(source.groups())));
    parts.chain([("Random".to_owned(), random.collect())]).collect()
}
