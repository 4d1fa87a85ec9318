//! Every engine against one corpus. `docs/conformance.md` explains the sources and the settings.

/// Declares tests that show as ignored, with the reason, where the outside data is absent.
macro_rules! with_outside_data {
    ($($test:item)*) => {$(
        #[test]
        #[cfg_attr(not(outside_data), ignore = "needs ../shared/data or TOOLGATE_DATA")]
        $test
    )*};
}

mod admission;
mod advice;
mod allocation;
mod coverage;
mod identity;
mod random;
mod repair;
mod reports;
mod text;
mod translation;
mod verdicts;

#[test]
fn the_build_saw_the_outside_data_if_it_is_there() {
    assert_eq!(
        cfg!(outside_data),
        toolgate_corpus::data_directory().is_some(),
        "the data came or went since the build: run `cargo clean -p toolgate-conformance`"
    );
}
