//! Turns an invalid instance into the one valid instance that it stands for.
//!
//! The walk (`mender`, `members`) knows only where subschemas apply, and goes only where the
//! interpreter finds a fault. There it asks what else the value could mean (`readings`). It need not
//! be sure that its work is enough: the validator has the last word, and every `edit` can be taken
//! back.

mod changes;
mod edit;
mod kinds;
mod members;
mod mender;
mod readings;
mod rewrite;

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

pub use changes::{Change, Changes};
pub use kinds::Repairs;
use serde_json::Value;

use self::edit::Edits;
use self::mender::{Mender, Outcome};
use crate::context::Context;
use crate::program::{Program, Roots};
use crate::report::strays::{self, Sought};
use crate::report::{Violations, explain, malformed, parse_text};
use crate::scan;
use crate::view::Json;

/// One schema, and what may be done to its instances.
#[derive(Clone, Copy)]
pub struct Repairer<'a> {
    /// What holds the schema.
    pub program: &'a Program,
    /// Where it starts.
    pub roots: &'a Roots,
    /// The quickest verdict that there is for it.
    pub is_valid: &'a (dyn Fn(&Value) -> bool + Sync),
    /// The slips to mend.
    pub repairs: Repairs,
    /// Whether a misspelling is a fault.
    pub is_strict: bool,
}

impl<'a> Repairer<'a> {
    /// Repairs `value`, whose verdict is known.
    ///
    /// # Errors
    /// With the report on `value`, which is then as it was.
    pub fn value(self, value: &mut Value, is_valid: bool) -> Result<Changes, Violations> {
        self.edit(value, is_valid).map(Changes::of)
    }

    /// Repairs `text`. What is not changed keeps its order and spelling, but loses white space.
    ///
    /// # Errors
    /// With the report on `text`.
    pub fn text(self, text: &[u8]) -> Result<(Cow<'_, [u8]>, Changes), Violations> {
        let is_valid = scan::is_valid(self.program, self.roots, text);
        if is_valid && !self.is_strict {
            return Ok((text.into(), Changes::default()));
        }
        let parsed = parse_text(self.program, text)?;
        if is_valid
            && strays::check(self.program, self.roots, parsed.view(), Sought::Misspellings).is_ok()
        {
            return Ok((text.into(), Changes::default()));
        }
        drop(parsed);
        let mut value = serde_json::from_slice(text).map_err(|error| malformed(&error))?;
        let mut edits = self.edit(&mut value, is_valid)?;
        let repaired = rewrite::rewrite(text, &mut value, &mut edits);
        let repaired = repaired.ok_or_else(|| self.report(&value, is_valid))?;
        Ok((repaired.into(), Changes::of(edits)))
    }

    fn edit(self, value: &mut Value, is_valid: bool) -> Result<Edits<'a>, Violations> {
        // A job that runs out of stack starts over on another thread.
        let shared = Mutex::new(&mut *value);
        let (edits, _) = Context::with_enough_stack(|cx| {
            let mut value = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let mut mender = Mender::new(self.program, self.repairs, cx);
            if self.mend(&mut mender, &mut value, is_valid) && !mender.is_spent() {
                return Some(mender.edits);
            }
            mender.take_back(0, &mut value, 0);
            None
        });
        edits.ok_or_else(|| self.report(value, is_valid))
    }

    /// Whether `value` could be made right. Each round may bring another fault to light, as when a
    /// respelled tag meets a condition, or a renamed member meets its schema.
    fn mend(self, mender: &mut Mender<'a, '_>, value: &mut Value, mut is_valid: bool) -> bool {
        const MOST_ROUNDS: usize = 32;
        let root = self.roots.written;
        for _ in 0..MOST_ROUNDS {
            let before = mender.edits.len();
            let outcome = match is_valid {
                true if !self.is_strict => return true,
                true => mender.misspelled(root, value),
                false if self.repairs.is_empty() => return false,
                false if self.is_strict && mender.mends_strays(root, value) => Outcome::Mended,
                false => mender.root(root, value),
            };
            let is_unchanged = mender.edits.len() == before;
            if outcome != Outcome::Mended || is_unchanged {
                return is_valid && outcome == Outcome::Mended;
            }
            is_valid = (self.is_valid)(value);
        }
        false
    }

    fn report(self, value: &Value, is_valid: bool) -> Violations {
        let Self { program, roots, .. } = self;
        let mut report =
            if is_valid { Violations::default() } else { explain(program, roots, value.view()) };
        if self.is_strict {
            strays::add(&mut report, program, roots, value.view(), Sought::Misspellings);
        }
        report
    }
}
