//! A server as a child process, which is stopped together with its own children.

use std::ffi::{OsStr, OsString};
use std::io;
use std::process::Stdio;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::io::{AsyncRead, copy, sink};
use tokio::process::{ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

/// How long a server gets to end after each request to do so.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Child(Box<dyn ChildWrapper>);

impl Child {
    /// The server inherits the environment and standard error.
    pub(crate) fn spawn(
        program: &OsStr,
        arguments: &[OsString],
    ) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        // By itself Windows looks only for an `.exe`, and `npx` is `npx.cmd`. Where nothing is found,
        // the system gives the better reason.
        let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());

        let mut command = CommandWrap::from(command);
        command.wrap(KillOnDrop);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);

        let mut child = command.spawn()?;
        let pipes = child.stdin().take().zip(child.stdout().take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self(child), input, output))
    }

    /// Ends a server whose input has been closed, as MCP says to: wait, SIGTERM, wait, SIGKILL.
    ///
    /// The signals go to the group even if the server has ended, for what it left running. They fail
    /// if there is nothing, which is as well.
    pub(crate) async fn stop(mut self, mut output: impl AsyncRead + Unpin) {
        self.wait(&mut output).await;
        #[cfg(unix)]
        {
            const SIGTERM: i32 = 15;
            if self.0.signal(SIGTERM).is_ok() {
                self.wait(&mut output).await;
            }
        }
        if self.0.start_kill().is_ok() {
            self.wait(&mut output).await;
        }
    }

    /// A launcher such as `npx` may end before the server does. Their output ends with the last.
    async fn wait(&mut self, output: &mut (impl AsyncRead + Unpin)) {
        let ending = async {
            copy(output, &mut sink()).await?;
            self.0.wait().await
        };
        let _ = timeout(GRACE, ending).await;
    }
}
