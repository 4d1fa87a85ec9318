//! The example prints what the README says it does.

#[test]
fn the_readme_shows_the_real_output() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_quickstart")).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let report = printed.split("\n\n").find(|part| part.starts_with("A bad call")).unwrap();
    assert!(printed.starts_with("A good call to search: it asks for rust"), "{printed}");
    assert!(printed.contains("30 issues of acme/widgets, Some(Open)"), "{printed}");
    assert!(printed.contains("/price: must be a multiple of 0.01"), "{printed}");
    assert!(printed.contains("unresolved-reference at /$ref"), "{printed}");
    assert!(include_str!("../../../README.md").replace("\r\n", "\n").contains(report), "{report}");
}
