//! ASCII host names and IP addresses.

use std::net::{Ipv4Addr, Ipv6Addr};

pub(super) const MAX_NAME_LENGTH: usize = 253;
const MAX_LABEL_LENGTH: usize = 63;

pub(super) fn is_ipv4(text: &str) -> bool {
    text.parse::<Ipv4Addr>().is_ok()
}

pub(super) fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

/// Whether `text` is labels of letters, digits and inner hyphens, within the lengths of DNS.
pub(super) fn is_dns_name(text: &str) -> bool {
    text.len() <= MAX_NAME_LENGTH
        && text.as_bytes().split(|&byte| byte == b'.').all(|label| {
            (1..=MAX_LABEL_LENGTH).contains(&label.len())
                && !matches!(label, [b'-', ..] | [.., b'-'])
                && label.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
        })
}
