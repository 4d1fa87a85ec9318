//! JSON Pointers.

use std::borrow::Cow;

/// `name` as one step of a pointer.
#[must_use]
pub fn escape(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| matches!(byte, b'~' | b'/')) {
        name.replace('~', "~0").replace('/', "~1").into()
    } else {
        name.into()
    }
}
