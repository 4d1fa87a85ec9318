//! The corpus as generated types, with the checks that they must pass.
//!
//! It is a library so that `tests/consumer` can run it under each of `serde_json`'s features, and so
//! that rustdoc and Clippy read the generated code.

#![deny(warnings, unused_qualifications)]

mod check;
#[expect(dead_code, reason = "the build script reads the variable")]
mod selection;

use std::any::Any;
use std::fmt::Debug;

use toolgate::serde_json::{self, Value};
use toolgate::{Validator, Violations};
use toolgate_corpus::harness::Tally;

/// A value of any generated type.
trait Held: Any + Debug {
    fn to_text(&self) -> String;
    fn equals(&self, other: &dyn Held) -> bool;
}

impl<T: Any + Debug + PartialEq + serde::Serialize> Held for T {
    fn to_text(&self) -> String {
        serde_json::to_string(self).expect("a parsed value serializes")
    }

    fn equals(&self, other: &dyn Held) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}

type Read = Result<Box<dyn Held>, Violations>;

/// The type of one schema.
struct Typed {
    validator: fn() -> &'static Validator,
    is_input: bool,
    from_json: fn(&[u8]) -> Read,
    from_value: fn(&Value) -> Read,
}

macro_rules! typed {
    ($type:ty, $is_input:literal, $validator:expr) => {
        Typed {
            validator: || $validator,
            is_input: $is_input,
            from_json: |text| Ok(Box::new(<$type>::from_json(text)?)),
            from_value: |value| Ok(Box::new(<$type>::from_value(value)?)),
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/catalogs.rs"));
include!(concat!(env!("OUT_DIR"), "/table.rs"));

/// Checks every part of the corpus that has types, and prints what was covered.
///
/// # Panics
/// If a type is at fault.
pub fn check_the_corpus() {
    for (part, groups) in selection::parts(IS_ALL) {
        let mut tally = Tally::default();
        for group in &groups {
            let validator = group.generated(CATALOGS);
            let typed = TYPES.iter().find(|it| std::ptr::eq((it.validator)(), validator));
            check::group(typed.expect("every schema has a type"), group, &mut tally);
        }
        let instances: usize = groups.iter().map(|group| group.cases.len()).sum();
        let (schemas, checks) = (groups.len(), tally.checks);
        println!("{part}: {schemas} schemas, {instances} instances, {checks} checks");
        tally.assert_clean();
    }
}
