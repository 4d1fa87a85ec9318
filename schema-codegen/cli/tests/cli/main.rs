//! The command, run as a user runs it.

mod bundle;
mod calls;
mod cases;
mod check;
mod diff;
mod generate;
mod pipelines;
mod repair;
#[cfg(unix)]
mod snapshot;
mod targets;
mod translate;
mod validate;

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const TOOLS: &str = r#"{"tools": [
  {"name": "search",
   "inputSchema": {"type": "object", "properties": {"limit": {"maximum": 100}, "on": {"format": "date"}}},
   "outputSchema": {"type": "array"}},
  {"name": "ping", "inputSchema": {"type": "object", "additionalProperties": false}}
]}"#;

/// A working directory that starts with `tools.json`.
struct Shell(TempDir);

#[derive(Debug)]
struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Shell {
    fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        shell.write("tools.json", TOOLS);
        shell
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }

    fn spawn(&self, arguments: &str) -> Child {
        Command::new(env!("CARGO_BIN_EXE_toolgate"))
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::of(self.spawn(arguments))
    }

    fn pipe(&self, input: impl AsRef<[u8]>, arguments: &str) -> Ran {
        let mut child = self.spawn(arguments);
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        Ran::of(child)
    }
}

impl Ran {
    fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn assert_prints(&self, code: i32, stdout: &str) {
        assert_eq!((self.code, &*self.stdout, &*self.stderr), (code, stdout, ""));
    }

    #[track_caller]
    fn assert_complains(&self, code: i32, complaint: &str) {
        assert!(self.code == code && self.stderr.contains(complaint), "{self:#?}");
        assert!(!self.stderr.contains('\u{1b}'), "{self:#?}");
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    for arguments in ["", "check", "generate tools.json", "snapshot -o a --timeout 0 -- a"] {
        Shell::new().run(arguments).assert_complains(2, "--help");
    }
}
