//! JSON Pointers, absolute and relative.

use super::digits::split_digits;

pub(super) fn is_json_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/'))
        && text.split('~').skip(1).all(|escaped| escaped.starts_with(['0', '1']))
}

pub(super) fn is_relative_json_pointer(text: &str) -> bool {
    let (levels, rest) = split_digits(text);
    matches!(levels.as_bytes(), [b'0'] | [b'1'..=b'9', ..])
        && (rest == "#" || is_json_pointer(rest))
}
