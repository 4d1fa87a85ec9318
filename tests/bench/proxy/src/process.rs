//! The programs that a measurement starts.

use std::fs;
use std::net::TcpListener;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// It is stopped when this is dropped.
pub struct Process(Child);

impl Process {
    pub fn start(command: &[&str]) -> Self {
        let mut process = Command::new(command[0]);
        process
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        Self(process.spawn().unwrap_or_else(|error| panic!("{}: {error}", command[0])))
    }

    pub fn pipes(&mut self) -> (ChildStdin, ChildStdout) {
        self.0.stdin.take().zip(self.0.stdout.take()).unwrap()
    }

    /// Its resident memory, as Linux reports it.
    pub fn megabytes(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0 / 1e6
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill(Pid::from_raw(self.0.id().cast_signed()), Signal::SIGTERM).unwrap();
        self.0.wait().unwrap();
    }
}

/// An address on loopback that nothing listens on.
pub fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}
