//! The requests of one connection that the server has yet to answer.

use std::collections::{HashMap, VecDeque};

use crate::guard::Expected;
use crate::message::{Breach, Id};

const MOST_OPEN: usize = 65_536;

/// A cancelled request may be answered late or never, so only the latest are remembered.
const MOST_CANCELLED: usize = 1024;

#[derive(Default)]
pub(crate) struct Pending {
    open: HashMap<Id, Expected, foldhash::fast::RandomState>,
    cancelled: VecDeque<(Id, Expected)>,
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
        self.cancelled.extend(self.open.remove_entry(id));
        if self.cancelled.len() > MOST_CANCELLED {
            self.cancelled.pop_front();
        }
    }

    /// Forgets the request that a response with this `id` answers, and says what it expected.
    pub fn take(&mut self, id: &Id) -> Option<Expected> {
        let mut take = |id: &Id| {
            self.open.remove(id).or_else(|| {
                let position = self.cancelled.iter().position(|(it, _)| it == id)?;
                self.cancelled.remove(position).map(|(_, expected)| expected)
            })
        };
        take(id).or_else(|| take(&id.as_number()?))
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
        let refused = (0..).find(|&number| admit(&mut pending, &[number]).is_err()).unwrap();
        assert_eq!(usize::try_from(refused), Ok(MOST_OPEN));
        for number in 0..refused {
            pending.cancel(&Id::Number(number));
        }
        assert!(pending.is_empty() && pending.cancelled.len() == MOST_CANCELLED);
        assert!(pending.take(&Id::Text((refused - 1).to_string().into())).is_some());
    }
}
