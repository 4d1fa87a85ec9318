//! What is remembered of a request until its response comes.

use std::sync::Arc;

use toolgate_mcp::contract::Promise;

use super::lists::{Known, List};

#[derive(Clone)]
pub(crate) enum Expected {
    /// A response that passes unread.
    Anything,
    /// The page at `cursor`. If that is the first, it goes into `empty`.
    Page { known: Arc<Known>, cursor: Option<String>, empty: Box<List> },
    /// The result of a call. It `is_task` if it asked for a task as 2025-11-25 does.
    Result { promise: Promise, is_modern: bool, is_task: bool },
    /// A task's state, which holds its result once it has completed.
    Task(Vec<Promise>),
    /// A task's result by itself, as 2025-11-25 fetches it.
    TaskResult(Vec<Promise>),
}

impl Expected {
    /// Whether some result would be withheld.
    pub fn constrains(&self) -> bool {
        !matches!(
            self,
            Self::Anything | Self::Page { .. } | Self::Result { promise: Promise::Anything, .. }
        )
    }
}
