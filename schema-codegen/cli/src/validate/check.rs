//! What is asked of a document beyond its schema, and what may be done about it.

use std::borrow::Cow;

use toolgate::{Changes, Repairs, Validator, Violations};

#[derive(Clone, Copy, clap::Args)]
pub struct Check {
    /// Mend the usual slips, such as "5" for 5, and print each document that is then valid.
    #[arg(long)]
    pub repair: bool,
    /// Refuse an undeclared property that is a near miss of a declared, absent one.
    #[arg(long)]
    reject_misspellings: bool,
}

/// A document as it passed, and what it took.
pub type Passed<'t> = (Cow<'t, [u8]>, Changes);

impl Check {
    pub fn run<'t>(self, validator: &Validator, text: &'t [u8]) -> Result<Passed<'t>, Violations> {
        let repairs = if self.repair { Repairs::ALL } else { Repairs::NONE };
        if self.reject_misspellings {
            validator.repair_json_strictly(text, repairs)
        } else if self.repair {
            validator.repair_json(text, repairs)
        } else {
            validator.validate_json(text).map(|()| (text.into(), Changes::default()))
        }
    }
}
