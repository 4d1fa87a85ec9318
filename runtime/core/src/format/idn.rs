//! Internationalised host names, and the formats that can hold one.
//!
//! The `idna` crate does what browsers do (UTS #46): it maps case and width, normalises, and checks
//! Punycode, lengths, joiners and text direction. IDNA 2008, which JSON Schema asks for, is
//! stricter. So nothing but letter case may need mapping, and the rest of RFC 5892 is applied to
//! the result: no symbols or punctuation, and a few characters only next to certain others.

use icu_properties::props::{ChangesWhenNfkcCasefolded, GeneralCategory, Script};
use icu_properties::{CodePointMapData, CodePointSetData};
use idna::uts46::{AsciiDenyList, DnsLength, Hyphens, Uts46};

use super::email::is_mailbox;
use super::host::{MAX_NAME_LENGTH, is_dns_name};

/// Room for a longest name in which every letter is spelled as several combining characters.
const MAX_UNMAPPED_LENGTH: usize = 16 * MAX_NAME_LENGTH;

pub(super) fn is_hostname(text: &str) -> bool {
    let is_punycode = |label: &[u8]| matches!(label, [b'x' | b'X', b'n' | b'N', b'-', b'-', ..]);
    is_dns_name(text)
        && (!text.as_bytes().split(|&byte| byte == b'.').any(is_punycode) || is_idn_hostname(text))
}

pub(super) fn is_idn_email(text: &str) -> bool {
    is_mailbox(text, |domain| is_dns_name(domain) || is_idn_hostname(domain))
}

pub(super) fn is_idn_hostname(text: &str) -> bool {
    if text.len() > MAX_UNMAPPED_LENGTH || !text.chars().all(is_as_written) {
        return false;
    }
    let (denied, hyphens) = (AsciiDenyList::STD3, Hyphens::CheckFirstLast);
    Uts46::new().to_ascii(text.as_bytes(), denied, hyphens, DnsLength::Verify).is_ok_and(|name| {
        name.split('.')
            .filter_map(|label| label.strip_prefix("xn--"))
            .all(|encoded| idna::punycode::decode(encoded).is_some_and(|label| is_u_label(&label)))
    })
}

/// Whether `character` is not one that browsers drop, as U+200B, or replace, as `①` or `ﬁ`.
fn is_as_written(character: char) -> bool {
    let is_stable = |c| !CodePointSetData::new::<ChangesWhenNfkcCasefolded>().contains(c);
    let is_capital = || {
        let mut lower = character.to_lowercase();
        lower.all(|lower| is_stable(lower) && lower.to_uppercase().eq([character]))
    };
    // What RFC 5892 keeps apart from its folding, and the wide full stops between labels.
    let is_kept =
        matches!(character, 'ß' | 'ς' | '\u{200C}' | '\u{200D}' | '\u{FF0E}' | '\u{FF61}');
    character.is_ascii() || is_kept || is_stable(character) || is_capital()
}

fn is_u_label(label: &[char]) -> bool {
    !matches!(label, [_, _, '-', '-', ..]) && (0..label.len()).all(|at| is_permitted(label, at))
}

/// RFC 5892's verdict on one character of a label that UTS #46 accepts.
fn is_permitted(label: &[char], at: usize) -> bool {
    let before = label[..at].last().copied();
    let after = label.get(at + 1).copied();
    match label[at] {
        // The exceptions of section 2.6, and the joiners, whose context is already checked.
        '-' | '\u{6FD}' | '\u{6FE}' | '\u{F0B}' | '\u{3007}' | '\u{200C}' | '\u{200D}' => true,
        '\u{640}' | '\u{7FA}' | '\u{302E}' | '\u{302F}' | '\u{3031}'..='\u{3035}' | '\u{303B}' => {
            false
        }
        // The contextual rules of appendix A. The rule for text direction already keeps the two
        // kinds of Arabic digit apart.
        '\u{B7}' => before == Some('l') && after == Some('l'),
        '\u{375}' => after.map(script) == Some(Script::Greek),
        '\u{5F3}' | '\u{5F4}' => before.map(script) == Some(Script::Hebrew),
        '\u{30FB}' => label.iter().any(|&other| {
            matches!(script(other), Script::Hiragana | Script::Katakana | Script::Han)
        }),
        other => is_letter_or_digit(other) && !is_in_excluded_block(other),
    }
}

fn script(character: char) -> Script {
    CodePointMapData::<Script>::new().get(character)
}

fn is_letter_or_digit(character: char) -> bool {
    matches!(
        CodePointMapData::<GeneralCategory>::new().get(character),
        GeneralCategory::LowercaseLetter
            | GeneralCategory::UppercaseLetter
            | GeneralCategory::OtherLetter
            | GeneralCategory::ModifierLetter
            | GeneralCategory::DecimalNumber
            | GeneralCategory::NonspacingMark
            | GeneralCategory::SpacingMark
    )
}

/// Marks for symbols and music (section 2.4), and conjoining Hangul jamo (section 2.9).
fn is_in_excluded_block(character: char) -> bool {
    matches!(
        character,
        '\u{20D0}'..='\u{20FF}'
            | '\u{1D100}'..='\u{1D24F}'
            | '\u{1100}'..='\u{11FF}'
            | '\u{A960}'..='\u{A97F}'
            | '\u{D7B0}'..='\u{D7FF}'
    )
}
