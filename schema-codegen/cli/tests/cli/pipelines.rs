//! What a CI job uses: annotations, standard streams, `--each` and `--allow`.

use crate::{Shell, TOOLS};

const DOUBTFUL: &str = "{\"type\": \"string\",\n \"maxlength\": 1}";

#[test]
fn each_file_is_a_catalog_of_its_own() {
    let shell = Shell::new();
    shell.write("copy.json", TOOLS);
    shell.run("check .").assert_complains(1, "--each");
    let sentence = "4 tools and 0 schemas admitted; 0 errors, 0 warnings\n";
    shell.run("check . --each").assert_prints(0, sentence);
    shell.write("copy.json", TOOLS.replace("ping", "search"));
    shell.run("check . --each").assert_complains(1, "duplicate-name");
}

#[test]
fn a_code_can_be_allowed_unless_it_is_unknown_or_an_error() {
    let shell = Shell::new();
    shell.write("text.json", DOUBTFUL);
    let ran = shell.run("check text.json --deny-warnings --allow misspelled-keyword");
    ran.assert_prints(0, "0 tools and 1 schema admitted; 0 errors, 0 warnings\n");
    shell
        .run("generate text.json -o a.rs --allow misspelled-keyword")
        .assert_prints(0, "wrote a.rs\n");
    for command in ["check text.json", "generate text.json -o a.rs"] {
        let ran = shell.run(&format!("{command} --allow mispelled-keyword"));
        ran.assert_complains(2, "did you mean \"misspelled-keyword\"?");
    }
    shell.run("check text.json --allow invalid-json").assert_complains(2, "can be allowed");
}

#[test]
fn after_a_hundred_excerpts_each_diagnostic_is_a_line() {
    let shell = Shell::new();
    (0..102).for_each(|n| shell.write(&format!("{n:03}.json"), DOUBTFUL));
    let stderr = shell.run("check .").stderr;
    let count = |text| stderr.matches(text).count();
    assert_eq!((count("warning[misspelled-keyword]"), count("-->")), (102, 100));
    assert!(stderr.lines().last().unwrap().contains("101.json:2:2: "), "{stderr}");
}

#[test]
fn diagnostics_become_annotations() {
    let shell = Shell::new();
    shell.write("text.json", DOUBTFUL);
    shell.run("check ./text.json --format github").assert_prints(
        0,
        "::warning title=misspelled-keyword,file=text.json,line=2,col=2::./text.json:2:2: \
         misspelled-keyword: \"maxlength\" is not a keyword, so it has no effect \
         (in schema \"text\", at /maxlength); did you mean \"maxLength\"?\n\
         0 tools and 1 schema admitted; 0 errors, 1 warning\n",
    );
    let ran = shell.pipe(DOUBTFUL, "check - --format github");
    assert!(ran.stdout.starts_with("::warning title=misspelled-keyword::<stdin>:2:2:"), "{ran:#?}");
    let ran = shell.run("generate tools.json -o tools.json --format github");
    assert!(ran.code == 2 && ran.stdout.starts_with("::error title=toolgate::"), "{ran:#?}");
}

#[cfg(unix)]
#[test]
fn no_text_of_a_file_or_its_name_becomes_a_workflow_command() {
    let shell = Shell::new();
    shell.write(
        "a,b::%0A\n::c.json",
        r#"{"name": "%0A\n::error::x", "inputSchema": {"type": "object"}}"#,
    );
    let ran = shell.run("check . --format github");
    let [annotation, _] = ran.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{ran:#?}") };
    assert!(annotation.contains(",file=a%2Cb%3A%3A%250A%0A%3A%3Ac.json,line=1,"), "{annotation}");
    assert!(annotation.contains(r#"tool "%250A\n::error::x""#), "{annotation}");
    let ran = shell.run("generate tools.json -o ##[error].rs --format github");
    ran.assert_prints(0, "wrote ##\\u005berror].rs\n");
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let shell = Shell::new();
    let sentence = "2 tools and 0 schemas admitted; 0 errors, 0 warnings\n";
    shell.pipe(format!("\u{feff}{TOOLS}"), "check -").assert_prints(0, sentence);
    shell.run("check -").assert_complains(1, "<stdin>");
    assert_eq!(shell.run("generate tools.json -o a.rs").code, 0);
    let code = shell.read("a.rs").unwrap();
    shell.pipe(TOOLS, "generate - -o -").assert_prints(0, &code);
    let ran = shell.run("generate tools.json -o - --format json");
    assert!(ran.stdout == code && ran.stderr.contains("\"ok\":true"), "{ran:#?}");
    shell.run("generate tools.json -o - --check").assert_complains(2, "name one with -o");
    assert_eq!(shell.read("-"), None);
}
