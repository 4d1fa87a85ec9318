//! A server as a child process, which is stopped together with its own children.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use futures_util::future::maybe_done;
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::timeout;

use crate::error::Error;
use crate::settings::Command;
use crate::signals::Signal;

/// How long a server gets to end after each request to do so.
pub(crate) const GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Child(Box<dyn ChildWrapper>);

impl Child {
    /// The server inherits the environment and standard error.
    pub fn spawn(command: &Command, input: Stdio, output: Stdio) -> Result<Self, Error> {
        let Command { program, arguments } = command;
        // By itself Windows looks only for an `.exe`, and `npx` is `npx.cmd`. Where nothing is found,
        // the system gives the better reason.
        let path = which::which(program).unwrap_or_else(|_| program.into());
        let mut command = tokio::process::Command::new(path);
        command.args(arguments).stdin(input).stdout(output);

        let mut command = CommandWrap::from(command);
        command.wrap(KillOnDrop);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        command.spawn().map(Self).map_err(|it| Error::Spawn(program.to_string_lossy().into(), it))
    }

    pub fn spawn_piped(command: &Command) -> Result<(Self, ChildStdin, ChildStdout), Error> {
        let mut child = Self::spawn(command, Stdio::piped(), Stdio::piped())?;
        let pipes = child.0.stdin().take().zip(child.0.stdout().take());
        let (input, output) = pipes.ok_or(Error::Io(io::ErrorKind::BrokenPipe.into()))?;
        Ok((child, input, output))
    }

    pub async fn exited(&mut self) -> Option<ExitStatus> {
        self.0.wait().await.ok()
    }

    /// Sends `signal` to the server and its children, and says whether there were any.
    #[cfg_attr(not(unix), expect(clippy::unused_self, unused_variables))]
    pub fn signal(&self, signal: Signal) -> bool {
        #[cfg(unix)]
        return self.0.signal(signal.number()).is_ok();
        #[cfg(not(unix))]
        false
    }

    /// Ends a server as MCP says to: wait for `patience`, `signal`, wait, SIGKILL. Gives its status if
    /// it ended before the signal.
    ///
    /// A launcher such as `npx` may end before the server does, but their output ends with the last,
    /// which `output_end` waits for. The signals go to the group even then, for what is left running.
    pub async fn stop(
        mut self,
        patience: Duration,
        signal: Signal,
        output_end: impl Future<Output = ()>,
    ) -> Option<ExitStatus> {
        let mut output_end = std::pin::pin!(maybe_done(output_end));
        self.wait(patience, output_end.as_mut()).await;
        let status = self.0.try_wait().ok().flatten();
        if self.signal(signal) {
            self.wait(GRACE, output_end.as_mut()).await;
        }
        if self.0.start_kill().is_ok() {
            self.wait(GRACE, output_end).await;
        }
        status
    }

    async fn wait(&mut self, limit: Duration, output_end: impl Future<Output = ()>) {
        let _ = timeout(limit, async { tokio::join!(output_end, self.exited()) }).await;
    }
}
