//! Reading a tool list to its end.

use std::collections::HashSet;
use std::fmt;
use std::hash::{BuildHasher, Hash};

use toolgate_core::printable::Printable;

use crate::errors::METHOD_NOT_FOUND;
use crate::raw::{self, Members};

/// Where a list that a call waits for is taken to be endless. It is low, since every call may read it.
pub const MOST_PAGES: usize = 1000;

/// One answer to `tools/list`.
pub struct Page<T> {
    /// Its entries.
    pub tools: Vec<T>,
    /// Where the next page is. Only its absence ends a list: `""` is a cursor.
    pub next_cursor: Option<String>,
}

impl<'a> Page<&'a [u8]> {
    /// Cuts the text of a result into that of its entries, if it is a page.
    #[must_use]
    pub fn read(result: &'a [u8]) -> Option<Self> {
        let members = Members::of(result)?;
        let cursor = members.get("nextCursor").unwrap_or(b"null");
        let tools = raw::items(members.get("tools")?)?;
        Some(Self { tools, next_cursor: serde_json::from_slice(cursor).ok()? })
    }
}

impl<T> Page<T> {
    /// The page that an error with this `code` stands for, if it is a server's way to say that it
    /// has no tools.
    #[must_use]
    pub fn of_error(code: i64, is_first: bool) -> Option<Self> {
        (is_first && code == METHOD_NOT_FOUND)
            .then(|| Self { tools: Vec::new(), next_cursor: None })
    }
}

/// What a list holds under one name. It may hold a name twice, as pages may overlap.
#[derive(Clone)]
pub struct Listed<T> {
    /// The first definition.
    pub tool: T,
    /// Whether another has different schemas, so that no call can be checked.
    pub is_conflicting: bool,
}

impl<T> Listed<T> {
    /// A name that has come once so far.
    pub fn new(tool: T) -> Self {
        Self { tool, is_conflicting: false }
    }

    /// Takes in another definition of the name.
    pub fn merge(&mut self, other: &T, have_same_schemas: fn(&T, &T) -> bool) {
        self.is_conflicting = self.is_conflicting || !have_same_schemas(&self.tool, other);
    }
}

/// Why a list is taken to have no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endless {
    /// The same page has led to this cursor before.
    RepeatedCursor(String),
    /// There are more pages than this.
    TooManyPages(usize),
}

impl fmt::Display for Endless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RepeatedCursor(cursor) => {
                write!(f, "the list repeats a page and its cursor {}", Printable::quoted(cursor))
            }
            Self::TooManyPages(most) => write!(f, "the list did not end within {most} pages"),
        }
    }
}

/// Gives `visit` the entries of each page that `fetch` brings for a cursor.
///
/// A server that keeps its own place may give one cursor for every page. So a list is taken to
/// repeat only when a cursor comes again on a page that starts with the same entry, by `identity`.
///
/// # Errors
/// The first of `fetch` or `visit`, or [`Endless`].
pub async fn read_list<T, K, E, Fetched>(
    most_pages: usize,
    identity: fn(&T) -> &K,
    mut fetch: impl FnMut(Option<String>) -> Fetched,
    mut visit: impl FnMut(Vec<T>) -> Result<(), E>,
) -> Result<(), E>
where
    K: Hash + ?Sized,
    E: From<Endless>,
    Fetched: Future<Output = Result<Page<T>, E>>,
{
    // Made only for a list of several pages: the gate reads a list on every call.
    let mut seen: Option<HashSet<u64>> = None;
    let mut cursor = None;
    for _ in 0..most_pages {
        let Page { tools, next_cursor } = fetch(cursor).await?;
        let Some(next) = next_cursor else { return visit(tools) };
        let seen = seen.get_or_insert_default();
        if !seen.insert(seen.hasher().hash_one((&next, tools.first().map(identity)))) {
            return Err(Endless::RepeatedCursor(next).into());
        }
        visit(tools)?;
        cursor = Some(next);
    }
    Err(Endless::TooManyPages(most_pages).into())
}

#[cfg(test)]
mod tests {
    use std::future::ready;
    use std::pin::pin;
    use std::task::{Context, Poll, Waker};

    use super::*;

    /// Reads a list whose nth page has the one entry and the cursor that `page` gives.
    fn read(page: impl Fn(u32) -> (u32, Option<String>)) -> Result<Vec<u32>, Endless> {
        let (mut all, mut number) = (Vec::new(), 0);
        let fetch = |_| {
            number += 1;
            let (tool, next_cursor) = page(number);
            ready(Ok(Page { tools: vec![tool], next_cursor }))
        };
        let visit = |tools| {
            all.extend(tools);
            Ok(())
        };
        let outcome = pin!(read_list(10, |tool| tool, fetch, visit))
            .poll(&mut Context::from_waker(Waker::noop()));
        let Poll::Ready(outcome) = outcome else { panic!("nothing waits") };
        outcome.map(|()| all)
    }

    #[test]
    fn one_cursor_may_lead_to_new_pages_even_if_it_is_empty() {
        assert_eq!(read(|n| (n, (n < 4).then(String::new))), Ok(vec![1, 2, 3, 4]));
    }

    #[test]
    fn a_circle_and_a_long_list_are_told_apart() {
        let circle = read(|n| (n % 3, Some((n % 3).to_string())));
        assert_eq!(circle, Err(Endless::RepeatedCursor("1".into())));
        assert_eq!(read(|n| (n, Some(n.to_string()))), Err(Endless::TooManyPages(10)));
        assert_eq!(read(|n| (n, (n < 10).then(|| n.to_string()))).unwrap().len(), 10);
    }
}
