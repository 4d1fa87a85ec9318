//! The steps that patterns may take on one instance.
//!
//! Each string has steps of its own, in proportion to its length, however many patterns it meets.
//! What a string needs beyond those comes from one reserve. Unused steps are never passed on, so
//! the order in which an engine visits the strings does not decide whether the reserve lasts, and
//! a match that drew on the reserve is remembered, so that a report can ask for it again.

use std::cell::Cell;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::listing::Listing;
use super::matcher::{self, Matcher};
use super::steps::Steps;
use super::{backtrack, nfa};

/// So many steps are taken before any are booked, so that an ordinary call allocates nothing.
const UNBOOKED_STEPS: u32 = 1 << 16;

/// What it costs to book a match, and to remember one.
const STEPS_TO_BOOK: usize = 8;
const STEPS_TO_REMEMBER: u64 = 64;

/// The steps that patterns have taken on one instance.
#[derive(Default)]
pub struct Budget {
    unbooked: u32,
    ledger: Option<Box<Ledger>>,
}

#[derive(Default)]
struct Ledger {
    /// The steps of all matches, and the part of them that the reserve paid for.
    spent: u64,
    drawn: u64,
    /// By the digest and address of a string, how many of its own steps are left.
    accounts: HashMap<u64, u64>,
    /// By the digest of a string and the address of some code, an index into `verdicts`.
    remembered: HashMap<u64, u64>,
    verdicts: Vec<(usize, Box<str>, bool)>,
    memory: Memory,
}

#[derive(Default)]
struct Memory(nfa::Memory, backtrack::Memory);

thread_local! {
    /// The memory for unbooked matches, which cannot take the steps to fill much of it.
    static SPARE: Cell<Option<Box<Memory>>> = const { Cell::new(None) };
}

impl Budget {
    /// The steps that all strings share.
    pub const RESERVE: u64 = 20_000_000;

    /// The steps that a string has for each of its bytes, and for each of its two quotes.
    pub const STEPS_PER_BYTE: u64 = 64;

    /// Whether the pattern that was compiled to `code` matches somewhere in `text`, or `None` if
    /// the steps run out.
    #[inline]
    pub fn matches(&mut self, code: &[u8], text: &str) -> Option<bool> {
        if Matcher::of(code).is_budgeted() {
            self.count(code, text)
        } else {
            Some(matcher::is_match(code, text))
        }
    }

    /// How many steps have been taken.
    #[must_use]
    pub fn spent(&self) -> u64 {
        u64::from(self.unbooked) + self.ledger.as_ref().map_or(0, |ledger| ledger.spent)
    }

    fn count(&mut self, code: &[u8], text: &str) -> Option<bool> {
        if self.ledger.is_none() {
            let mut memory = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
            let mut steps = Steps { left: (UNBOOKED_STEPS - self.unbooked).into() };
            let verdict = memory.search(code, text, &mut steps);
            self.unbooked = UNBOOKED_STEPS - u32::try_from(steps.left).unwrap_or(0);
            // This fails only while the thread ends, when there is nothing to keep memory for.
            let _ = SPARE.try_with(|spare| spare.set(Some(memory)));
            if verdict.is_some() {
                return verdict;
            }
        }
        self.ledger.get_or_insert_default().book(code, text)
    }
}

impl std::fmt::Debug for Budget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Budget").field("spent", &self.spent()).finish_non_exhaustive()
    }
}

impl Ledger {
    fn book(&mut self, code: &[u8], text: &str) -> Option<bool> {
        let (digest, pattern) = (xxh3_64(text.as_bytes()), code.as_ptr().addr());
        let question = digest ^ pattern as u64;
        if let Some(&index) = self.remembered.get(&question)
            && let Some(known) = self.verdicts.get(usize::try_from(index).ok()?)
            && (known.0, &*known.1) == (pattern, text)
        {
            return Some(known.2);
        }

        // The address tells equal strings apart, and the digest those that take turns in a buffer.
        let own = (text.len() as u64 + 2) * Budget::STEPS_PER_BYTE;
        let own = self.accounts.entry(digest ^ text.as_ptr().addr() as u64).or_insert(own);
        let available = *own + Budget::RESERVE.saturating_sub(self.drawn);
        let mut steps = Steps { left: available };
        // A match may end at once, but the digest has read all of the text.
        let booked = steps.spend(STEPS_TO_BOOK + text.len() / 32).ok();
        let verdict = booked.and_then(|()| self.memory.search(code, text, &mut steps));

        let spent = available - steps.left;
        let drawn = spent.saturating_sub(*own);
        *own = own.saturating_sub(spent);
        self.spent += spent;
        self.drawn += drawn;
        if drawn > 0 {
            self.drawn += STEPS_TO_REMEMBER + text.len() as u64 / 4;
            self.verdicts.push((pattern, text.into(), verdict?));
            self.remembered.insert(question, self.verdicts.len() as u64 - 1);
        }
        verdict
    }
}

impl Memory {
    fn search(&mut self, code: &[u8], text: &str, steps: &mut Steps) -> Option<bool> {
        let listing = Listing::new(&code[1..]);
        match Matcher::of(code) {
            Matcher::Nfa => nfa::is_match(&listing, text, steps, &mut self.0).ok(),
            _ => backtrack::is_match(&listing, text, steps, &mut self.1).ok(),
        }
    }
}
