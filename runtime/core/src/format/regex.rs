//! Regular expressions, as ECMA-262 reads them with the `u` flag.

use crate::pattern::syntax::{Grammar, Reader};

pub(super) fn is_regex(text: &str) -> bool {
    let mut reader = Reader::new(text, Grammar::Strict);
    loop {
        match reader.read() {
            Ok(Some(_)) => {}
            end => return end.is_ok(),
        }
    }
}
