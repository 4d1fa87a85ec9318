//! The requests of one connection that the server has yet to answer.

use std::collections::{HashMap, VecDeque};

use crate::guard::Expected;
use crate::message::{Breach, Id};

const MOST_OPEN: usize = 65_536;

/// A cancelled request may be answered late, and an answer may come twice. Neither need happen at all,
/// so only the latest of each are remembered.
const MOST_RECENT: usize = 1024;

#[derive(Default)]
pub(crate) struct Pending {
    open: HashMap<Id, Expected, foldhash::fast::RandomState>,
    cancelled: Recent,
    answered: Recent,
}

#[derive(Default)]
struct Recent(VecDeque<(Id, Expected)>);

impl Recent {
    fn push(&mut self, request: (Id, Expected)) {
        if self.0.len() == MOST_RECENT {
            self.0.pop_front();
        }
        self.0.push_back(request);
    }

    fn find(&self, id: &Id) -> Option<Expected> {
        self.0.iter().rfind(|(it, _)| it == id).map(|(_, expected)| expected.clone())
    }
}

impl Pending {
    /// Remembers all of these requests, or none.
    pub fn admit<'a>(
        &mut self,
        ids: impl Iterator<Item = &'a Id> + Clone,
        expected: impl IntoIterator<Item = Expected>,
    ) -> Result<(), Breach> {
        for (index, (id, expected)) in ids.clone().zip(expected).enumerate() {
            let breach = if self.open.len() >= MOST_OPEN {
                Breach::TooManyRequests
            } else if self.open.contains_key(id) {
                // Its result could be taken for the other's, and so pass unchecked.
                Breach::Ambiguous("another request with this id is still unanswered")
            } else {
                self.open.insert(id.clone(), expected);
                continue;
            };
            for id in ids.take(index) {
                self.open.remove(id);
            }
            return Err(breach);
        }
        Ok(())
    }

    pub fn cancel(&mut self, id: &Id) {
        if let Some(request) = self.open.remove_entry(id) {
            self.cancelled.push(request);
        }
    }

    /// Takes the request that a response with this `id` answers as done, and says what it expected.
    pub fn take(&mut self, id: &Id) -> Option<Expected> {
        self.take_exactly(id).or_else(|| self.take_exactly(&id.as_number()?))
    }

    fn take_exactly(&mut self, id: &Id) -> Option<Expected> {
        let Some((id, expected)) = self.open.remove_entry(id) else {
            return self.cancelled.find(id).or_else(|| self.answered.find(id));
        };
        if expected.constrains() {
            self.answered.push((id, expected.clone()));
        }
        Some(expected)
    }

    pub fn contains(&self, id: &Id) -> bool {
        self.open.contains_key(id)
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Forgets every request, and gives the ids of those that a client still waits for.
    pub fn take_all(&mut self) -> Vec<Id> {
        self.open.drain().map(|(id, _)| id).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admit(pending: &mut Pending, numbers: &[i64]) -> Result<(), Breach> {
        let ids: Vec<_> = numbers.iter().copied().map(Id::Number).collect();
        pending.admit(ids.iter(), std::iter::repeat(Expected::Anything))
    }

    #[test]
    fn a_batch_with_an_id_in_use_leaves_nothing_behind() {
        let mut pending = Pending::default();
        admit(&mut pending, &[1]).unwrap();
        assert!(admit(&mut pending, &[2, 1]).is_err() && admit(&mut pending, &[3, 3]).is_err());
        assert_eq!(pending.take_all(), [Id::Number(1)]);
    }

    #[test]
    fn both_tables_are_bounded() {
        let mut pending = Pending::default();
        let refused = (0..100_000).find(|&number| admit(&mut pending, &[number]).is_err()).unwrap();
        assert_eq!(usize::try_from(refused), Ok(MOST_OPEN));
        for number in 0..refused {
            pending.cancel(&Id::Number(number));
        }
        assert!(pending.is_empty() && pending.cancelled.0.len() == MOST_RECENT);
        assert!(pending.take(&Id::Text((refused - 1).to_string().into())).is_some());
    }
}
