//! The example prints what its README says it does.

#[test]
fn the_readme_shows_the_real_output() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_agent-loop")).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let readme = include_str!("../README.md").replace("\r\n", "\n");
    assert!(
        output.status.success() && readme.contains(&format!("```text\n{printed}```")),
        "{printed}"
    );
}
