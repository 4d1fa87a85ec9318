//! Lines over pipes: standard input and output, and a server that is a child process.

mod blocking;
mod child;
mod lines;
mod link;
mod outlet;

pub(crate) use self::blocking::{Blocking, on_thread};
pub(crate) use self::child::{Child, GRACE};
pub(crate) use self::lines::{Line, Lines};
pub(crate) use self::link::{Link, server_ended};
pub(crate) use self::outlet::Outlet;
