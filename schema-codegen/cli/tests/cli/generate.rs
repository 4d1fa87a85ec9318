use toolgate_codegen::Builder;

use crate::{Shell, TOOLS};

#[test]
fn the_code_is_the_builders() {
    let shell = Shell::new();
    shell
        .run("generate tools.json -o src/a.rs --crate-path gate")
        .assert_prints(0, "wrote src/a.rs\n");
    let builder = Builder::new().dir(shell.0.path()).crate_path("gate");
    assert_eq!(shell.read("src/a.rs"), Some(builder.generate().unwrap().code));
}

#[test]
fn check_tells_a_stale_file_and_writes_nothing() {
    let shell = Shell::new();
    let check = || shell.run("generate tools.json -o a.rs --check");
    let stale = "a.rs is out of date; run this command without --check\n";
    check().assert_prints(1, stale);
    assert_eq!(shell.read("a.rs"), None);

    shell.run("generate tools.json -o a.rs").assert_prints(0, "wrote a.rs\n");
    let checked_out = shell.read("a.rs").unwrap().replace('\n', "\r\n");
    shell.write("a.rs", &checked_out);
    check().assert_prints(0, "a.rs is up to date\n");
    shell.write("tools.json", TOOLS.replace("100", "99"));
    check().assert_prints(1, stale);
    assert_eq!(shell.read("a.rs"), Some(checked_out));
}

#[test]
fn a_failure_leaves_the_file_as_it_was() {
    let shell = Shell::new();
    shell.write("a.rs", "old");
    shell.write("bad.json", r#"{"type": 1}"#);
    shell.run("generate . -o a.rs").assert_complains(1, "error[invalid-schema]");
    assert_eq!(shell.read("a.rs").unwrap(), "old");
    shell.run("generate tools.json -o a.rs/b.rs").assert_complains(2, "error[unwritable]");
}

#[test]
fn an_input_is_never_overwritten() {
    let shell = Shell::new();
    shell.write("tools.txt", TOOLS);
    for (input, output) in [(".", "tools.json"), ("tools.txt", "./tools.txt")] {
        shell.run(&format!("generate {input} -o {output}")).assert_complains(2, "is a schema file");
        assert_eq!(shell.read(output).unwrap(), TOOLS);
    }
}
