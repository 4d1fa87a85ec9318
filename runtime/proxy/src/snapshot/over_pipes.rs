//! JSON-RPC with a child process, one request at a time.

use std::collections::VecDeque;
use std::mem;

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStdin, ChildStdout};
use toolgate_mcp::client::{outdates_list, reply_to};
use toolgate_mcp::errors::ErrorObject;
use toolgate_mcp::raw::Members;

use super::{Connection, MOST_MESSAGE_BYTES};
use crate::error::Error;
use crate::message::{Id, Parcel};
use crate::pipe::{Child, GRACE, Line, Lines};
use crate::settings::Command;
use crate::signals::Signal;

/// A server that has left this much unread gets no more replies. Waiting for it to read instead
/// would stall one that reads only when it has finished writing.
const MOST_UNSENT_BYTES: usize = 8 << 20;

pub(super) struct OverPipes {
    child: Child,
    input: ChildStdin,
    output: Lines<ChildStdout>,
    unsent: VecDeque<u8>,
    last_id: i64,
    is_list_outdated: bool,
}

impl Connection for OverPipes {
    async fn request(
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
            // Other text, such as a log line, is no message.
            for message in
                Parcel::cut(&line).messages.iter().filter(|it| it.members.get("jsonrpc").is_some())
            {
                if message.response_id() == Some(&Id::Number(id)) {
                    answer = Some(message.outcome().map(<[u8]>::to_vec).map_err(ErrorObject::read));
                }
                let Some(method) = &message.method else { continue };
                self.is_list_outdated |= outdates_list(method);
                if let Some(id) = message.members.present("id")
                    && self.unsent.len() < MOST_UNSENT_BYTES
                {
                    self.unsent.extend(reply_to(id, method));
                }
            }
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
    }

    /// It goes out with the next request.
    async fn notify(&mut self, method: &str) -> Result<(), Error> {
        self.queue(&json!({ "jsonrpc": "2.0", "method": method }));
        Ok(())
    }

    fn take_list_outdated(&mut self) -> bool {
        mem::take(&mut self.is_list_outdated)
    }

    async fn close(mut self) {
        drop(self.input);
        self.child.stop(GRACE, Signal::TERMINATE, self.output.discard()).await;
    }
}

impl OverPipes {
    pub fn open(command: &Command) -> Result<Self, Error> {
        let (child, input, output) = Child::spawn_piped(command)?;
        let (mut output, unsent) = (Lines::new(output, MOST_MESSAGE_BYTES), VecDeque::new());
        output.looks_for_id = false;
        Ok(Self { child, input, output, unsent, last_id: 0, is_list_outdated: false })
    }

    fn queue(&mut self, message: &Value) {
        self.unsent.extend(format!("{message}\n").into_bytes());
    }

    /// Reads a line, while writing as much as the server will take.
    async fn next_line(&mut self) -> Result<Vec<u8>, Error> {
        loop {
            tokio::select! {
                biased;
                written = self.input.write(self.unsent.as_slices().0), if !self.unsent.is_empty() => {
                    // A server that has closed its input may still have something to say.
                    self.unsent.drain(..written.unwrap_or(self.unsent.len()));
                }
                read = self.output.next() => {
                    return match read.map_err(Error::Io)? {
                        Some(Line::Whole(line)) => Ok(line.to_vec()),
                        Some(Line::TooLong(_)) => Err(Error::LineTooLong(MOST_MESSAGE_BYTES)),
                        None => Err(Error::Ended),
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
