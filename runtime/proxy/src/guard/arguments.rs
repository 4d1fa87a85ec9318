//! A call's arguments as text, which is checked without being parsed.

use std::borrow::Cow;

use toolgate::{Changes, Repairs, Validator, Violations};
use toolgate_core::scan::check_unambiguous;
use toolgate_mcp::rules::Arguments;

use crate::message::Message;

pub(super) struct Text<'a> {
    pub json: Cow<'a, [u8]>,
    /// Whether they have passed already, so that the checks need not run again.
    pub have_passed: bool,
}

impl<'a> Text<'a> {
    pub fn of(call: &Message<'a>) -> Self {
        Self { json: call.params.present("arguments").unwrap_or(b"{}").into(), have_passed: false }
    }
}

impl Arguments for Text<'_> {
    fn validate(&self, validator: &Validator) -> Result<(), Violations> {
        if self.have_passed {
            return Ok(());
        }
        validator.validate_json(&self.json)?;
        // A Go server would read an undeclared `LIMIT`, which nothing has checked, as `limit`.
        validator.case_variants_json(&self.json)
    }

    fn misspellings(&mut self, validator: &Validator) -> Result<(), Violations> {
        validator.repair_json_strictly(&self.json, Repairs::NONE).map(drop)
    }

    fn repaired(
        &self,
        validator: &Validator,
        repairs: Repairs,
        is_strict: bool,
    ) -> Option<(Self, Changes)> {
        let repair =
            if is_strict { Validator::repair_json_strictly } else { Validator::repair_json };
        let (text, changes) = repair(validator, &self.json, repairs).ok()?;
        let is_safe = text.starts_with(b"{")
            && check_unambiguous(&text).is_ok()
            && validator.case_variants_json(&text).is_ok();
        is_safe.then(|| (Self { json: text.into_owned().into(), have_passed: false }, changes))
    }
}
