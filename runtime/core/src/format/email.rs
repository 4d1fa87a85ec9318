//! Mailboxes, by RFC 5321 and its international extension, RFC 6531.

use super::host;

const MAX_LOCAL_PART_LENGTH: usize = 64;
const MAX_MAILBOX_LENGTH: usize = 254;

pub(super) fn is_email(text: &str) -> bool {
    text.is_ascii() && is_mailbox(text, host::is_dns_name)
}

/// Lets every character beyond ASCII into the local part, as RFC 6531 does.
pub(super) fn is_mailbox(text: &str, is_domain: impl Fn(&str) -> bool) -> bool {
    text.len() <= MAX_MAILBOX_LENGTH
        && text.rsplit_once('@').is_some_and(|(local, domain)| {
            is_local_part(local.as_bytes()) && (is_domain(domain) || is_address_literal(domain))
        })
}

fn is_local_part(local: &[u8]) -> bool {
    local.len() <= MAX_LOCAL_PART_LENGTH
        && match local {
            [b'"', quoted @ .., b'"'] => is_quoted_content(quoted),
            _ => local.split(|&byte| byte == b'.').all(is_atom),
        }
}

fn is_atom(atom: &[u8]) -> bool {
    let is_special = |byte: &u8| {
        matches!(
            byte,
            0..=b' ' | b'"' | b'(' | b')' | b',' | b':'..=b'<' | b'>' | b'@' | b'['..=b']' | 0x7F
        )
    };
    !atom.is_empty() && !atom.iter().any(is_special)
}

fn is_quoted_content(mut content: &[u8]) -> bool {
    loop {
        content = match content {
            [] => return true,
            [b'\\', b' '..=b'~', rest @ ..] => rest,
            [..b' ' | b'"' | b'\\' | 0x7F, ..] => return false,
            [_, rest @ ..] => rest,
        };
    }
}

fn is_address_literal(domain: &str) -> bool {
    let address = domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    address.is_some_and(|address| match address.split_once(':') {
        Some((tag, address)) => tag.eq_ignore_ascii_case("IPv6") && host::is_ipv6(address),
        None => host::is_ipv4(address),
    })
}
