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

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use crate::Shell;

    /// Runs `script` with the command as `$0`, and returns its exit code.
    fn sh(shell: &Shell, script: &str) -> Option<i32> {
        let arguments = ["-c", script, env!("CARGO_BIN_EXE_toolgate")];
        Command::new("sh").args(arguments).current_dir(&shell.0).output().unwrap().status.code()
    }

    #[test]
    fn a_write_that_fails_halfway_loses_nothing() {
        let shell = Shell::new();
        shell.write("a.rs", "old");
        let script = r#"trap "" XFSZ; ulimit -f 1; "$0" generate tools.json -o a.rs"#;
        assert_eq!(sh(&shell, script), Some(2));
        assert_eq!(shell.read("a.rs").unwrap(), "old");
        assert_eq!(fs::read_dir(&shell.0).unwrap().count(), 2);
    }

    #[test]
    fn links_and_permissions_are_kept() {
        let shell = Shell::new();
        let path = |name| shell.0.path().join(name);
        shell.write("old.rs", "old");
        fs::set_permissions(path("old.rs"), Permissions::from_mode(0o640)).unwrap();
        for (link, target) in [("a.rs", "old.rs"), ("b.rs", "absent.rs")] {
            symlink(target, path(link)).unwrap();
            assert_eq!(shell.run(&format!("generate tools.json -o {link}")).code, 0);
            assert!(path(link).is_symlink() && shell.read(target).unwrap().contains("SEARCH"));
        }
        assert_eq!(path("old.rs").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn standard_output_gets_the_code_alone() {
        let shell = Shell::new();
        shell.run("generate tools.json -o a.rs");
        let code = shell.read("a.rs").unwrap();
        shell.run("generate tools.json -o /dev/stdout").assert_prints(0, &code);
        shell.write("b.rs", "// Mine.\n");
        assert_eq!(sh(&shell, r#""$0" generate tools.json -o /dev/stdout >> b.rs"#), Some(0));
        assert_eq!(shell.read("b.rs").unwrap(), format!("// Mine.\n{code}"));
    }
}
