//! A client on standard input and output.

mod backlog;
mod client;
mod to_child;
mod to_url;

use std::fs::File;
use std::io;
use std::time::Duration;

pub(crate) use self::to_child::to_child;
pub(crate) use self::to_url::to_url;

/// After the client's input has ended, how long a server has for the requests that are left.
const LAST_ANSWERS: Duration = Duration::from_secs(5);

/// Standard output, without the buffer and the lock that would only be in the way.
fn output() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    Ok(handle.into())
}
