//! A call's arguments as text, which is checked without being parsed.

use std::borrow::Cow;

use toolgate::{Changes, Repairs, Validator, Violations};
use toolgate_core::scan::check_unambiguous;
use toolgate_mcp::rules::Arguments;

use crate::message::Message;

pub(super) struct Text<'a>(pub Cow<'a, [u8]>);

impl<'a> Text<'a> {
    pub fn of(call: &Message<'a>) -> Self {
        Self(call.params.present("arguments").unwrap_or(b"{}").into())
    }
}

impl Arguments for Text<'_> {
    fn validate(&self, validator: &Validator) -> Result<(), Violations> {
        validator.validate_json(&self.0)?;
        // A Go server would read an undeclared `LIMIT`, which nothing has checked, as `limit`.
        validator.case_variants_json(&self.0)
    }

    fn misspellings(&mut self, validator: &Validator) -> Result<(), Violations> {
        validator.repair_json_strictly(&self.0, Repairs::NONE).map(drop)
    }

    fn repaired(
        &self,
        validator: &Validator,
        repairs: Repairs,
        is_strict: bool,
    ) -> Option<(Self, Changes)> {
        let repair =
            if is_strict { Validator::repair_json_strictly } else { Validator::repair_json };
        let (text, changes) = repair(validator, &self.0, repairs).ok()?;
        let is_safe = text.starts_with(b"{")
            && check_unambiguous(&text).is_ok()
            && validator.case_variants_json(&text).is_ok();
        is_safe.then(|| (Self(text.into_owned().into()), changes))
    }
}
