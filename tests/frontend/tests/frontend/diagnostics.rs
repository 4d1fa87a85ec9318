//! The text of every error and warning.

use std::collections::BTreeSet;

use toolgate_codegen::{Builder, Diagnostic, Formats, Position};

use crate::folder::Folder;

fn refused() -> Vec<Diagnostic> {
    Builder::new().file("cases/refused.json").formats(Formats::Assertion).inspect().diagnostics
}

fn doubtful() -> Vec<Diagnostic> {
    Builder::new().file("cases/doubtful.json").inspect().diagnostics
}

fn translated() -> Vec<Diagnostic> {
    Builder::new().file("cases/translated.json").translate(true).inspect().diagnostics
}

fn faulty_files() -> Vec<Diagnostic> {
    Builder::new().dir("cases/files").dir("src").file("cases/absent.json").inspect().diagnostics
}

fn faulty_settings() -> Vec<Diagnostic> {
    let builder = || Builder::new().dir("cases/included");
    let errors = [builder().name("a/b"), builder().out_dir("Cargo.toml")].map(|it| it.build());
    errors.into_iter().flat_map(|error| error.unwrap_err().diagnostics().to_vec()).collect()
}

fn text(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n")
}

// The snapshots hold paths, and messages of the operating system.
#[cfg(unix)]
#[test]
fn each_code_reads_as_recorded() {
    insta::assert_snapshot!("refused", text(&refused()));
    insta::assert_snapshot!("doubtful", text(&doubtful()));
    insta::assert_snapshot!("translated", text(&translated()));
    insta::assert_snapshot!("files", text(&faulty_files()));
    insta::assert_snapshot!("settings", text(&faulty_settings()));
}

#[test]
fn the_manual_and_the_snapshots_have_the_same_codes() {
    let manual = include_str!("../../../../docs/diagnostics.md");
    let headings = manual.lines().filter_map(|line| line.strip_prefix("### `")?.strip_suffix('`'));
    let recorded = [doubtful(), translated(), faulty_files(), faulty_settings()].concat();
    let mut recorded: BTreeSet<_> = recorded.iter().map(Diagnostic::code).collect();
    assert!(recorded.remove("invalid-schema"), "this one is the policy's");
    assert_eq!(headings.collect::<BTreeSet<_>>(), recorded);
}

#[test]
fn debug_prints_every_error_as_display_does() {
    let builder = Builder::new().file("cases/refused.json").formats(Formats::Assertion);
    let error = builder.generate().unwrap_err();
    assert_eq!(format!("{error:?}"), format!("toolgate found 13 errors\n\n{}", text(&refused())));
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
}

#[test]
fn a_fault_in_a_huge_line_gets_a_short_safe_excerpt_and_its_true_column() {
    let noise = "é\u{9b}\u{202e}\u{7f}".repeat(50_000);
    let before = format!(r#"{{"name":"\u001b[2J{noise}","inputSchema":{{"title":"{noise}","#);
    let error = Folder::of(format!(r#"{before}"type":"{noise}"}}}}"#)).error();
    let column = before.chars().count() + 1;
    assert_eq!(error.position(), Some(Position { line: 1, column }));
    let shown = error.to_string();
    assert!(shown.contains(&format!("it.json:1:{column}\n")), "{shown}");
    assert!(shown.len() < 2000, "{shown}");
    assert!(!shown.contains(|it: char| it != '\n' && (it.is_control() || it == '\u{202e}')));
}

#[test]
fn thousands_of_faults_on_one_line_are_each_located() {
    let tool = |n| {
        format!(r#"{{"name":"t{n}","inputSchema":{{"type":"object","title":"é","maxlength":1}}}}"#)
    };
    let tools: Vec<_> = (0..3000).map(tool).collect();
    let text = format!("[{}]", tools.join(","));
    let characters: Vec<_> = text.chars().collect();
    let warnings = Folder::of(&text).inspect().diagnostics;
    assert_eq!(warnings.len(), tools.len());
    for (n, warning) in warnings.iter().enumerate() {
        assert_eq!(warning.name().unwrap(), format!("t{n}"));
        let at = warning.position().unwrap().column - 1;
        assert_eq!(String::from_iter(&characters[at..at + 11]), "\"maxlength\"");
    }
}
