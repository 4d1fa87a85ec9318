//! A client on standard input and output.

mod backlog;
mod client;
mod to_child;
mod to_url;

use std::fs::File;
use std::io;

pub(crate) use self::to_child::to_child;
pub(crate) use self::to_url::to_url;

/// Standard output, without the buffer and the lock that would only be in the way.
fn output() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    Ok(handle.into())
}
