//! JSON-RPC with a child process, one request at a time.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::mem;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use toolgate_mcp::client::{outdates_list, reply_to};
use toolgate_mcp::message::{ErrorObject, Message};
use toolgate_mcp::raw::Members;

use crate::child::Child;
use crate::error::Error;

const MOST_LINE_BYTES: usize = 64 << 20;

/// A server that has left this much unread gets no more replies. Waiting for it to read instead
/// would stall one that reads only when it has finished writing.
const MOST_UNSENT_BYTES: usize = 8 << 20;

pub(crate) struct Connection {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    unsent: VecDeque<u8>,
    last_id: u32,
    is_list_outdated: bool,
}

impl Connection {
    pub(crate) fn open(program: &OsStr, arguments: &[OsString]) -> Result<Self, Error> {
        let (child, input, output) = Child::spawn(program, arguments)
            .map_err(|error| Error::Spawn(program.to_string_lossy().into(), error))?;
        let (output, unsent) = (BufReader::new(output), VecDeque::new());
        Ok(Self { child, input, output, unsent, last_id: 0, is_list_outdated: false })
    }

    pub(crate) async fn close(self) {
        drop(self.input);
        self.child.stop(self.output).await;
    }

    /// Whether the server's tools may have changed since this was last asked.
    pub(crate) fn take_list_outdated(&mut self) -> bool {
        mem::take(&mut self.is_list_outdated)
    }

    /// The notification goes out with the next request.
    pub(crate) fn notify(&mut self, method: &str) {
        self.queue(&json!({ "jsonrpc": "2.0", "method": method }));
    }

    /// The text of the result, or the server's error. Its own requests are answered meanwhile.
    pub(crate) async fn request(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<Result<Vec<u8>, ErrorObject>, Error> {
        self.last_id += 1;
        let id = self.last_id;
        self.queue(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        loop {
            let line = self.next_line().await?;
            if is_garbled_result(&line) {
                return Err(Error::Garbled);
            }
            let mut answer = None;
            for message in Message::all_in(&line) {
                match message {
                    Message::Response { id: answered, outcome } => {
                        // A server that reads every number as a float may send `1.0` back.
                        if serde_json::from_slice(answered).ok() == Some(f64::from(id)) {
                            answer = Some(outcome.map(<[u8]>::to_vec));
                        }
                    }
                    Message::Request { id, method } => {
                        self.is_list_outdated |= outdates_list(&method);
                        if self.unsent.len() < MOST_UNSENT_BYTES {
                            self.unsent.extend(reply_to(id, &method));
                        }
                    }
                    Message::Notification { method } => {
                        self.is_list_outdated |= outdates_list(&method);
                    }
                }
            }
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
    }

    fn queue(&mut self, message: &Value) {
        self.unsent.extend(format!("{message}\n").into_bytes());
    }

    /// Reads a line, while writing as much as the server will take.
    async fn next_line(&mut self) -> Result<Vec<u8>, Error> {
        let mut line = Vec::new();
        let mut output = (&mut self.output).take(MOST_LINE_BYTES as u64 + 1);
        loop {
            tokio::select! {
                biased;
                written = self.input.write(self.unsent.as_slices().0), if !self.unsent.is_empty() => {
                    // A server that has closed its input may still have something to say.
                    self.unsent.drain(..written.unwrap_or(self.unsent.len()));
                }
                read = output.read_until(b'\n', &mut line) => {
                    read.map_err(Error::Io)?;
                    return match line.len() {
                        0 => Err(Error::Ended),
                        1..=MOST_LINE_BYTES => Ok(line),
                        _ => Err(Error::LineTooLong(MOST_LINE_BYTES)),
                    };
                }
            }
        }
    }
}

/// Whether `line` is an answer that cannot be read, so that no better one will come. Any other
/// text is passed over, since servers do log to their output.
fn is_garbled_result(line: &[u8]) -> bool {
    const KEY: &[u8] = b"\"result\"";
    line.starts_with(b"{\"")
        && line.windows(KEY.len()).any(|window| window == KEY)
        && Members::of(line).is_none()
}
